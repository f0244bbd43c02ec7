use std::io::{Read, Write};

use anyhow::{Result, ensure};
use hardrail::internal::excerpt;
use hardrail::tools::explain::{Explanation, explain};
use hardrail::{Guard, NoHost, Release, Verdict, Violation};

use crate::args::TextInput;
use crate::input::not_utf8;
use crate::{Exit, System, print_json, print_styled};

/// A larger draft is streamed, and its violations are shown by offset.
const MAX_WHOLE: u64 = 16 << 20;

pub fn check(system: &System, input: &TextInput, explains: bool, json: bool, out: &mut dyn Write) -> Result<Exit> {
    let mut approved = true;
    input.for_each(false, |name, reader| {
        let mut head = Vec::new();
        reader.take(MAX_WHOLE + 1).read_to_end(&mut head)?;
        let draft = (head.len() as u64 <= MAX_WHOLE).then(|| str::from_utf8(&head).map_err(not_utf8)).transpose()?;
        let verdict = match &draft {
            Some(draft) => system.guard.check(draft)?,
            None => check_stream(&system.guard, head.chain(reader))?,
        };
        approved &= verdict.approved;
        ensure!(!explains || draft.is_some(), "only a draft of up to 16 MiB can be explained");
        let explanations = draft.filter(|_| explains).map(|draft| explain(&system.guard, draft)).transpose()?;
        if json {
            let mut fields = serde_json::to_value(&verdict)?;
            if let Some(explanations) = explanations {
                fields["explanations"] = serde_json::to_value(explanations)?;
            }
            if input.files.len() > 1 {
                fields["file"] = name.into();
            }
            return print_json(out, &fields);
        }
        explanations.iter().flatten().try_for_each(|explanation| print_styled(out, &describe(explanation)))?;
        let draft = draft.filter(|_| !verdict.is_clean()).map(|draft| system.guard.internal().mask(draft));
        show(name, draft.as_deref(), &verdict, out)
    })?;
    Ok(Exit::fine_if(approved))
}

fn describe(Explanation { rule, claim, calls_for_notice, words, cancelled_by }: &Explanation) -> String {
    let words = Vec::from_iter(words.iter().map(|words| format!("{words:?}"))).join(" + ");
    let outcome = match cancelled_by {
        Some(exception) => format!("is cancelled by {:?} ({})", exception.words, exception.key),
        None if *calls_for_notice => "calls for the notice".to_owned(),
        None => "fires".to_owned(),
    };
    format!("{rule}{}: {words} {outcome}", claim.as_ref().map(|claim| format!(", claim {claim}")).unwrap_or_default())
}

fn check_stream(guard: &Guard, mut reader: impl Read) -> Result<Verdict> {
    let (mut stream, mut bytes) = (guard.stream(Release::Early)?, Vec::new());
    while reader.by_ref().take(1 << 16).read_to_end(&mut bytes)? > 0 {
        let whole = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        stream.push(whole)?;
        bytes.drain(..whole.len());
        if bytes.len() >= 4 {
            break;
        }
    }
    str::from_utf8(&bytes).map_err(not_utf8)?;
    stream.finish(&NoHost)?;
    stream.verdict().cloned().ok_or_else(|| anyhow::anyhow!("the stream gave no verdict"))
}

fn show(name: &str, draft: Option<&str>, verdict: &Verdict, out: &mut dyn Write) -> Result<()> {
    let mut all: Vec<(&str, &Violation)> =
        verdict.violations.iter().map(|violation| ("\x1b[1;31mviolation", violation)).collect();
    all.extend(verdict.warnings.iter().map(|warning| ("\x1b[1;33mwarning", warning)));
    all.sort_by_key(|(_, violation)| violation.start);
    let mut lines = draft.map(|draft| Lines { rest: draft, offset: 0, number: 1, column: 0, recent: String::new() });
    for (label, violation) in all {
        let mut text = format!("{label}[{}]\x1b[0m: {}\n", violation.rule, violation.message);
        match &mut lines {
            Some(lines) if violation.end > 0 => text += &lines.show(name, violation),
            Some(_) => text += &format!(" --> {name}"),
            None => text += &format!(" --> {name}, characters {} to {}", violation.start, violation.end),
        }
        for (label, note) in [
            ("claim", &violation.claim),
            ("add", &violation.notice),
            ("hint", &violation.hint),
            ("source", &violation.source),
        ] {
            text.extend(note.iter().map(|note| format!("\n  = {label}: {note}")));
        }
        print_styled(out, &(text + "\n"))?;
    }
    let count = verdict.violations.len();
    match count {
        0 => print_styled(out, &format!("\x1b[1;32mapproved\x1b[0m: {name}")),
        _ => print_styled(
            out,
            &format!("\x1b[1;31mrejected\x1b[0m: {name} has {count} violation{}", if count == 1 { "" } else { "s" }),
        ),
    }
}

/// Walks a draft once, however many violations it has and however long its lines are.
struct Lines<'a> {
    rest: &'a str,
    offset: u64,
    number: usize,
    column: usize,
    /// The end of the current line so far.
    recent: String,
}

impl Lines<'_> {
    fn show(&mut self, name: &str, violation: &Violation) -> String {
        let mut chars = self.rest.chars();
        for c in chars.by_ref().take((violation.start - self.offset) as usize) {
            self.recent.push(c);
            self.column += 1;
            if c == '\n' {
                (self.number, self.column) = (self.number + 1, 0);
                self.recent.clear();
            }
        }
        (self.rest, self.offset) = (chars.as_str(), violation.start);
        self.recent.drain(..self.recent.floor_char_boundary(self.recent.len().saturating_sub(400)));
        let line: String = self.recent.chars().chain(chars.take(400).take_while(|&c| c != '\n')).collect();
        let excerpt =
            excerpt(self.number, &line, self.recent.chars().count() + 1, (violation.end - violation.start) as usize);
        format!(" --> {name}:{}:{}\n{excerpt}", self.number, self.column + 1)
    }
}
