"""The formulas, herbs and points that a text names."""

from collections.abc import Iterator

from ..extract.recipes import Recipe
from ..lexicon import Concept, lexicon, normalize
from ..regex import regex
from ..store import Snapshot
from ..text import key
from ..text.formula_names import FORMULA_SUFFIXES, name_key
from .intent import Topic

_SUFFIX = regex(f"饮子|[{FORMULA_SUFFIXES}珠锭]")
_LONGEST_FORMULA, _LONGEST_HERB = 15, 5


def remedy_topic(concept: Concept, said: str) -> Topic:
    return Topic(concept.kind, concept.name, concept.terms, tuple(concept.classical), said)


def formulas_in(text: str, snapshot: Snapshot) -> Iterator[tuple[int, int, Topic]]:
    """Where the lexicon's or the books' own formulas are named, each by the longest name that fits."""
    normal = normalize(text)
    spans = [
        (start, end)
        for match in _SUFFIX.finditer(normal)
        for end in dict.fromkeys([match.start() + 1, match.end()])
        for start in range(max(end - _LONGEST_FORMULA, 0), end - 2)
        if normal[start:end].isalpha()
    ]
    names = {normal[start:end] for start, end in spans}
    in_books = (
        {*snapshot.known_entries(names), *snapshot.fact_counts(Recipe, {*map(name_key, names)})} if spans else set()
    )
    taken: set[int] = set()
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        name = normal[start:end]
        concepts = lexicon().remedies_by_name.get(name, [])
        # A book may head a passage 服桂枝汤, which is no other formula.
        is_taken = name[0] in "服用与宜" and name[1:] in lexicon().remedies_by_name
        is_listed = (name in in_books or name_key(name) in in_books) and not is_taken
        if (concepts or is_listed) and taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            said = text[start:end]
            yield (
                start,
                end,
                remedy_topic(concepts[0], said) if concepts else Topic("formula", said, (name,), said=said),
            )


def herbs_in(text: str) -> list[Concept]:
    """The herbs that a list or a sentence names, in order, each once."""
    names, bare, found, start = lexicon().remedies_by_name, key(text), [], 0
    while start < len(bare) - 1:
        for end in range(min(start + _LONGEST_HERB, len(bare)), start + 1, -1):
            if herbs := [concept for concept in names.get(bare[start:end], ()) if concept.kind == "herb"]:
                found.append(herbs[0])
                start = end - 1
                break
        start += 1
    return list(dict.fromkeys(found))
