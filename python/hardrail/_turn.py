"""One model response on its way to the user: through the rewrite loop, or through a stream."""

from __future__ import annotations

import json
from typing import Any

from ._adapter import Conversation, parse


class Turn:
    """A response says a text and perhaps fills output tools, whose arguments are the answer in structured form."""

    def __init__(self, conversation: Conversation, *, is_json: bool = False) -> None:
        self._conversation, self._is_json = conversation, is_json
        self._stream = None if is_json else conversation.session.stream()
        self._state: object = None
        self._has_pushed = False
        self.exchanges: list[tuple[str, str]] = []
        """Each rejected draft with its feedback, for the next request."""
        self.approved = False
        self.text = ""
        self.outputs: list[Any] = []

    def submit(self, text: str, outputs: list[Any] | None = None, *, is_last: bool = False) -> bool:
        """Judges a whole response. False if the model is to be asked again."""
        value = parse(text) if self._is_json else text
        is_plain = isinstance(value, str) and not outputs
        if is_plain and not text:
            self.approved = True
            return True
        draft = text if is_plain else {"text": value, "outputs": outputs or []}
        step = self._conversation.session._call("submit", {"is_last": True} if is_last else self._state, draft)
        if "feedback" in step:
            self._state = step["state"]
            quoted = "\n".join([text, *map(json.dumps, outputs or [])]).strip()
            self.exchanges.append((self._conversation.recall(quoted), step["feedback"]))
            return False
        self.approved, self.text = step["reply"]["approved"], step["reply"]["text"]
        if self.approved and not is_plain:
            value, self.outputs = json.loads(self.text).values()
            self.text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        return True

    def push(self, chunk: str) -> str:
        """Returns the text that may now be shown. JSON is held until it is whole."""
        self._has_pushed |= bool(chunk)
        released = self._stream.push(chunk) if self._stream else ""
        self.text += released
        return released

    def finish(self, text: str, outputs: list[Any] | None = None) -> str:
        """Ends a streamed response, and returns the rest of its text. No rewrite is possible now."""
        shown, rest = self.text, ""
        if self._stream and self._has_pushed:
            rest = self._stream.finish()
            self.approved = all(violation.notice for violation in self._stream.verdict.violations)
            if not (self.approved and outputs):
                self.text = shown + rest
                return rest
            text = ""
        self.text = ""
        self.submit(text, outputs, is_last=True)
        rest += f"\n\n{self.text}" if shown + rest and self.text else self.text
        self.text = shown + rest
        return rest
