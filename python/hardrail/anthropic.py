"""Anthropic's own SDK: `client = guarded(Anthropic(), session)`."""

from __future__ import annotations

from anthropic import AnthropicError

from . import Session
from ._adapter import Conversation, Facts
from ._http import Client, guarded_client

__all__ = ["guarded"]


def guarded(client: Client, session: Session, *, facts: Facts | None = None) -> Client:
    """A copy of the client for the one conversation that `session` belongs to. It shares the client's connections."""
    return guarded_client(client, Conversation(session, facts), AnthropicError)
