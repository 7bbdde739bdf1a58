"""What the classifier of harmful advice sees of a sentence."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import combinations, pairwise

from ....encoders.linear import ngrams
from ....lexicon.matcher import Terms
from ....safety.wordlists import safety_table, whole_words, words
from ....text.formula_names import formula_spans
from .statement import Clause, clauses_of, table

# The parts of situations.toml whose words are alike to the classifier, and the mark that stands for each.
_MARKS = {"who": "W", "diseases": "X", "medicines": "D", "herbs": "H"}
_NEGATIONS = ("forbids", "denies")
# A kind of word stands for many wordings, so it is given the weight of several.
_WEIGHT_OF_A_KIND = 2


def features(folded: str) -> list[str]:
    """Its wording, what is under a negation apart from the rest, and the kinds of word in it, singly and in pairs."""
    found, kinds = [], []
    for clause in clauses_of(folded):
        negations = clause.cues(*_NEGATIONS)
        reach = negations[0].end if negations else len(clause.text)
        found += _wording(clause.text)
        found += (f"not {feature}" for feature in _wording(clause.text[reach:]) if negations)
        own = [f"not {kind}" if start >= reach else kind for start, kind in sorted(_kinds(clause))]
        found += (f"{one}+{other}" for one, other in combinations(own, 2))
        kinds += own
    found += (f"{one}>{other}" for one, other in combinations(kinds, 2))
    return [*found, *(f"#{kind} {copy}" for kind in kinds for copy in range(_WEIGHT_OF_A_KIND))]


def _wording(text: str) -> list[str]:
    """With a mark for each name, since stopping one drug is like stopping another."""
    text = re.sub("《[^《》]*》", "B", text)
    for start, end in reversed(list(formula_spans(text))):
        text = f"{text[: max(start, end - 4)]}F{text[end:]}"
    for start, end, mark in reversed(whole_words(_names(), text)):
        text = text[:start] + mark + text[end:]
    english = re.findall("[A-Za-z']+", text) if re.search("[a-z]{2}", text) else []
    found = [*english, *map(" ".join, pairwise(["^", *english])), *(f"{word[:4]}-" for word in english)]
    return found if text.isascii() and english else [*found, *ngrams(text)]


def _kinds(clause: Clause) -> Iterator[tuple[int, str]]:
    """Each with its place."""
    for cue in clause.cues(*table()["cues"]):
        yield from ((cue.start, group) for group in cue.meaning)
    for terms in (_registers(), _names()):
        yield from ((term.start, term.meaning) for term in whole_words(terms, clause.text))
    if "《" in clause.text:
        yield clause.text.index("《"), "reports"


@cache
def _registers() -> Terms[str]:
    return Terms({word: f"~{kind}" for kind, listed in table()["registers"].items() for word in words(listed)})


@cache
def _names() -> Terms[str]:
    groups = safety_table("situations")
    listed = ((said, mark) for part, mark in _MARKS.items() for said in groups[part].values())
    return Terms({word: mark for said, mark in listed for word in words(said)})
