//! Starts a server, and carries lines between it, the relay and the client.

use std::io::{self, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::log::Log;
use super::{Outgoing, Relay, rpc};
use crate::args::ProxyOptions;
use crate::{Exit, System, commands};

/// How long a server with nothing left to do may take to stop once the client has gone.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
enum Side {
    Client,
    Server,
}

/// Sends each line, and then nothing for the end. A thread of its own keeps a full pipe from stalling the other side.
fn listen(side: Side, source: impl Read + Send + 'static, events: Sender<(Side, Option<Vec<u8>>)>) {
    thread::spawn(move || {
        rpc::lines(BufReader::new(source)).map(Some).chain([None]).try_for_each(|line| events.send((side, line)))
    });
}

pub fn proxy(system: &System, options: &ProxyOptions, out: &mut dyn Write) -> Result<Exit> {
    let mut relay = Relay::new(system, &options.group, options.pass_binary)?;
    let redactor = system.guard.internal().byte_redactor()?;
    let (program, args) = options.command.split_first().context("name the server's command after --")?;
    let server =
        Command::new(program).args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut server = server.with_context(|| format!("{} did not start", program.display()))?;
    let (events, received) = mpsc::channel();
    listen(Side::Client, io::stdin(), events.clone());
    listen(Side::Server, server.stdout.take().context("the server has no output")?, events);
    let (mut log, (log_open, log_closed)) = (server.stderr.take().context("the server has no log")?, mpsc::channel());
    let concealer = Arc::new(Mutex::new(relay.concealer()?));
    let mut shown = Log { concealer: concealer.clone(), unwritten: Vec::new() };
    thread::spawn(move || {
        let is_copied = commands::copy_redacted(redactor, &mut log, &mut shown).is_ok();
        log_open.send(is_copied && shown.write_up_to(shown.unwritten.len()).is_ok())
    });

    let mut carry = || loop {
        let is_ending = server.stdin.is_none() && relay.is_idle();
        let outgoing = match received.recv_timeout(if is_ending { GRACE } else { Duration::MAX }) {
            Ok((Side::Client, Some(line))) => relay.from_client(&line),
            Ok((Side::Server, Some(line))) => relay.from_server(&line),
            Ok((Side::Client, None)) => server.stdin.take().and(None),
            Ok((Side::Server, None)) | Err(_) => return Ok::<_, io::Error>(server.stdin.is_none() && relay.is_idle()),
        };
        *concealer.lock().unwrap_or_else(PoisonError::into_inner) = relay.concealer().map_err(io::Error::other)?;
        match (outgoing, &mut server.stdin) {
            (Some(Outgoing::ToClient(message)), _) => rpc::send(out, &message)?,
            // If this fails the server has stopped, and the end of its output follows.
            (Some(Outgoing::ToServer(message)), Some(stdin)) => drop(rpc::send(stdin, &message)),
            _ => {}
        }
    };
    let was_expected = carry();
    // The log ends when the server does.
    if log_closed.recv_timeout(GRACE).is_err() {
        server.kill()?;
    }
    let status = server.wait()?;
    relay.abandon()?.into_iter().try_for_each(|error| rpc::send(out, &error))?;
    ensure!(was_expected? && status.code().is_none_or(|code| code == 0), "the server stopped with {status}");
    Ok(Exit::Fine)
}
