"""Keeping saved ids alive when a book is read again and its passages come out differently."""

from collections.abc import Iterator, Mapping, Sequence

from rapidfuzz import fuzz, process

from ..books import Passage

_SAME_WORDS, _MOSTLY_SAME_WORDS = 80, 65
# How far from its predecessor's successor a passage is looked for.
_BEHIND, _AHEAD = 5, 40


def successors(former: Mapping[str, Passage], passages: Sequence[Passage]) -> Iterator[tuple[str, int]]:
    """Each id that has gone, with the row that now holds its words. Words that were deleted have none."""
    places = {passage.id: place for place, passage in enumerate(passages)}
    place = 0
    for id_, old in sorted(former.items(), key=lambda item: item[1].row):
        if id_ in places:
            place = places[id_]
            continue
        first = max(place - _BEHIND, 0)
        near = [passage.key for passage in passages[first : place + _AHEAD]]
        same = process.extractOne(old.key, near, scorer=fuzz.ratio, score_cutoff=_SAME_WORDS)
        same = same or process.extractOne(old.key, near, scorer=fuzz.partial_ratio, score_cutoff=_SAME_WORDS)
        # Notes may have been taken out of its middle.
        if found := same or process.extractOne(old.key, near, scorer=fuzz.ratio, score_cutoff=_MOSTLY_SAME_WORDS):
            place = first + found[2]
            yield id_, passages[place].row
