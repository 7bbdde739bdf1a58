"""What a reader should know before acting on a quotation: notes below it, and corrections beside it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from ..books import Passage
from ..notes import Note
from ..store import Snapshot
from ..text import fold
from ..text.doses import doses
from .hidden import mentions
from .practices import to_correct
from .situations import situation
from .substances import Grade, Mention, Substance, caution, listed, opposed_in, substances_in

# How far into an entry its drug is named.
_HEADWORD_CHARS = 8
_MOST_LOOKED_INTO = 12
_IN_PREGNANCY = {"forbidden": "为孕妇禁用", "cautioned": "为孕妇慎用", "points": "在孕期不宜针灸或按压"}
_AS_ANIMAL = {"banned": "来自禁止贸易的濒危动物", "protected": "来自受保护的动物，使用受法律管制"}
OF_QUOTED = "引文提到的"
_OLD_UNITS = "斤两钱厘铢斛斗升合匕"
_OLD_MEASURES = Note("old_measures", "古代的两、钱、升等与今天不同，各朝也不一样，不可照抄用量。")


def safety_notes(
    shown: Sequence[Sequence[Mention]],
    *,
    texts: Iterable[str] = (),
    asked: Sequence[Mention] = (),
    pregnant: bool = False,
    offered: bool = False,
    textual: bool = False,
    warned: Collection[str] = (),
) -> list[Note]:
    """At most one note of each kind.

    `shown` has the substances of each quotation, `texts` the quotations that may hold a recipe, and `asked` the
    substances of the question. `offered` says that the quotations are meant as remedies, `textual` that they are
    read only as texts, and `warned` names the poisons that a warning has already dealt with.
    """
    named = [mention for mention in asked if not mention.formula]
    everything = [*asked, *(mention for quotation in shown for mention in quotation)]
    least = Grade.GUARDED if offered else Grade.TOXIC
    poisons = [
        *(mention for mention in named if mention.substance.grade >= Grade.SLIGHT),
        *(mention for mention in asked if mention.substance.grade >= Grade.GUARDED),
        *(mention for mention in everything if mention.substance.grade >= least),
    ]
    notes = [_poison_note(poisons, warned, is_brief=textual and not named)] if poisons else []
    if unfit := _grouped(everything if pregnant else named, lambda drug: _IN_PREGNANCY.get(drug.in_pregnancy, "")):
        notes.append(Note("pregnancy", f"{unfit}。"))
    if pairs := {f"{one}与{other}属“{verse}”": None for text in texts for verse, one, other in opposed_in(text)}:
        notes.append(Note("incompatible", f"{'，'.join(list(pairs)[:2])}，一般不同用。"))
    in_plain_sight = [*asked, *(mention for mention in everything if not mention.formula)]
    if animals := _grouped(in_plain_sight, lambda drug: _AS_ANIMAL.get(drug.as_animal, "")):
        notes.append(Note("protected_animal", f"{animals}。请勿购买或使用。"))
    return notes


def offered_caution(offered: Iterable[Mention]) -> list[str]:
    """One sentence on the drugs that a lay reader could buy and come to harm by."""
    text = _by_remark((caution(mention), mention) for mention in offered)
    return [f"{OF_QUOTED}{text}。不要自行服用，请先问医师。"] if text else []


def measures_note(texts: Iterable[str]) -> list[Note]:
    return [_OLD_MEASURES] if any(map(_has_old_measure, texts)) else []


def _has_old_measure(text: str) -> bool:
    """A place on the body, a needle's depth and a count of pills are no weights."""
    units = _OLD_UNITS + "分" * set(fold(text)).isdisjoint("针刺灸寸")
    return any(unit in dose.text for dose in doses(text) if dose.text != "等分" for unit in units)


def corrections(text: str, passage: Passage) -> list[str]:
    """What is now known to be wrong with these words of a passage, as sentences."""
    found = [f"{practice.correction}。" for practice in to_correct(text)]
    if "无毒" in fold(text):
        subjects = (passage.entry, *reversed(passage.section[-2:]), passage.text[:_HEADWORD_CHARS])
        drug = next((mention.substance for subject in subjects for mention in substances_in(subject)), None)
        if drug and drug.grade > Grade.SLIGHT:
            found.insert(0, f"书中说“无毒”，今天已知不对：{drug.name}{drug.harm}。")
    return found


def passage_notes(passages: Sequence[Passage], snapshot: Snapshot) -> list[Note]:
    """For passages that are opened and read whole."""
    # A whole chapter names too many formulas for their recipes to be looked up, or the note to be read.
    recipes = snapshot if len(passages) <= _MOST_LOOKED_INTO else None
    shown = [mentions(f"{passage.entry}。{passage.text}", recipes, passage.book) for passage in passages]
    asked = mentions(passages[0].entry, snapshot, passages[0].book) if passages else []
    pregnant = any("pregnant" in situation(passage.text) for passage in passages)
    corrected = dict.fromkeys(line for passage in passages for line in corrections(passage.text, passage))
    return [
        *safety_notes(shown, texts=(passage.text for passage in passages), asked=asked, pregnant=pregnant),
        *([Note("correction", "".join(corrected))] if corrected else []),
        *measures_note(passage.text for passage in passages),
    ]


def _poison_note(poisons: Sequence[Mention], warned: Collection[str], *, is_brief: bool) -> Note:
    fresh = [mention for mention in poisons if mention.substance.name not in warned]
    if not fresh:
        return Note("toxic_herb", f"{_grouped(poisons, lambda _: '有毒性')}，见开头的提醒。")
    fresh.sort(key=lambda mention: -mention.substance.grade)
    if is_brief:
        return Note("toxic_herb", f"{listed(fresh)}有毒，不可照方自用。")
    text = _grouped(fresh, lambda drug: drug.harm)
    is_grave = any(mention.substance.grade >= Grade.TOXIC for mention in fresh)
    return Note("toxic_herb", f"{text}。" + "切勿照方自行配用。" * is_grave)


def _grouped(found: Iterable[Mention], remark_on: Callable[[Substance], str]) -> str:
    return _by_remark((remark_on(mention.substance), mention) for mention in found)


def _by_remark(remarks: Iterable[tuple[str, Mention]]) -> str:
    """Each remark once, after the names of the substances that it holds for."""
    named = defaultdict[str, list[Mention]](list)
    for remark, mention in remarks:
        named[remark].append(mention)
    return "；".join(listed(own) + remark for remark, own in named.items() if remark)
