"""Which complaint or doctrine a question is about, whether it names it or only describes it."""

import re
from functools import cache
from heapq import nlargest
from math import log

import numpy as np
from msgspec import Struct

from ..encoders.static import builtin, unit
from ..encoders.tokens import token_ids
from ..lexicon import Concept, Wording, lexicon
from ..text import bigrams, key
from .intent import OF_THE_ILL, Kind, Topic
from .segment import Word, segment
from .wording import Sentence, empty_words, joined

# Entries for these people match only when the question speaks of such a person.
_GROUPS = ("child", "pregnant", "postpartum")
_OPPOSITE = {"man": "woman", "woman": "man"}
_SHORTLIST, _LIKENESS_OF_A_NAME = 12, 0.6
# What each sign counts for; chosen on the development questions.
WEIGHTS = {
    "named": 0.5,
    "name_length": 0.1,
    "name_share": 1.5,
    "cue": 0.5,
    "likeness": 4.0,
    "overlap": 2.0,
    "person": 0.4,
}
# With no name, a complaint needs this score; with no cue either, the encoder must also be this sure.
ENOUGH, SURE = 2.6, 0.42


class Match(Struct):
    concept: Concept
    signs: dict[str, float]
    word: Word | None = None

    @property
    def score(self) -> float:
        return sum(WEIGHTS[name] * value for name, value in self.signs.items())

    def topic(self, question: str) -> Topic:
        concept, word = self.concept, self.word
        said = question[word.start : word.end] if word and word.start >= 0 else concept.name if word else ""
        name = word.text if word else ""
        diagnosis = name in concept.modern or any(part in name for part in lexicon().words["diagnosis"])
        modern = diagnosis and name not in concept.terms
        asked_by = [name] * (name in concept.terms)
        # A user's own notes are in today's words.
        own = (
            [key(said), key(concept.name)]
            if said and concept.kind == "complaint" and concept.who not in _GROUPS
            else []
        )
        likeness = self.signs.get("likeness", 0.0)
        terms = tuple(dict.fromkeys([*asked_by, *concept.terms, *own]))
        return Topic(concept.kind, concept.name, terms, tuple(concept.classical), said, concept.gloss, modern, likeness)


def match_subjects(sentence: Sentence) -> list[Match]:
    """Complaints and doctrines that the question may be about, the likeliest first."""
    known = lexicon()
    # The 麻 of 麻黄 is no numbness.
    words = [
        w for w in sentence.words if w.text in known.subjects_by_name or not sentence.is_name(w) or len(w.text) < 2
    ]
    text = " ".join(stretch.text for stretch in joined(words))
    matches = _named(sentence, words)
    if len(matches) == 1 and _is_all_that_is_said(next(iter(matches.values())), sentence):
        return list(matches.values())
    wording = Wording(text)
    for concept in known.cued_by(wording):
        strengths = sorted((_strength(spans) for cue in concept.cues if (spans := wording.match(cue))), reverse=True)
        if strengths:
            matches.setdefault(concept, Match(concept, {})).signs["cue"] = strengths[0] + 0.3 * sum(strengths[1:3])
    likeness = concept_likeness(text)
    for concepts, most in ((known.complaints, _SHORTLIST), (known.doctrines, _SHORTLIST // 4)):
        for concept in nlargest(most, concepts, key=likeness.__getitem__):
            matches.setdefault(concept, Match(concept, {}))
    found = [
        match for match in matches.values() if match.concept.who not in _GROUPS or match.concept.who in sentence.who
    ]
    telling = joined(
        word for word in words if word.text.isalnum() and (len(word.text) < 2 or word.text not in empty_words())
    )
    for match, overlap in zip(found, _overlaps([stretch.text for stretch in telling], found), strict=True):
        match.signs |= {
            "likeness": likeness[match.concept],
            "overlap": overlap,
            "person": _person(match.concept, sentence.who),
        }
    return sorted(found, key=lambda match: -match.score)


def likeliest(matches: list[Match], kind: Kind, beside_remedy: bool) -> list[Match]:
    """The subject, and at most one more that the question also asks about."""

    def weight(match: Match) -> float:
        # A doctrine has few examples to overlap with, and is seldom what a request for treatment is about.
        return match.score + (0.2 if kind == Kind.TREATMENT else 1.0) * (match.concept.kind == "doctrine")

    def is_credible(match: Match) -> bool:
        if match.word:
            return True
        if match.concept.kind == "doctrine" and not beside_remedy:
            return "cue" in match.signs or (kind not in OF_THE_ILL and match.signs["likeness"] >= SURE)
        if kind == Kind.TREATMENT and "cue" in match.signs and not beside_remedy:
            # A request for a cure shows that some complaint is meant, however much chatter dilutes it.
            return match.score >= ENOUGH - 0.6
        return match.score >= ENOUGH + 0.5 * (beside_remedy and kind != Kind.TREATMENT) and (
            "cue" in match.signs or match.signs["likeness"] >= SURE
        )

    ranked = sorted(filter(is_credible, matches), key=weight, reverse=True)

    def is_also_asked(match: Match) -> bool:
        best = ranked[0]
        if match.concept.kind != best.concept.kind:
            return weight(match) > weight(best) - (0.5 if kind == Kind.TREATMENT else 1.6)
        apart = match.word and best.word and match.word.text not in best.word.text and match.word.start >= 0
        return bool(apart) and weight(match) > weight(best) - 1.2

    return [*ranked[:1], *list(filter(is_also_asked, ranked[1:6]))[:1]]


def _named(sentence: Sentence, words: list[Word]) -> dict[Concept, Match]:
    known, matches = lexicon(), dict[Concept, Match]()
    size = sum(len(stretch.text) for stretch in sentence.stretches) or 1
    for word in (*words, *_without_fillers(words)):
        for concept in known.subjects_by_name.get(word.text, ()) if len(word.text) > 1 else ():
            listed = word.text in concept.names or word.text in concept.modern
            signs = {
                "named": 1 if listed else 0.6,
                "name_length": min(len(word.text), 6),
                "name_share": min(len(word.text) / size, 1),
            }
            match = Match(concept, signs, word)
            if concept not in matches or match.score > matches[concept].score:
                matches[concept] = match
    return matches


def _is_all_that_is_said(match: Match, sentence: Sentence) -> bool:
    """Then there is nothing to weigh, and the encoder need not be loaded."""
    if match.signs["name_share"] < 1 or sentence.who or match.concept.who in _GROUPS:
        return False
    match.signs["likeness"] = _LIKENESS_OF_A_NAME
    return True


def _without_fillers(words: list[Word]) -> list[Word]:
    """Names that appear once the fillers are gone (头老是疼). They have no place in the question."""
    fillers = lexicon().words["fillers"]
    seen = {word.text for word in words}
    kept = "".join(word.text for word in words if word.text not in fillers)
    return [Word(word.text, -100) for word in segment(kept) if word.text not in seen]


def _strength(spans: list[tuple[int, int]]) -> float:
    matched = sum(end - start for start, end in spans)
    gaps = max(spans)[1] - min(spans)[0] - matched
    return 0.55 + 0.1 * min(matched, 8) - 0.015 * gaps


def _person(concept: Concept, who: frozenset[str]) -> float:
    if concept.who in _GROUPS:
        return 1.0
    return -1.0 if _OPPOSITE.get(concept.who) in who and concept.who not in who else 0.0


def concept_likeness(text: str) -> dict[Concept, float]:
    """How much the text, and its most telling pair of clauses, sound like each concept."""
    clauses = re.findall(r"\w+", text)[:40]
    stretches = [text, *(" ".join(clauses[start : start + 2]) for start in range(len(clauses) - 1))]
    concepts, prototypes = _prototypes()
    cosines = unit(builtin().encode(stretches)) @ prototypes.T
    return dict(zip(concepts, (0.7 * cosines[0] + 0.3 * cosines.max(axis=0)).tolist(), strict=True))


@cache
def _prototypes() -> tuple[list[Concept], np.ndarray]:
    """The encoder has a row for each concept that it was trained on; one added since is read from its words."""
    encoder, concepts = builtin(), lexicon().subjects
    ids = [token_ids().get(concept.label) for concept in concepts]
    vectors = encoder.rows([number or 0 for number in ids])
    if new := [index for index, number in enumerate(ids) if number is None]:
        vectors[new] = encoder.encode([" ".join([*concepts[i].names, concepts[i].examples]) for i in new])
    return concepts, unit(vectors)


def _overlaps(phrases: list[str], matches: list[Match]) -> list[float]:
    """The share of the question's wording that each concept's examples have, weighing what sets the concepts apart."""
    grams = list(dict.fromkeys(gram for phrase in phrases for gram in (*phrase, *bigrams(phrase))))[:300]
    holds = [[gram in match.concept.vocabulary for gram in grams] for match in matches]
    weights = [
        len(gram) * log((len(matches) + 1) / (sum(column) + 0.5)) * any(column)
        for gram, *column in zip(grams, *holds, strict=True)
    ]
    total = sum(weights) + 8
    return [sum(weight for weight, held in zip(weights, row, strict=True) if held) / total for row in holds]
