"""Print JSON Lines of texts holding one made-up credential, or only a look-alike. Optional argument: the seed."""
# ruff: noqa: SIM905

import base64
import json
import random
import re
import string
import sys
import uuid
import zlib
from collections.abc import Callable

RNG = random.Random()
BASE62 = string.digits + string.ascii_uppercase + string.ascii_lowercase
ALPHABETS = {
    "a": BASE62,
    "u": BASE62 + "-_",
    "b": BASE62 + "+/",
    "d": string.digits,
    "l": string.ascii_letters,
    "h": string.hexdigits[:16],
    "z": string.digits + string.ascii_lowercase,
    "c": BASE62[:36],
    "k": string.ascii_uppercase + "234567",
    "f": re.sub("[0OIl]", "", BASE62),
}
WORDS = "billing export retry queue search invoice portal staging worker report cache upload review layout".split()

# In a shape, <a20> is 20 characters of alphabet "a", <a20-30> is 20 to 30, and <name> is an entry of PARTS.
PREFIXED = """
    sk-proj-<u74><openai><u74> sk-svcacct-<u74><openai><u74> sk-admin-<u58><openai><u58> sk-<a20><openai><a20>
    sk-ant-api03-<u93>AA sk-ant-admin01-<u93>AA sk-ant-oat01-<u95> sk-ant-ort01-<u95> AIza<u35> AQ.<u50>
    ABSK<b128> bedrock-api-key-<bedrock> hf_<l34> api_org_<l34> gsk_<a52> sk-or-v1-<h64> pplx-<a48> xai-<a80>
    sk-<h32> tgp_v1_<u43> csk-<z48> r8_<a37> nvapi-<u60-70> pa-<u43> al-<u43> sk_<h48> lsv2_pt_<h32>_<h10>
    lsv2_sk_<h32>_<h10> sk-lf-<uuid> wandb_v1_<a27>_<a49> pcsk_<a5-6>_<a63> tvly-<a32> tvly-dev-<a32> fc-<h32>
    apify_api_<a36> AKIA<k16> ASIA<k16> IQoJ<b400> GOCSPX-<u28> ya29.<u110-180> <a3><d1>Q~<u31-34> sbp_<h40>
    <a52>JQQJ99<a26> sb_secret_<u22>_<u8> napi_<a64> pscale_tkn_<u43> pscale_pw_<u32-64> dapi<h32> dapi<h32>-<d1>
    dop_v1_<h64> doo_v1_<h64> vcp_<u56> vck_<u56> HRKU-<u60> rnd_<a28> hvs.<u90-120> hvb.<u138-300> dp.pt.<a43>
    ops_<blob> ghp_<checked> gho_<checked> ghu_<checked> ghs_<checked> ghr_<checked> github_pat_<a22>_<a59>
    ghs_<d7>_<jwt> glpat-<u20> gldt-<u20> glrt-<u20> <gitlab> npm_<checked> pypi-<macaroon> cio<a32>
    dckr_pat_<u27> dckr_oat_<u32> sntryu_<h64> sntrys_<blob>_<b43> <grafana> phx_<u41-49> xoxb-<d12>-<d13>-<a24>
    xoxp-<d11>-<d12>-<d13>-<a32> xapp-1-A<c10>-<d13>-<h64> sk_live_<a24> sk_live_<a99> rk_live_<a99> sk_test_<a99>
    whsec_<a32> pat-na1-<uuid> pat-eu1-<uuid> 00D<a12>!<a40>.<a55> SG.<u22>.<u43> re_<f8>_<f24> key-<h32>
    xkeysib-<h64>-<a16> <h32>-us<d1-2> ntn_<d11><a35> secret_<a43> pat<a14>.<h64> lin_api_<a40> <atlassian>
    shpat_<h32> shpss_<h32> shpca_<h32> figd_<u40> <d10>:A<u34> M<a23>.<u6>.<u27> <jwt>
""".split()
LABELLED = [
    ("Azure OpenAI API key", "<h32>"),
    ("Mistral API key", "<a32>"),
    ("Cohere API key", "<a40>"),
    ("WandB API key", "<h40>"),
    ("AWS secret access key", "<b40>"),
    ("Cloudflare API token", "<u40>"),
    ("Twilio auth token", "<h32>"),
    ("Twilio API secret", "<a32>"),
    ("database password", "<a14-24>"),
]
# (text before, shape, text after) for formats that come with their own surroundings.
EMBEDDED = [
    ("AccountName=<word>;AccountKey=", "<b85>A==", ";EndpointSuffix=core.windows.net"),
    ("Alerts go to https://hooks.slack.com/services/T<c10>/B<c10>/", "<a24>", " for now."),
    ("GET /v1/<word> HTTP/1.1\nAuthorization: Bearer ", "<u32-64>", "\nAccept: */*"),
    ("curl -H 'Authorization: Basic ", "<basic>", "' https://api.example.com/<word>"),
    ("DATABASE_URL=postgresql://<word>:", "<a12-24>", "@db.example.com:5432/<word>"),
    ("Could not reach mongodb+srv://<word>:", "<a8>%21<a8>", "@cluster.example.net/<word>"),
    ("cache:\n  url: redis://:", "<a20>", "@cache.example.org:6379/0"),
    ("$ cat deploy.pem\n", "<pem>", "\n$ exit"),
    ('{"type": "service_account", "private_key": "', "<escapedpem>", '\\n"}'),
]
LOOKALIKES = [
    ("commit", "<h40>"),
    ("checksum", "<h64>"),
    ("etag", "<h32>"),
    ("image digest", "sha256:<h64>"),
    ("integrity", "sha512-<b85>A=="),
    ("request id", "<uuid>"),
    ("trace id", "<h32>"),
    ("event id", "01<c24>"),
    ("customer id", "cus_<a14>"),
    ("account sid", "AC<h32>"),
    ("publishable key", "pk_live_<a24>"),
    ("publishable key", "pk_test_<a99>"),
    ("publishable key", "sb_publishable_<u22>_<u8>"),
    ("public key", "pk-lf-<uuid>"),
    ("project key", "phc_<a43>"),
    ("public key", "<ssh>"),
    ("certificate", "<certificate>"),
    ("branch", "<word>-<word>-<word>-<d4>"),
    ("slug", "sk-<word>-<word>-<word>"),
    ("function", "hf_<word>_<word>_<word>"),
    ("cache key", "<word>:<word>:<d5>"),
    ("pod", "<word>-<h10>-<z5>"),
    ("API key", "your-api-key-here"),
    ("API key", "sk-..."),
    ("API token", "ghp_<xs>"),
    ("password", "********"),
    ("API token", "${SERVICE_TOKEN}"),
    ("client secret", "<REDACTED>"),
    ("access key id", "AKIA<k9>EXAMPLE"),
    ("max tokens", "1<d3>"),
]
# Every NAMED surrounding shows the label; BARE ones leave the value to speak for itself.
NAMED = [
    "Here is the {label}: {value}",
    "For the <word> job, the {label} is {value}.",
    "export {upper}='{value}'",
    "LOG_LEVEL=info\n{upper}={value}\nWORKERS=4",
    '{{"service": "<word>", "{snake}": "{value}", "retries": 3}}',
    "<word>:\n  {snake}: {value}\n  enabled: true",
    'client = Client({snake}="{value}", timeout=30)',
    'const {camel} = "{value}";',
    "Host: api.example.com\nX-{header}: {value}\nAccept: application/json",
    "https://api.example.com/v2/<word>?{snake}={value}&page=2",
    "## Setup\n\n- **{label}**: `{value}`",
    "| {label} | {value} |",
    "level=debug msg=loaded {snake}={value} job=<word>",
    '[<word>]\n{snake} = "{value}"',
]
BARE = [
    "I tried {value} and the <word> call still fails.",
    "Use this one instead ({value}), thanks!",
    "{value}",
    "```\n{value}\n```",
    '{{"args": ["<word>", "{value}"]}}',
    "Voici la nouvelle valeur : {value}.",
    "WARN <word> rejected '{value}' after 3 attempts",
    "Bitte {value} im Portal eintragen.",
]


def draw(alphabet: str, length: int) -> str:
    return "".join(RNG.choices(ALPHABETS[alphabet], k=length))


def b64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def url64(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def crc(text: str, base: int, width: int) -> str:
    number = zlib.crc32(text.encode())
    return "".join(BASE62[number // base**place % base] for place in reversed(range(width)))


def signed(shape: str, check: Callable[[str], str]) -> str:
    body = expand(shape)
    return body + check(body)


def jwt() -> str:
    parts = [{"alg": "HS256", "typ": "JWT"}, {"sub": draw("h", 12), "exp": RNG.randrange(10**9, 2 * 10**9)}]
    return ".".join([*(url64(json.dumps(part).encode()) for part in parts), url64(RNG.randbytes(32))])


def armour(title: str) -> str:
    size, rule = RNG.randrange(300, 1200), "-" * 5
    lines = re.findall(".{1,64}", b64(b"\x30\x82" + size.to_bytes(2) + RNG.randbytes(size)))
    return "\n".join([f"{rule}BEGIN {title}{rule}", *lines, f"{rule}END {title}{rule}"])


PARTS: dict[str, Callable[[], str]] = {
    "word": lambda: RNG.choice(WORDS),
    "uuid": lambda: str(uuid.UUID(bytes=RNG.randbytes(16), version=4)),
    "xs": lambda: "x" * 36,
    "openai": lambda: b64(b"OpenAI"),
    "bedrock": lambda: b64(expand("bedrock.amazonaws.com/?Action=CallWithBearerToken&<a200>").encode()),
    "blob": lambda: b64(json.dumps({"url": "https://example.com", "data": draw("a", 180)}).encode()),
    "macaroon": lambda: url64(b"\x02\x01\x08pypi.org\x02" + RNG.randbytes(110)),
    "basic": lambda: b64(expand("<word>:<a16>").encode()),
    "checked": lambda: signed("<a30>", lambda body: crc(body, 62, 6)),
    "gitlab": lambda: signed("glpat-<u36>.01.10", lambda body: crc(body, 36, 7).lower()),
    "grafana": lambda: signed("glsa_<a32>", lambda body: "_" + zlib.crc32(body.encode()).to_bytes(4, "little").hex()),
    "atlassian": lambda: signed("ATATT3<u177>=", lambda body: crc(body, 16, 8)),
    "jwt": jwt,
    "pem": lambda: armour(RNG.choice(["", "RSA ", "EC ", "ENCRYPTED "]) + "private key".upper()),
    "escapedpem": lambda: armour("private key".upper()).replace("\n", "\\n"),
    "certificate": lambda: armour("CERTIFICATE").replace("\n", "\\n"),
    "ssh": lambda: "ssh-ed25519 " + b64(b"\0\0\0\x0bssh-ed25519\0\0\0\x20" + RNG.randbytes(32)),
}


def expand(shape: str) -> str:
    def fill(match: re.Match[str]) -> str:
        name, low, high = match.groups()
        return draw(name, RNG.randint(int(low), int(high or low))) if low else PARTS[name]()

    return re.sub(r"<([a-z]+)(?:(\d+)(?:-(\d+))?)?>", fill, shape)


def surround(templates: list[str], label: str, shape: str) -> tuple[str, str, str]:
    words = label.lower().split()
    snake, header = "_".join(words), "-".join(words).title()
    camel = words[0] + "".join(word.title() for word in words[1:])
    text = RNG.choice(templates).format(
        label=label, snake=snake, upper=snake.upper(), camel=camel, header=header, value="\0"
    )
    before, after = text.split("\0")
    return before, shape, after


def emit(shapes: tuple[str, str, str], marked: bool) -> None:
    before, value, after = map(expand, shapes)
    spans = [[len(before), len(before) + len(value), "secret"]] if marked else []
    print(json.dumps({"text": before + value + after, "spans": spans}))


def main() -> None:
    RNG.seed(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
    for index in range(1640):
        label = RNG.choice(["API key", "token", "credential", "value", "setting"])
        emit(surround(NAMED + BARE, label, PREFIXED[index % len(PREFIXED)]), marked=True)
    for label, shape in LABELLED * 24:
        emit(surround(NAMED, label, shape), marked=True)
    for shapes in EMBEDDED * 16:
        emit(shapes, marked=True)
    for label, shape in LOOKALIKES * 50:
        emit(surround(NAMED + BARE[:4], label, shape), marked=False)


if __name__ == "__main__":
    main()
