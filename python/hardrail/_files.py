"""Carries the bytes in a message through the core, which takes only JSON."""

from typing import Any

# A noncharacter, which no text uses.
_MARK = "\ufdd0"


class Files:
    """Bytes that are UTF-8 are read as text. Any others pass, and with `keeps_objects` so does all that is not JSON."""

    def __init__(self, keeps_objects: bool = False) -> None:
        self._kept: dict[str, object] = {}
        self._has_any, self._keeps_objects = False, keeps_objects

    def as_text(self, value: Any) -> Any:
        if isinstance(value, bytes | bytearray):
            self._has_any = True
            try:
                return _MARK + value.decode()
            except UnicodeDecodeError:
                return self._keep(value)
        if type(value) is dict:
            return {key: self.as_text(field) for key, field in value.items()}
        if type(value) in (list, tuple):
            return [self.as_text(item) for item in value]
        return self._keep(value) if self._keeps_objects and not isinstance(value, str | int | float | None) else value

    def _keep(self, value: object) -> str:
        name = f"{_MARK}{_MARK}{len(self._kept)}"
        self._kept[name], self._has_any = value, True
        return name

    def as_bytes(self, value: Any) -> Any:
        if not self._has_any:
            return value
        if isinstance(value, str) and value.startswith(_MARK):
            return self._kept.get(value, value[1:].encode())
        if isinstance(value, dict):
            return {key: self.as_bytes(field) for key, field in value.items()}
        return [self.as_bytes(item) for item in value] if isinstance(value, list) else value
