"""Where a book speaks of a formula: its recipe, its entry, and the clauses that prescribe it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ..books import Book, Passage
from ..extract.recipes import Place, Recipe, named
from ..store import Snapshot
from ..text import fold, key, statement_spans
from ..text.formula_names import formula_spans, name_stem
from .formulas import Lineage, Witness, names_of

_LONGEST_ENTRY, _MOST_MENTIONS, _WHOLE_CLAUSE, _LONGEST_USE = 10, 150, 150, 220
# A title and its source in brackets say nothing of what the formula is for.
_NO_USE = re.compile(r"\([^()]{0,14}\)|〔.*?〕|《.*?》|^\W*[又]?方[用剂]?|组成|\w{7}(?: \w{7})+|主之|方\W*$")
_VERSE = re.compile(r".{0,16}\n(?:\w{7}[ \n]?){4,}?(?=治)")
_REMARK = re.compile("[此本]方?[专主]?治|^治")


@dataclass(frozen=True, slots=True)
class Piece:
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
            return Piece(piece.passage, verse.end() if verse else piece.start, end).opening(_LONGEST_USE)
    return None


def prescription(names: Sequence[str]) -> re.Pattern[str]:
    """Matches folded text that prescribes this formula, and not a longer one: 柴胡桂枝汤主之 is no use of 桂枝汤."""
    any_name = "|".join(map(re.escape, names))
    not_denied = "(?<![不勿未误])(?<![不勿未]可)(?<!不[中得宜])(?<!不可更)"
    return re.compile(rf"(?:^|[\W者剂])(?:{any_name})[方亦]?主之|{not_denied}[宜与用属](?:{any_name})(?![加去合不证])")


def all_names(lineage: Lineage) -> list[str]:
    return list(dict.fromkeys([lineage.name, *names_of(lineage.name), *(w.recipe.name for w in lineage.witnesses)]))


def mentions(names: Sequence[str], snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Passage]:
    found = (passage for name in names[:4] for passage in islice(snapshot.containing(name, books), _MOST_MENTIONS))
    return list({passage.row: passage for passage in found if not passage.front_matter}.values())


def prescribing(witness: Witness, names: Sequence[str], snapshot: Snapshot) -> list[Piece]:
    """The clauses of one book that prescribe a formula; first the one that its recipe follows."""
    pattern, row, found = prescription(names), witness.recipe.row, []
    for passage in mentions(names, snapshot, [witness.book]):
        lines = (Piece(passage, *line.span()) for line in re.finditer("[^\n]+", passage.text))
        found += [clause for line in lines if (clause := _clause(line, pattern))][:1]
    nearest = max((piece.passage.row for piece in found if 0 <= row - piece.passage.row <= 2), default=0)
    return sorted(found, key=lambda piece: (piece.passage.row != nearest, "主之" not in piece.text))


def _clause(line: Piece, pattern: re.Pattern[str]) -> Piece | None:
    """Up to the words that prescribe it, from the start of the line or of the case that they close."""
    text = fold(line.passage.text)
    if not (match := pattern.search(text, line.start, line.end)) or match.start() - line.start < 3:
        return None
    if line.end - line.start <= _WHOLE_CLAUSE:
        return line
    statements = [piece for piece in line.statements() if piece.start < match.end()]
    start = min([statements[-1].start, *(p.start for p in statements if statements[-1].end - p.start <= _LONGEST_USE)])
    return Piece(line.passage, start, statements[-1].end)


def uses(lineage: Lineage, snapshot: Snapshot) -> list[Piece]:
    """What the source says the formula is for. The canon's two books count as one source."""
    source, names = lineage.source, all_names(lineage)
    books = {w.book: w for w in reversed(lineage.witnesses) if w.book == source.book or w.book.is_canon}
    found = [use] if (use := own_use(source.recipe, snapshot)) else []
    for witness in sorted(books.values(), key=lambda witness: witness.book != source.book):
        found += prescribing(witness, names, snapshot)
    found = [p for n, p in enumerate(found) if not any(key(p.text)[:12] in key(other.text) for other in found[:n])]
    # A book that is not laid out in clauses mentions a formula in passing, and describes it where it gives it.
    described = [] if use or (found and "主之" in found[0].text) else _described_nearby(source.recipe, snapshot)
    return [*described, *found]


def uses_elsewhere(lineage: Lineage, snapshot: Snapshot, terms: Sequence[str]) -> list[Piece]:
    """Where the source gives the formula a chapter of uses, or another book prescribes it for one of `terms`."""
    source, names = lineage.source, all_names(lineage)
    sections = [s for s in snapshot.sections(source.book) if lineage.name in key("".join(s.path[:-1]))]
    openings = snapshot.passages(section.rows.start for section in sections if source.recipe.row not in section.rows)
    found = [Piece(passage, 0, len(passage.text)).opening(80) for passage in openings]
    pattern = prescription(names)
    for passage in mentions(names[:1], snapshot) if terms else ():
        statements = Piece(passage, 0, len(passage.text)).statements()
        found += (p for p in statements if pattern.search(fold(p.text)) and any(term in key(p.text) for term in terms))
    return found


def _described_nearby(recipe: Recipe, snapshot: Snapshot) -> list[Piece]:
    """The case that its section opens with, if it is the section's first formula; or a remark after the recipe."""
    own = snapshot.passages([recipe.row])[0]
    before = [passage for passage in snapshot.around(own, 5, 0)[:-1] if passage.section == own.section]
    if before and len(before) < 5 and not any(r.name for r in snapshot.facts_in(Recipe, [p.row for p in before])):
        return [Piece(before[0], 0, len(before[0].text)).opening(_WHOLE_CLAUSE)]
    statements = (piece for part in entry_after(recipe, snapshot) for piece in part.statements())
    return list(islice((piece for piece in statements if _REMARK.search(fold(piece.text))), 1))


def entry_after(recipe: Recipe, snapshot: Snapshot) -> list[Piece]:
    """From the end of a list of drugs to the end of what the book says about it."""
    last = list_places(recipe)[-1]
    return list(_entry(snapshot.passages([last.row])[0], last.end, recipe.name, snapshot))


def entries(lineage: Lineage, namesakes: Sequence[Lineage], snapshot: Snapshot, books: Sequence[Book]) -> list[Piece]:
    """Every book's account of the formula after its drugs, and the entries whose drugs could not be read."""
    found = [piece for witness in lineage.witnesses for piece in entry_after(witness.recipe, snapshot)]
    read = {
        (w.book, w.recipe.row + step) for group in (lineage, *namesakes) for w in group.witnesses for step in (-1, 0)
    }
    names = names_of(lineage.name)
    for first in snapshot.entries([*names, *map(name_stem, names)]):
        is_its_own = first.entry in names or first.book.genre == "verse"
        if is_its_own and (first.book, first.row) not in read and (not books or first.book in books):
            found += _entry(first, 0, lineage.name, snapshot)
    return list({piece.passage.row: piece for piece in reversed(found)}.values())[::-1]


def _entry(first: Passage, start: int, name: str, snapshot: Snapshot) -> Iterator[Piece]:
    passages = snapshot.around(first, 0, _LONGEST_ENTRY)
    others = [r for r in snapshot.facts_in(Recipe, [p.row for p in passages]) if r.name and not r.base]
    others = [other for other in others if named(other.name) != named(name)]
    openings = [(r.heading[0].row, r.heading[0].start) if r.heading else (r.row, r.start) for r in others]
    stop = min((place for place in openings if place >= (first.row, start)), default=(passages[-1].row + 1, 0))
    for passage in passages:
        is_next = passage.row != first.row and (passage.entry or passage.clause != first.clause)
        if passage.section != first.section or is_next or passage.row > stop[0]:
            return
        begin = start if passage.row == first.row else 0
        end = stop[1] if passage.row == stop[0] else len(passage.text)
        clause = _next_clause(passage.text, begin, end, name)
        yield Piece(passage, begin, clause)
        if clause < end:
            return


def _next_clause(text: str, start: int, end: int, name: str) -> int:
    """Where a line begins that prescribes some other formula, which ends this one's entry."""
    for line in re.compile(r"(?m)^[^\n【]{1,120}主之[。.]?$").finditer(text, start, end):
        if all(fold(line[0][first:last]) != name for first, last in formula_spans(line[0])):
            return line.start()
    return end
