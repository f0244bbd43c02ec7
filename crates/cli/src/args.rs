//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Decides what an AI agent may say, see and do.
#[derive(Parser)]
#[command(
    name = "hardrail",
    version,
    after_help = "Exit status: 0 fine; 1 violation, finding or deny; 2 error; 3 ask."
)]
pub struct Cli {
    /// The policy file [default: ./hardrail.yaml if it exists]
    #[arg(long, global = true, value_name = "FILE")]
    pub policy: Option<PathBuf>,
    /// Print JSON in the shapes of the API
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a commented starter policy
    Init,
    /// Check drafts against the compliance rules
    Check(TextInput),
    /// Replace personal data and secrets with placeholders
    Redact(TextInput),
    /// Decide one tool call, and explain why
    Authorize(CallInput),
    /// Validate the policy, print each guessed effect, and run the examples
    Test,
    /// Find secrets in files
    Secrets(SecretsOptions),
    /// Hooks for git and for coding agents
    #[command(subcommand)]
    Hook(HookCommand),
    /// The audit log
    #[command(subcommand)]
    Audit(AuditCommand),
}

#[derive(Args)]
pub struct TextInput {
    /// Files to read; none, or -, is standard input
    pub files: Vec<PathBuf>,
    /// Take the text inline
    #[arg(long, conflicts_with = "files", allow_hyphen_values = true)]
    pub text: Option<String>,
}

#[derive(Args)]
pub struct CallInput {
    /// As group.tool
    pub tool: String,
    /// The arguments as a JSON object; - reads them from standard input
    #[arg(value_name = "JSON", default_value = "{}")]
    pub args: String,
    /// The host's facts as a JSON object
    #[arg(long, value_name = "JSON", default_value = "{}")]
    pub facts: String,
    /// Decide as the first call of a fresh session, instead of assuming the worst history
    #[arg(long)]
    pub session: bool,
    /// Decide in a fresh session of this routine
    #[arg(long, value_name = "NAME")]
    pub routine: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SecretsFormat {
    Text,
    Json,
    Sarif,
}

#[derive(Args)]
pub struct SecretsOptions {
    /// Files and folders; - is standard input
    #[arg(default_value = ".")]
    pub paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    pub format: SecretsFormat,
    /// The same as --format sarif
    #[arg(long)]
    pub sarif: bool,
    /// Allow a known finding, as a line of .hardrail-allow does
    #[arg(long, value_name = "FINGERPRINT")]
    pub allow: Vec<String>,
}

#[derive(Subcommand)]
pub enum HookCommand {
    /// Set up the git pre-push hook that blocks secrets
    Install,
    /// What that hook runs: scans the objects of a push
    PrePush { remote: String, url: Option<String> },
}

#[derive(Subcommand)]
pub enum AuditCommand {
    /// Check that no record was edited, removed or reordered
    Verify(VerifyOptions),
}

#[derive(Args)]
pub struct VerifyOptions {
    pub file: PathBuf,
    /// A hash that the log once ended with, to find a cut tail
    #[arg(long, value_name = "HASH")]
    pub last_hash: Option<String>,
    /// The environment variable with the log's key [default: the policy's audit.key_from_env]
    #[arg(long, value_name = "NAME")]
    pub key_from_env: Option<String>,
}
