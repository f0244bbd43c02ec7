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
    Check {
        #[command(flatten)]
        input: TextInput,
        /// Also say which words made each claim fire, and which exception cancelled one
        #[arg(long)]
        explain: bool,
    },
    /// Replace personal data and secrets with placeholders
    Redact(TextInput),
    /// Decide one tool call, and explain why
    Authorize(CallInput),
    /// Validate the policy, print each guessed effect, and run the examples
    Test,
    /// Show that a phrase, or an effect with nobody asked, can never pass; or give a counterexample
    #[command(subcommand)]
    Prove(Question),
    /// Print what a model may read of an export, as CSV
    Digest(Box<DigestArgs>),
    /// Print the page for counsel; exit 1 while a check is open
    Review(ReviewOptions),
    /// List the outputs that are past their retention period
    Retention {
        /// Delete them
        #[arg(long)]
        delete: bool,
    },
    /// Serve the checker and the redactor over MCP, or guard another server
    Mcp {
        #[command(subcommand)]
        proxy: Option<McpCommand>,
    },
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
    /// Apply the policy to a Claude Code hook event on standard input; exits only 0 or 2
    ClaudeCode,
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

#[derive(Subcommand)]
pub enum Question {
    /// Can an approved draft ever contain this phrase?
    Say { phrase: String },
    /// Can a call ever have this effect without a person? (delete, send, publish, spend, admin, overwrite, write)
    Do { effect: String },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ExportFormat {
    /// Separated by commas, semicolons, tabs or bars
    Csv,
    /// A list of records, or one record a line
    Json,
    Log,
}

#[derive(Args)]
pub struct DigestArgs {
    /// The export; - is standard input
    pub file: PathBuf,
    /// The columns to keep [default: the policy's data.fields]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    pub keep: Vec<String>,
    /// Keep the fields that data.fields lists for this tool
    #[arg(long)]
    pub tool: Option<String>,
    /// Give one row a group, with its count
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    pub group_by: Vec<String>,
    /// Columns to add up [default: with no --mean, every kept column of numbers]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    pub sum: Vec<String>,
    /// Columns to average [default: with no --sum, every kept column of numbers]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    pub mean: Vec<String>,
    /// Leave out groups with fewer rows
    #[arg(long, value_name = "N", default_value = "1")]
    pub min_group: u64,
    /// Drop the people on this list, as well as those on the policy's
    #[arg(long, value_name = "FILE")]
    pub opt_out: Option<PathBuf>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// [default: judged from the file]
    #[arg(long, value_enum)]
    pub format: Option<ExportFormat>,
    /// The decimal mark [default: judged from each column]
    #[arg(long, value_parser = ["point", "comma"])]
    pub decimal: Option<String>,
    /// Such as windows-1252 [default: UTF-8, or what a byte order mark says]
    #[arg(long)]
    pub encoding: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReviewFormat {
    Markdown,
    Json,
    Html,
}

#[derive(Args)]
pub struct ReviewOptions {
    #[arg(long, value_enum, default_value = "markdown")]
    pub format: ReviewFormat,
    /// The audit log from which to tell unused permissions [default: the policy's]
    #[arg(long, value_name = "FILE")]
    pub audit: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum McpCommand {
    /// Start a stdio server and apply the policy to everything that passes
    Proxy(ProxyOptions),
}

#[derive(Args)]
pub struct ProxyOptions {
    /// The group of the policy that lists this server's tools
    #[arg(long = "as", value_name = "GROUP")]
    pub group: String,
    /// Pass images, audio and other binary content, which cannot be redacted
    #[arg(long)]
    pub pass_binary: bool,
    #[arg(last = true, required = true)]
    pub command: Vec<std::ffi::OsString>,
}
