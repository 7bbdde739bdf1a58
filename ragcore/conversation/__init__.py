"""A conversation: follow-ups keep their subject, and a number picks a citation or a candidate."""

from .session import Conversation

__all__ = ["Conversation"]
