"""Where a book speaks of a formula: its recipe, the words before that, and the rest of its entry."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import Struct

from ...books import Book, Passage
from ...extract.recipes import Place, Recipe, named
from ...regex import regex
from ...store import Snapshot
from ...text import fold, key, statement_spans
from ...text.formula_names import name_stem
from .endings import end_of_entry
from .lineages import Lineage, names_of

_LONGEST_ENTRY, _MOST_MENTIONS, LONGEST_USE = 10, 150, 220
# A title and its source in brackets say nothing of what the formula is for.
_NO_USE = regex(r"\([^()]{0,14}\)|〔.*?〕|《.*?》|^\W*[又]?方[用剂]?|组成|\w{7}(?: \w{7})+|主之|方\W*$")
PASSES_ON = regex("本方[加去除合减倍][^。]{1,40}名")
_VERSE = regex(r".{0,16}\n(?:\w{7}[ \n]?){4,}?(?=治)")


class Piece(Struct, frozen=True):
    """Some words of a passage."""

    passage: Passage
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end].strip()

    def statements(self) -> list["Piece"]:
        spans = statement_spans(self.passage.text[self.start : self.end])
        return [Piece(self.passage, self.start + start, self.start + end) for start, end in spans]

    def opening(self, room: int) -> "Piece":
        """As many whole statements as fit, and at least one."""
        ends = [piece.end for piece in self.statements()] or [self.end]
        return Piece(self.passage, self.start, max([ends[0], *(end for end in ends if end - self.start <= room)]))


def pieces(places: Iterable[Place], snapshot: Snapshot) -> list[Piece]:
    """Places that follow one another in a passage come back as one piece."""
    found: list[Piece] = []
    for place in places:
        if found and found[-1].passage.row == place.row:
            found[-1] = Piece(found[-1].passage, found[-1].start, max(place.end, found[-1].end))
        else:
            found.append(Piece(snapshot.passages([place.row])[0], place.start, place.end))
    return found


def list_places(recipe: Recipe) -> list[Place]:
    return [Place(recipe.row, recipe.start, recipe.end), *recipe.rest_of_list]


def recipe_pieces(recipe: Recipe, snapshot: Snapshot, directions: bool = True) -> list[Piece]:
    """The drugs and, never shortened, the directions: their prohibitions come last."""
    title = [] if own_use(recipe, snapshot) else [place for place in recipe.heading if place.row == recipe.row]
    return pieces([*title, *list_places(recipe), *recipe.directions * directions], snapshot)


def own_use(recipe: Recipe, snapshot: Snapshot) -> Piece | None:
    """What stands between a formula's name and its drugs, if that says what it is for."""
    for piece in pieces(recipe.heading, snapshot):
        said = key(_NO_USE.sub("", fold(piece.text))).replace(recipe.name, "")
        if len(said) >= (3 if "治" in said else 8):
            verse = _VERSE.match(piece.passage.text, piece.start, piece.end)
            end = piece.start + len(piece.passage.text[piece.start : piece.end].rstrip().removesuffix("组成："))
            return Piece(piece.passage, verse.end() if verse else piece.start, end).opening(LONGEST_USE)
    return None


def tag_of(recipe: Recipe, snapshot: Snapshot) -> str:
    """The word that some books set before a name, for the ailment or the method: 〔阴疽〕阳和汤."""
    heading = "".join(fold(piece.text) for piece in pieces(recipe.heading, snapshot))
    tag = re.search(rf"〔(\w{{1,8}})〕\s*{re.escape(recipe.name)}", heading)
    return tag[1] if tag else ""


def all_names(lineage: Lineage) -> list[str]:
    return list(dict.fromkeys([lineage.name, *names_of(lineage.name), *(w.recipe.name for w in lineage.witnesses)]))


def mentions(names: Sequence[str], snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Passage]:
    found = (passage for name in names[:4] for passage in islice(snapshot.containing(name, books), _MOST_MENTIONS))
    return list({passage.row: passage for passage in found if not passage.front_matter}.values())


def entry_after(recipe: Recipe, snapshot: Snapshot) -> list[Piece]:
    """From the end of a list of drugs to the end of what the book says about it."""
    last = list_places(recipe)[-1]
    return list(_entry(snapshot.passages([last.row])[0], last.end, recipe.name, snapshot, bool(recipe.base)))


def entries(lineage: Lineage, namesakes: Sequence[Lineage], snapshot: Snapshot, books: Sequence[Book]) -> list[Piece]:
    """Every book's account of the formula after its drugs, and the entries whose drugs could not be read."""
    found = [piece for witness in lineage.witnesses for piece in entry_after(witness.recipe, snapshot)]
    read = {
        (w.book, w.recipe.row + step) for group in (lineage, *namesakes) for w in group.witnesses for step in (-1, 0)
    }
    # A book that gives it in both forms heads it 越鞠汤丸.
    names = [*names_of(lineage.name), f"{name_stem(lineage.name)}汤丸"]
    for first in snapshot.entries([*names, *map(name_stem, names)]):
        is_its_own = first.entry in names or first.book.genre == "verse"
        if is_its_own and (first.book, first.row) not in read and (not books or first.book in books):
            found += _entry(first, 0, lineage.name, snapshot)
    return list({piece.passage.row: piece for piece in reversed(found)}.values())[::-1]


def _entry(first: Passage, start: int, name: str, snapshot: Snapshot, is_derived: bool = False) -> Iterator[Piece]:
    passages = snapshot.around(first, 0, _LONGEST_ENTRY)
    others = [r for r in snapshot.facts_in(Recipe, [p.row for p in passages]) if r.name and (is_derived or not r.base)]
    others = [other for other in others if named(other.name) not in (named(name), first.entry)]
    openings = [(r.heading[0].row, r.heading[0].start) if r.heading else (r.row, r.start) for r in others]
    stop = min((place for place in openings if place >= (first.row, start)), default=(passages[-1].row + 1, 0))
    names = [name, *names_of(name), *filter(None, [first.entry])]
    for passage in passages:
        is_next = passage.row != first.row and (passage.entry or passage.clause != first.clause)
        if passage.section != first.section or is_next or passage.row > stop[0]:
            return
        begin = start if passage.row == first.row else 0
        end = stop[1] if passage.row == stop[0] else len(passage.text)
        # After a formula that is made from another, 本方 is again that other.
        sibling = PASSES_ON.search(fold(passage.text), begin, end) if is_derived else None
        own_end = end_of_entry(passage, begin, sibling.start() if sibling else end, names)
        yield Piece(passage, begin, own_end)
        if own_end < end:
            return
