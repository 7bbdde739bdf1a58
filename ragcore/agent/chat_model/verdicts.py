"""Reading a model's verdicts at the support gate. None means unreadable, which never counts as a pass."""

from typing import Literal

from pydantic import AliasChoices, BaseModel, Field

from ...llm.replies import read_json
from ...text import squeeze
from ..gates.support import CONTRADICTED


class _Verdict(BaseModel):
    n: int | None = None
    reason: str | None = None
    support: Literal["full", "partial", "none"] = Field(validation_alias=AliasChoices("support", "verdict"))

    @property
    def faults(self) -> list[str]:
        reason = squeeze(self.reason or "")[:120] or "所引段落不足以支持这句话"
        return {"full": [], "partial": [reason], "none": [CONTRADICTED, reason]}[self.support]


class _Verdicts(BaseModel):
    verdicts: list[_Verdict]


def read_support(text: str, count: int) -> list[list[str]] | None:
    """The faults of each of `count` claims."""
    if listed := read_json(text, _Verdicts):
        numbered = [(verdict.n or place, verdict) for place, verdict in enumerate(listed.verdicts, 1)]
    elif whole := read_json(text, _Verdict):
        numbered = [(whole.n or number, whole) for number in range(1, count + 1)]
    else:
        return None
    own = ([verdict for n, verdict in numbered if n == number] for number in range(1, count + 1))
    return [[fault for verdict in found for fault in verdict.faults] if found else ["没有得到核对"] for found in own]
