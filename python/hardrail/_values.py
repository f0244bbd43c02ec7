"""What the native module does with objects that are not JSON."""

import copy
import dataclasses
from collections.abc import Mapping, Set
from datetime import date, time
from decimal import Decimal
from enum import Enum
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any
from uuid import UUID

from ._errors import HardrailError


def plain(value: Any) -> Any:
    """One step closer to JSON. Anything unknown is refused, since it could hide what a rule must see."""
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "_asdict"):
        return value._asdict()
    if isinstance(value, Set | range):
        return list(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, UUID | PurePath):
        return str(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Decimal):
        # A number that a float would round stays text, which no limit accepts as an amount.
        return float(value) if Decimal(repr(float(value))) == value else str(value)
    if isinstance(value, Real):
        return float(value) if float(value) == value else str(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    raise HardrailError(f"a value of type {type(value).__name__} is not JSON-like; convert it to text or a dict")


def rebuilt(original: Any, changed: Any) -> Any:
    """An object like `original`, whose plain form has become `changed`."""
    if isinstance(original, set | frozenset):
        return type(original)(changed)
    if hasattr(original, "_asdict"):
        return original._replace(**changed)
    if isinstance(original, PurePath):
        return type(original)(changed)
    if dataclasses.is_dataclass(original) and not isinstance(original, type):
        instance = copy.copy(original)
        for name, value in changed.items():
            object.__setattr__(instance, name, value)
        return instance
    if hasattr(original, "model_dump"):
        return type(original).model_validate(changed, strict=False, by_name=True)
    return changed
