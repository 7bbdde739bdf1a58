"""What a recipe is."""

import msgspec

from ...text.formula_names import name_key, without_credit
from ..fact import Fact


class Place(msgspec.Struct, frozen=True, array_like=True):
    """A span of the passage in this row."""

    row: int
    start: int
    end: int


class Ingredient(msgspec.Struct, frozen=True, array_like=True):
    # Its usual name; as written, but folded, if the lexicon does not know it.
    herb: str
    written: str
    # Folded. Where several drugs share one (各三两), each has it.
    dose: str = ""
    preparation: str = ""
    # Named only in the directions, and so not among the N of 右N味.
    in_directions: bool = False


class Recipe(Fact, frozen=True):
    """A list of drugs. Its own span is the list, or the first part of one that runs on into the next passage."""

    # Folded; empty for a prescription with no name.
    name: str
    ingredients: tuple[Ingredient, ...]
    # From its name to the list: what it treats, as a rule.
    heading: tuple[Place, ...] = ()
    rest_of_list: tuple[Place, ...] = ()
    directions: tuple[Place, ...] = ()
    # The N of 右N味, if the book counts the drugs.
    counted: int = 0
    # The transcription has lost the end of a line of the list.
    cut: bool = False
    # The formula that the book defines it by: 于桂枝汤方内加….
    base: str = ""
    # The book that its own book says it comes from: 《千金》麻黄醇酒汤.
    credit: str = ""
    # What else its book calls it: 一名复脉汤, or the longer name in the clause that prescribes it.
    other_names: tuple[str, ...] = ()

    @property
    def herbs(self) -> frozenset[str]:
        return frozenset(ingredient.herb for ingredient in self.ingredients)

    @property
    def listed(self) -> int:
        return sum(not ingredient.in_directions for ingredient in self.ingredients)

    @property
    def is_whole(self) -> bool:
        """Whether nothing shows that a drug is missing."""
        return self.listed >= self.counted if self.counted else not self.cut

    def terms(self) -> list[str]:
        names = {named(name) for name in (self.name, without_credit(self.name), *self.other_names) if name}
        return [*sorted(names), *map(containing, sorted(self.herbs))]


def named(name: str) -> str:
    """The term under which the recipes of this name are found."""
    return name_key(name)


def containing(herb: str) -> str:
    """The term under which the recipes with this drug, by its usual name, are found."""
    return f"+{herb}"
