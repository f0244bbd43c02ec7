"""What the framework adapters share."""

from __future__ import annotations

import json
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from typing import Any

from . import _results
from ._guard import Guard
from ._results import Decision
from ._session import Session
from ._stores import Store

Facts = Callable[[str, dict[str, Any]], Mapping[str, Any]]
"""Gives the host's facts for a tool and its arguments, placeholders restored."""

CHECK_TOOL = "check_compliance"
MAX_SESSIONS = 10_000


class Conversation:
    """A session, as an adapter uses it."""

    def __init__(self, session: Session, facts: Facts | None) -> None:
        self.session, self._facts = session, facts

    def recall(self, part: Any, *, by_user: bool = False, tool: str | None = None) -> Any:
        return self.session._call("recall", part, "user" if by_user else "other", tool, shape_of=0)

    def recall_json(self, text: str) -> str:
        """Redacts a tool call's arguments, which stay valid JSON."""
        value = parse(text)
        seen = self.recall(value)
        return text if seen == value else seen if isinstance(seen, str) else json.dumps(seen, ensure_ascii=False)

    def recall_blocks(self, content: Any, *, by_user: bool = False, tool: str | None = None) -> Any:
        self.recall(None, tool=tool)
        return map_texts(content, lambda text: self.recall(text, by_user=by_user))

    def admits_hosted(self, tool: str) -> bool:
        return bool(self.session._call("admit_hosted", tool))

    def may_show(self, text: str) -> bool:
        return bool(self.session._call("may_show", text))

    def pause(self, tool: str, args: dict[str, Any], call_id: str) -> Decision:
        return self._decide("pause", tool, args, call_id)

    def commit(self, tool: str, args: dict[str, Any], call_id: str, approved_by: str | None) -> Decision:
        if approved_by is None:
            return self._decide("commit", tool, args, None)
        return self._decide("resume", tool, args, call_id, approved_by)

    def _decide(self, operation: str, tool: str, args: dict[str, Any], *rest: str | None) -> Decision:
        facts = self._facts and self._facts(tool, self.session.restore(args))
        fields = self.session._call(operation, tool, args, facts, *rest)
        allowed = fields.pop("args", None)
        return _results.decision(tuple(fields.values()), allowed)


class Conversations:
    """A session for each conversation: in the store, or else the most recent ones in memory."""

    def __init__(self, guard: Guard, store: Store | None, facts: Facts | None, routine: str | None) -> None:
        self._guard, self._store, self._facts, self._routine = guard, store, facts, routine
        self._recent: OrderedDict[str, Conversation] = OrderedDict()
        self._lock = threading.Lock()

    def __getitem__(self, id: str) -> Conversation:
        with self._lock:
            if id not in self._recent:
                session = self._guard.session(id=id, store=self._store, routine=self._routine)
                self._recent[id] = Conversation(session, self._facts)
            self._recent.move_to_end(id)
            if len(self._recent) > MAX_SESSIONS:
                self._recent.popitem(last=False)
            return self._recent[id]


def parse(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def map_texts(content: Any, change: Callable[[str], Any]) -> Any:
    """Applies `change` to a text, or to each text in a list of content blocks."""
    if isinstance(content, list):
        return [map_texts(block, change) for block in content]
    if isinstance(content, dict) and isinstance(content.get("text"), str):
        return {**content, "text": change(content["text"])}
    return change(content) if isinstance(content, str) else content


def with_defaults(args: Mapping[str, Any], properties: Mapping[str, Any]) -> dict[str, Any]:
    """A default such as `limit=1000` is part of the call."""
    defaults = {name: schema.get("default") for name, schema in properties.items() if isinstance(schema, dict)}
    return {**{name: value for name, value in defaults.items() if value is not None}, **args}
