"""Turning a checked draft into what the reader sees. Addresses come from the store, never from the draft's words."""

from collections.abc import Iterator, Sequence

from ..books import Passage
from ..books.damage import looks_damaged
from ..lexicon import lexicon
from ..notes import Note
from ..question.intent import Intent, Kind
from ..safety.emergency import caution
from ..safety.notes import safety_notes
from ..text import fold, is_traditional, printable, simplify
from .answer import Answer, Block, Citation
from .draft import Draft

_SEE_A_DOCTOR = Note("see_doctor", "古籍记载不能代替诊疗，用药或针灸前请先看医生。")


def shown(text: str, passage: Passage, traditional_reader: bool) -> str:
    """A traditional book is simplified for those who write simplified. Never the other way: it corrupts 里, 云, 干."""
    return simplify(text) if passage.book.traditional and not traditional_reader else text


def present(draft: Draft, intent: Intent) -> Answer:
    traditional = is_traditional(intent.question)
    opening = draft.opening if traditional else simplify(draft.opening)
    opening = "\n".join(filter(None, [*_warnings(intent), opening]))
    blocks, citations, heading = [Block("text", opening)] * bool(opening), list[Citation](), ""
    for claim in draft.claims:
        if claim.heading and claim.heading != heading:
            blocks.append(Block("heading", printable(claim.heading)))
        heading = claim.heading
        if claim.statement:
            blocks.append(Block("statement", printable(claim.statement)))
        for quote in claim.quotes:
            passage = quote.passage
            text, address, section = (
                shown(t, passage, traditional) for t in (quote.text, passage.address, passage.heading)
            )
            also_in = tuple({other.book.title: other for other in quote.also_in if other.book != passage.book}.values())
            citations.append(Citation(len(citations) + 1, passage, text, address, section, also_in))
            blocks.append(Block("quote", text, len(citations)))
    notes = (*draft.notes, *_notes(intent, citations, [claim.statement for claim in draft.claims]))
    return Answer(intent.question, "answered", tuple(blocks), tuple(citations), notes, choice=draft.choice)


def _warnings(intent: Intent) -> Iterator[str]:
    """What must be read before the books' words, which may praise what is now known to harm."""
    if intent.kind not in (Kind.SOURCE, Kind.CLAUSE, Kind.CHAPTER):
        yield from filter(None, [caution(intent.question)])
    pregnant = "pregnant" in intent.who
    if Kind.CAUTION in intent.asks or pregnant:
        notes = safety_notes([" ".join(topic.name for topic in intent.topics if topic.is_remedy)], pregnant=pregnant)
        yield from (f"按今天的认识：{n.text}" for n in notes if n.kind in ("toxic_herb", "pregnancy", "incompatible"))
    if pregnant and intent.topics and intent.topics[0].kind == "complaint":
        yield "孕期不适请先看产科，不要自行用药。"
    if any(word in fold(intent.question) for word in lexicon().words["stopping"]):
        yield "不要自行停用或更换医生开的药；古籍回答不了这个问题，以下只是书中的记载。"


def _notes(intent: Intent, citations: Sequence[Citation], statements: Sequence[str]) -> Iterator[Note]:
    asked = [topic.name for topic in intent.topics if topic.is_remedy]
    entries = sorted({citation.passage.entry for citation in citations})
    yield from safety_notes(
        [*asked, *(c.quote for c in citations), *statements, *entries], pregnant="pregnant" in intent.who
    )
    if damaged := _numbers(c for c in citations if c.passage.damaged and looks_damaged(c.quote)):
        yield Note("damaged", f"{damaged} 的录入本疑有缺字或脱文。")
    if corrected := _numbers(c for c in citations if _is_corrected(c)):
        yield Note("corrected", f"{corrected} 已按勘误表改正录入错误；tcm show ID --uncorrected 可看原样。")
    if prefaces := _numbers(c for c in citations if c.passage.front_matter):
        yield Note("front_matter", f"{prefaces} 出自序跋或凡例，不是该书正文。")
    about_care = any(topic.kind not in ("doctrine", "saying", "term") for topic in intent.topics)
    if about_care or intent.kind == Kind.TREATMENT or any("主之" in citation.quote for citation in citations):
        yield _SEE_A_DOCTOR


def _is_corrected(citation: Citation) -> bool:
    uncorrected = citation.passage.uncorrected
    return uncorrected is not None and any(
        simplify(part) not in simplify(uncorrected) for part in citation.quote.split("……")
    )


def _numbers(citations: Iterator[Citation]) -> str:
    return "".join(f"[{citation.n}]" for citation in citations)
