from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar, cast, overload

from . import _results
from ._calls import OnGuard
from ._host import Audit, Clock, Files, Handle, StrPath, supplied, unsupplied
from ._link import Link, Queues, StoreIsAsync, now
from ._native import Engine, decode
from ._results import Decision
from ._session import Session
from ._speaker import Speaker
from ._stores import Store
from ._stream import Stream
from ._types import ComplianceResult, Digest, DigestRequest, Finding, Opening, Step, Verdict

T = TypeVar("T")


class Guard(Speaker):
    """A loaded policy. One guard may be shared by any number of threads."""

    def __init__(
        self,
        policy: str | Mapping[str, Any] | None = None,
        *,
        env: Mapping[str, str] | None = None,
        files: Files | None = None,
        clock: Clock | None = None,
        audit: Audit | None = None,
        schemas: Mapping[str, Any] | None = None,
    ) -> None:
        """Loads YAML, JSON or a dict. With no policy: the default packs, the default redaction and no tools.

        Args:
            env: The variables that the policy names.
            files: The folder of the files that the policy names, or their texts by name.
            clock: Gives seconds since 1970, or a datetime. The default is the system's.
            audit: The path of the audit log, or a function that stores each line of it.
            schemas: Each tool's input schema by name. A policy that names anything else fails to load.
        """
        self._open(unsupplied(policy), policy, env, files, clock, audit, schemas)

    @classmethod
    def load(
        cls,
        path: StrPath = "hardrail.yaml",
        *,
        env: Mapping[str, str] | None = None,
        files: Files | None = None,
        clock: Clock | None = None,
        audit: Audit | None = None,
        schemas: Mapping[str, Any] | None = None,
    ) -> Guard:
        """Loads a policy file, and supplies the process's environment and the files beside it."""
        policy, folder = decode(Path(path).read_bytes()), Path(path).absolute().parent
        guard, engine = cls.__new__(cls), unsupplied(policy)
        if audit is None and (log := engine.call(OnGuard.info()).audit_log):
            audit = folder / log
        guard._open(
            engine,
            policy,
            os.environ if env is None else env,
            folder if files is None else files,
            clock,
            audit,
            schemas,
        )
        return guard

    def _open(
        self,
        engine: Handle[Engine],
        policy: object,
        env: Mapping[str, str] | None,
        files: Files | None,
        clock: Clock | None,
        audit: Audit | None,
        schemas: Mapping[str, Any] | None = None,
    ) -> None:
        info = engine.call(OnGuard.info())
        self.fingerprint, self.fallback = info.fingerprint, info.fallback
        variables = None if env is None else {name: env.get(name) for name in info.variables}
        self._handle = supplied(engine.native, variables, files, clock, audit)
        self._engine, self._wordings = self._handle.native, _results.Wordings(self._handle)
        self._queues = Queues()
        # A copy, so that later changes to the caller's dict do not reach a pickle.
        self._recipe = (engine.call(OnGuard.copy(policy)), env is not None, files, clock, audit)
        if schemas is not None:
            self.validate_tools(schemas)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._recipe

    def __setstate__(self, recipe: tuple[Any, ...]) -> None:
        """A pickle holds no value from the environment. The process that opens it reads its own."""
        policy, has_env, files, clock, audit = recipe
        self._open(unsupplied(policy), policy, os.environ if has_env else None, files, clock, audit)

    def __repr__(self) -> str:
        return f"<Guard {self.fingerprint[:12]}>"

    async def _submit(self, state: object, draft: object) -> Step:
        return self._handle.call(OnGuard.submit(state, draft))

    def check_compliance(self, draft_text: str) -> ComplianceResult:
        """Checks a draft against the compliance rules. Call it before you send one, and rewrite a draft that fails."""
        return self._handle.call(OnGuard.check_compliance(draft_text))

    def check(self, draft: str) -> Verdict:
        bare = self._engine.check(draft)
        # A further call would show in the time of a clean check.
        return Verdict(True, [], [], None) if bare is None else self._wordings.verdict(bare)

    def check_batch(self, drafts: Iterable[str]) -> list[Verdict]:
        """Checks many drafts with the GIL released."""
        return [self._wordings.verdict(bare) for bare in self._engine.check_batch(list(drafts))]

    def scan(self, text: str) -> list[Finding]:
        return self._handle.call(OnGuard.scan(text))

    @overload
    def redact(self, value: str) -> str: ...
    @overload
    def redact(self, value: object) -> Any: ...
    def redact(self, value: object) -> Any:
        """Replaces personal data and secrets in a text, or in a JSON-like value, whose shape is kept."""
        if isinstance(value, str):
            return self._engine.redact(value)
        return self._handle.call(OnGuard.redact(value), (value, False, None))

    def redact_batch(self, texts: Iterable[str]) -> list[str]:
        """Redacts many texts with the GIL released."""
        return self._engine.redact_batch(list(texts))

    def authorize(
        self, tool: str, args: Mapping[str, Any] | None = None, facts: Mapping[str, Any] | None = None
    ) -> Decision:
        """Decides a call with no history. Approvals and budgets need a session."""
        return _results.decision(self._engine.authorize(tool, args, facts, self._handle.ask), args)

    def offers(self, tool: str) -> bool:
        """Whether any call of this tool could be allowed or approved."""
        return self._handle.call(OnGuard.offers(tool))

    def handoff(self, name: str, value: T) -> T:
        """Returns the value if the policy's handoff of that name admits it, and raises if not."""
        self._handle.call(OnGuard.handoff(name, value))
        return value

    def validate_tools(self, schemas: Mapping[str, Any]) -> None:
        """Raises `PolicyError` if the policy names a tool or an argument that these input schemas do not have."""
        self._handle.call(OnGuard.validate_tools(schemas))

    def digest(
        self,
        records: Iterable[Mapping[str, Any]],
        keep: Sequence[str] = (),
        *,
        tool: str | None = None,
        group_by: Sequence[str] = (),
        sum: Sequence[str] = (),
        mean: Sequence[str] = (),
        min_group: int = 1,
        decimal: Literal["point", "comma"] | None = None,
        opt_out: str | None = None,
    ) -> Digest:
        """What a model may read of these records. `opt_out` is the text of a list that adds to the policy's."""
        columns = {"keep": keep, "tool": tool, "group_by": group_by, "sum": sum, "mean": mean}
        options = {**columns, "min_group": min_group, "decimal": decimal, "opt_out": opt_out}
        return self._handle.call(OnGuard.digest(list(records), cast(DigestRequest, options)))

    def stream(self, *, hold: bool = False) -> Stream:
        """With `hold`, nothing is released before `finish`, and a rejected draft releases nothing at all."""
        return Stream(Handle(self._engine.stream(hold), self._handle.ask))

    def session(
        self,
        prompt: str | None = None,
        *,
        routine: str | None = None,
        state: str | None = None,
        id: str | None = None,
        store: Store | None = None,
    ) -> Session:
        """Opens a session: a new one, the one in the dump `state`, or the one that `store` holds under `id`.

        If the store is async, the session's first operation opens it there.
        """
        session = self._unopened({"prompt": prompt, "routine": routine, "state": state, "id": id}, store)
        with contextlib.suppress(StoreIsAsync):
            now(session._refresh())
        return session

    async def asession(
        self,
        prompt: str | None = None,
        *,
        routine: str | None = None,
        state: str | None = None,
        id: str | None = None,
        store: Store | None = None,
    ) -> Session:
        session = self._unopened({"prompt": prompt, "routine": routine, "state": state, "id": id}, store)
        await session._refresh()
        return session

    def _unopened(self, options: Opening, store: Store | None) -> Session:
        ask, seed = self._handle.ask, os.urandom(16).hex()
        native = self._engine.session({**options, "seed": seed, "shared": store is not None}, ask)
        return Session(Link(Handle(native, ask), store, self._queues))
