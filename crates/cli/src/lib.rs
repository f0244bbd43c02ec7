//! The `hardrail` command, as a library so that the wheel and the npm package ship the same one.

mod args;
mod commands;
mod digest;
mod input;
pub mod mcp;
mod policy;
mod review;
mod secrets;

use std::ffi::OsString;
use std::io::Write;

use anyhow::{Result, ensure};
use clap::Parser;

use args::{AuditCommand, Cli, Command, HookCommand, McpCommand};
use hardrail_host::System;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Fine = 0,
    /// A violation, a finding or a denial.
    Found = 1,
    Error = 2,
    Ask = 3,
}

impl Exit {
    fn fine_if(is_fine: bool) -> Self {
        if is_fine { Self::Fine } else { Self::Found }
    }
}

/// Runs the command and returns its exit status. `launcher` is how to start this same program again, for git hooks.
pub fn run(launcher: Vec<OsString>, args: Vec<OsString>) -> u8 {
    let cli = match Cli::try_parse_from(std::iter::once("hardrail".into()).chain(args)) {
        Ok(cli) => cli,
        Err(error) => return if error.print().is_ok() && !error.use_stderr() { Exit::Fine } else { Exit::Error } as u8,
    };
    let mut out = std::io::BufWriter::new(std::io::stdout());
    // Any status but 0 and 2 would let a hook's call run, so even a panic is an ordinary error.
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| dispatch(cli, &launcher, &mut out)));
    match outcome.map(|result| result.and_then(|exit| Ok(out.flush().map(|()| exit)?))) {
        Ok(Ok(exit)) => exit as u8,
        Ok(Err(error)) => {
            if error.downcast_ref::<std::io::Error>().is_none_or(|error| error.kind() != std::io::ErrorKind::BrokenPipe)
            {
                anstream::eprintln!("\x1b[1;31merror\x1b[0m: {error:#}");
            }
            Exit::Error as u8
        }
        Err(_) => Exit::Error as u8,
    }
}

fn dispatch(cli: Cli, launcher: &[OsString], out: &mut dyn Write) -> Result<Exit> {
    let (json, policy) = (cli.json, cli.policy.as_deref());
    let file = policy::find(policy);
    let system = || policy::load(file);
    match cli.command {
        Command::Init => commands::init(policy, out),
        Command::Check { input, explain } => commands::check(&system()?, &input, explain, json, out),
        Command::Redact(input) => commands::redact(&system()?, &input, json, out),
        Command::Authorize(call) => commands::authorize(&system()?, file.is_some(), &call, json, out),
        Command::Test => commands::test(&system()?, file.is_some(), json, out),
        Command::Secrets(options) => secrets::scan_files(&system()?, &options, json, out),
        Command::Hook(HookCommand::Install) => secrets::install_hook(launcher, out),
        Command::Hook(HookCommand::PrePush { remote, url }) => secrets::scan_push(&system()?, &url.unwrap_or(remote)),
        Command::Hook(HookCommand::ClaudeCode) => {
            ensure!(file.is_some(), "there is no hardrail.yaml here; give the hook its policy with --policy");
            commands::claude_code(&system()?, out)
        }
        Command::Digest(options) => digest::digest(&system()?, &options, json, out),
        Command::Review(options) => review::review(&system()?, &options, json, out),
        Command::Prove(question) => commands::prove(&system()?, &question, json, out),
        Command::Retention { delete } => commands::retention(&system()?, delete, json, out),
        Command::Mcp { proxy: None } => mcp::serve(&system()?, out),
        Command::Mcp { proxy: Some(McpCommand::Proxy(options)) } => mcp::proxy(&system()?, &options, out),
        Command::Audit(AuditCommand::Verify(options)) => commands::verify(&system()?, &options, json, out),
    }
}

fn print_json(out: &mut dyn Write, value: &impl serde::Serialize) -> Result<()> {
    Ok(writeln!(out, "{}", serde_json::to_string(value)?)?)
}

/// Writes text with terminal colours, which are dropped unless standard output shows them.
fn print_styled(out: &mut dyn Write, text: &str) -> Result<()> {
    match anstream::AutoStream::choice(&std::io::stdout()) {
        anstream::ColorChoice::Never => Ok(writeln!(out, "{}", anstream::adapter::strip_str(text))?),
        _ => Ok(writeln!(out, "{text}")?),
    }
}
