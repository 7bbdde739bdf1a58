"""What a question asks for, and whether the old books could know: two trained classifiers (scripts/intent)."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from ..encoders.linear import LinearClassifier, ngrams
from ..lexicon import lexicon
from ..lexicon.matcher import Term, Terms
from ..lexicon.physicians import physicians_in
from ..regex import regex
from ..store import Snapshot
from .intent import Kind, Scope
from .references import BLANK, References
from .segment import Word
from .unknown import in_library, unfamiliar_places
from .wording import QUOTED, Sentence, joined

MODELS = Path(__file__).with_name("models")
# In a question's outline, a capital stands for each thing that it names.
_LETTERS = {"formula": "F", "herb": "H", "point": "P", "complaint": "C"}
BOOK, QUOTATION, UNFAMILIAR, MODERN = "B", "Q", "U", "M"
_CHANNEL = regex(
    "[手足][太少厥阳][阴阳明](?:心包|[大小]肠|膀胱|三焦|[肺胃脾心肾胆肝])?经?|(?:心包|[大小]肠|膀胱|三焦|[肺胃脾心肾胆肝])经|[任督]脉"
)
_WITHIN_A_WORD = regex("(?<=[a-z])[a-z]")
_RUN = regex(r"[^\W\dA-Z]{4,}")
_SHORTEST_CASE, _LONGEST_READ, _TAIL = 8, 300, 8


def outline(sentence: Sentence) -> str:
    """The question with a letter for each name: 桂枝汤为什么用芍药 becomes F为什么用H."""
    known, letters = lexicon(), list(sentence.text.replace(BLANK, BOOK))

    def stand_in(letter: str, start: int, end: int) -> None:
        letters[start:end] = [letter, *[""] * (end - start - 1)]

    for word in sentence.words:
        concepts = known.remedies_by_name.get(word.text) or known.subjects_by_name.get(word.text) or ()
        kind = "formula" if word in sentence.formulas else concepts[0].kind if concepts else ""
        if kind in _LETTERS and len(word.text) > 1:
            stand_in(_LETTERS[kind], word.start, word.end)
    for quoted in QUOTED.finditer(sentence.text):
        stand_in(QUOTATION, *quoted.span())
    text = re.sub(f"([{BOOK}{MODERN}])\\1+", r"\1", "".join(letters)).replace("P穴", "P")
    return re.sub(r"\d+", "0", _CHANNEL.sub("J", text))[:_LONGEST_READ]


def outline_features(text: str) -> Iterator[str]:
    yield from ngrams(text)
    yield from (f"end {gram}" for gram in ngrams(text.rstrip("?。! ")[-_TAIL:], 2))
    letters = re.findall("[A-Z]", text)
    yield from (f"{letter}×{count}" for letter in set(letters) for count in range(min(letters.count(letter), 4)))
    # The same words ask another thing of a formula than of a herb.
    yield from (f"{letters[0]} {gram}" for gram in ngrams(text[-2 * _TAIL :], 2) if letters)
    yield f"length {len(text).bit_length()}"


def kind_features(sentence: Sentence, references: References, snapshot: Snapshot) -> list[str]:
    text = outline(sentence)
    signs = ["clause"] * bool(references.clauses) + ["chapter"] * bool(references.sections)
    runs = sorted(_RUN.findall(sentence.text), key=len)[-2:]
    signs += ["cites"] * any(in_library(part, snapshot) for run in runs for part in {run[:5], run[1:6], run[-5:]})
    signs += ["doctrine"] * any(_is_doctrine(word.text) for word in sentence.words)
    # A physician who is still in the text has no book here: he is known only from those who quote him.
    signs += ["quoted physician"] * bool(physicians_in(sentence.text))
    signs += ["two physicians"] * (len(physicians_in(sentence.question)) > 1)
    if len(sentence.text) >= _SHORTEST_CASE:
        from ..lexicon.findings import read_folded

        found = read_folded(sentence.text).signs
        signs += [f"findings {count}" for count in range(min(len(found), 6))]
        signs += {f"examined {name[0]}" for name in found if name[0] in "脉舌苔"}
    return [*outline_features(text), *_repeated(signs, text)]


def scope_features(sentence: Sentence, strange: Collection[int]) -> list[str]:
    """The words themselves, and their outline with a letter for a modern term or a character at a `strange` place."""
    modern = _modern_in(sentence.text)
    marks = dict.fromkeys(strange, UNFAMILIAR) | {at: MODERN for term in modern for at in range(term.start, term.end)}
    marked = "".join(marks.get(at, character) for at, character in enumerate(sentence.text))
    text = outline(Sentence(sentence.question, marked, sentence.formulas))
    signs = [f"strange {tenth}" for tenth in range(10 * len(strange) // (len(marked) or 1))]
    signs += [f"modern {count}" for count in range(min(len(modern), 4))]
    signs += ["ends modern"] * (MODERN in re.split("[,。;]", marked.rstrip("?。!,"))[-1])
    signs += ["asks the classics"] * sentence.has("classical")
    words = ngrams(sentence.text[:_LONGEST_READ], 2)
    return [*words, *(f"as {feature}" for feature in outline_features(text)), *_repeated(signs, text)]


def kind_odds(features: list[str]) -> dict[Kind, float]:
    """The likeliest first."""
    return {Kind(kind): odds for kind, odds in _model("kinds").probabilities(features).items()}


def scope_odds(sentence: Sentence, snapshot: Snapshot) -> dict[Scope, float]:
    found = _model("scopes").probabilities(scope_features(sentence, unfamiliar_places(sentence, snapshot)))
    return {Scope(scope): odds for scope, odds in found.items()}


def modern_words(sentence: Sentence) -> tuple[str, ...]:
    found = (Word(sentence.text[term.start : term.end], term.start) for term in _modern_in(sentence.text))
    return tuple(dict.fromkeys(map(sentence.said, joined(found))))


def _repeated(signs: list[str], text: str) -> list[str]:
    """Or else a long question's many n-grams would drown them."""
    return [f"{sign} {copy}" for sign in signs for copy in range(3 + len(text) // 12)]


def _modern_in(text: str) -> list[Term[None]]:
    """Letters count only as a whole word: there is no CT in "doctors"."""
    found = _modern_terms().find(text)
    return [
        term
        for term in found
        if not _WITHIN_A_WORD.match(text, term.start) and not _WITHIN_A_WORD.match(text, term.end)
    ]


@cache
def _modern_terms() -> Terms[None]:
    return Terms(dict.fromkeys(lexicon().modern_words))


def _is_doctrine(word: str) -> bool:
    return any(concept.kind == "doctrine" for concept in lexicon().subjects_by_name.get(word, ()))


@cache
def _model(name: str) -> LinearClassifier:
    return LinearClassifier(MODELS / f"{name}.safetensors")
