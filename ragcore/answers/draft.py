"""An answer before the support gate has passed it: what a fact tool returns, and what a policy composes."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from ..books import Passage
from ..notes import Note
from ..search.gaps import Gap

# Whether the answer gives what was asked, a part of it, or only something near it.
Fit = Literal["direct", "partial", "related"]


class Quote(Struct, frozen=True):
    passage: Passage
    text: str
    also_in: tuple[Passage, ...] = ()
    # The drug, formula or point that it is about, where its own words do not say.
    about: str = ""
    # Whose words these are, where they are not those of the book's author.
    speaker: str = ""


class Claim(Struct, frozen=True):
    """Quotations, with what is said of them."""

    quotes: tuple[Quote, ...]
    # Shown above the quotations.
    statement: str = ""
    # Shown above it when it differs from the previous claim's.
    heading: str = ""
    # Whether the heading and the statement are a model's words, which must be checked.
    by_model: bool = False
    # The tool's own lines, shown below the quotations.
    remarks: tuple[str, ...] = ()
    # What the fact tools found, on which a model's words may rest besides the quotations.
    grounds: str = ""
    # A model's summary of all the other claims, until it has passed.
    is_summary: bool = False
    # A model's general knowledge, which cites nothing and is shown apart.
    is_background: bool = False
    # Of general knowledge: it answers what the passages do not, and so opens the answer.
    leads: bool = False


class Row(Struct, frozen=True):
    cells: Mapping[str, str | int | float]
    # What the row opens to; the first gives its `id`.
    passages: tuple[Passage, ...] = ()
    # Fills the column `quote`, and is cited like any other quotation.
    quote: Quote | None = None


class Table(Struct, frozen=True):
    # Each column's name in JSON, with the label that a reader sees.
    columns: Mapping[str, str]
    rows: tuple[Row, ...]
    # How many rows there are in all, if some are left out.
    total: int | None = None
    # A column of numbers that the terminal draws as bars.
    bars: str = ""
    # Whether it follows the quotations in place of leading them.
    last: bool = False


class ListedDrug(Struct, frozen=True):
    herb: str
    written: str
    dose: str
    preparation: str


class CitedRecipe(Struct, frozen=True):
    name: str
    # One of the draft's quotations.
    quote: Quote
    ingredients: tuple[ListedDrug, ...]


class CitedMatch(Struct, frozen=True):
    """A formula that fits a person's findings."""

    formula: str
    # One of the draft's quotations.
    quote: Quote
    matched: tuple[str, ...] = ()
    unmatched: tuple[str, ...] = ()
    opposed: tuple[str, ...] = ()


class Draft(Struct, frozen=True):
    claims: tuple[Claim, ...] = ()
    # Plain words that answer the question, written by code from the facts, or by a model and then checked.
    summary: str = ""
    notes: tuple[Note, ...] = ()
    choice: str | None = None
    fit: Fit = "direct"
    table: Table | None = None
    recipes: tuple[CitedRecipe, ...] = ()
    matches: tuple[CitedMatch, ...] = ()
    # What was asked and not found. The loop searches for each.
    gaps: tuple[Gap, ...] = ()
    # Whether the summary is the whole answer, as when no formula has all the drugs asked for.
    is_final: bool = False

    def __bool__(self) -> bool:
        return bool(self.claims or self.table or self.is_final)

    @property
    def quotes(self) -> list[Quote]:
        """In the order in which they are shown."""
        claimed = [quote for claim in self.claims for quote in claim.quotes]
        tabled = [row.quote for row in self.table.rows if row.quote] if self.table else []
        return [*claimed, *tabled] if self.table and self.table.last else [*tabled, *claimed]
