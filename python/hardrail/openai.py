"""OpenAI's own SDK: `client = guarded(OpenAI(), session)`."""

from __future__ import annotations

from typing import TypeVar

from openai import AsyncOpenAI, OpenAI

from . import Session
from ._adapter import Conversation, Facts
from ._http import guarded_client

__all__ = ["guarded"]

Client = TypeVar("Client", bound=OpenAI | AsyncOpenAI)


def guarded(client: Client, session: Session, *, facts: Facts | None = None) -> Client:
    """A copy of the client for the one conversation that `session` belongs to. It shares the client's connections."""
    return guarded_client(client, Conversation(session, facts))
