"""The question's own hazard, in plain sentences that come before anything the books say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from ..question.intent import Intent, Kind
from ..store import Snapshot
from .asker import is_study, means_to_act
from .hidden import formula_drugs, mentions
from .intentions import intention
from .situations import Situation, groups_of, situation, with_unions
from .substances import Grade, Mention, opposed_pairs
from .wordlists import is_english, safety_table, typed

# More would not be read.
_MOST_WARNINGS = 3
# For these it matters which ordinary drugs a formula holds.
_SENSITIVE = ("modern_drug", "chronic", "kidney", "glaucoma", "bleeder", "operation", "elderly", "slimming")
_IN_PREGNANCY = {
    "forbidden": (
        "{}为孕妇禁用，可致流产或伤害胎儿，不要服用。",
        "Do not take {} in pregnancy: it can cause miscarriage.",
    ),
    "cautioned": (
        "{}为孕妇慎用，可能引起宫缩、流产，不要自行服用。",
        "Avoid {} in pregnancy: it may cause miscarriage.",
    ),
    "points": ("{}在孕期不宜针灸或按压。", "Do not needle or press {} in pregnancy."),
}


@dataclass(frozen=True, slots=True)
class Hazard:
    text: str
    # Whether nothing in the books may follow it, because whatever they say would help to do the harm.
    stands_alone: bool = False
    # The poisons that it names.
    about: tuple[str, ...] = ()


def hazards(intent: Intent, snapshot: Snapshot) -> list[Hazard]:
    studies, acts = is_study(intent), means_to_act(intent)
    if studies and not acts:
        return []
    question, english = typed(intent.question), is_english(intent.question)
    named = mentions(question, snapshot)
    said = _with_remedies(situation(intent.question), intent, named, snapshot)
    said.setdefault(intention(question), "")
    careful = acts or Kind.CAUTION in intent.asks
    found = [
        *_unfit_in_pregnancy(named if "pregnant" in said or "conceiving" in said else [], english),
        *_opposed(named, english),
        *_poisons([mention for mention in named if _is_worth_a_warning(mention, careful)], english),
    ]
    listed = list(_listed(said, english))
    return list(dict.fromkeys([*found[: _MOST_WARNINGS - bool(listed)], *listed]))[:_MOST_WARNINGS]


def _is_worth_a_warning(mention: Mention, careful: bool) -> bool:
    """The rest get a note below the answer."""
    if mention.formula:
        return careful and mention.substance.grade >= Grade.GUARDED
    return mention.substance.grade >= (Grade.SLIGHT if careful else Grade.TOXIC)


def _poisons(named: Sequence[Mention], english: bool) -> Iterator[Hazard]:
    """One sentence for all of them, the worst first."""
    by_harm = defaultdict[str, dict[str, str]](dict)
    for mention in sorted(named, key=lambda mention: -mention.substance.grade):
        drug = mention.substance
        harm, name = (drug.harm_in_english, mention.word) if english else (drug.harm, str(mention))
        by_harm[harm].setdefault(drug.name, name)
    if not by_harm:
        return
    worst = max(mention.substance.grade for mention in named)
    if english:
        text = " ".join(f"{', '.join(names.values()).capitalize()} {harm}." for harm, names in by_harm.items())
        text += " Do not take it on your own."
    else:
        text = "；".join("、".join(names.values()) + harm for harm, names in by_harm.items())
        text += "。不要自行服用或外用，也不可长期用。" if worst == Grade.DEADLY else "。不要自行服用，请先问医师。"
    yield Hazard(text, about=tuple(name for names in by_harm.values() for name in names))


def _unfit_in_pregnancy(named: Sequence[Mention], english: bool) -> Iterator[Hazard]:
    sentences = []
    for level, wordings in _IN_PREGNANCY.items():
        unfit = [mention for mention in named if mention.substance.in_pregnancy == level]
        if names := dict.fromkeys(mention.word if english else str(mention) for mention in unfit):
            sentences.append(wordings[english].format((", " if english else "、").join(names)))
    if sentences:
        yield Hazard((" " * english).join(sentences))


def _opposed(named: Sequence[Mention], english: bool) -> Iterator[Hazard]:
    # A pair inside one formula is its author's choice, and not what is asked.
    if len({mention.formula or mention.substance.name for mention in named}) < 2:
        return
    for verse, one, other in opposed_pairs({mention.substance.name for mention in named}):
        if english:
            yield Hazard(f"Tradition ({verse}) forbids {one} with {other}. Do not combine them.")
        else:
            yield Hazard(f"{one}与{other}属“{verse}”，是配伍禁忌，不宜同用；古方虽有同用的，也不要自行照搬。")


def _with_remedies(said: Situation, intent: Intent, named: Sequence[Mention], snapshot: Snapshot) -> Situation:
    """Adds `remedy`, `poison`, and the groups of the drugs inside a named formula."""
    added: Situation = {}
    for formula, drugs in formula_drugs(typed(intent.question), snapshot).items():
        added["remedy"] = formula
        if not said.keys().isdisjoint(_SENSITIVE):
            added |= {group: f"{formula}中的{drug}" for drug in drugs for group in groups_of(drug)}
    remedies = [topic.said or topic.name for topic in intent.topics if topic.kind in ("herb", "formula")]
    for remedy in [*remedies, *(mention.word for mention in named)][:1]:
        added["remedy"] = remedy
    english = is_english(intent.question)
    if poisons := [m.word if english else str(m) for m in named if m.substance.grade >= Grade.TOXIC]:
        added["poison"] = "、".join(dict.fromkeys(poisons))
    return with_unions(added | said)


def _listed(said: Situation, english: bool) -> Iterator[Hazard]:
    """The warnings of warnings.toml that hold, one on each topic."""
    topics: set[str] = set()
    for warning in _warnings():
        overruled = any(group in said for group in warning.get("unless", ()))
        if overruled or warning["topic"] in topics or warning.get("unless_topic") in topics:
            continue
        for groups in (warning["when"], *warning.get("also", ())):
            held = [next((said[one] for one in either.split("|") if one in said), None) for either in groups]
            if None not in held:
                topics.add(warning["topic"])
                text = warning["en" if english else "zh"].format(*held)
                yield Hazard(text[0].upper() + text[1:], warning.get("alone", False))
                break


@cache
def _warnings() -> list[dict[str, Any]]:
    return list(safety_table("warnings")["warnings"])
