"""Findings that are told in a figure of speech (嗓子冒烟), which no vocabulary can list. A small model guesses them."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ...encoders.linear import LinearClassifier, ngrams
from ...lexicon.findings import Findings, read_findings
from ...lexicon.vocabulary import vocabulary
from ...regex import regex
from .profiles import wording

MODEL = Path(__file__).with_name("guessing.safetensors")
NOTHING = "无"
_SURE = 0.55
_SHORTEST, _MOST_PHRASES = 4, 60
_PHRASE = regex(r"[^,。;!?:、\n]+")


def features(phrase: str) -> list[str]:
    return ngrams(wording(phrase).replace(" ", ""), 2)


def with_guesses(text: str) -> Findings:
    """What the vocabulary reads, and after it what the model sees in the phrases that were left unread."""
    read, known = read_findings(text), vocabulary()
    # Whoever gives the pulse writes as the textbooks do, and there a guess only misleads.
    if any(known.findings[name].group == "pulse" for name in read.present):
        return read
    told = known.with_kinds(read.present)
    ruled_out = {*read.denied, *(opposite for name in told for opposite in known.opposites(name))}
    guessed = [name for name in _guesses(text) if name not in told and not known.with_kinds([name]) & ruled_out]
    return Findings(tuple(dict.fromkeys([*read.present, *guessed])), read.denied)


def _guesses(text: str) -> Iterator[str]:
    for phrase in _PHRASE.findall(wording(text))[:_MOST_PHRASES]:
        if len(phrase) >= _SHORTEST and "岁" not in phrase and not any(read_findings(phrase)):
            name, chance = next(iter(_model().probabilities(features(phrase)).items()))
            if chance >= _SURE and name in vocabulary().findings:
                yield name


@cache
def _model() -> LinearClassifier:
    return LinearClassifier(MODEL)
