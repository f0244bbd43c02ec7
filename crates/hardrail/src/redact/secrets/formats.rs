//! Credential formats that a prefix gives away.

use Alphabet::{Base64, Dotted, Hex, Plain, Url};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Alphabet {
    Hex,
    /// Letters and digits.
    Plain,
    /// Those, with `-` and `_`.
    Url,
    /// Those, with dots between them and `=` after them.
    Dotted,
    /// Letters, digits, `+`, `/`, `=`, `-` and `_`.
    Base64,
}

pub(crate) struct Format {
    pub name: &'static str,
    pub prefixes: &'static [&'static str],
    pub alphabet: Alphabet,
    /// Characters after the prefix. It is well below the usual length, and there is no maximum: providers change theirs.
    pub least: usize,
    /// Ordinary words and names begin this way too, so what follows must look random.
    pub is_ambiguous: bool,
}

const fn distinct(name: &'static str, prefixes: &'static [&'static str], alphabet: Alphabet, least: usize) -> Format {
    Format { name, prefixes, alphabet, least, is_ambiguous: false }
}

const fn ambiguous(name: &'static str, prefixes: &'static [&'static str], alphabet: Alphabet, least: usize) -> Format {
    Format { name, prefixes, alphabet, least, is_ambiguous: true }
}

/// The first format that fits names the finding.
pub(crate) const FORMATS: &[Format] = &[
    distinct("anthropic", &["sk-ant-"], Url, 20),
    distinct("openrouter", &["sk-or-"], Url, 20),
    distinct("langfuse", &["sk-lf-"], Url, 20),
    distinct("openai", &["sk-"], Url, 20),
    distinct("google", &["AIza", "GOCSPX-"], Url, 24),
    distinct("google", &["ya29."], Dotted, 20),
    ambiguous("google", &["AQ."], Url, 30),
    distinct("bedrock", &["ABSK", "bedrock-api-key-"], Base64, 40),
    distinct("hugging-face", &["hf_", "api_org_"], Plain, 30),
    distinct("groq", &["gsk_"], Plain, 30),
    distinct("perplexity", &["pplx-"], Plain, 30),
    distinct("xai", &["xai-"], Plain, 30),
    distinct("together", &["tgp_v1_"], Url, 30),
    distinct("cerebras", &["csk-"], Plain, 30),
    distinct("replicate", &["r8_"], Plain, 30),
    distinct("nvidia", &["nvapi-"], Url, 30),
    ambiguous("voyage", &["pa-", "al-"], Url, 40),
    distinct("stripe", &["sk_live_", "sk_test_", "rk_live_", "rk_test_"], Plain, 10),
    distinct("stripe", &["whsec_"], Base64, 20),
    distinct("elevenlabs", &["sk_"], Plain, 32),
    distinct("langsmith", &["lsv2_pt_", "lsv2_sk_"], Url, 24),
    distinct("weights-and-biases", &["wandb_v1_"], Url, 30),
    distinct("pinecone", &["pcsk_"], Url, 30),
    distinct("tavily", &["tvly-"], Url, 24),
    ambiguous("firecrawl", &["fc-"], Hex, 32),
    distinct("apify", &["apify_api_"], Plain, 24),
    distinct("aws", &["AKIA", "ASIA"], Plain, 16),
    ambiguous("aws", &["IQoJ", "FwoG", "FQoG"], Base64, 60),
    distinct("supabase", &["sbp_", "sb_secret_"], Url, 24),
    ambiguous("neon", &["napi_"], Plain, 40),
    distinct("planetscale", &["pscale_tkn_", "pscale_pw_", "pscale_oauth_"], Dotted, 24),
    ambiguous("databricks", &["dapi"], Hex, 32),
    distinct("digitalocean", &["dop_v1_", "doo_v1_", "dor_v1_"], Hex, 32),
    distinct("vercel", &["vcp_", "vck_", "vci_", "vca_", "vcr_"], Url, 32),
    distinct("heroku", &["HRKU-"], Url, 30),
    ambiguous("render", &["rnd_"], Plain, 24),
    distinct("vault", &["hvs.", "hvb.", "hvr."], Url, 24),
    distinct("doppler", &["dp.pt.", "dp.st.", "dp.sa.", "dp.ct."], Dotted, 30),
    ambiguous("1password", &["ops_"], Base64, 60),
    distinct("github", &["ghs_"], Dotted, 20),
    distinct("github", &["ghp_", "gho_", "ghu_", "ghr_", "github_pat_"], Url, 20),
    distinct("gitlab", &["glpat-", "gldt-", "glrt-", "glptt-", "glcbt-"], Dotted, 18),
    distinct("npm", &["npm_"], Plain, 30),
    distinct("pypi", &["pypi-"], Url, 50),
    ambiguous("cargo", &["cio"], Plain, 32),
    distinct("docker", &["dckr_pat_", "dckr_oat_"], Url, 20),
    distinct("sentry", &["sntryu_", "sntrys_"], Base64, 30),
    distinct("grafana", &["glsa_", "glc_"], Url, 30),
    distinct("posthog", &["phx_"], Url, 30),
    distinct("slack", &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-"], Url, 12),
    distinct("hubspot", &["pat-na1-", "pat-na2-", "pat-eu1-"], Url, 30),
    ambiguous("sendgrid", &["SG."], Dotted, 40),
    ambiguous("resend", &["re_"], Url, 30),
    distinct("brevo", &["xkeysib-", "xsmtpsib-"], Url, 40),
    ambiguous("mailgun", &["key-"], Hex, 32),
    ambiguous("twilio", &["SK"], Hex, 32),
    distinct("notion", &["ntn_"], Plain, 30),
    ambiguous("notion", &["secret_"], Plain, 40),
    ambiguous("airtable", &["pat"], Dotted, 70),
    distinct("linear", &["lin_api_", "lin_oauth_"], Plain, 30),
    distinct("atlassian", &["ATATT3", "ATCTT3"], Base64, 40),
    distinct("shopify", &["shpat_", "shpss_", "shpca_", "shppa_"], Plain, 24),
    distinct("figma", &["figd_"], Url, 24),
    distinct("age", &["AGE-SECRET-KEY-1"], Plain, 40),
];

/// Keys that are published by design.
pub(crate) const PUBLIC_PREFIXES: &[&str] = &[
    "pk_",
    "pk-",
    "pk.",
    "sb_publishable_",
    "phc_",
    "age1",
    "AAAAB3Nz",
    "AAAAC3Nz",
    "AAAAE2Vj",
    "sha256",
    "sha384",
    "sha512",
];

impl Alphabet {
    pub fn has(self, byte: u8) -> bool {
        match self {
            Hex => byte.is_ascii_hexdigit(),
            _ if byte.is_ascii_alphanumeric() => true,
            Plain => false,
            Url => matches!(byte, b'-' | b'_'),
            Dotted => matches!(byte, b'-' | b'_' | b'.' | b'='),
            Base64 => matches!(byte, b'-' | b'_' | b'+' | b'/' | b'='),
        }
    }
}
