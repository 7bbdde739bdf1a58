"""An answer to a multiple-choice question: the option that the evidence decides on, or only the evidence."""

from collections.abc import Sequence

from ..question.intent import Intent
from ..question.options import asks_for_the_wrong_one
from ..search.rank import Hit
from ..store import Snapshot
from .draft import Draft
from .excerpts import Page, excerpt
from .weighing import Backing, Place, weigh

# Log odds for each unit of Backing's three measures, fitted by conditional logit on licensing questions.
_FOR_RIGHT, _FOR_WRONG = (14.3, 3.3, 3.8), (-4.2, -4.6, -5.5)
# How far the best option must lead the second.
_MARGIN = 1.2
# To be called right, an option must stand beside the stem or be a quotation, however weak its rivals are.
_LEAST_BACKING = 0.15
# An option with less backing than this has no passage worth showing.
_WORTH_SHOWING = 0.3
_ROOM = 90


def compose_choice(intent: Intent, hits: Sequence[Hit], snapshot: Snapshot) -> Draft:
    texts = [option.text for option in intent.options]
    stem, backings = weigh(intent, texts, (hit.passage for hit in hits), snapshot.words)
    wrong = asks_for_the_wrong_one(intent.stem)
    scores = [_score(backing, _FOR_WRONG if wrong else _FOR_RIGHT) for backing in backings]
    best, second = sorted(range(len(scores)), key=lambda index: -scores[index])[:2]
    chosen = intent.options[best]
    backed = {
        option.letter: backing.place
        for option, backing in zip(intent.options, backings, strict=True)
        if max(backing.in_context, backing.verbatim) >= _WORTH_SHOWING
    }
    page = Page()
    grounded = wrong or max(backings[best].beside, backings[best].verbatim) >= _LEAST_BACKING
    if scores[best] - scores[second] < _MARGIN or not grounded:
        _show(page, "与题干相关", [stem])
        _show_options(page, backed)
        return Draft(tuple(page.claims), "原文不足以判定选哪一项。下面是最相关的段落，请自行对照。")
    if wrong:
        backed.pop(chosen.letter, None)
        _show_options(page, backed)
        _show(page, f"对照 {chosen.letter}", [backings[best].place])
        reason = "题目问不对的一项，按字句比对，它最缺少原文依据"
    else:
        _show(page, "依据", [backings[best].place, stem])
        reason = "按字句比对，它与原文最相合"
    return Draft(tuple(page.claims), f"选 {chosen.letter}（{chosen.text}）。{reason}。", choice=chosen.letter)


def _score(backing: Backing, weights: tuple[float, float, float]) -> float:
    measures = backing.beside, backing.in_context, backing.verbatim
    return sum(measure * weight for measure, weight in zip(measures, weights, strict=True))


def _show_options(page: Page, places: dict[str, Place]) -> None:
    for row in dict.fromkeys(place.passage.row for place in places.values()):
        together = {letter: place for letter, place in places.items() if place.passage.row == row}
        _show(page, f"与 {'、'.join(together)} 相关", list(together.values()))


def _show(page: Page, heading: str, places: Sequence[Place]) -> None:
    """One quotation a passage, covering every place in it."""
    for passage in dict.fromkeys(place.passage for place in places):
        starts, ends = zip(*(place.span for place in places if place.passage == passage), strict=True)
        page.add(heading, excerpt(passage, (min(starts), max(ends)), _ROOM), always=True)
