"""Which complaint or doctrine a question is about, whether it names it or only describes it."""

import json
from functools import cache
from heapq import nlargest
from math import exp, log
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..lexicon import Concept, Wording, lexicon
from ..regex import regex
from ..text import key
from .intent import OF_THE_ILL, Kind, Topic
from .resemblance import concept_likeness, overlaps
from .segment import Word, segment
from .wording import Sentence, empty_words, joined

# Entries for these people match only when the question speaks of such a person.
_GROUPS = ("child", "pregnant", "postpartum")
_OPPOSITE = {"man": "woman", "woman": "man"}
_PAST = regex("早?就?[治]?[好退消]了|[以之过]后")
_SHORTLIST, _LIKENESS_OF_A_NAME, _OPENING, _USUAL_EXAMPLES = 12, 0.6, 6, 22
WEIGHTS = Path(__file__).with_name("models") / "subjects.json"
# What a subject that is only described needs. Someone who is ill has some complaint, though two may share the odds,
# so there it is the log odds against none that count.
_ENOUGH_ODDS, _ENOUGH_WHEN_ILL = 0.4, -0.5
# How far below the first a second subject may be: one of the other kind, and one that is named apart from it.
_NEAR, _NEAR_IF_NAMED = 2.0, 5.0


class Match(Struct):
    concept: Concept
    signs: dict[str, float]
    word: Word | None = None
    # That the question is about it. `likeliest` sets them.
    odds: float = 0.0

    def features(self, kind: Kind, beside_remedy: bool) -> dict[str, float]:
        """A doctrine has few examples and long names, so each sign may count for more or less with one."""
        own, how = self.concept.kind, "named" if self.word else "described"
        asking = "treatment" if kind == Kind.TREATMENT else "other help" if kind in OF_THE_ILL else "study"
        of_doctrine = {f"{name}, of a doctrine": value for name, value in self.signs.items() if own == "doctrine"}
        return {**self.signs, **of_doctrine, f"{own} in {asking}": 1, f"{how} beside a remedy": beside_remedy}

    def score(self, kind: Kind = Kind.GENERAL, beside_remedy: bool = False) -> float:
        """Log odds, against the question's having no subject in the lexicon."""
        return sum(weights().get(name, 0) * value for name, value in self.features(kind, beside_remedy).items())

    def topic(self, question: str) -> Topic:
        concept, word = self.concept, self.word
        said = question[word.start : word.end] if word and word.start >= 0 else concept.name if word else ""
        name = word.text if word else ""
        diagnosis = name in concept.modern or any(part in name for part in lexicon().words["diagnosis"])
        modern = diagnosis and name not in concept.terms
        # Of an entry for several things (蜈蚣咬, 蝎螫), the one that the question has comes first.
        told = [term for term in concept.terms if concept.kind == "complaint" and term[2:] and term in key(question)]
        asked_by = [name] * (name in concept.terms) + told
        # A user's own notes are in today's words.
        own = (
            [key(said), key(concept.name)]
            if said and concept.kind == "complaint" and concept.who not in _GROUPS
            else []
        )
        terms = tuple(dict.fromkeys([*asked_by, *concept.terms, *own]))
        spellings, likeness = tuple(concept.classical), self.signs.get("likeness", 0.0)
        return Topic(
            concept.kind, concept.name, terms, spellings, said, concept.gloss, modern, likeness, odds=self.odds
        )


@cache
def weights() -> dict[str, float]:
    """Fitted by scripts/complaints/subjects.py."""
    fitted: dict[str, float] = json.loads(WEIGHTS.read_text("utf-8"))
    return fitted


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
            matches.setdefault(concept, Match(concept, {})).signs |= {
                "cue": strengths[0],
                "more cues": sum(strengths[1:3]),
            }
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
    shared = overlaps([stretch.text for stretch in telling], [match.concept for match in found])
    best = max(likeness[match.concept] for match in found)
    for match, overlap in zip(found, shared, strict=True):
        own = likeness[match.concept]
        match.signs |= overlap | _of_person(match.concept, sentence.who)
        match.signs |= {"likeness": own, "likeness below the best": best - own}
        # Among other complaints the tongue is only a sign, by which to tell their kind.
        match.signs["tongue"] = match.concept.name.startswith("舌") and any(m.word for m in found if m is not match)
        # The commoner a complaint, the more examples were written for it.
        match.signs["commonness"] = log(1 + match.concept.examples.count("\n") / _USUAL_EXAMPLES)
    return sorted(found, key=lambda match: -match.score())


def likeliest(matches: list[Match], kind: Kind, beside_remedy: bool) -> list[Match]:
    """The subject, and at most one more that the question also asks about."""
    scores = {match.concept: match.score(kind, beside_remedy) for match in matches}
    total = 1 + sum(map(exp, scores.values()))
    odds = {concept: exp(score) / total for concept, score in scores.items()}

    def is_credible(match: Match) -> bool:
        if match.concept.kind == "complaint" and kind in OF_THE_ILL:
            return bool(match.word) or scores[match.concept] >= _ENOUGH_WHEN_ILL
        return bool(match.word) or odds[match.concept] >= _ENOUGH_ODDS

    ranked = sorted(filter(is_credible, matches), key=lambda match: -scores[match.concept])

    def is_also_asked(match: Match) -> bool:
        best = ranked[0]
        behind = scores[best.concept] - scores[match.concept]
        if match.concept.kind != best.concept.kind:
            return behind < (_NEAR_IF_NAMED if match.word and kind != Kind.TREATMENT else _NEAR)
        apart = match.word and best.word and match.word.text not in best.word.text and match.word.start >= 0
        return bool(apart) and behind < _NEAR_IF_NAMED

    chosen = [*ranked[:1], *list(filter(is_also_asked, ranked[1:6]))[:1]]
    return [replace(match, odds=match.odds or odds[match.concept]) for match in chosen]


def _named(sentence: Sentence, words: list[Word]) -> dict[Concept, Match]:
    known, matches = lexicon(), dict[Concept, Match]()
    size = sum(len(stretch.text) for stretch in sentence.stretches) or 1
    for word in (*words, *_without_fillers(words)):
        for concept in known.subjects_by_name.get(word.text, ()) if len(word.text) > 1 else ():
            listed = word.text in concept.names or word.text in concept.modern
            signs = {
                "named": 1,
                "everyday name": listed,
                "name's length": min(len(word.text), 6) / 4,
                "name's share": min(len(word.text) / size, 1),
                "name is of the past": word.start >= 0 and bool(_PAST.match(sentence.text, word.end)),
                "name comes first": 0 <= word.start < _OPENING,
            }
            if concept not in matches or signs["name's share"] > matches[concept].signs["name's share"]:
                matches[concept] = Match(concept, signs, word)
    return matches


def _is_all_that_is_said(match: Match, sentence: Sentence) -> bool:
    """Then there is nothing to weigh, and the encoder need not be loaded."""
    if match.signs["name's share"] < 1 or sentence.who or match.concept.who in _GROUPS:
        return False
    match.signs["likeness"], match.odds = _LIKENESS_OF_A_NAME, 1.0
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


def _of_person(concept: Concept, who: frozenset[str]) -> dict[str, float]:
    return {
        "for this person": concept.who in who and concept.who in _GROUPS,
        "for the other sex": _OPPOSITE.get(concept.who) in who and concept.who not in who,
    }
