"""What a book is made of."""

from functools import cached_property
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from ..regex import regex
from ..text import NUMERAL, fold, key
from ..text.formula_names import formula_name, formula_spans

Origin = Literal["catalog", "sampler", "user"]
Genre = Literal[
    "theory", "clinical", "herbal", "formulary", "acupuncture", "diagnosis", "cases", "commentary", "verse", "regimen"
]
# What a reader calls each, the usual name first.
GENRE_NAMES: dict[Genre, tuple[str, ...]] = {
    "theory": ("医论", "理论", "医理", "医话"),
    "clinical": ("临证", "临床"),
    "herbal": ("本草", "中药"),
    "formulary": ("方书", "方剂"),
    "acupuncture": ("针灸", "经络", "推拿"),
    "diagnosis": ("诊法", "诊断", "脉学"),
    "cases": ("医案",),
    "commentary": ("注释", "注本", "注解"),
    "verse": ("歌诀", "歌括"),
    "regimen": ("养生",),
}
UNKNOWN_YEAR = 9999
# Books no later than the Han are the canon that all the others quote.
CANON_YEAR = 220

_VOLUME = regex(rf"|.{{0,12}}卷[之第]?(?:{NUMERAL}|[上中下首末]).{{0,2}}(?:（.*）)?|.{{0,4}}(?:{NUMERAL}|[上中下])卷")


class Paragraph(Struct, frozen=True):
    """What a format's reader yields: one line of text, free of markup, under its headings."""

    section: tuple[str, ...]
    text: str
    clause: int | None = None
    page: int | None = None
    # The words set off at its start, such as a formula's or a point's name. It begins a passage.
    lead: str | None = None

    def with_text(self, text: str) -> "Paragraph":
        return Paragraph(self.section, text, self.clause, self.page, self.lead)


class Document(Struct, frozen=True):
    """A file's paragraphs, and what the file says of itself."""

    paragraphs: list[Paragraph]
    title: str = ""
    author: str = ""
    dynasty: str = ""
    # The family of transcriptions it belongs to, whose known faults are corrected.
    collection: str = ""
    # What was left out of it, or may have been misread, in words for the user.
    doubts: list[str] = field(default_factory=list)
    # Its headings, paragraphs and notes as the file has them, with `[^label]` for a link to a note.
    lines: list[str] = field(default_factory=list)
    # What its header gives as the year of writing: 1578, or 公元1644-1911年.
    date: str = ""


class Book(Struct, frozen=True, cache_hash=True):
    title: str
    edition: str
    source: str
    origin: Origin
    # Changes whenever the passages would.
    fingerprint: str
    author: str = ""
    dynasty: str = ""
    year: int = UNKNOWN_YEAR
    licence: str = ""
    collection: str = ""
    # The usual title of the work that it is an edition of.
    work: str = ""
    genre: Genre = "clinical"
    # The works that it comments on, parted by spaces.
    comments_on: str = ""
    traditional: bool = False
    # Its date or author is in doubt, or later matter is mixed in with it, so that it proves no origin.
    doubtful: bool = False
    # One of the hundreds that came with the large collection, and not one that the default library or the user chose.
    supplementary: bool = False

    @property
    def sure_year(self) -> int:
        """The year by which it may claim to be the earlier."""
        return UNKNOWN_YEAR if self.doubtful else self.year

    @property
    def is_canon(self) -> bool:
        return self.sure_year <= CANON_YEAR and not self.supplementary


class Passage(Struct, frozen=True, dict=True):
    id: str
    book: Book
    section: tuple[str, ...]
    text: str
    clause: int | None = None
    page: int | None = None
    # The key of the formula, herb, point or topic whose entry begins here.
    entry: str = ""
    # A preface, postscript or contents list: not the book's own teaching.
    front_matter: bool = False
    damaged: bool = False
    # The transcription's own wording, where errata changed it.
    uncorrected: str | None = None
    # Its place in the store; neighbours in a book have neighbouring rows.
    row: int = 0

    def __repr__(self) -> str:
        return f"Passage({self.id!r}, {self.address!r}, {self.text!r})"

    @cached_property
    def key(self) -> str:
        """Made when it is asked for, which it is not of most passages that a question reads."""
        return key(self.text)

    def placed(self, book: Book, row: int) -> "Passage":
        return replace(self, book=book, row=row)

    @property
    def heading(self) -> str:
        return "·".join(self.section)

    @property
    def _has_left_its_formula(self) -> bool:
        """Where only recipes have headings (茱萸汤方), the clauses of the next formula stand under the last one's."""
        if self.entry or len(self.section) < 2 or not self.section[-1].endswith("方"):
            return False
        own, clause = formula_name(self.section[-1]), fold(self.text.partition("\n")[0])
        prescribed = {clause[start:end] for start, end in formula_spans(clause)}
        return bool(own and prescribed) and own not in prescribed and not clause.startswith("【方")

    @property
    def address(self) -> str:
        """As a reader would cite it: 《伤寒论·辨太阳病脉证并治上》第12条."""
        heading = "·".join(self.section[:-1]) if self._has_left_its_formula else self.heading
        named = [part for part in dict.fromkeys(heading.split("·")) if not _VOLUME.fullmatch(part)] or self.section
        address = "《" + "·".join([self.book.title, *named]) + "》"
        if self.clause and not self.heading.endswith("难"):
            address += f"第{self.clause}条"
        if self.page:
            address += f"第{self.page}页"
        return address + (f"（{self.book.edition}）" if self.book.origin == "user" else "")
