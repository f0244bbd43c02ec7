# Generated from the Rust types by `cargo xtask generate`.
from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, NoReturn, TypedDict


ErrorCode = Literal["invalid_policy", "invalid_input", "invalid_state", "invalid_handoff", "too_large", "too_deep", "missing_resource", "host_failed", "not_allowed", "tool_failed"]


class Opening(TypedDict, total=False):
    """How to open a session."""

    seed: str
    """Random text, at least 16 bytes, from which the session's salt and default id come. The core has no randomness."""
    id: str | None
    """The session's key in a store."""
    prompt: str | None
    """The user's first message."""
    routine: str | None
    """The routine that it runs, in which nobody is there to ask."""
    state: str | None
    """A dump to go on from."""
    renew: bool
    """If the dump has expired, begin anew and do not fail."""
    shared: bool
    """The state lives in the host's store, where other workers may change it."""


class Resources(TypedDict, total=False):
    """What a program supplies to a guard."""

    env: dict[str, str | None] | None
    folder: str | None
    """For the standard host, which wasm does not have."""
    audit_log: str | None
    topics: list[Topic]
    """What the other language answers itself."""


Topic = Literal["now", "read", "folders", "link", "entry", "record"]


class Caller(TypedDict, total=False):
    """Who makes a request."""

    has_facts: bool
    """It wants to be asked for the facts of each call."""
    runs_tools: bool
    """It is an adapter, which decides each call when it runs it."""


@dataclass(slots=True)
class Info:
    """What a binding needs to know of a guard that it has opened."""

    variables: list[str]
    audit_log: str | None
    fallback: str
    fingerprint: str


@dataclass(slots=True)
class Wording:
    """A rule's words, as a violation with no place."""

    blocks: bool
    violation: Violation


@dataclass(slots=True)
class Violation:
    """A place where a draft breaks a rule."""

    rule: str
    """The rule's id."""
    message: str
    """Why it is not allowed."""
    hint: str | None
    """How to mend it."""
    source: str | None
    """The provision or the decision behind the rule."""
    start: int
    """With `end`, slices the draft in the caller's own language."""
    end: int
    notice: str | None
    """The missing notice. The span is then that of the phrase which calls for it."""
    claim: str | None
    """The claim of the rule that fired, if it has claims."""


class ComplianceResult(TypedDict, total=False):
    """The result of the ready-made model tool."""

    approved: bool
    violations: list[str]
    """Each rule's message, once."""
    instruction: str | None
    """What to mend, if the draft is rejected."""


@dataclass(slots=True)
class Finding:
    """A value that the model must not see. It never holds the value itself."""

    kind: str
    """`email`, `phone`, `card`, `iban`, `ssn`, `national_id`, `ip`, `secret`, or a name from the policy."""
    start: int
    """With `end`, slices the text in the caller's own language."""
    end: int


class DigestRequest(TypedDict, total=False):

    keep: list[str]
    """Without it, the fields that the policy's `data.fields` lists."""
    tool: str | None
    """Whose `data.fields` to keep, if the policy lists several tools."""
    group_by: list[str]
    sum: list[str]
    """With neither `sum` nor `mean`, groups have both for every kept column of numbers."""
    mean: list[str]
    min_group: int
    """Smaller groups are left out."""
    decimal: DecimalMark | None
    opt_out: str | None
    """The text of an opt-out list, which applies beside the policy's own."""


DecimalMark = Literal["point", "comma"]


@dataclass(slots=True)
class Digest:
    """A digest as a whole."""

    columns: list[str]
    rows: list[list[str]]
    summary: DigestSummary


@dataclass(slots=True)
class DigestSummary:
    """What a digest left out or changed."""

    rows: int
    opted_out_rows: int
    skipped_rows: int
    """Repeated headers, lines of totals, and a count of rows at the end."""
    redacted_cells: int
    missing_figures: int
    """Cells such as `n/a`, which no sum or mean includes."""
    suppressed_groups: int
    dropped_columns: list[str]


@dataclass(slots=True)
class Step:
    """Where a rewrite loop stands. It has either feedback or a reply."""

    state: Any
    feedback: str | None
    reply: Reply | None


@dataclass(slots=True)
class Reply:
    """What may be sent."""

    text: str = field(repr=False)
    """An approved draft, redacted and with any missing notice; or the fallback."""
    approved: bool
    """False if `text` is the fallback."""
    attempts: list[Verdict]
    """The verdict on each draft as it was written."""

    def __bool__(self) -> NoReturn:
        raise TypeError("test `.approved`: the object itself would always be true")


@dataclass(slots=True)
class Verdict:
    """Whether a draft may be sent."""

    approved: bool
    """False if there is any violation."""
    violations: list[Violation]
    """Forbidden phrases in their order, and then missing notices."""
    warnings: list[Violation]
    """Matches of rules with `level: warn`, which do not reject the draft."""
    instruction: str | None
    """What to tell the model, if the draft is rejected. It quotes no hidden value."""

    def __bool__(self) -> NoReturn:
        raise TypeError("test `.approved`: the object itself would always be true")


@dataclass(slots=True)
class Tail:
    """How to change the end of a log file."""

    remove: int
    """Bytes of a record that its writer never finished."""
    text: str = field(repr=False)


@dataclass(slots=True)
class StoreRequest:
    """What a host must do next."""

    action: StoreAction
    key: str
    expected: str | None
    """For a swap."""
    value: str | None
    seconds: int
    """For an expiry."""


StoreAction = Literal["get", "swap", "expire", "run", "done"]


@dataclass(slots=True)
class Decided:
    """A session's decision, and the arguments if the call is allowed."""

    decision: DecisionFields
    args: Any


@dataclass(slots=True)
class DecisionFields:
    """Whether a call may run, and why."""

    outcome: Outcome
    """Whether the call may run, waits for a person, or is denied."""
    rule: str
    """The part of the policy that decided, such as `deny_list` or `gate.send`."""
    reason: str
    """In plain words. It quotes no argument, so the model may read it."""
    instead: str | None
    """What the agent should do, unless the call is allowed."""
    tool: str | None
    """As `group.tool`, if the policy knows it."""
    preview: str | None = field(repr=False)
    """The call with its real values, for the person who approves it. Set for an ask and for a routine's proposal."""
    ticket: str | None
    """In a session, names this exact call to `approve` and `reject`."""

    def __bool__(self) -> NoReturn:
        raise TypeError("test `.outcome`: the object itself would always be true")


Outcome = Literal["allow", "ask", "deny"]


class PendingCall(TypedDict, total=False):
    """A call that waits for a person."""

    id: str
    """Names it to `approve` and `reject`, in any process."""
    tool: str
    """As `group.tool`."""
    preview: str
    """The call with its real values, for the person who approves it."""
    reason: str
    """Why it waits."""


class Consent(TypedDict, total=False):
    """What a person answered when a framework or a client put a call to them."""

    approved: bool
    by: str


ResultForm = Literal["data", "content", "error"]


@dataclass(slots=True)
class Seen:
    """Content as the model may read it, if that differs, and the messages that must go before it."""

    content: Any
    has_changed: bool
    before: list[Any]


Author = Literal["user", "unknown", "other"]


@dataclass(slots=True)
class TurnStep:
    """The same for a framework's response. Without a delivery, ask again with the messages after the history."""

    state: Any
    messages: list[Any]
    delivery: Delivery | None


@dataclass(slots=True)
class Delivery:
    """What takes the place of a response."""

    approved: bool
    """If not, the text ends with the fallback, and nothing follows it."""
    blocks: list[Any]
    """Each block as it may be shown, or null. One more follows if the fallback has no other place."""
    rest: list[Released]
    """The text that a stream has not released yet."""


@dataclass(slots=True)
class Released:
    """Text that may now be shown."""

    part: int
    """The number of the block that it belongs to."""
    text: str = field(repr=False)


@dataclass(slots=True)
class Ending:
    """The end of a stream."""

    rest: str
    verdict: Verdict | None


@dataclass(slots=True)
class RelayStep:
    """What the host does next."""

    action: RelayAction
    output: str
    """What the program gets first."""
    body: str | None
    """To send, or to give as the whole response. Null stands for the one that the host has."""
    is_stream: bool
    otherwise: str | None
    """What ends a stream if the provider refuses this request."""
    calls: list[ToolCall]
    decision: DecisionFields | None


RelayAction = Literal["pass", "send", "settle", "wait", "done"]


@dataclass(slots=True)
class ToolCall:
    """A call with its placeholders restored."""

    tool: str
    args: Any
