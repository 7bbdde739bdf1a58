"""An answer to a multiple-choice question: the option that the evidence decides on, or only the evidence."""

from collections.abc import Sequence

from ..knowledge.choice.clauses import Place
from ..knowledge.choice.deciding import Judged, Verdict
from .draft import Draft
from .excerpts import Page, excerpt
from .summaries import sources

_ROOM = 90
_UNDECIDED = "原文不足以判定选哪一项。下面是最相关的段落，请自行对照。"


def compose_choice(verdict: Verdict) -> Draft:
    page, option = Page(), verdict.option
    if option is None:
        _show(page, "与题干相关", [verdict.stem])
        _show_each(page, "与 {} 相关", [one for one in verdict.judged if one.is_backed])
        return Draft(tuple(page.claims), _UNDECIDED, fit="related")
    true = [one for one in verdict.judged if one.holds]
    false = [one for one in verdict.judged if not one.holds]
    if verdict.statements.picks_one and not verdict.statements.wants_wrong:
        _show(page, "依据", [*true[0].places, verdict.stem] if _is_needed(verdict.stem, true[0]) else true[0].places)
    else:
        _show_each(page, "对照 {}", false)
        _show_each(page, "与 {} 相关", [one for one in true if one.is_backed])
    summary = f"选 {option.letter}（{option.text}）。{_reason(verdict, true, false, sources(page.quotes))}。"
    return Draft(tuple(page.claims), summary, choice=option.letter)


def _reason(verdict: Verdict, true: Sequence[Judged], false: Sequence[Judged], books: str) -> str:
    if not verdict.statements.picks_one:
        rejected = f"，不成立的是{_labels(false)}" if false else ""
        return f"按字句比对{books}的原文，较可能成立的是{_labels(true)}{rejected}"
    if verdict.statements.wants_wrong:
        if false[0].by_recipe:
            return f"题目要找不合的一项，它与{books}所载的方子不合"
        return f"题目要找不对的一项；按字句比对，它与{books}的原文最不相合"
    return f"它与{books}所载的方子相合" if true[0].by_recipe else f"按字句比对，它与{books}的原文最相合"


def _is_needed(stem: Place, chosen: Judged) -> bool:
    """The stem's words are shown too, unless they stand in some other book than the answer's."""
    return stem.passage.book == chosen.places[0].passage.book


def _labels(judged: Sequence[Judged]) -> str:
    return "、".join(one.label for one in judged)


def _show_each(page: Page, heading: str, judged: Sequence[Judged]) -> None:
    """Statements that rest on the same passage share a heading."""
    for row in dict.fromkeys(one.places[0].passage.row for one in judged):
        together = [one for one in judged if one.places[0].passage.row == row]
        _show(page, heading.format(_labels(together)), [place for one in together for place in one.places])


def _show(page: Page, heading: str, places: Sequence[Place]) -> None:
    """One quotation a passage, covering every place in it."""
    for passage in dict.fromkeys(place.passage for place in places):
        starts, ends = zip(*(place.span for place in places if place.passage == passage), strict=True)
        page.add(heading, excerpt(passage, (min(starts), max(ends)), _ROOM), always=True)
