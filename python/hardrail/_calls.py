# Generated from the Rust types by `cargo xtask generate`.
from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from . import _types as t

T = TypeVar("T")
Call = tuple[dict[str, Any], Callable[[Any], T]]
"""A request to the core, and what makes its result a `T`."""
PART_MARK = ".hardrail-part-"
REDIS_SCRIPT = "-- KEYS: a session's head, and the hash of its parts. ARGV: the action, the part or nothing, and the action's values.\nlocal action, part = ARGV[1], ARGV[2]\nif action == \"delete\" then\n  return redis.call(\"DEL\", KEYS[1], KEYS[2])\nelseif action == \"expire\" then\n  redis.call(\"EXPIRE\", KEYS[2], ARGV[3])\n  return redis.call(\"EXPIRE\", KEYS[1], ARGV[3])\nend\nlocal stored\nif part == \"\" then stored = redis.call(\"GET\", KEYS[1]) else stored = redis.call(\"HGET\", KEYS[2], part) end\nif action == \"get\" then\n  return stored\nelseif (stored or \"\") ~= ARGV[3] then\n  return 0\nelseif part == \"\" then\n  redis.call(\"SET\", KEYS[1], ARGV[4])\n  redis.call(\"PERSIST\", KEYS[2])\nelse\n  redis.call(\"HSET\", KEYS[2], part, ARGV[4])\nend\nreturn 1\n"


def _as_it_is(result: Any) -> Any:
    return result


def _info(of: Any) -> t.Info:
    return t.Info(of["variables"], of["audit_log"], of["fallback"], of["fingerprint"])


def _wording(of: Any) -> t.Wording:
    return t.Wording(of["blocks"], _violation(of["violation"]))


def _violation(of: Any) -> t.Violation:
    return t.Violation(of["rule"], of["message"], of["hint"], of["source"], of["start"], of["end"], of["notice"], of["claim"])


def _finding(of: Any) -> t.Finding:
    return t.Finding(of["kind"], of["start"], of["end"])


def _digest(of: Any) -> t.Digest:
    return t.Digest(of["columns"], of["rows"], _digestsummary(of["summary"]))


def _digestsummary(of: Any) -> t.DigestSummary:
    return t.DigestSummary(of["rows"], of["opted_out_rows"], of["skipped_rows"], of["redacted_cells"], of["missing_figures"], of["suppressed_groups"], of["dropped_columns"])


def _step(of: Any) -> t.Step:
    return t.Step(of["state"], of["feedback"], of["reply"] and _reply(of["reply"]))


def _reply(of: Any) -> t.Reply:
    return t.Reply(of["text"], of["approved"], [_verdict(item) for item in of["attempts"]])


def _verdict(of: Any) -> t.Verdict:
    return t.Verdict(of["approved"], [_violation(item) for item in of["violations"]], [_violation(item) for item in of["warnings"]], of["instruction"])


def _tail(of: Any) -> t.Tail:
    return t.Tail(of["remove"], of["text"])


def _storerequest(of: Any) -> t.StoreRequest:
    return t.StoreRequest(of["action"], of["key"], of["expected"], of["value"], of["seconds"])


def _decided(of: Any) -> t.Decided:
    return t.Decided(_decisionfields(of["decision"]), of["args"])


def _decisionfields(of: Any) -> t.DecisionFields:
    return t.DecisionFields(of["outcome"], of["rule"], of["reason"], of["instead"], of["tool"], of["preview"], of["ticket"])


def _seen(of: Any) -> t.Seen:
    return t.Seen(of["content"], of["has_changed"], of["before"])


def _turnstep(of: Any) -> t.TurnStep:
    return t.TurnStep(of["state"], of["messages"], of["delivery"] and _delivery(of["delivery"]))


def _delivery(of: Any) -> t.Delivery:
    return t.Delivery(of["approved"], of["blocks"], [_released(item) for item in of["rest"]])


def _released(of: Any) -> t.Released:
    return t.Released(of["part"], of["text"])


def _ending(of: Any) -> t.Ending:
    return t.Ending(of["rest"], of["verdict"] and _verdict(of["verdict"]))


def _relaystep(of: Any) -> t.RelayStep:
    return t.RelayStep(of["action"], of["output"], of["body"], of["is_stream"], of["otherwise"], [_toolcall(item) for item in of["calls"]], of["decision"] and _decisionfields(of["decision"]))


def _toolcall(of: Any) -> t.ToolCall:
    return t.ToolCall(of["tool"], of["args"])


class OnGuard:
    @staticmethod
    def info() -> Call[t.Info]:
        return {"info": {}}, lambda of: _info(of)

    @staticmethod
    def wording(number: int) -> Call[t.Wording]:
        return {"wording": {"number": number}}, lambda of: _wording(of)

    @staticmethod
    def check_compliance(draft: str) -> Call[t.ComplianceResult]:
        return {"check_compliance": {"draft": draft}}, _as_it_is

    @staticmethod
    def scan(text: str) -> Call[list[t.Finding]]:
        return {"scan": {"text": text}}, lambda of: [_finding(item) for item in of]

    @staticmethod
    def redact(value: Any) -> Call[Any]:
        return {"redact": {"value": value}}, _as_it_is

    @staticmethod
    def copy(value: Any) -> Call[Any]:
        return {"copy": {"value": value}}, _as_it_is

    @staticmethod
    def offers(tool: str) -> Call[bool]:
        return {"offers": {"tool": tool}}, _as_it_is

    @staticmethod
    def handoff(name: str, value: Any) -> Call[None]:
        return {"handoff": {"name": name, "value": value}}, _as_it_is

    @staticmethod
    def validate_tools(schemas: Any) -> Call[None]:
        return {"validate_tools": {"schemas": schemas}}, _as_it_is

    @staticmethod
    def digest(records: list[Any], options: t.DigestRequest) -> Call[t.Digest]:
        return {"digest": {"records": records, "options": options}}, lambda of: _digest(of)

    @staticmethod
    def submit(state: Any, draft: Any) -> Call[t.Step]:
        return {"submit": {"state": state, "draft": draft}}, lambda of: _step(of)

    @staticmethod
    def seal(event: Any, last: str | None) -> Call[str]:
        return {"seal": {"event": event, "last": last}}, _as_it_is

    @staticmethod
    def continue_log(tail: list[int], event: Any) -> Call[t.Tail]:
        return {"continue_log": {"tail": tail, "event": event}}, lambda of: _tail(of)


class OnSession:
    @staticmethod
    def id() -> Call[str]:
        return {"id": {}}, _as_it_is

    @staticmethod
    def step(answer: Any, failure: str | None) -> Call[t.StoreRequest]:
        return {"step": {"answer": answer, "failure": failure}}, lambda of: _storerequest(of)

    @staticmethod
    def dump() -> Call[str]:
        return {"dump": {}}, _as_it_is

    @staticmethod
    def user_message(text: str) -> Call[str]:
        return {"user_message": {"text": text}}, _as_it_is

    @staticmethod
    def hide(kind: str, values: list[str]) -> Call[None]:
        return {"hide": {"kind": kind, "values": values}}, _as_it_is

    @staticmethod
    def mark_untrusted() -> Call[None]:
        return {"mark_untrusted": {}}, _as_it_is

    @staticmethod
    def redact(value: Any) -> Call[Any]:
        return {"redact": {"value": value}}, _as_it_is

    @staticmethod
    def restore(value: Any) -> Call[Any]:
        return {"restore": {"value": value}}, _as_it_is

    @staticmethod
    def check_compliance(draft: str) -> Call[t.ComplianceResult]:
        return {"check_compliance": {"draft": draft}}, _as_it_is

    @staticmethod
    def submit(state: Any, draft: Any) -> Call[t.Step]:
        return {"submit": {"state": state, "draft": draft}}, lambda of: _step(of)

    @staticmethod
    def authorize(tool: str, args: Any, facts: Any) -> Call[t.Decided]:
        return {"authorize": {"tool": tool, "args": args, "facts": facts}}, lambda of: _decided(of)

    @staticmethod
    def commit(tool: str, args: Any, facts: Any, call_id: str | None) -> Call[t.Decided]:
        return {"commit": {"tool": tool, "args": args, "facts": facts, "call_id": call_id}}, lambda of: _decided(of)

    @staticmethod
    def pending() -> Call[list[t.PendingCall]]:
        return {"pending": {}}, _as_it_is

    @staticmethod
    def answer(decision: t.DecisionFields, consent: t.Consent) -> Call[None]:
        return {"answer": {"decision": decision, "consent": consent}}, _as_it_is

    @staticmethod
    def answer_id(id: str, consent: t.Consent) -> Call[None]:
        return {"answer_id": {"id": id, "consent": consent}}, _as_it_is

    @staticmethod
    def observe(tool: str | None, ticket: str | None, args: Any, result: Any) -> Call[Any]:
        return {"observe": {"tool": tool, "ticket": ticket, "args": args, "result": result}}, _as_it_is

    @staticmethod
    def observe_error(tool: str | None, ticket: str | None, args: Any, message: str) -> Call[str]:
        return {"observe_error": {"tool": tool, "ticket": ticket, "args": args, "message": message}}, _as_it_is

    @staticmethod
    def abandon(tool: str | None, ticket: str | None) -> Call[None]:
        return {"abandon": {"tool": tool, "ticket": ticket}}, _as_it_is

    @staticmethod
    def observe_result(tool: str | None, ticket: str | None, args: Any, result: Any, form: t.ResultForm) -> Call[t.Seen]:
        return {"observe_result": {"tool": tool, "ticket": ticket, "args": args, "result": result, "form": form}}, lambda of: _seen(of)

    @staticmethod
    def read(content: Any, author: t.Author, is_data: bool) -> Call[t.Seen]:
        return {"read": {"content": content, "author": author, "is_data": is_data}}, lambda of: _seen(of)

    @staticmethod
    def read_settings(settings: Any) -> Call[t.Seen]:
        return {"read_settings": {"settings": settings}}, lambda of: _seen(of)

    @staticmethod
    def clean_notes(notes: Any, has_changed: bool) -> Call[t.Seen]:
        return {"clean_notes": {"notes": notes, "has_changed": has_changed}}, lambda of: _seen(of)

    @staticmethod
    def trim(tool: str, result: Any) -> Call[t.Seen]:
        return {"trim": {"tool": tool, "result": result}}, lambda of: _seen(of)

    @staticmethod
    def note_use(tool: str) -> Call[None]:
        return {"note_use": {"tool": tool}}, _as_it_is

    @staticmethod
    def note_turn() -> Call[None]:
        return {"note_turn": {}}, _as_it_is

    @staticmethod
    def has_turns() -> Call[bool]:
        return {"has_turns": {}}, _as_it_is

    @staticmethod
    def overhear(text: str) -> Call[None]:
        return {"overhear": {"text": text}}, _as_it_is

    @staticmethod
    def lists(tool: str) -> Call[bool]:
        return {"lists": {"tool": tool}}, _as_it_is

    @staticmethod
    def note_results(call_ids: list[str]) -> Call[None]:
        return {"note_results": {"call_ids": call_ids}}, _as_it_is

    @staticmethod
    def admit_hosted(tool: str) -> Call[bool]:
        return {"admit_hosted": {"tool": tool}}, _as_it_is

    @staticmethod
    def respond(state: Any, blocks: list[Any], is_json: bool) -> Call[t.TurnStep]:
        return {"respond": {"state": state, "blocks": blocks, "is_json": is_json}}, lambda of: _turnstep(of)

    @staticmethod
    def keep_signed(written: list[Any], shown: list[Any]) -> Call[None]:
        return {"keep_signed": {"written": written, "shown": shown}}, _as_it_is

    @staticmethod
    def restore_arguments(tool: str, args: Any) -> Call[Any]:
        return {"restore_arguments": {"tool": tool, "args": args}}, _as_it_is

    @staticmethod
    def restore_json_arguments(tool: str, args: str) -> Call[str | None]:
        return {"restore_json_arguments": {"tool": tool, "args": args}}, _as_it_is

    @staticmethod
    def pause(tool: str, args: Any, facts: Any, call_id: str) -> Call[t.Decided]:
        return {"pause": {"tool": tool, "args": args, "facts": facts, "call_id": call_id}}, lambda of: _decided(of)

    @staticmethod
    def repeat(tool: str, args: Any, facts: Any, call_id: str) -> Call[t.Decided]:
        return {"repeat": {"tool": tool, "args": args, "facts": facts, "call_id": call_id}}, lambda of: _decided(of)

    @staticmethod
    def resume(tool: str, args: Any, facts: Any, call_id: str, consent: t.Consent | None) -> Call[t.Decided]:
        return {"resume": {"tool": tool, "args": args, "facts": facts, "call_id": call_id, "consent": consent}}, lambda of: _decided(of)


class OnStream:
    @staticmethod
    def finish() -> Call[t.Ending]:
        return {"finish": {}}, lambda of: _ending(of)

    @staticmethod
    def hear(part: int, text: str) -> Call[list[t.Released]]:
        return {"hear": {"part": part, "text": text}}, lambda of: [_released(item) for item in of]

    @staticmethod
    def hold(part: int) -> Call[None]:
        return {"hold": {"part": part}}, _as_it_is

    @staticmethod
    def show(part: int, block: Any) -> Call[Any]:
        return {"show": {"part": part, "block": block}}, _as_it_is

    @staticmethod
    def finish_turn(blocks: list[Any]) -> Call[t.Delivery]:
        return {"finish_turn": {"blocks": blocks}}, lambda of: _delivery(of)

    @staticmethod
    def next_step() -> Call[t.RelayStep]:
        return {"next_step": {}}, lambda of: _relaystep(of)
