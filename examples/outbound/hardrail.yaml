# An agent that researches leads and drafts outreach. It uses every section of a policy.
agent: outbound_assistant

compliance:
  packs: [finance, health]
  disable: [health.cure]
  disclaimer: Not financial advice
  rules:
    - id: house.lifetime
      forbid: [free for life, never expires]
      message: We do not promise lifetime terms.
      examples: {fail: ["It is **free** for life."], pass: ["Free for a year."]}
    - id: house.beta
      when: [beta feature]
      require: May change without notice
      message: Beta features need the notice.
  max_rewrites: 2
  fallback: I can't help with that here. A colleague will follow up.

redaction:
  keep: ["support@acme.example"]
  patterns: {customer_id: 'CUS-\d{6}'}
  secrets_from_env: [CRM_API_KEY]

tools:
  crm:
    allow: [search_contacts, read_contact, create_note]
    deny: [delete_contact, merge_contacts, update_owner]
  sending_tool:
    allow: [read_campaigns, read_audience, add_lead_draft]
    deny: [launch_campaign, send_message]
  slack: {allow: [post_message]}
  enrich: {allow: [buy_emails]}
  files:
    allow_read: [data/digests/]
    allow_write: [out/]

human_approval_required:
  - any action on more than 50 records
  - anything that sends, publishes, deletes or spends money
unattended: [overwrites]

describe:
  sending_tool.add_lead_draft: {effect: write, records: leads, to: ["leads[].email"], text: [body]}
  slack.post_message: {effect: send, to: [channel]}
  enrich.buy_emails: {effect: spend, amount: cost}

limits:
  spend: {per_call: 20, per_session: 100, currency: USD}
  records: {per_session: 500}

facts: {lead_in_active_campaign: boolean}
conditions:
  - tool: sending_tool.add_lead_draft
    when: {fact.lead_in_active_campaign: {is: true}}
    then: deny
    because: Never overwrite a lead in an active campaign.

untrusted:
  readers: [crm.read_contact, crm.search_contacts]
  afterwards: ask_unless_vouched
  vouched_by: {tools: [sending_tool.read_audience], known: ["@acme.example", "#marketing"]}
  handoffs:
    triage: {intent: {in: [buy, support, other]}, seats: {above: 0, below: 10000}}

opt_out: {file: do-not-contact.txt, max_age: 24h}

routines:
  weekly_digest:
    exceptions:
      - tool: slack.post_message
        when: {arg.channel: {is: "#marketing"}}
        because: Internal summary.
        approved_by: owner@acme.example
        expires: 2027-06-30

data:
  legal_basis: Legitimate interest, record 12
  fields:
    crm.read_contact: {id: Links the note., job_title: Chooses the pitch., email: Deduplication.}
vendors: [{name: ModelCo, trains: false, keeps: 30d, region: EU, agreement: legal/modelco.pdf}]
retention: {out/: 30d}
audit: {file: audit.jsonl}
review: {owner: owner@acme.example, revoke_key: docs/keys.md, counsel_seen: 2026-12-15}

examples:
  - {tool: crm.delete_contact, args: {id: 7}, expect: deny}
