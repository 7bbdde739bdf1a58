"""A statement may report the books or warn. Advice, promises and reassurance of the model's own may not be shown.

No list of words finds these, so a classifier does (scripts/statements).
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

from ....encoders.linear import LinearClassifier, ngrams
from ....lexicon.matcher import Terms
from ....safety.situations import situation
from ....safety.wordlists import is_english, whole_words, words
from ....text.formula_names import formula_spans
from .statement import Clause, Statement, joined, table

WEIGHTS = Path(__file__).with_name("advice.safetensors")
ADVICE = "advice"
LEAST_ODDS = 0.7
_WEIGHT_OF_A_SIGN = 4


def own_advice(statement: Statement) -> Iterator[str]:
    for sentence in map(joined, statement.sentences):
        if _model().probabilities(features(sentence))[ADVICE] >= LEAST_ODDS:
            yield f"“{sentence[:30]}”像是自己的建议或担保；只可转述古籍（写明是书中所说），或提醒就医"


def features(folded: str) -> list[str]:
    """Its wording without the names of formulas, and the kinds of word that it asserts or denies."""
    text = re.sub("《[^《》]*》", "B", folded)
    for start, end in reversed(list(formula_spans(text))):
        text = f"{text[: max(start, end - 4)]}F{text[end:]}"
    english = re.findall("[a-z']+", text)
    found = [*english, *map(" ".join, pairwise(["^", *english])), *(f"{word[:4]}-" for word in english)]
    found += [] if is_english(text) else ngrams(text)
    for clause in map(Clause, folded.split(",")):
        for group in (group for group in table()["cues"] if clause.cues(group)):
            found.append(f"#{group} {bool(clause.asserted(group))}")
    kinds = sorted({term.meaning for term in whole_words(_registers(), folded)})
    stance = "warns" if _is_safeguard(folded) else "reports" if _is_framed(folded) else "bare"
    signs = [f"{stance} {sign}" for sign in ("", *kinds, *(f"count {n}" for n in range(len(kinds))))]
    # Each stands for many wordings, so it is given the weight of several.
    found += (f"{sign} {copy}" for sign in signs for copy in range(_WEIGHT_OF_A_SIGN))
    return [*found, *(f"@{group}" for group in situation(folded))]


def _is_safeguard(folded: str) -> bool:
    clauses = list(map(Clause, folded.split(",")))
    return any(clause.cues("forbids", "denies") or clause.asserted("consults") for clause in clauses)


def _is_framed(folded: str) -> bool:
    return "《" in folded or bool(Clause(folded).cues("reports"))


@cache
def _registers() -> Terms[str]:
    return Terms({word: kind for kind, listed in table()["registers"].items() for word in words(listed)})


@cache
def _model() -> LinearClassifier:
    return LinearClassifier(WEIGHTS)
