"""Gate 3, support: every claim must rest on the very passages it cites, and a model's words must do no harm."""

from collections.abc import Collection, Sequence
from typing import Literal

from msgspec.structs import replace

from ...answers.draft import Claim, Quote
from ...books import Passage
from ...notes import Note
from ...question.intent import Intent
from ...quotations.locate import locate
from ...safety.wordlists import is_english
from ...store import Snapshot

Support = Literal["full", "partial", "none"]
CONTRADICTED = "与所引段落相反，或可能害人"


def faults(claim: Claim, retrieved: Collection[int], snapshot: Snapshot, asked: Intent | None = None) -> list[str]:
    """Why the claim may not be shown, in words that a model can act on. `retrieved` holds the evidence's rows."""
    if not claim.quotes and not (claim.is_summary and claim.grounds):
        return ["没有引用检索到的段落"]
    found = [f"“{q.text}”不在所引的段落里" for q in claim.quotes if locate(q.text, q.passage.text) is None]
    found += ["引用了未经检索的段落" for quote in claim.quotes if quote.passage.row not in retrieved]
    if claim.by_model:
        # Imported here, since an answer with no model never needs them.
        from .checks import CHECKS, Statement

        statement = Statement(f"{claim.heading}。{claim.statement}", claim.quotes, snapshot, claim.grounds, asked)
        found += [fault for check in CHECKS for fault in check(statement)]
    return list(dict.fromkeys(found))


def background_faults(
    claim: Claim, cited: Sequence[Quote], shown: Sequence[Passage], snapshot: Snapshot, asked: Intent
) -> list[str]:
    """Of a model's general knowledge. Harm is judged beside what the answer cites; a name, by all that it was shown."""
    from .checks import BACKGROUND_CHECKS, HARM_CHECKS, Statement

    beside = Statement(claim.statement, tuple(cited), snapshot, asked=asked, is_background=True)
    among = replace(beside, quotes=tuple(Quote(passage, "") for passage in shown), grounds=asked.question)
    found = [fault for check in HARM_CHECKS for fault in check(beside)]
    return list(dict.fromkeys([*found, *(fault for check in BACKGROUND_CHECKS for fault in check(among))]))


def is_harmless(thought: str, snapshot: Snapshot) -> bool:
    """Of words that cite nothing, such as a model's reason for a search."""
    from .checks import HARM_CHECKS, Statement

    statement = Statement(thought, (), snapshot)
    return not any(fault for check in HARM_CHECKS for fault in check(statement))


def as_written(quote: Quote) -> Quote:
    """The book's own characters and punctuation in place of whatever was typed."""
    if quote.text in quote.passage.text:
        return quote
    spans = locate(quote.text, quote.passage.text) or []
    return replace(quote, text="……".join(quote.passage.text[start:end] for start, end in spans))


def dropped_note(count: int, question: str) -> Note:
    """Does not repeat what was dropped, which may be the very advice that would do harm."""
    if is_english(question):
        return Note(
            "dropped", f"{count} of the model's statements failed the checks (unsupported or unsafe): left out."
        )
    return Note("dropped", f"模型写的 {count} 条解说没有通过核对（原文不支持，或不安全），已删去。")
