use std::io::Write;

use anyhow::Result;
use hardrail::tools::selftest::FailureKind;

use crate::{Exit, System, print_json, print_styled};

pub fn test(system: &System, has_policy: bool, json: bool, out: &mut dyn Write) -> Result<Exit> {
    if !has_policy {
        eprintln!("note: there is no hardrail.yaml here, so this tests the default policy");
    }
    let report = hardrail::tools::selftest::run(&system.guard, system)?;
    if json {
        let mut fields = serde_json::to_value(&report)?;
        fields["fingerprint"] = system.guard.fingerprint().into();
        print_json(out, &fields)?;
        return Ok(Exit::fine_if(report.failures.is_empty()));
    }
    writeln!(out, "fingerprint: {}", system.guard.fingerprint())?;
    for guess in &report.guessed_effects {
        writeln!(
            out,
            "guessed effect: {}: {}",
            guess.tool,
            guess.effect.map_or("none, so its calls ask", |effect| effect.name())
        )?;
    }
    for failure in &report.failures {
        let kind = match failure.kind {
            FailureKind::Miss => "miss",
            FailureKind::FalseAlarm => "false alarm",
            FailureKind::WrongOutcome => "wrong outcome",
        };
        print_styled(out, &format!("\x1b[1;31m{kind}[{}]\x1b[0m: {:?}", failure.subject, failure.detail))?;
    }
    if report.passed_in_packs > 0 {
        writeln!(out, "the packs' own examples: {} hold", report.passed_in_packs)?;
    }
    match (report.passed, report.failures.len()) {
        (0, 0) => writeln!(out, "this policy has no examples of its own, so none of its rules was tested")?,
        (passed, failed) => writeln!(out, "examples: {passed} passed, {failed} failed")?,
    }
    Ok(Exit::fine_if(report.failures.is_empty()))
}
