"""What the loop asks of whoever drives it."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from msgspec import Struct

from ..answers.draft import Claim, Draft
from ..search.rank import Hit
from .context import Context

CALLS_PER_STEP = 6


class Call(Struct, frozen=True):
    tool: str
    # A model's arguments stay raw JSON until the registry has validated them.
    arguments: Mapping[str, Any] | str


class Decision(Struct, frozen=True):
    thought: str
    # None at all means that it is time to answer.
    calls: tuple[Call, ...] = ()


class Verdict(Struct, frozen=True):
    faults: tuple[str, ...] = ()
    # The claim without its faults, where the judge could put it right.
    mended: Claim | None = None


class Policy(Protocol):
    """One instance serves one question."""

    mode: str

    def decide(self, context: Context, observations: Sequence[str]) -> Decision:
        """The next step, given what the previous step's calls returned."""

    def select(self, context: Context, hits: Sequence[Hit]) -> list[Hit]:
        """The relevance gate's judgement."""

    def compose(self, context: Context, hits: Sequence[Hit]) -> Draft: ...

    def judge(self, context: Context, claims: Sequence[Claim]) -> list[Verdict]:
        """One for each claim that the support gate has found no fault in by itself."""

    def repair(self, context: Context, faulty: Sequence[tuple[Claim, list[str]]]) -> list[Claim | None]:
        """For each faulty claim, a second try or None."""
