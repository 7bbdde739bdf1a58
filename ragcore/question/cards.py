"""Whether a ready-written note answers a question, and what is wanted of it: a trained classifier (scripts/cards)."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Literal

from ..encoders.linear import LinearClassifier, ngrams
from ..lexicon import lexicon
from .classify import MODELS
from .wording import Sentence

MODEL = MODELS / "cards.safetensors"
NONE = "none"
Card = Literal["thing", "diet", "custom", "notion"]
# What may be wanted of each sort of note.
WANTS: dict[Card, tuple[str, ...]] = {
    "thing": ("whether", "use", "daily", "amount", "avoid", "nature", "prevent", "together", "differ", "not_with"),
    "diet": ("to_eat", "to_avoid"),
    "custom": ("custom",),
    "notion": ("bare", "led"),
}
_MOST_WORDS_COUNTED = 12


def card_features(card: Card, sentence: Sentence, letters: Mapping[int, str]) -> list[str]:
    """`letters` stand in for the characters of what the note is on: 咳嗽能吃梨吗 is read as C能吃E吗."""
    known = lexicon()
    complaints = (word for word in sentence.words if word.text[1:] and word.text in known.subjects_by_name)
    marks = {at: "C" for word in complaints for at in range(word.start, word.end)} | dict(letters)
    text = "".join(marks.get(at, character) for at, character in enumerate(sentence.text))
    text = re.sub(r"([CN])\1+", r"\1", text).rstrip("?。! ")
    # A note cannot answer what else the question speaks of, whatever the words for it are.
    left = sum(at not in marks for stretch in sentence.stretches for at in range(stretch.start, stretch.end))
    signs = [f"left {count}" for count in range(min(left, _MOST_WORDS_COUNTED))]
    signs += [f"{letter}×{min(text.count(letter), 2)}" for letter in sorted(set(letters.values()) - {""})]
    signs += [f"clauses {count}" for count in range(text.count(","))]
    signs += ["classical"] * sentence.has("classical")
    # Every food, herb and medicine is asked about in much the same words.
    alike = ngrams(re.sub("[EKHM]", "T", text))
    return [*alike, *(f"{card} {feature}" for feature in ("", *ngrams(text), *signs))]


def wanted(card: Card, sentence: Sentence, letters: Mapping[int, str]) -> str:
    """One of its `WANTS`, or "" if the note would not answer."""
    odds = _model().probabilities(card_features(card, sentence, letters))
    answers = sum(odds[want] for want in WANTS[card]) > odds[NONE]
    return max(WANTS[card], key=odds.__getitem__) if answers else ""


@cache
def _model() -> LinearClassifier:
    return LinearClassifier(MODEL)
