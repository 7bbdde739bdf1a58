"""BM25 over characters and character pairs, in tantivy."""

from bisect import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import wraps
from itertools import combinations
from math import log
from pathlib import Path
from typing import ParamSpec, Self, TypeVar

import tantivy
from tantivy import Occur, Query

from ..books import Passage
from ..books.headings import subject
from ..text import bigrams, key
from .integrity import damaged_index, is_failure

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

TEXT, HEADING = "text", "heading"
_FEW_BOOKS = 64


def _open(folder: Path) -> tantivy.Index:
    if tantivy.Index.exists(str(folder)):
        index = tantivy.Index.open(str(folder))
    else:
        builder = tantivy.SchemaBuilder()
        for field in (TEXT, HEADING):
            builder.add_text_field(field, tokenizer_name="grams", index_option="freq")
        builder.add_integer_field("row", fast=True)
        builder.add_integer_field("book", indexed=True)
        index = tantivy.Index(builder.build(), str(folder))
    index.config_reader("manual")
    index.register_tokenizer("grams", tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.ngram(1, 2)).build())
    return index


def _reports_damage(read: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @wraps(read)
    def guarded(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        try:
            return read(*arguments, **options)
        except BaseException as error:
            if not is_failure(error):
                raise
            raise damaged_index(f"字词索引：{error}") from error

    return guarded


class WordWriter:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self._writer = _open(folder).writer(heap_size=128_000_000, num_threads=1)

    def add(self, book: int, passages: Iterable[Passage]) -> None:
        """The book is known by its first row, and its passages take the rows from there on."""
        for row, passage in enumerate(passages, book):
            document = tantivy.Document()
            document.add_integer("row", row)
            document.add_integer("book", book)
            document.add_text(TEXT, passage.key)
            for title in {*map(subject, passage.section[-2:]), passage.entry}:
                document.add_text(HEADING, title)
            self._writer.add_document(document)

    def remove(self, book: int) -> None:
        self._writer.delete_documents_by_term("book", book)

    def finish(self) -> None:
        self._writer.commit()
        self._writer.wait_merging_threads()


class WordIndex:
    """Queries are built from terms, never parsed, so no character in a question is an operator."""

    @_reports_damage
    def __init__(self, folder: Path) -> None:
        index = _open(folder)
        self._schema, self._searcher = index.schema, index.searcher()
        # The first row of each hidden run and the row after it, in order.
        self._hidden: list[int] = []
        self._filters: dict[tuple[int, ...], Query] = {}

    def hiding(self, edges: list[int]) -> Self:
        """The same index, in which the rows between these edges are found only when their books are asked for."""
        view = copy(self)
        view._hidden, view._filters = edges, {}
        return view

    @property
    def size(self) -> int:
        return self._searcher.num_docs

    @_reports_damage
    def frequency(self, gram: str) -> int:
        """In how many passages a character or a pair occurs."""
        return self._searcher.doc_freq(TEXT, gram)

    def rarity(self, gram: str) -> float:
        # Tantivy still counts the passages of a book that was replaced.
        return log((self.size + 1) / (min(self.frequency(gram), self.size) + 0.5))

    def ranked(self, weights: Mapping[tuple[str, str], float], books: Sequence[int], limit: int) -> list[int]:
        """The best rows for weighted (field, term) pairs. A long term needs all of its character pairs."""
        clauses = [
            (Occur.Should, Query.boost_query(self._all_of(field, term), weight))
            for (field, term), weight in weights.items()
        ]
        return self._rows(Query.boolean_query(clauses), books, limit) if clauses else []

    def resembling(self, text: str, books: Sequence[int], limit: int) -> list[int]:
        return self.ranked({(TEXT, pair): 1.0 for pair in bigrams(key(text))}, books, limit)

    def holding_pairs_of(self, phrase: str, books: Sequence[int]) -> list[int]:
        """Every row that may hold the phrase (a key), in the order of the store."""
        most = self.most_holding(phrase)
        return sorted(self._rows(self._all_of(TEXT, phrase), books, most)) if most else []

    def holding_two_of(self, groups: Sequence[Sequence[str]], books: Sequence[int], limit: int) -> list[int]:
        """The best rows that have a phrase from each of two groups, in their text or their heading."""
        each = [
            Query.boolean_query([(Occur.Should, self._all_of(f, phrase)) for phrase in group for f in (TEXT, HEADING)])
            for group in groups
        ]
        pairs = (Query.boolean_query([(Occur.Must, one), (Occur.Must, other)]) for one, other in combinations(each, 2))
        return self._rows(Query.boolean_query([(Occur.Should, pair) for pair in pairs]), books, limit)

    def most_holding(self, phrase: str) -> int:
        """No more passages than this hold the phrase (a key). It takes no search."""
        return min(map(self.frequency, bigrams(phrase) or [phrase]))

    def count_holding(self, phrase: str, books: Sequence[int] = ()) -> int:
        """About how many passages hold the phrase (a key)."""
        return self.most_holding(phrase) and self._count(self._within(self._all_of(TEXT, phrase), books))

    def _all_of(self, field: str, term: str) -> Query:
        grams = [self._term(field, gram) for gram in dict.fromkeys(bigrams(term) or [term])]
        return grams[0] if len(grams) == 1 else Query.boolean_query([(Occur.Must, gram) for gram in grams])

    def _within(self, query: Query, books: Sequence[int]) -> Query:
        if not books:
            return query
        if (chosen := tuple(books)) not in self._filters:
            self._filters[chosen] = Query.const_score_query(self._any_of(books), 0)
        return Query.boolean_query([(Occur.Must, query), (Occur.Must, self._filters[chosen])])

    def _any_of(self, books: Sequence[int]) -> Query:
        # A set first marks every passage of its books, which only pays when they are many.
        if len(books) > _FEW_BOOKS:
            return Query.term_set_query(self._schema, "book", list(books))
        return Query.boolean_query([(Occur.Should, Query.term_query(self._schema, "book", book)) for book in books])

    def _term(self, field: str, value: str) -> Query:
        return Query.term_query(self._schema, field, value, "freq")

    @_reports_damage
    def _count(self, query: Query) -> int:
        count: int = self._searcher.search(query, 1).count  # type: ignore[attr-defined]
        return count

    @_reports_damage
    def _rows(self, query: Query, books: Sequence[int], limit: int) -> list[int]:
        if books or not self._hidden:
            return self._best(self._within(query, books), limit)
        # A clause that shut them out would keep tantivy from skipping the passages that cannot win.
        found: list[int] = []
        while True:
            found = self._best(query, wanted := 2 * (len(found) or limit))
            rows = [row for row in found if not bisect(self._hidden, row) % 2]
            if len(rows) >= limit or len(found) < wanted:
                return rows[:limit]

    def _best(self, query: Query, limit: int) -> list[int]:
        addresses = [address for _, address in self._searcher.search(query, limit, count=False).hits]
        return [int(row or 0) for row in self._searcher.fast_field_values("row", addresses)]
