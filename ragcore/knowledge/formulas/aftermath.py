"""What the books say to do once a treatment has been given: a formula, or sweating, purging and the like."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...books import Book, Passage
from ...books.formulas import is_ingredients
from ...extract.indications import Indication, showing
from ...lexicon.findings import read_findings
from ...question.treatments import GIVEN
from ...regex import regex
from ...store import Snapshot
from ...store.words import TEXT
from ...text import bigrams, fold, key
from ...text.formula_names import name_stem
from ..cases.case import Case
from ..stretches import Stretch, Wanted, nearest
from .lineages import Lineage
from .texts import Piece, all_names, entry_after, mentions

_GIVES = regex("主之|[宜与用属服加合].{1,12}[汤丸散饮丹煎]|[当宜可][^,。]{0,4}[之导]|[拭灸刺]")
_TELLS_WHAT_FOLLOWS = regex("不[差瘥解止愈除利下通]|益甚|[反仍]|复[发与]|[已后][,。]|更服|善其后|[,。]若")
_WHOLE_LINE, _ROOM, _MOST_RECALLED, _MOST_WEIGHED, _FEWEST_AFTER = 130, 90, 14, 14, 6
# Beside the share of the question's words that a clause has: of its findings, of the clause's own, and its standing.
_EXPLAINED, _MET, _OF_THE_SOURCE, _OF_THE_CANON, _FOLLOWS = 0.5, 0.2, 0.15, 0.05, 0.1


class Sequel(NamedTuple):
    piece: Piece
    likeness: float


def after_method(
    methods: Sequence[str], case: Case, wanted: Wanted, snapshot: Snapshot, books: Sequence[Book]
) -> list[Sequel]:
    """The clauses that tell of such a treatment and prescribe, the most like the case first."""
    filed = snapshot.facts(Indication, (showing(GIVEN[method][1]) for method in methods), books)
    filed = [indication for indication in filed if len(case.present.intersection(indication.present)) > 1]
    filed.sort(key=lambda indication: -sum(case.likeness(indication.findings)))
    rows = [indication.row for indication in filed[:_MOST_RECALLED]]
    pairs = {(TEXT, pair): 1.0 for word in (*wanted.words, *case.findings.present) for pair in bigrams(word)}
    treatises = [stored.book for stored in snapshot.books if _is_a_treatise(stored.book, snapshot)]
    for where in [books] if books else [treatises, []]:
        rows += snapshot.words.ranked(pairs, snapshot.numbers(where), _MOST_RECALLED)
    given = re.compile("|".join(GIVEN[method][0] for method in methods))
    cases = (piece for passage in snapshot.passages(dict.fromkeys(rows)) for piece in _cases(passage, wanted))
    found = (piece for piece in cases if given.search(text := fold(piece.text)) and _GIVES.search(text))
    standings = {piece: _standing(piece.passage, treatises) for piece in found}
    return _ranked(standings, case, wanted)


def after_formula(
    lineage: Lineage, case: Case, wanted: Wanted, snapshot: Snapshot, books: Sequence[Book]
) -> list[Sequel]:
    """What its source says after its drugs, and the clauses that go on after naming it."""
    source = lineage.source
    entry = entry_after(source.recipe, snapshot) if not books or source.book in books else []
    found = [piece for part in entry for piece in _cases(part.passage, wanted, part.start, part.end)]
    found = [piece for piece in found if _TELLS_WHAT_FOLLOWS.search(fold(piece.text)) or "者" in piece.text]
    treatises = [stored.book for stored in snapshot.books if _is_a_treatise(stored.book, snapshot)]
    stems = list(dict.fromkeys(map(name_stem, all_names(lineage))))[:2]
    # 理中 is the formula, but 桂枝 may be only the drug.
    named = re.compile("|".join(f"{stem}[汤丸散饮{'与之,' * (stem not in lineage.herbs)}]" for stem in stems))
    for passage in mentions(stems, snapshot, books or [*treatises, source.book]):
        for piece in _cases(passage, wanted) if named.search(fold(passage.text)) else ():
            name = named.search(text := fold(piece.text))
            if name and len(key(text[name.end() :])) >= _FEWEST_AFTER:
                found += [piece] * bool(_TELLS_WHAT_FOLLOWS.search(text, name.end()) or "服" in text[: name.start()])
    standings = {piece: _FOLLOWS + _standing(piece.passage, [source.book]) for piece in found}
    return _ranked(standings, case, wanted)


def _is_a_treatise(book: Book, snapshot: Snapshot) -> bool:
    """A book of cases in clauses, and no commentary on one."""
    return book.genre == "clinical" and not book.comments_on and bool(book.is_canon or snapshot.clauses(book, 1, 1))


def _standing(passage: Passage, sources: Sequence[Book]) -> float:
    """A clause's own book goes before those that copy it or comment on it."""
    book = passage.book
    is_original = book.is_canon or book in sources or bool(passage.clause and not book.comments_on)
    return _OF_THE_SOURCE * is_original + _OF_THE_CANON * (book.is_canon and book.genre == "clinical")


def _cases(passage: Passage, wanted: Wanted, start: int = 0, end: int | None = None) -> Iterator[Piece]:
    """Each line, or of a long one the part that is nearest to the question."""
    for line in re.compile("[^\n]+").finditer(passage.text, start, len(passage.text) if end is None else end):
        if len(line[0]) > _WHOLE_LINE:
            parts = nearest([Stretch(passage, *line.span())], wanted, _ROOM)
            yield from (Piece(passage, part.start, part.end) for part in parts)
        elif key(line[0]) and not is_ingredients(line[0]):
            yield Piece(passage, *line.span())


def _ranked(standings: dict[Piece, float], case: Case, wanted: Wanted) -> list[Sequel]:
    by_words = {piece: standing + wanted.share(key(piece.text)) for piece, standing in standings.items()}
    found = []
    for piece in sorted(by_words, key=lambda piece: -by_words[piece])[:_MOST_WEIGHED]:
        explained, met = case.likeness(read_findings(piece.text)) if case.present else (0, 0)
        found.append(Sequel(piece, by_words[piece] + _EXPLAINED * explained + _MET * met))
    return sorted(found, key=lambda sequel: -sequel.likeness)
