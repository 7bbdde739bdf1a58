"""What a question was understood to ask."""

from enum import StrEnum
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from ..books import Book
from ..lexicon.entries import ConceptKind
from ..store import Section
from ..text import key

if TYPE_CHECKING:
    from .everyday import Everyday
    from .notions import AskedNotions

# The odds at which a question counts as beyond the old books.
BEYOND = 0.6


class Kind(StrEnum):
    """What a question asks for."""

    # Told by its form: a clause or chapter by its address, and a multiple-choice question.
    CLAUSE = "clause"
    CHAPTER = "chapter"
    CHOICE = "choice"
    # Of a formula.
    COMPOSITION = "composition"
    DIRECTIONS = "directions"
    RATIONALE = "rationale"
    MODIFICATION = "modification"
    VERSE = "verse"
    RELATIVES = "relatives"
    # Of a formula, herb or point.
    INDICATION = "indication"
    CAUTION = "caution"
    LOCATION = "location"
    # Whether two foods or drugs may be taken together.
    TOGETHER = "together"
    # Over many recipes: those with given drugs, the one nearest a pasted list, and what is most used.
    FORMULA_LIST = "formula_list"
    IDENTIFY = "identify"
    COUNT = "count"
    # Of someone who is ill: one complaint, several findings, what follows a formula that failed, and points to use.
    TREATMENT = "treatment"
    CAUSE = "cause"
    CASE = "case"
    NEXT_STEP = "next_step"
    POINTS = "points"
    # Of the texts.
    SOURCE = "source"
    MEANING = "meaning"
    COMMENTARY = "commentary"
    VARIANTS = "variants"
    CLOSED_SET = "closed_set"
    CHANNEL_POINTS = "channel_points"
    CASE_RECORD = "case_record"
    HISTORY = "history"
    BOOK = "book"
    REFERENCE = "reference"
    COMPARISON = "comparison"
    GENERAL = "general"


OF_THE_ILL = (Kind.TREATMENT, Kind.CAUSE, Kind.CASE, Kind.NEXT_STEP, Kind.POINTS)


class Scope(StrEnum):
    CLASSICS = "classics"
    # A modern drug, test or operation, or what only today's medicine knows.
    MODERN = "modern"
    # A complaint that only mentions one of those.
    PASSING = "passing"
    OTHER = "other"


class Topic(Struct, frozen=True):
    """One thing that the question is about. A saying or a term is searched for just as it was typed."""

    kind: ConceptKind | Literal["saying", "term"]
    name: str
    # Keys to search for, the best first, and the same as a reader would write them.
    terms: tuple[str, ...]
    spellings: tuple[str, ...] = ()
    # The question's own word for it; empty when it was only described.
    said: str = ""
    gloss: str = ""
    # A modern diagnosis, which the books discuss under their own names but never knew.
    modern: bool = False
    # How much the question sounds like it, from 0 to 1.
    likeness: float = 0.0
    # Which of several formulas of this name the user chose: the id of its first passage.
    chosen: str = ""
    # That the question is about it. Below 1 only for a complaint or a doctrine.
    odds: float = 1.0

    @property
    def is_remedy(self) -> bool:
        return self.kind in ("formula", "herb", "point")


class Clause(Struct, frozen=True):
    """A clause number, with the book that it was asked of."""

    book: Book
    number: int

    def __str__(self) -> str:
        return f"《{self.book.title}》第{self.number}条"


class Option(Struct, frozen=True):
    """One answer that a multiple-choice question offers."""

    letter: str
    text: str


class Respelled(Struct, frozen=True):
    """A question in the lexicon's own spelling."""

    text: str = ""
    # Each name as it was typed, and as it was read.
    changes: tuple[tuple[str, str], ...] = ()
    # An English question is rebuilt from its names. If it has none, `text` is as it was typed.
    is_english: bool = False
    # The words of an English question that were not understood.
    unread: tuple[str, ...] = ()


class Intent(Struct, frozen=True):
    question: str
    kind: Kind = Kind.GENERAL
    # Every kind of thing asked for: 组成和煎法 asks two.
    asks: frozenset[Kind] = frozenset()
    # The classifier's odds for `kind`.
    sureness: float = 1.0
    topics: tuple[Topic, ...] = ()
    # The stretches of the question that say something, as keys: no chatter, book names or negated symptoms.
    phrases: tuple[str, ...] = ()
    # The same, with everyday words put as the books would put them (肚子 as 腹).
    classical_phrases: tuple[str, ...] = ()
    books: tuple[Book, ...] = ()
    sections: tuple[Section, ...] = ()
    clauses: tuple[Clause, ...] = ()
    # Child, pregnant, postpartum, woman, man.
    who: frozenset[str] = frozenset()
    missing_books: tuple[str, ...] = ()
    # Would-be formulas and points that no book has.
    unknown_names: tuple[str, ...] = ()
    # The odds that it turns on something beyond the old books, and on what.
    beyond_odds: float = 0.0
    beyond: Scope = Scope.OTHER
    # Its words that belong to modern medicine alone.
    modern_words: tuple[str, ...] = ()
    # The odds that it speaks of something modern at all, if only in passing or in words that no list has.
    modern_odds: float = 0.0
    # Whether it speaks of the old books or their medicine at all.
    classical: bool = False
    # Where it asks about a food, a herb or a habit as someone at home would.
    everyday: "Everyday | None" = None
    # The common ideas, patterns or signs that it asks about.
    notions: "AskedNotions | None" = None
    # Where it is several questions at once, each of them.
    parts: tuple[str, ...] = ()
    # Of a multiple-choice question, with what it asks before them.
    options: tuple[Option, ...] = ()
    stem: str = ""
    # An English `question` stays as it was typed, for a chat model and the warnings; any other is the respelled one.
    respelled: Respelled = Respelled()

    @property
    def is_statement(self) -> bool:
        """With next to no chatter and no request, it may be a sentence of the books put into modern words."""
        whole, telling = len(key(self.question)), len("".join(self.phrases))
        is_request = bool(self.topics and whole < (9 if self.kind == Kind.GENERAL else 25)) or (
            self.classical and not self.books
        )
        return not telling or (telling >= 0.55 * whole and not is_request)

    @property
    def is_beyond(self) -> bool:
        return self.beyond_odds >= BEYOND

    def describe(self) -> str:
        parts = [f"类型 {self.kind}"]
        parts += [f"{topic.name} → {'、'.join((topic.spellings or topic.terms)[:6])}" for topic in self.topics]
        if self.books:
            parts.append("限于" + "".join(dict.fromkeys(f"《{book.title}》" for book in self.books)))
        if self.phrases:
            parts.append("关键词 " + " ".join(self.phrases)[:80])
        return "；".join(parts)
