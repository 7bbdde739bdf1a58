"""What a question comes to."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from ..books import Passage
from ..notes import Note

Status = Literal["answered", "direct", "abstained", "emergency", "ambiguous"]


@dataclass(frozen=True, slots=True)
class Citation:
    n: int
    passage: Passage
    # As the reader is shown them.
    quote: str
    address: str
    section: str
    also_in: tuple[Passage, ...] = ()

    def to_json(self) -> dict[str, Any]:
        passage = self.passage
        return {
            "n": self.n,
            "id": passage.id,
            "book": passage.book.title,
            "section": self.section,
            "clause": passage.clause,
            "page": passage.page,
            "edition": passage.book.edition,
            "quote": self.quote,
            "also_in": [{"id": other.id, "book": other.book.title} for other in self.also_in],
        }


@dataclass(frozen=True, slots=True)
class Block:
    """One paragraph of the answer."""

    kind: Literal["text", "heading", "statement", "quote"]
    text: str
    n: int | None = None


@dataclass(frozen=True, slots=True)
class Candidate:
    """One of the things that an ambiguous name may mean. Its id is what `--select` takes."""

    id: str
    label: str


@dataclass(frozen=True, slots=True)
class Answer:
    question: str
    status: Status
    blocks: tuple[Block, ...]
    citations: tuple[Citation, ...] = ()
    notes: tuple[Note, ...] = ()
    support: str | None = None
    choice: str | None = None
    candidates: tuple[Candidate, ...] = ()
    mode: str = "extractive"
    library: str = "full"
    # What the answer is about, so that a conversation can carry it to the next question.
    subject: str = ""
    trace: tuple[dict[str, Any], ...] = ()
    usage: dict[str, int] = field(default_factory=dict)

    @property
    def text(self) -> str:
        lines = [
            "\n" * (block.kind == "heading") + block.text + (f"[{block.n}]" if block.n else "") for block in self.blocks
        ]
        return "\n".join(lines).strip()

    def to_json(self) -> dict[str, Any]:
        return {
            "question": self.question,
            "status": self.status,
            "answer": self.text,
            "choice": self.choice,
            "citations": [citation.to_json() for citation in self.citations],
            "support": self.support,
            "notes": [asdict(note) for note in self.notes],
            "mode": self.mode,
            "library": self.library,
            **({"candidates": [asdict(candidate) for candidate in self.candidates]} if self.candidates else {}),
            **({"usage": self.usage} if self.usage else {}),
            "trace": list(self.trace),
        }
