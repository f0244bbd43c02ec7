//! What follows a whole response: it is delivered, held for a person, or answered so that the model tries again.

use serde_json::{Value, json};

use super::exchange::{Exchange, Round};
use super::relay::{Held, Relay, RelayAction, RelayStep, ToolCall, ended, essence};
use super::{Answer, Call, Ending, Piece, stored};
use crate::authorize::Decision;
use crate::host::Host;
use crate::runtime::call::Request;
use crate::runtime::content::{self, signature, spoken};
use crate::runtime::conversation::{Author, Batch, Conversation, Source};
use crate::runtime::turn::{Delivery, draft};
use crate::text::parse_json;
use crate::{Error, Result};

/// Times that a model is told of denied calls within one request.
const MAX_DENIALS: u32 = 3;
const NOT_RUN: &str = "This call did not run, because your response was not let through. Make it again if you need it.";

impl Relay {
    /// The relay after the provider's response. This one stays as it is, since a store may have this run again.
    pub(crate) fn settle(
        &self,
        conversation: &mut Conversation,
        facts: Option<&[Value]>,
        host: &dyn Host,
    ) -> Result<Self> {
        let mut exchange = self.exchange.clone().ok_or_else(ended)?;
        exchange.writer.text.clear();
        let mut step = exchange.settle(conversation, facts, host)?;
        (step.output, step.is_stream) = (std::mem::take(&mut exchange.writer.text), exchange.is_stream);
        let goes_on = matches!(step.action, RelayAction::Send | RelayAction::Settle);
        Ok(Self { step, exchange: goes_on.then_some(exchange) })
    }
}

/// A program may offer the checker as a tool, which reads its one argument and needs no decision.
fn is_check(call: &Call, conversation: &Conversation) -> bool {
    let is_draft = |args: &serde_json::Map<_, Value>| args.len() == 1 && args.values().all(Value::is_string);
    call.name == "check_compliance" && !conversation.lists(&call.name) && call.args.as_object().is_some_and(is_draft)
}

fn add_usage(total: &mut Value, more: &Value) {
    match (total, more) {
        (Value::Object(totals), Value::Object(more)) => {
            more.iter().for_each(|(key, more)| add_usage(totals.entry(key).or_insert(Value::Null), more));
        }
        (total, _) if total.is_null() => *total = more.clone(),
        (total, _) => {
            let sum = total.as_u64().zip(more.as_u64()).map(|(one, other)| one.saturating_add(other));
            sum.into_iter().for_each(|sum| *total = sum.into());
        }
    }
}

impl Exchange {
    fn settle(
        &mut self,
        conversation: &mut Conversation,
        facts: Option<&[Value]>,
        host: &dyn Host,
    ) -> Result<RelayStep> {
        self.read_all()?;
        if self.round.has_failed {
            return Ok(RelayStep::default());
        }
        let calls = self.format.calls(&self.round.answer.blocks);
        let is_judged = |call: &&Call| !self.caller.runs_tools && !is_check(call, conversation);
        let judged: Vec<&Call> = calls.iter().filter(is_judged).collect();
        if self.caller.has_facts && facts.is_none() && !judged.is_empty() {
            let restored = judged.iter().map(|call| {
                let args = if call.args.is_object() { conversation.restore_value(&call.args)? } else { json!({}) };
                Ok(ToolCall { tool: call.name.clone(), args })
            });
            return Ok(RelayStep {
                action: RelayAction::Settle,
                calls: restored.collect::<Result<_>>()?,
                ..RelayStep::default()
            });
        }
        self.take_over(conversation)?;
        let judgement = self.round.turn.judge(&self.round.answer.blocks)?;
        for verdict in judgement.verdicts.iter().filter(|_| !self.round.was_held) {
            conversation.record_verdict(verdict, host)?;
        }
        let (feedback, mut delivery) = (judgement.feedback(), judgement.delivery);
        if !delivery.approved {
            let may_rewrite = !self.round.turn.has_released() && conversation.may_rewrite(&self.detour);
            return match may_rewrite {
                true => self.rewrite(conversation, &calls, feedback, delivery),
                false => self.deliver(conversation, &calls, delivery),
            };
        }
        if !judged.is_empty() && self.format.is_cut_short(&self.round.answer.envelope) {
            for call in &calls {
                // OpenAI takes reasoning back only with the item that followed it.
                let before = delivery.blocks[..call.part].iter().rev();
                let reasoning = before.take_while(|block| content::kind(block) == "reasoning").count();
                delivery.blocks[call.part - reasoning..=call.part].fill(Value::Null);
            }
            return self.deliver(conversation, &calls, delivery);
        }

        let facts = |index| facts.and_then(|facts| facts.get(index)).unwrap_or(&Value::Null);
        let requests = judged
            .iter()
            .enumerate()
            .map(|(index, call)| Request::new(&call.name, &call.args).with_facts(facts(index)));
        match conversation.commit_all(&requests.collect::<Vec<_>>(), host)? {
            Batch::Allowed(decisions) => {
                for (call, decision) in judged.iter().zip(decisions) {
                    conversation.expect_result(&call.id, &decision)?;
                    if *decision.args()? != call.args {
                        self.format.set_arguments(&mut delivery.blocks[call.part], decision.args()?);
                    }
                }
                self.deliver(conversation, &[], delivery)
            }
            Batch::Waiting(decision) => self.hold(conversation, &calls, &delivery, decision),
            Batch::Denied(denials) if self.detour.denials < MAX_DENIALS => {
                let denied = judged.iter().zip(denials).filter_map(|(call, denial)| Some((call.part, denial?)));
                self.deny(conversation, &calls, &delivery, &denied.collect::<Vec<_>>())
            }
            Batch::Denied(_) => {
                self.finish_text(conversation, &delivery)?;
                let delivery = self.refusal()?;
                self.deliver(conversation, &calls, delivery)
            }
        }
    }

    fn read_all(&mut self) -> Result<()> {
        if !self.is_stream {
            let body = parse_json(&self.round.text);
            self.round.answer =
                self.format.split(body.map_err(|_| Error::input("the provider's response is no JSON"))?)?;
            return Ok(());
        }
        self.read_events(true)?;
        match self.round.answer.is_whole || self.round.has_failed {
            true => Ok(()),
            false => Err(Error::input("the provider's stream broke off before the end of its response")),
        }
    }

    /// Takes from the session what it had kept for this request.
    fn take_over(&mut self, conversation: &mut Conversation) -> Result<()> {
        if self.round.was_held {
            conversation.release_held(&essence(self.format, &parse_json(&self.body)?))?;
        }
        stored::note_answered(conversation, &self.request)
    }

    /// `dropped` are the calls that the program does not get.
    fn deliver(&mut self, conversation: &mut Conversation, dropped: &[Call], delivery: Delivery) -> Result<RelayStep> {
        conversation.keep_signed(&self.round.answer.blocks, &delivery.blocks, &self.detour)?;
        if self.format.previous().is_some() {
            let envelope = &self.round.answer.envelope;
            stored::note_ending(conversation, &self.writer.shown.envelope, envelope)?;
            let answers = self.answers(dropped, &[]).filter(|_| !dropped.is_empty());
            answers.map(|answers| stored::owe(conversation, &self.request, envelope, answers)).transpose()?;
        }
        Ok(RelayStep { body: self.end(delivery)?, ..RelayStep::default() })
    }

    /// Ends the stream, or gives the whole response if it differs from the provider's.
    fn end(&mut self, delivery: Delivery) -> Result<Option<String>> {
        let ending = match (delivery.approved, self.is_json) {
            (true, _) => Ending::Approved,
            (false, false) => Ending::Fallback,
            (false, true) => Ending::Refusal,
        };
        let mut answer = Answer { envelope: self.round.envelope()?, ..Answer::default() };
        if !self.usage.is_null() {
            add_usage(&mut answer.envelope["usage"], &self.usage);
        }
        let is_same = answer.envelope == self.round.answer.envelope && delivery.blocks == self.round.answer.blocks;
        if !is_same {
            self.format.amend(&mut answer, ending);
        }
        if self.is_stream {
            self.write(&delivery.rest, Some(&delivery.blocks))?;
            self.write_before(delivery.blocks.len(), Some(&delivery.blocks))?;
            self.keep_id(&mut answer.envelope);
            self.format.write(&mut self.writer, Piece::End(&answer.envelope));
            return Ok(None);
        }
        if is_same {
            return Ok(self.round.was_held.then(|| self.round.text.clone()));
        }
        let shown = delivery.blocks.into_iter().enumerate().filter(|(_, block)| !block.is_null());
        (answer.blocks, answer.places) = shown.map(|(part, block)| (block, self.round.place(part))).unzip();
        Ok(Some(self.format.join(answer).to_string()))
    }

    /// The fallback, after whatever a stream has shown.
    fn refusal(&mut self) -> Result<Delivery> {
        if self.round.written > 0 {
            let envelope = self.round.answer.envelope.take();
            self.round = Round::new(self.round.voice.clone(), self.is_json, false);
            self.round.answer.envelope = envelope;
        }
        self.round.turn.refuse(&self.round.answer.blocks, false)
    }

    /// A stream that has begun to show approved text shows all of it, though the calls after it do not go on.
    fn finish_text(&mut self, conversation: &mut Conversation, delivery: &Delivery) -> Result<()> {
        if !self.round.turn.has_released() {
            return Ok(());
        }
        let before_calls = delivery.blocks.iter().take_while(|block| !content::is_call(block));
        let end = before_calls
            .enumerate()
            .filter(|(_, block)| spoken(block).is_some())
            .last()
            .map_or(0, |(part, _)| part + 1);
        let rest = &delivery.rest[..delivery.rest.partition_point(|released| released.part < end)];
        self.write(rest, Some(&delivery.blocks))?;
        self.write_before(end, Some(&delivery.blocks))?;
        conversation.keep_signed(&self.round.answer.blocks, &delivery.blocks[..end], &self.detour)
    }

    fn hold(
        &mut self,
        conversation: &mut Conversation,
        calls: &[Call],
        delivery: &Delivery,
        decision: Decision,
    ) -> Result<RelayStep> {
        self.finish_text(conversation, delivery)?;
        // The program may go on without it.
        if let Some(answers) = self.answers(calls, &[]).filter(|_| self.is_kept()) {
            stored::owe(conversation, &self.request, &self.round.answer.envelope, answers)?;
        }
        let (response, mut detour) = (self.round.text.clone(), self.detour.clone());
        // The stream that gives it again begins with it.
        detour.shown = 0;
        let request = essence(self.format, &parse_json(&self.body)?);
        conversation.hold(&request, json!(Held { response, detour, usage: self.usage.clone() }))?;
        Ok(RelayStep { action: RelayAction::Wait, decision: Some(decision), ..RelayStep::default() })
    }

    fn rewrite(
        &mut self,
        conversation: &mut Conversation,
        calls: &[Call],
        feedback: String,
        fallback: Delivery,
    ) -> Result<RelayStep> {
        let mut otherwise = None;
        if self.is_stream {
            let mut ended = self.clone();
            ended.writer.text.clear();
            ended.end(fallback)?;
            otherwise = Some(ended.writer.text);
        }
        let [draft, feedback] = conversation.exchange(draft(&self.round.answer.blocks), feedback)?;
        let said = if self.is_kept() { self.answers(calls, &[]).unwrap_or_default() } else { vec![draft] };
        self.detour.rewrites += 1;
        Ok(RelayStep { otherwise, ..self.ask_again(conversation, [said, vec![feedback]].concat())? })
    }

    fn deny(
        &mut self,
        conversation: &mut Conversation,
        calls: &[Call],
        delivery: &Delivery,
        denials: &[(usize, Decision)],
    ) -> Result<RelayStep> {
        self.finish_text(conversation, delivery)?;
        let messages = match self.answers(calls, denials) {
            Some(answers) if self.is_kept() => answers,
            Some(answers) => {
                let mut answer = self.round.answer.clone();
                for block in answer.blocks.iter_mut().filter(|block| signature(block).is_none()) {
                    conversation.read(block, Source::Said(Author::Other), false)?;
                }
                [self.format.echo(answer, &self.request), answers].concat()
            }
            None => {
                let explanations: Vec<_> = denials.iter().map(|(_, denial)| denial.explanation()).collect();
                vec![
                    json!({"role": "user", "content": format!("Your tool call did not run. {}", explanations.join(" "))}),
                ]
            }
        };
        self.detour.denials += 1;
        self.detour.shown = self.writer.shown.blocks.len();
        self.ask_again(conversation, messages)
    }

    fn answers(&self, calls: &[Call], denials: &[(usize, Decision)]) -> Option<Vec<Value>> {
        let text = |call: &Call| {
            denials
                .iter()
                .find(|(part, _)| *part == call.part)
                .map_or(NOT_RUN.into(), |(_, denial)| denial.explanation())
        };
        let answers: Vec<_> = calls.iter().map(|call| (call, text(call))).collect();
        self.format.answers(&answers)
    }

    fn ask_again(&mut self, conversation: &Conversation, messages: Vec<Value>) -> Result<RelayStep> {
        add_usage(&mut self.usage, &self.round.answer.envelope["usage"]);
        self.detour.messages.extend_from_slice(&messages);
        let body = self.again(if self.is_kept() { &messages } else { &self.detour.messages });
        let shown: String = self.writer.shown.blocks.iter().filter_map(spoken).collect();
        let start = if self.detour.denials == 0 { &self.prefill } else { &shown };
        self.round = Round::next(conversation, self.is_json, &self.detour, start)?;
        Ok(RelayStep { action: RelayAction::Send, body: Some(body), ..RelayStep::default() })
    }
}
