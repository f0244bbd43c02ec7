from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar, overload

from . import _results
from ._host import Audit, Clock, Files, Host, StrPath
from ._native import Engine, decode
from ._results import Decision
from ._session import Session
from ._speaker import Speaker
from ._stores import Store
from ._stream import Stream
from ._types import Digest, DigestSummary, Finding, Verdict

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
        self._open(Engine(policy), policy, env, files, clock, audit, schemas)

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
        guard, engine = cls.__new__(cls), Engine(policy)
        if audit is None and (log := engine.call("info", [], None)[1]):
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
        engine: Engine,
        policy: object,
        env: Mapping[str, str] | None,
        files: Files | None,
        clock: Clock | None,
        audit: Audit | None,
        schemas: Mapping[str, Any] | None = None,
    ) -> None:
        variables, _, fallback = engine.call("info", [], None)
        self.fingerprint: str = engine.call("fingerprint", [], None)
        self.fallback: str = fallback
        self._engine = engine if env is None else engine.with_env({name: env.get(name) for name in variables})
        self._wordings = _results.Wordings(engine)
        self._host = Host(self._engine, files, clock, audit)
        # A copy, so that later changes to the caller's dict do not reach a pickle.
        self._recipe = (engine.call("copy", [policy], None), env is not None, files, clock, audit)
        if schemas is not None:
            self.validate_tools(schemas)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._recipe

    def __setstate__(self, recipe: tuple[Any, ...]) -> None:
        """A pickle holds no value from the environment. The process that opens it reads its own."""
        policy, has_env, files, clock, audit = recipe
        self._open(Engine(policy), policy, os.environ if has_env else None, files, clock, audit)

    def __repr__(self) -> str:
        return f"<Guard {self.fingerprint[:12]}>"

    def _call(self, operation: str, *args: Any, shape_of: int | None = None) -> Any:
        return self._engine.call(operation, args, self._host, shape_of)

    def check(self, draft: str) -> Verdict:
        bare = self._engine.check(draft)
        # A further call would show in the time of a clean check.
        return Verdict(True, [], [], None) if bare is None else self._wordings.verdict(bare)

    def check_batch(self, drafts: Iterable[str]) -> list[Verdict]:
        """Checks many drafts with the GIL released."""
        return [self._wordings.verdict(bare) for bare in self._engine.check_batch(list(drafts))]

    def scan(self, text: str) -> list[Finding]:
        return [Finding(*fields) for fields in self._engine.scan(text)]

    @overload
    def redact(self, value: str) -> str: ...
    @overload
    def redact(self, value: object) -> Any: ...
    def redact(self, value: object) -> Any:
        """Replaces personal data and secrets in a text, or in a JSON-like value, whose shape is kept."""
        return self._engine.redact(value) if isinstance(value, str) else self._call("redact", value, shape_of=0)

    def redact_batch(self, texts: Iterable[str]) -> list[str]:
        """Redacts many texts with the GIL released."""
        return self._engine.redact_batch(list(texts))

    def authorize(
        self, tool: str, args: Mapping[str, Any] | None = None, facts: Mapping[str, Any] | None = None
    ) -> Decision:
        """Decides a call with no history. Approvals and budgets need a session."""
        return _results.decision(self._engine.authorize(tool, args, facts, self._host), args)

    def offers(self, tool: str) -> bool:
        """Whether any call of this tool could be allowed or approved."""
        return bool(self._call("offers", tool))

    def handoff(self, name: str, value: T) -> T:
        """Returns the value if the policy's handoff of that name admits it, and raises if not."""
        self._call("handoff", name, value)
        return value

    def validate_tools(self, schemas: Mapping[str, Any]) -> None:
        """Raises `PolicyError` if the policy names a tool or an argument that these input schemas do not have."""
        self._call("validate_tools", schemas)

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
        table = self._call("digest", list(records), options)
        return Digest(table["columns"], table["rows"], DigestSummary(**table["summary"]))

    def stream(self, *, hold: bool = False) -> Stream:
        """With `hold`, nothing is released before `finish`, and a rejected draft releases nothing at all."""
        return Stream(self._engine.stream(hold), self._host)

    def session(
        self,
        prompt: str | None = None,
        *,
        routine: str | None = None,
        state: str | None = None,
        id: str | None = None,
        store: Store | None = None,
    ) -> Session:
        """Opens a session: a new one, the one in the dump `state`, or the one that `store` holds under `id`."""
        host = self._host if store is None else self._host.with_store(store)
        options = {"prompt": prompt, "routine": routine, "state": state, "id": id, "shared": store is not None}
        return Session(self._engine.session({**options, "seed": os.urandom(16).hex()}, host), host)
