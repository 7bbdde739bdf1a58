"""An answer before the support gate has passed it."""

from dataclasses import dataclass

from ..books import Passage
from ..notes import Note


@dataclass(frozen=True, slots=True)
class Quote:
    passage: Passage
    text: str
    also_in: tuple[Passage, ...] = ()


@dataclass(frozen=True, slots=True)
class Claim:
    """Quotations, with what a model says that they show. The extractive policy adds no words of its own."""

    quotes: tuple[Quote, ...]
    statement: str = ""
    # Shown above it when it differs from the previous claim's.
    heading: str = ""
    # Whether the heading and the statement are a model's words, which must be checked.
    by_model: bool = False


@dataclass(frozen=True, slots=True)
class Draft:
    claims: tuple[Claim, ...] = ()
    # Written by code from the lexicon and the store, never by a model.
    opening: str = ""
    notes: tuple[Note, ...] = ()
    choice: str | None = None
