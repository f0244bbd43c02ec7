version: 1
compliance: {packs: []}
tools: {t: {allow: [read_mail, send, buy]}}
describe: {t.buy: {amount: cost}, t.send: {to: [to]}}
unattended: [spends money, sends]
limits: {spend: {per_session: 10}}
untrusted: {readers: [t.read_mail], afterwards: ask_unless_vouched}
