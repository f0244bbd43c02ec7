"""Carries the bytes in a message through the core, which takes only JSON."""

from typing import Any

# A noncharacter, which no text uses.
_MARK = "\ufdd0"


class Files:
    """Bytes that are UTF-8 are read as text. Any others pass."""

    def __init__(self) -> None:
        self._binary: dict[str, bytes] = {}
        self._has_any = False

    def as_text(self, value: Any) -> Any:
        if isinstance(value, bytes | bytearray):
            self._has_any = True
            try:
                return _MARK + value.decode()
            except UnicodeDecodeError:
                name = _MARK * (len(self._binary) + 2)
                self._binary[name] = bytes(value)
                return name
        if type(value) is dict:
            return {key: self.as_text(field) for key, field in value.items()}
        return [self.as_text(item) for item in value] if type(value) in (list, tuple) else value

    def as_bytes(self, value: Any) -> Any:
        if not self._has_any:
            return value
        if isinstance(value, str) and value.startswith(_MARK):
            return self._binary.get(value, value[1:].encode())
        if isinstance(value, dict):
            return {key: self.as_bytes(field) for key, field in value.items()}
        return [self.as_bytes(item) for item in value] if isinstance(value, list) else value
