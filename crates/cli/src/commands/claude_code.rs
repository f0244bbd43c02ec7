//! Applies the policy to one hook event of Claude Code. Each event is a new process, so its session is kept in a file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use hardrail::internal::{Consent, parse_json};
use hardrail::{Outcome, Request, Session, SessionOptions};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Exit, System, print_json};

/// The agent's own tools that take a path. Those that the policy does not list belong to its group `files`.
const FILE_TOOLS: [&str; 7] = ["Read", "Write", "Edit", "MultiEdit", "NotebookEdit", "Glob", "Grep"];
const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    version: u32,
    session: Option<String>,
    /// The calls that were put to the user, by id, with their arguments.
    asked: BTreeMap<String, Value>,
}

struct Hook<'a> {
    system: &'a System,
    event: &'a Value,
    session: Session,
    asked: BTreeMap<String, Value>,
}

pub fn claude_code(system: &System, out: &mut dyn Write) -> Result<Exit> {
    let event = parse_json(&io::read_to_string(io::stdin())?).context("the hook event")?;
    let name = event["hook_event_name"].as_str().context("the event has no hook_event_name")?;
    let system =
        &event["cwd"].as_str().map_or_else(|| system.clone(), |cwd| system.clone().with_working_folder(cwd.into()));

    let folder = system.folder().join(".hardrail");
    fs::create_dir_all(&folder)?;
    let mut lock = File::options().create(true).write(true).truncate(false).open(folder.join(".gitignore"))?;
    lock.lock()?;
    lock.write_all(b"*\n")?;
    let id = event["session_id"].as_str().unwrap_or_default().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let path = folder.join(format!("session-{id}.json"));
    let saved = if path.exists() { serde_json::from_slice(&fs::read(&path)?).ok() } else { Some(Saved::default()) };
    let saved = saved
        .filter(|saved| saved.version <= VERSION)
        .with_context(|| format!("{} is damaged, or from a newer release", path.display()))?;

    let session = system.session(SessionOptions { state: saved.session, renew: true, ..SessionOptions::default() })?;
    let mut hook = Hook { system, event: &event, session, asked: saved.asked };
    let output = match name {
        "PreToolUse" => hook.before_tool()?,
        "PostToolUse" => hook.after_tool()?,
        "UserPromptSubmit" => {
            hook.session.user_message(event["prompt"].as_str().unwrap_or_default(), system).map(|_| None)?
        }
        _ => None,
    };
    // A temporary file can be read by its owner alone.
    let mut file = tempfile::NamedTempFile::new_in(&folder)?;
    print_json(&mut file, &Saved { version: VERSION, session: Some(hook.session.dump(system)?), asked: hook.asked })?;
    file.persist(path)?;
    if let Some(mut output) = output {
        output["hookEventName"] = name.into();
        print_json(out, &json!({"hookSpecificOutput": output}))?;
    }
    Ok(Exit::Fine)
}

fn verdict(outcome: Outcome, reason: &str) -> Value {
    json!({"permissionDecision": outcome, "permissionDecisionReason": reason})
}

impl Hook<'_> {
    /// The tool and its arguments as the policy knows them.
    fn call(&self) -> Result<(String, Value)> {
        let name = self.event["tool_name"].as_str().context("the event has no tool_name")?;
        let mut args = self
            .event
            .get("tool_input")
            .filter(|args| args.is_object())
            .context("the event has no tool_input")?
            .clone();
        if !FILE_TOOLS.contains(&name) {
            return Ok((name.to_owned(), args));
        }
        let leaves_folder =
            |pattern: &&str| name == "Glob" && (pattern.contains("..") || Path::new(pattern).has_root());
        let named = ["file_path", "notebook_path", "path"].iter().find_map(|key| args[key].as_str());
        let searched = ["Glob", "Grep"].contains(&name).then_some(".");
        args["path"] = args["pattern"].as_str().filter(leaves_folder).or(named).or(searched).into();
        Ok((if self.system.guard.internal().lists(name) { name.to_owned() } else { format!("files.{name}") }, args))
    }

    /// An allowed call gets no decision, since `allow` would skip the user's own permission prompts.
    fn before_tool(&mut self) -> Result<Option<Value>> {
        let ((tool, args), input) = (self.call()?, &self.event["tool_input"]);
        let decision = self.session.commit(Request::new(&tool, &args), None, self.system)?;
        let mut output = match decision.outcome {
            Outcome::Deny => return Ok(Some(verdict(Outcome::Deny, &decision.explanation()))),
            Outcome::Allow => None,
            Outcome::Ask => {
                let output = verdict(Outcome::Ask, &decision.reason);
                self.asked.insert(self.event["tool_use_id"].to_string(), args);
                Some(output)
            }
        };
        let restored = self.session.internal(self.system).restore_arguments(Request::new(&tool, input))?;
        if let Some(restored) = restored.filter(|restored| restored != input) {
            output.get_or_insert_default()["updatedInput"] = restored;
        }
        Ok(output)
    }

    fn after_tool(&mut self) -> Result<Option<Value>> {
        let ((tool, args), result) = (self.call()?, &self.event["tool_response"]);
        // The call ran, so the user said yes. It now counts against the budgets.
        if let Some(args) = self.asked.remove(&self.event["tool_use_id"].to_string()) {
            let consent = Consent { approved: true, by: "the user of Claude Code".into() };
            self.session.internal(self.system).settle(Request::new(&tool, &args), &consent)?;
        }
        let mut seen = result.clone();
        // An MCP tool's result is a list of blocks, whose texts are the data.
        let blocks = seen.as_array_mut().filter(|blocks| blocks.iter().all(|block| block["type"] == "text"));
        match blocks {
            Some(blocks) => blocks.iter_mut().try_for_each(|block| self.observe(&tool, &args, &mut block["text"]))?,
            None => self.observe(&tool, &args, &mut seen)?,
        }
        Ok((seen != *result).then(|| json!({"updatedToolOutput": seen})))
    }

    fn observe(&mut self, tool: &str, args: &Value, result: &mut Value) -> Result<()> {
        *result = self.session.internal(self.system).observe_external(tool, args, result)?;
        Ok(())
    }
}
