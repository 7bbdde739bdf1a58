"""What the answers about formulas have in common."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from ...books import Book
from ...extract.recipes import Ingredient, Recipe
from ...knowledge.formulas.lineages import Lineage, Witness, known_formula
from ...knowledge.formulas.texts import Piece, entries, recipe_pieces
from ...store import Snapshot
from ...text import key, simplify
from ..draft import CitedRecipe, Claim, Draft, ListedDrug, Quote
from ..excerpts import repeats

RECIPE, USES, CAUTIONS = "组成与用法", "主治", "禁忌"
_PARTS = ("子黄", "卵黄", "蛋黄", "子白", "子清", "蛋清", "汁")
# What a formula may lack.
_ASPECTS = {"rationale": "方解", "modification": "加减", "verse": "方歌"}


class Asked(Struct, frozen=True, dict=True):
    """A formula that is asked about."""

    # As the asker wrote it.
    name: str
    lineage: Lineage
    namesakes: Sequence[Lineage]
    snapshot: Snapshot
    books: Sequence[Book]

    @cached_property
    def entries(self) -> list[Piece]:
        return self.within(entries(self.lineage, self.namesakes, self.snapshot, self.books))

    def within(self, pieces: Iterable[Piece]) -> list[Piece]:
        """Those of the books asked about. The recipe itself may have had to come from another."""
        return [piece for piece in pieces if not self.books or piece.passage.book in self.books]


def quote(piece: Piece, about: str = "") -> Quote:
    return Quote(piece.passage, piece.text, about=about if key(about) not in key(piece.text) else "")


def claims(heading: str, pieces: Iterable[Piece], most: int, room: int, about: str = "") -> list[Claim]:
    """The first pieces that do not repeat one another, until there are enough or they fill the room."""
    quotes: list[Quote] = []
    for piece in pieces:
        if len(quotes) == most:
            break
        if key(piece.text) and not repeats(quote(piece), quotes) and (not quotes or len(piece.text) <= room):
            quotes.append(quote(piece, about))
            room -= len(piece.text)
    return [Claim((one,), heading=heading) for one in quotes]


def recipe_claim(
    witness: Witness, snapshot: Snapshot, heading: str = RECIPE, directions: bool = True, copies: Sequence[Witness] = ()
) -> tuple[Claim, CitedRecipe]:
    recipe = witness.recipe
    first, *rest = (
        quote(piece, name_of(recipe))
        for piece in recipe_pieces(recipe, snapshot, directions or recipe.listed < len(recipe.ingredients))
    )
    first = replace(first, also_in=tuple(snapshot.passages(copy.recipe.row for copy in copies)))
    drugs = tuple(ListedDrug(item.herb, item.written, item.dose, preparation(item)) for item in recipe.ingredients)
    return Claim((first, *rest), heading=heading), CitedRecipe(name_of(recipe), first, drugs)


def preparation(ingredient: Ingredient) -> str:
    return "见用法" if ingredient.in_directions else ingredient.preparation


def name_of(recipe: Recipe) -> str:
    """Its name is kept folded, which is not always how it is written: 血腑 for 血府."""
    known = known_formula(recipe.name)
    return known.name if known and key(known.name) == recipe.name else recipe.name


def herbs_of(recipe: Recipe) -> list[str]:
    return list(dict.fromkeys(ingredient.herb for ingredient in recipe.ingredients))


def drug_name(item: Ingredient) -> str:
    """Its usual name, unless that would lose the part that the book names: 鸡子黄 is not the whole 鸡蛋."""
    written = simplify(item.written)
    return written if written.endswith(_PARTS) and written[-1] not in item.herb else item.herb


def drug_names(recipe: Recipe) -> list[str]:
    """As `herbs_of`, for a reader."""
    return list({item.herb: drug_name(item) for item in recipe.ingredients}.values())


def listed(words: Iterable[str], most: int = 0) -> str:
    words = list(words)
    return "、".join(words[:most]) + "等" if 0 < most < len(words) else "、".join(words)


def titles(books: Iterable[Book], most: int = 3) -> str:
    names = list(dict.fromkeys(f"《{book.title}》" for book in books))
    return "".join(names[:most]) + "等" * (len(names) > most)


def joined(answers: Mapping[str, Draft]) -> Draft:
    """The answers to several things asked of one formula, as one. Nothing, if the first has none."""
    drafts = [draft for draft in answers.values() if draft]
    if not next(iter(answers.values())):
        return Draft()
    unfound = listed(_ASPECTS[aspect] for aspect, draft in answers.items() if not draft)
    own: list[Claim] = []
    for claim in (claim for draft in drafts for claim in draft.claims):
        own += [claim] * all(claim.quotes[0].text != other.quotes[0].text for other in own)
    # The drugs alone add nothing to the drugs with their directions.
    has_recipe = {claim.quotes[0].passage.row for claim in own if claim.heading == RECIPE}
    own = [claim for claim in own if claim.heading != "组成" or claim.quotes[0].passage.row not in has_recipe]
    headings = list(dict.fromkeys(claim.heading for claim in own))
    return Draft(
        tuple(sorted(own, key=lambda claim: headings.index(claim.heading))),
        "".join(dict.fromkeys(draft.summary for draft in drafts)) + f"没有找到它的{unfound}。" * bool(unfound),
        tuple(dict.fromkeys(note for draft in drafts for note in draft.notes)),
        fit="direct" if not unfound and all(draft.fit == "direct" for draft in drafts) else "partial",
        table=next((draft.table for draft in drafts if draft.table), None),
        recipes=next((draft.recipes for draft in drafts if draft.recipes), ()),
        gaps=tuple(gap for draft in drafts for gap in draft.gaps),
    )


def alias(asked: Asked, witness: Witness) -> str:
    return f"（书中作{witness.recipe.name}）" if key(asked.name) not in witness.recipe.name else ""


def in_book(asked: Asked, witness: Witness) -> str:
    return f"{titles([witness.book])}的{asked.name}{alias(asked, witness)}"
