use std::io::Write;

use anyhow::{Context, Result};
use hardrail::internal::parse_json;
use hardrail::{Outcome, Request, SessionOptions};

use crate::args::CallInput;
use crate::{Exit, System, print_json, print_styled};

pub fn authorize(system: &System, has_policy: bool, call: &CallInput, json: bool, out: &mut dyn Write) -> Result<Exit> {
    let args = if call.args == "-" {
        std::io::read_to_string(crate::input::transcode(std::io::stdin(), false))?
    } else {
        call.args.clone()
    };
    let (args, facts) = (parse_json(&args).context("the arguments")?, parse_json(&call.facts).context("the facts")?);
    let request = Request::new(&call.tool, &args).with_facts(&facts);
    let decision = match call.session || call.routine.is_some() {
        true => system
            .session(SessionOptions { routine: call.routine.clone(), ..SessionOptions::default() })?
            .authorize(request, system)?,
        false => system.guard.authorize(request, system)?,
    };
    let (exit, colour) = match decision.outcome {
        Outcome::Allow => (Exit::Fine, 32),
        Outcome::Ask => (Exit::Ask, 33),
        Outcome::Deny => (Exit::Found, 31),
    };
    if json {
        // Output often ends up in a log, so the call's own values are left out.
        let mut fields = serde_json::to_value(&decision)?;
        fields["preview"] = decision.preview.as_deref().map(|preview| system.guard.redact(preview)).transpose()?.into();
        print_json(out, &fields)?;
    } else {
        print_styled(
            out,
            &format!("\x1b[1;{colour}m{}[{}]\x1b[0m: {}", decision.outcome.name(), decision.rule, decision.reason),
        )?;
        decision.instead.iter().try_for_each(|instead| writeln!(out, "  = instead: {instead}"))?;
        if !has_policy {
            writeln!(
                out,
                "  = note: there is no hardrail.yaml here, so no tool is listed; `hardrail init` writes one"
            )?;
        }
    }
    Ok(exit)
}
