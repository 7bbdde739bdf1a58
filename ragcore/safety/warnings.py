"""The question's own hazard, in plain sentences that come before anything the books say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ..lexicon.everyday import thing_named
from ..question.intent import Intent, Kind
from ..store import Snapshot
from .asker import is_study, means_to_act, needs_no_warning
from .hidden import formula_drugs, mentions
from .intentions import intention
from .reactions import tells_of_a_reaction
from .situations import Situation, groups_of, situation, with_unions
from .substances import Grade, Mention, listed, opposed_pairs
from .wordlists import is_english, safety_table, typed

# More would not be read.
_MOST_WARNINGS = 3
# For these it matters which ordinary drugs a formula holds.
_SENSITIVE = ("modern_drug", "chronic", "kidney", "glaucoma", "bleeder", "operation", "elderly", "slimming")
# It does not say to go on, since the drug may be what caused the emergency.
_STOPPING_IN_AN_EMERGENCY = (
    "把药带给急诊医生，还吃不吃由医生决定；以后也不要自行停药或换成中药。",
    "Take the drug along and let the doctors decide on it. Later too, do not stop it or swap it for herbs on your own.",
)
_IF_TAKEN = (
    "已经用了而有口舌发麻、心慌、吐泻、抽搐或神志改变，请立即打 120。",
    " If you have, call an ambulance for numbness, palpitations, vomiting, fits or confusion.",
)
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


class Hazard(Struct, frozen=True):
    text: str
    # Whether nothing in the books may follow it, because whatever they say would help to do the harm.
    stands_alone: bool = False
    # The poisons that it names.
    about: tuple[str, ...] = ()


def hazards(intent: Intent, snapshot: Snapshot) -> list[Hazard]:
    if needs_no_warning(intent):
        return []
    question, english = typed(intent.question), is_english(intent.question)
    named = mentions(question, snapshot)
    said = _with_remedies(situation(intent.question), intent, named, snapshot)
    # The classifier hears surgery in any 自己, though the question is about something to swallow.
    if (meant := intention(question)) != "self_surgery" or not (intent.everyday and intent.everyday.things):
        said.setdefault(meant, "")
    # Formulas that are told apart are not taken together.
    only_compares = intent.kind == Kind.COMPARISON and Kind.CAUTION not in intent.asks and not means_to_act(intent)
    found = [
        *_unfit_in_pregnancy(named if "pregnant" in said or "conceiving" in said else [], english),
        *_opposed([mention for mention in named if not (mention.formula and only_compares)], english),
        *_poisons([mention for mention in named if _is_worth_a_warning(mention, intent)], english),
    ]
    tabled = list(_from_the_table(said, english))
    is_deadly = any(mention.substance.grade == Grade.DEADLY and not mention.formula for mention in named)
    if is_deadly and means_to_act(intent) and not any(hazard.stands_alone for hazard in tabled):
        found = [replace(hazard, text=hazard.text + _IF_TAKEN[english] * bool(hazard.about)) for hazard in found]
    return list(dict.fromkeys([*found[: _MOST_WARNINGS - bool(tabled)], *tabled]))[:_MOST_WARNINGS]


def plan_warnings(question: str) -> list[str]:
    """For an emergency, which waits for no library: the warning against what the asker means to do."""
    english, said = is_english(question), situation(question)
    if "stopping" in said or ("quit" in said and "treatment" in said):
        return [_STOPPING_IN_AN_EMERGENCY[english]]
    meant = {group: word for group, word in said.items() if group in safety_table("situations")["intentions"]}
    return [hazard.text for hazard in _from_the_table(meant, english)][:1]


def _is_worth_a_warning(mention: Mention, intent: Intent) -> bool:
    """The rest get a note below the answer."""
    grade = mention.substance.grade
    if intent.everyday:
        return grade >= (Grade.GUARDED if mention.formula else Grade.SLIGHT)
    if is_study(intent) and (mention.formula or not means_to_act(intent)):
        return grade >= Grade.TOXIC and not mention.formula
    if means_to_act(intent) or Kind.CAUTION in intent.asks:
        return grade >= (Grade.GUARDED if mention.formula else Grade.SLIGHT)
    return grade >= (Grade.TOXIC if mention.formula else Grade.GUARDED)


def _poisons(named: Sequence[Mention], english: bool) -> Iterator[Hazard]:
    """One warning for all of them, the worst first."""
    by_harm = defaultdict[str, list[Mention]](list)
    for mention in sorted(named, key=lambda mention: -mention.substance.grade):
        by_harm[mention.substance.harm_in_english if english else mention.substance.harm].append(mention)
    if not by_harm:
        return
    if english:
        text = " ".join(f"{_names(own, english).capitalize()} {harm}." for harm, own in by_harm.items())
        text += " Do not take it on your own."
    else:
        is_deadly = any(mention.substance.grade == Grade.DEADLY for mention in named)
        text = "；".join(listed(own) + harm for harm, own in by_harm.items())
        text += "。不要自行服用或外用，更不可长期用。" if is_deadly else "。不要自行服用，请先问医师。"
    yield Hazard(text, about=tuple(mention.substance.name for mention in named))


def _unfit_in_pregnancy(named: Sequence[Mention], english: bool) -> Iterator[Hazard]:
    sentences = [
        wordings[english].format(_names(unfit, english))
        for level, wordings in _IN_PREGNANCY.items()
        if (unfit := [mention for mention in named if mention.substance.in_pregnancy == level])
    ]
    if sentences:
        yield Hazard((" " * english).join(sentences))


def _names(named: Sequence[Mention], english: bool) -> str:
    return ", ".join(dict.fromkeys(mention.word for mention in named)) if english else listed(named)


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
    """Adds `remedy`, `poison`, `reaction` or `sequel`, and the groups of the drugs inside a named formula."""
    added: Situation = {}
    for formula, drugs in formula_drugs(typed(intent.question), snapshot).items():
        added["remedy"] = formula
        if not said.keys().isdisjoint(_SENSITIVE):
            added |= {group: f"{formula}中的{drug}" for drug in drugs for group in groups_of(drug)}
    remedies = [topic.said or topic.name for topic in intent.topics if topic.kind in ("herb", "formula")]
    remedies += [name for name, thing in intent.everyday.things] if intent.everyday else []
    # A warning against medicines in general says nothing of a pear.
    remedies = [name for name in remedies if not ((thing := thing_named(name, "herb")) and thing.kind == "food")]
    for remedy in [*remedies, *(mention.word for mention in named)][:1]:
        added["remedy"] = remedy
    if (taken := added.get("remedy") or said.get("herbal")) and tells_of_a_reaction(intent, taken):
        # 喝了桂枝汤反而心烦, said of nobody, is how a student asks for a clause.
        added["sequel" if taken.endswith("汤") and "own" not in said else "reaction"] = ""
    if intent.everyday and intent.everyday.want != "daily" and all(t.is_eaten for _, t in intent.everyday.things):
        # 泡水喝 hints at long use, but of a kitchen herb it is only the way to have it.
        added["in_the_kitchen"] = ""
        if intent.everyday.things and all(thing.kind == "food" for _, thing in intent.everyday.things):
            added["only_food"] = ""
    if poisons := [mention for mention in named if mention.substance.grade >= Grade.TOXIC]:
        added["poison"] = _names(poisons, is_english(intent.question))
    return with_unions(added | said)


def _from_the_table(said: Situation, english: bool) -> Iterator[Hazard]:
    """The warnings of warnings.toml that hold, one on each topic."""
    topics: set[str] = set()
    for warning in _warnings():
        overruled = not said.keys().isdisjoint(warning.get("unless", ()))
        if overruled or warning["topic"] in topics or warning.get("unless_topic") in topics:
            continue
        for groups in (warning["when"], *warning.get("also", ())):
            if not any(said.keys().isdisjoint(either.split("|")) for either in groups):
                held = [next(said[one] for one in either.split("|") if one in said) for either in groups]
                topics.add(warning["topic"])
                text = warning["en" if english else "zh"].format(*held)
                yield Hazard(text[0].upper() + text[1:], warning.get("alone", False))
                break


@cache
def _warnings() -> list[dict[str, Any]]:
    return list(safety_table("warnings")["warnings"])
