"""What a tool works with."""

from collections.abc import Callable, Iterable

from msgspec import Struct, field

from ..answers.draft import Draft
from ..books import Book, Passage
from ..books.model import UNKNOWN_YEAR
from ..errors import UsageError
from ..question.intent import Intent
from ..question.titles import books_named, no_such_book
from ..search.features import Known
from ..search.gaps import Gap
from ..search.rank import Hit, Reranker
from ..store import Snapshot
from ..text import simplify
from .chat_model.earlier import Earlier


class Search(Struct):
    intent: Intent
    passages: list[Passage]
    known: Known
    # None until they have been ranked.
    hits: list[Hit] | None = None


class Evidence(Struct):
    """Everything retrieved for one question. Nothing else may be cited."""

    passages: dict[int, Passage] = field(default_factory=dict)
    # The rows that the question named outright, such as a formula's entry.
    named: set[int] = field(default_factory=set)
    # By query and book.
    searches: dict[tuple[str, str | None], Search] = field(default_factory=dict)
    # What `judgeNeedMoreEvidence` last found lacking.
    gaps: list[Gap] = field(default_factory=list)
    # What `rewriteQuery` made of the question: its separate parts, and other readings by the words to search for.
    parts: list[Intent] = field(default_factory=list)
    rewordings: dict[str, Intent] = field(default_factory=dict)
    # What the fact tools have returned.
    drafts: list[Draft] = field(default_factory=list)
    # Passages in the order in which they were first shown; [1] is the first.
    shown: list[Passage] = field(default_factory=list)
    # What the calls of the latest step returned.
    observations: list[str] = field(default_factory=list)

    def add(self, passages: Iterable[Passage], *, named: bool = False) -> None:
        for passage in passages:
            self.passages[passage.row] = passage
            if named:
                self.named.add(passage.row)

    def number(self, passage: Passage) -> int:
        rows = [shown.row for shown in self.shown]
        if passage.row not in rows:
            self.shown.append(passage)
        return [*rows, passage.row].index(passage.row) + 1


class Context(Struct):
    snapshot: Snapshot
    intent: Intent
    # Chosen with --book. No tool may look beyond them.
    books: tuple[Book, ...] = ()
    evidence: Evidence = field(default_factory=Evidence)
    reranker: Reranker | None = None
    # Whether the searcher brings terms of its own, as a model does, beyond those that the lexicon gave.
    open_ended: bool = False
    # How many tokens of results a model can take in one step.
    room: int = 0
    earlier: Earlier = field(default_factory=Earlier)
    progress: Callable[[str], None] = lambda message: None

    def books_named(self, name: str | None) -> tuple[Book, ...]:
        """The books that a tool's `book` argument allows; with none, those that the question names."""
        books = books_named(name, self.snapshot) if name else self.intent.books
        if name and not books:
            raise UsageError(no_such_book(name, self.snapshot))
        return tuple(book for book in books if not self.books or book in self.books) or self.books

    def line(self, passage: Passage, text: str) -> str:
        """Words of a passage as a model is shown them, under the number by which it may cite them."""
        book = passage.book
        date = f"(约{book.year})" if 0 < book.year < UNKNOWN_YEAR else ""
        credit = simplify(f"{book.dynasty}·{book.author}".strip("·") + date + passage.address)
        before, found, after = passage.text.partition(text)
        text = "…" * bool(found and before.strip()) + text + "…" * bool(after.strip())
        return f"[{self.evidence.number(passage)}] {credit}: {' '.join(simplify(text).split())}"
