"""What an indication is."""

from typing import Literal

from ...lexicon.findings import Findings
from ..fact import Fact

# 桂枝汤主之; 不可与桂枝汤; 服桂枝汤后; and 若咳者，加五味子, which adds to the formula at hand.
Role = Literal["prescribed", "forbidden", "taken", "added"]


class Indication(Fact, frozen=True):
    """Its span holds the findings and, unless a heading names it, the remedy."""

    # A formula's `name_key`, or the usual names of points.
    remedies: tuple[str, ...]
    role: Role
    present: tuple[str, ...]
    denied: tuple[str, ...] = ()
    # The formula that had been taken before these findings.
    after: str = ""
    of_points: bool = False

    @property
    def findings(self) -> Findings:
        return Findings(self.present, self.denied)

    def terms(self) -> list[str]:
        terms = [*self.remedies, *[following(self.after)] * bool(self.after)]
        # One finding alone cannot single out a formula, and the index would be half as large again.
        if self.role == "prescribed" and not self.of_points and len(self.present) > 1:
            terms += map(showing, self.present)
        return terms


def showing(finding: str) -> str:
    """The term under which the formulas prescribed for this finding, among others, are found."""
    return f"?{finding}"


def following(formula: str) -> str:
    """The term under which what is prescribed after this formula is found."""
    return f"<{formula}"
