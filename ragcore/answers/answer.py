"""What a question comes to."""

from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import asdict

from ..books import Passage
from ..notes import Note
from .draft import Fit
from .tables import ShownTable

Status = Literal["answered", "direct", "abstained", "emergency", "ambiguous"]


class Citation(Struct, frozen=True):
    n: int
    passage: Passage
    # As the reader is shown them.
    quote: str
    address: str
    section: str
    also_in: tuple[Passage, ...] = ()
    about: str = ""
    speaker: str = ""
    # A model-written rendering, with its label.
    plain: str = ""

    def to_json(self) -> dict[str, Any]:
        passage = self.passage
        return {
            "n": self.n,
            "id": passage.id,
            "book": passage.book.title,
            "author": passage.book.author,
            "dynasty": passage.book.dynasty,
            "section": self.section,
            "clause": passage.clause,
            "page": passage.page,
            "edition": passage.book.edition,
            "quote": self.quote,
            "about": self.about or None,
            "speaker": self.speaker or None,
            "plain": self.plain or None,
            "also_in": [{"id": other.id, "book": other.book.title} for other in self.also_in],
        }


class Block(Struct, frozen=True):
    """One paragraph of the answer."""

    # Only a quote is the books' words. A remark is a line of the tool's own under one; a statement, a line above.
    kind: Literal["warning", "text", "heading", "statement", "quote", "remark", "table"]
    text: str
    n: int | None = None
    # Of a quotation: what it is about, whose it is, and whether its paragraph goes on before it and after it.
    about: str = ""
    credit: str = ""
    cut: tuple[bool, bool] = (False, False)
    # Left off a terminal, where the answer would not fit the screen. The JSON and Markdown have it.
    aside: bool = False

    def __str__(self) -> str:
        return self.before + self.text + self.after + self.credit

    @property
    def before(self) -> str:
        return (f"【{self.about}】" if self.about else "") + "……" * self.cut[0]

    @property
    def after(self) -> str:
        return "……" * self.cut[1] + (f"[{self.n}]" if self.n else "")


class Candidate(Struct, frozen=True):
    """One of the things that an ambiguous name may mean. Its id is what `--select` takes."""

    id: str
    label: str


class Answer(Struct, frozen=True):
    question: str
    status: Status
    blocks: tuple[Block, ...]
    citations: tuple[Citation, ...] = ()
    notes: tuple[Note, ...] = ()
    summary: str = ""
    support: str | None = None
    fit: Fit | None = None
    urgency: Literal["soon", "emergency"] | None = None
    table: ShownTable | None = None
    # As in the JSON.
    recipes: tuple[dict[str, Any], ...] = ()
    matches: tuple[dict[str, Any], ...] = ()
    glosses: tuple[dict[str, Any], ...] = ()
    # A chat model's general knowledge, which no citation supports.
    background: tuple[str, ...] = ()
    choice: str | None = None
    candidates: tuple[Candidate, ...] = ()
    mode: str = "extractive"
    library: str = "full"
    # What the answer is about, so that a conversation can carry it to the next question.
    subject: str = ""
    trace: tuple[dict[str, Any], ...] = ()
    usage: dict[str, int] = field(default_factory=dict)
    # By kind, what a terminal says in place of a note that also speaks of blocks set aside. It may be empty.
    screen_notes: dict[str, str] = field(default_factory=dict)

    @property
    def text(self) -> str:
        lines = [
            "\n" * (block.kind == "heading") + block.before + block.text + block.after + block.credit
            for block in self.blocks
        ]
        return "\n".join(lines).strip()

    def to_json(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "status": self.status,
            "urgency": self.urgency,
            "summary": self.summary,
            "answer": self.text,
            "fit": self.fit,
            "choice": self.choice,
            "citations": [citation.to_json() for citation in self.citations],
            "matches": list(self.matches),
            "recipes": list(self.recipes),
            "table": self.table.to_json() if self.table else None,
            "glosses": list(self.glosses),
            "background": list(self.background),
            "support": self.support,
            "notes": [asdict(note) for note in self.notes],
            "mode": self.mode,
            "library": self.library,
            **({"candidates": [asdict(candidate) for candidate in self.candidates]} if self.candidates else {}),
            **({"usage": self.usage} if self.usage else {}),
            "trace": list(self.trace),
        }
