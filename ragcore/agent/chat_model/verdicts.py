"""Reading a model's verdicts at the support gate. None means unreadable, which never counts as a pass."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace
from pydantic import AliasChoices, BaseModel, Field

from ...answers.draft import Claim
from ...llm.replies import read_json
from ...regex import regex
from ..gates.support import CONTRADICTED
from ..policy import Verdict
from .drafts import tidied

_UNSUPPORTED = "所引段落不足以支持这句话"
_HEADING = regex("^【([^】]*)】")


class _Opinion(BaseModel):
    n: int | None = None
    support: Literal["full", "partial", "none"] = Field(validation_alias=AliasChoices("support", "verdict"))
    mended: str | None = None


class _Opinions(BaseModel):
    verdicts: list[_Opinion]


def read_support(text: str, claims: Sequence[Claim]) -> list[Verdict] | None:
    if listed := read_json(text, _Opinions):
        numbered = [(opinion.n or place, opinion) for place, opinion in enumerate(listed.verdicts, 1)]
    elif whole := read_json(text, _Opinion):
        numbered = [(whole.n or number, whole) for number in range(1, len(claims) + 1)]
    else:
        return None
    return [_verdict(claim, [o for n, o in numbered if n == number]) for number, claim in enumerate(claims, 1)]


def _verdict(claim: Claim, opinions: Sequence[_Opinion]) -> Verdict:
    """The worst of the opinions holds, and so does having none."""
    grades = {opinion.support for opinion in opinions}
    if grades == {"full"}:
        return Verdict()
    if "none" in grades:
        return Verdict((CONTRADICTED,))
    rewritten = next((opinion.mended for opinion in opinions if opinion.mended), "").strip()
    # A summary's heading says that a choice is proved, which one that needed mending does not show.
    heading = found[1] if (found := _HEADING.match(rewritten)) and claim.heading and not claim.is_summary else ""
    mended = replace(claim, heading=tidied(heading), statement=tidied(_HEADING.sub("", rewritten)))
    return Verdict((_UNSUPPORTED,), mended if mended.statement and mended != claim else None)
