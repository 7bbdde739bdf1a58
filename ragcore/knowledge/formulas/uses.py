"""What a formula is for: the clauses that prescribe it, and the other ways in which books say so."""

import re
from collections.abc import Sequence

from ...books import Book
from ...extract.recipes import Recipe
from ...lexicon.findings import read_findings
from ...regex import regex
from ...store import Snapshot
from ...text import fold, key
from ...text.formula_names import formula_name, formula_spans
from .lineages import Lineage, Witness, names_of
from .texts import LONGEST_USE, Piece, all_names, entry_after, mentions, own_use

_WHOLE_CLAUSE, _GLIMPSE, _LONGEST_LIST = 150, 60, 110
_REMARK = regex("[此本]方?[专主]?治|^治")
# These close what a clause says of some other case: 此为藏厥，非蛔厥也.
_OTHER_CASE = regex(r"(?<!\w)此?非\w{1,6}也|主之|不可[与服]\w*|[难不]治|(?<![不未])[必自]愈")
# The signs by which a patient will live or die are not what the formula treats.
_PROGNOSIS = regex(r"\w+者[生死](?!\w)")
_ALSO_TREATS = regex(r"\W*[又亦并][主治][^。]*")


def prescription(names: Sequence[str]) -> re.Pattern[str]:
    """Matches folded text that prescribes this formula, and not a longer one: 柴胡桂枝汤主之 is no use of 桂枝汤."""
    any_name = "|".join(map(re.escape, names))
    not_denied = "(?<![不勿未误])(?<![不勿未]可)(?<!不[中得宜])(?<!不可更)"
    return re.compile(
        rf"(?:^|[\W者剂]|常服)(?:{any_name})[方亦]?主之|{not_denied}[宜与用属](?:{any_name})(?![加去合不证之])"
    )


def prescribing(witness: Witness, names: Sequence[str], snapshot: Snapshot) -> list[Piece]:
    """The clauses of one book that prescribe a formula; first the one that its recipe follows."""
    pattern, row, found = prescription(names), witness.recipe.row, []
    for passage in mentions(names, snapshot, [witness.book]):
        lines = (Piece(passage, *line.span()) for line in re.finditer("[^\n]+", passage.text))
        found += [clause for line in lines if (clause := _clause(line, pattern))][:1]
    nearest = max((piece.passage.row for piece in found if 0 <= row - piece.passage.row <= 2), default=0)

    def rank(piece: Piece) -> tuple[bool, bool, bool]:
        text = fold(piece.text)
        # A clause that goes through several formulas says least about each.
        is_crowded = len({text[start:end] for start, end in formula_spans(text)} - set(names)) > 1
        return is_crowded, piece.passage.row != nearest, "主之" not in text

    return sorted(found, key=rank)


def _clause(line: Piece, pattern: re.Pattern[str]) -> Piece | None:
    """Up to the words that prescribe it, from the start of the line or of the case that they close."""
    text = fold(line.passage.text)
    if not (match := pattern.search(text, line.start, line.end)) or match.start() - line.start < 3:
        return None
    if line.end - line.start <= _WHOLE_CLAUSE:
        return line
    statements = [piece for piece in line.statements() if piece.start < match.end()]
    start = min([statements[-1].start, *(p.start for p in statements if statements[-1].end - p.start <= LONGEST_USE)])
    return Piece(line.passage, start, statements[-1].end)


def uses(lineage: Lineage, snapshot: Snapshot) -> list[Piece]:
    """What the source says the formula is for. The canon's two books count as one source."""
    source, names = lineage.source, all_names(lineage)
    books = {w.book: w for w in reversed(lineage.witnesses) if w.book == source.book or w.book.is_canon}
    found = [use] if (use := own_use(source.recipe, snapshot)) else []
    for witness in sorted(books.values(), key=lambda witness: witness.book != source.book):
        found += prescribing(witness, names, snapshot)
    if source.recipe.base and not found:
        # 本方加某药，名某汤：治某病.
        after = [piece.opening(0) for piece in entry_after(source.recipe, snapshot)[:1]]
        start = source.recipe.start
        return [Piece(piece.passage, start, piece.end) for piece in after if "治" in piece.text[:12]]
    found = [p for n, p in enumerate(found) if not any(key(p.text)[:12] in key(other.text) for other in found[:n])]
    # A book that is not laid out in clauses mentions a formula in passing, and describes it where it gives it.
    is_a_clause = bool(found) and ("主之" in found[0].text or found[0].passage.book.is_canon)
    described = [] if use or is_a_clause else _described_nearby(source.recipe, snapshot)
    return [*described, *found]


def chapters_of_uses(lineage: Lineage, snapshot: Snapshot) -> list[Piece]:
    """Where the source gives the formula a chapter, with a section for each thing that it treats: their openings."""
    source = lineage.source
    sections = [s for s in snapshot.sections(source.book) if lineage.name in key("".join(s.path[:-1]))]
    firsts = (section.rows.start for section in sections if source.recipe.row not in section.rows)
    openings = [passage for passage in snapshot.passages(firsts) if not formula_name(passage.entry)]
    return [Piece(passage, 0, len(passage.text)).opening(_GLIMPSE) for passage in openings]


def uses_for(lineage: Lineage, terms: Sequence[str], snapshot: Snapshot, books: Sequence[Book]) -> list[Piece]:
    """The statements of any book that prescribe the formula for one of `terms`."""
    names, found = all_names(lineage), list[Piece]()
    pattern = prescription(names)
    for passage in mentions(names[:1], snapshot, books) if terms else ():
        statements = Piece(passage, 0, len(passage.text)).statements()
        found += (p for p in statements if pattern.search(fold(p.text)) and any(term in key(p.text) for term in terms))
    return found


def signs_of(use: Piece, name: str) -> list[str]:
    """The findings of a short statement of use, up to where it prescribes. A long one is an argument, not a list."""
    text = fold(use.text)
    prescribed = prescription(names_of(name)).search(text)
    case = text[: prescribed.start() + 1] if prescribed else text
    if len(case) > _LONGEST_LIST or not (prescribed or "治" in case[:16]):
        return []
    if prescribed is None:
        return read_findings(_OTHER_CASE.split(case)[0]).signs
    also = _ALSO_TREATS.match(text, prescribed.end())
    return read_findings(f"{_own_case(case)}。{also[0] if also else ''}").signs


def _own_case(words: str) -> str:
    """Where the words before a prescription go through several cases, only the last sentence is surely its own."""
    words = _PROGNOSIS.sub("", words)
    ends = [other.end() for other in _OTHER_CASE.finditer(words)]
    ends += (end for start, end in formula_spans(words) if words[start - 1 : start] in ("宜", "与"))
    return words[max(*ends, words.rstrip("。").rfind("。") + 1) :] if ends else words


def _described_nearby(recipe: Recipe, snapshot: Snapshot) -> list[Piece]:
    """The case that its section opens with, if it is the section's first formula; or a remark after the recipe."""
    own = snapshot.passages([recipe.row])[0]
    before = [passage for passage in snapshot.around(own, 5, 0)[:-1] if passage.section == own.section]
    if before and len(before) < 5 and not any(r.name for r in snapshot.facts_in(Recipe, [p.row for p in before])):
        return [Piece(before[0], 0, len(before[0].text)).opening(_WHOLE_CLAUSE)]
    for part in entry_after(recipe, snapshot):
        if remark := next((piece for piece in part.statements() if _REMARK.search(fold(piece.text))), None):
            return [Piece(part.passage, remark.start, part.end).opening(LONGEST_USE)]
    return []
