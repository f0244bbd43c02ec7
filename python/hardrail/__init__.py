"""A deterministic guard for what an AI agent may say, see and do."""

from ._errors import HardrailError, NotAllowed, PolicyError, ToolError
from ._guard import Guard
from ._results import Decision, PendingCall
from ._session import Session
from ._stores import MemoryStore, RedisStore, SQLiteStore, Store
from ._stream import Stream
from ._types import ComplianceResult, Digest, DigestSummary, Finding, Reply, Verdict, Violation

__all__ = [
    "ComplianceResult",
    "Decision",
    "Digest",
    "DigestSummary",
    "Finding",
    "Guard",
    "HardrailError",
    "MemoryStore",
    "NotAllowed",
    "PendingCall",
    "PolicyError",
    "RedisStore",
    "Reply",
    "SQLiteStore",
    "Session",
    "Store",
    "Stream",
    "ToolError",
    "Verdict",
    "Violation",
]
