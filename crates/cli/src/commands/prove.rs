use std::io::Write;

use anyhow::{Context, Result};
use hardrail::Effect;
use hardrail::tools::prove::{self, Answer};

use crate::args::Question;
use crate::{Exit, System, print_json, print_styled};

pub fn prove(system: &System, question: &Question, json: bool, out: &mut dyn Write) -> Result<Exit> {
    let proof = match question {
        Question::Say { phrase } => prove::phrase(&system.guard, phrase)?,
        Question::Do { effect } => {
            let effect = Effect::from_verb(effect)
                .context("the effect must be write, overwrite, send, publish, delete, spend or admin")?;
            prove::effect(&system.guard, effect, system)?
        }
    };
    let (exit, label) = match proof.answer {
        Answer::Never => (Exit::Fine, "\x1b[1;32mnever"),
        Answer::Counterexample => (Exit::Found, "\x1b[1;31mcounterexample"),
        Answer::CannotTell => (Exit::Ask, "\x1b[1;33mcannot tell"),
    };
    if json {
        print_json(out, &proof)?;
    } else {
        print_styled(out, &format!("{label}\x1b[0m: {}", proof.explanation))?;
        proof.counterexample.iter().try_for_each(|example| writeln!(out, "  {example}"))?;
    }
    Ok(exit)
}
