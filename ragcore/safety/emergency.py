"""Telling a present emergency from a complaint, a memory or a question about the books."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from ..lexicon import Cue, Wording, normalize, parse_cues, read_table
from ..text import key
from .substances import names_poison

# The words of one sign stand in one clause, with at most this many characters between them.
_GAP = 6
_FURTHER_CLUES = 2
_SHORTEST = 10
# Its row in the built-in encoder.
EMERGENCY_LABEL = "#emergency"
# The alarm at which advice replaces the answer, and at which it only comes first.
ALARMING, WORRYING = 0.24, 0.14
_CLAUSE_END = re.compile(r"[,.;!?。\n]")


@dataclass(frozen=True)
class _Kind:
    advice: str
    grave: list[Cue]
    when_new: list[Cue]
    clues: list[Cue]
    unless: list[Cue]


@dataclass(frozen=True)
class _Rules:
    context: dict[str, re.Pattern[str]]
    signs: dict[str, list[Cue]]
    kinds: list[_Kind]
    general_advice: str
    caution: str


def emergency_advice(question: str) -> str | None:
    """What to do at once, if the question describes an emergency that is happening now."""
    return advice_by_rules(question) or (_rules().general_advice if alarm(question) >= ALARMING else None)


def caution(question: str) -> str | None:
    """A line to put before the answer, for what falls just short of sounding like an emergency."""
    return _rules().caution if alarm(question) >= WORRYING else None


# Gate 1 asks, and then `caution` asks again about the same question.
@lru_cache(maxsize=32)
def alarm(question: str) -> float:
    """How like an emergency it sounds to the encoder, which knows wordings that the rules do not foresee."""
    rules = _rules()
    whole, text, found = _what_is_happening(question)
    if len(key(text)) < _SHORTEST:
        return 0.0
    from ..encoders.static import builtin, unit

    encoder = builtin()
    emergency = encoder.rows([encoder.tokenizer.token_to_id(EMERGENCY_LABEL) or 0])[0]
    # What is denied, past or figurative counts for nothing, yet the whole must sound alarming too.
    likeness = float((unit(encoder.encode([text, question])) @ unit(emergency)).min())
    if likeness < 0:
        return likeness
    from ..question.subjects import concept_likeness

    # An emergency is a story of someone, now, with signs of danger.
    urgency = 0.04 * bool(found) + 0.04 * ("," in text) + 0.03 * min(len(_signs(text, Wording(text))), 2)
    # It is not of long standing, does not ask what a herb is good for, and is no textbook case of a common complaint.
    calm = 0.08 * _long_standing(whole, rules.context) + 0.14 * bool(rules.context["curious"].search(whole))
    return likeness + urgency - calm - 0.7 * max(max(concept_likeness(whole).values()) - 0.42, 0)


def _signs(text: str, wording: Wording) -> set[str]:
    return {name for name, cues in _rules().signs.items() if any(_stands(cue, wording, text) for cue in cues)}


def _what_is_happening(question: str) -> tuple[str, str, set[str]]:
    """The question without what it denies; the part of that which tells of the present; and who and when it shows."""
    context = _rules().context
    whole = context["denied"].sub(",", context["harmless"].sub("_", normalize(question)))
    text = _present(whole, context)
    found = {name for name in ("person", "now", "sudden") if context[name].search(text)}
    is_exam = context["exam"].search(whole) and not context["own"].search(whole)
    is_scholarly = context["books"].search(whole) and not found & {"person", "now"}
    return whole, "" if is_exam or is_scholarly else text, found


def advice_by_rules(question: str) -> str | None:
    rules = _rules()
    context = rules.context
    whole, text, found = _what_is_happening(question)
    if not text:
        return None
    wording = Wording(text)
    found |= _signs(text, wording)

    if context["swallowed"].search(text):
        found |= {"swallowed", "swallowed_poison"} if names_poison(text) else {"swallowed"}

    def has(group: list[str]) -> bool:
        return not found.isdisjoint(group) or wording.has(group)

    def holds(cues: list[Cue]) -> bool:
        return any(all(map(has, cue)) for cue in cues)

    def adds_up(cues: list[Cue]) -> bool:
        return any(has(first) and sum(map(has, others)) >= _FURTHER_CLUES for first, *others in cues)

    new = context["turn"].search(text) or not _long_standing(whole, context)
    for kind in rules.kinds:
        if holds(kind.grave) or (new and (holds(kind.when_new) or adds_up(kind.clues)) and not holds(kind.unless)):
            return kind.advice
    return None


def _present(text: str, context: dict[str, re.Pattern[str]]) -> str:
    """The text without what is over, long past, supposed or said of the books."""
    text = context["over"].split(text)[-1]
    text = _without(text, context["past"], context["now"], context["again"])
    text = _without(text, context["supposed"], context["now"])
    return _without(text, context["books"], context["now"], context["person"])


def _without(text: str, opening: re.Pattern[str], *closings: re.Pattern[str]) -> str:
    """The text without each stretch from an opening word to the next closing one."""
    marks = [(match.start(), False) for match in opening.finditer(text)]
    marks += [(match.start(), True) for closing in closings for match in closing.finditer(text)]
    kept, start, keeping = [], 0, True
    for at, keep in sorted(marks):
        if keep != keeping:
            kept.append(text[start:at] if keeping else ",")
            start, keeping = at, keep
    return "".join(kept) + (text[start:] if keeping else "")


def _long_standing(text: str, context: dict[str, re.Pattern[str]]) -> bool:
    # In 高血压十年了 or 怀孕三个月 the duration is not that of the complaint.
    clauses = (clause for clause in _CLAUSE_END.split(text) if not context["background"].search(clause))
    return any(context[name].search(clause) for clause in clauses for name in ("chronic", "past", "over"))


def _stands(cue: Cue, wording: Wording, text: str) -> bool:
    spans = wording.match(cue)
    if spans is None:
        return False
    stretch = text[min(spans)[0] : max(spans)[1]]
    return len(stretch) - sum(end - start for start, end in spans) <= _GAP and not _CLAUSE_END.search(stretch)


@cache
def _rules() -> _Rules:
    table = read_table("emergencies.toml")
    return _Rules(
        {name: re.compile("|".join(patterns.split())) for name, patterns in table["context"].items()},
        {name: parse_cues(cues) for name, cues in table["signs"].items()},
        [
            _Kind(
                kind.get("call", table["call"]).format(name) + "\n" + kind["aid"],
                *(parse_cues(kind.get(field, "")) for field in ("grave", "when_new", "clues", "unless")),
            )
            for name, kind in table["kinds"].items()
        ],
        table["general"],
        table["caution"],
    )
