"""Looking for one quotation's words in the library."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

from msgspec import Struct, field

from ..books import Book, Passage
from ..lexicon import lexicon
from ..regex import regex
from ..search.exact import headed
from ..store import Snapshot
from ..text import Span, key
from .alignment import Alignment, Difference, align, differences
from .locate import ELISION_CHARS, fragments, locate, locate_where
from .stretches import Stretch, around

# Below this likeness, a passage is another saying and not the quotation altered.
LIKENESS = 0.68
# Nor do three shared characters make an alteration of a short quotation: chance gives as much.
_SHARED_CHARS = 3.5
_CANDIDATES = 8
_QUERY_CHARS = 80
_FIRST_PHRASE = regex(r"\W*(\w{1,12})(\W*)")
_LONGEST_NAME, _LONGEST_HEADING = 6, 20
# The entry that a quotation names is its original, even if another herb's entry is this much more like it.
_ENTRY_MARGIN = 0.3
# How much text may be read around the passages that hold a fragment, in looking for the rest.
_READING_CHARS = 300_000


class Match(Struct, frozen=True):
    stretch: Stretch
    # In the stretch's text, one for each fragment.
    spans: list[Span]
    likeness: float = 1.0
    differences: list[Difference] = field(default_factory=list)
    # The quotation follows the transcription where errata corrected it.
    uncorrected: bool = False

    @property
    def passages(self) -> list[Passage]:
        return self.stretch.under(self.spans[0][0], self.spans[-1][1])

    @property
    def passage(self) -> Passage:
        return self.passages[0]

    @property
    def spliced(self) -> bool:
        return not all(self.stretch.may_elide((a[1], b[0])) for a, b in pairwise(self.spans) if a[1] < b[0])


class Search:
    """Wherever a method takes `books`, an empty sequence means all of them."""

    def __init__(self, quote: str, snapshot: Snapshot) -> None:
        self._quote, self._snapshot = quote, snapshot
        parts = fragments(quote)
        self._longest = max(parts, key=len)
        self._length, self._elisions = sum(map(len, parts)), len(parts) - 1
        self._reach = self._length + ELISION_CHARS * self._elisions
        self._resembling: dict[tuple[Book, ...], list[Stretch]] = {}

    def exact(self, books: Sequence[Book] = ()) -> Iterator[Match]:
        """Where the quotation stands. A place may come twice."""
        found = chain(self.whole(books), self._located(self._candidates(books)), self._in_entries(books))
        if first := next(found, None):
            return chain([first], found)
        # Headings have no index, so they come last.
        may_head = not self._elisions and self._length <= _LONGEST_HEADING
        return self._located(Stretch([p]) for p in (headed(self._longest, self._snapshot, books) if may_head else ()))

    def whole(self, books: Sequence[Book] = ()) -> Iterator[Match]:
        """The places that the index finds directly, oldest book first: not those across passages or around asides."""
        holding = self._snapshot.containing(self._longest[:_QUERY_CHARS], books)
        if not self._elisions and self._length <= _QUERY_CHARS:
            return self._located(self._with_lead(passage) for passage in holding)
        return self._located(self._stretches(holding))

    def nearest(self, books: Sequence[Book] = (), clause: int | None = None) -> Match | None:
        """The wording that the quotation seems to be an alteration of; the credited clause's, if that is near it."""
        best: tuple[tuple[bool, float, bool, int], Stretch, Alignment] | None = None
        numbered = (self._snapshot.clauses(book, clause, clause) for book in books if clause)
        credited = [Stretch(passages) for passages in numbered if passages]
        for stretch in chain(credited, self._entries(books), self._candidates(books)):
            # Too short a text cannot hold enough of the quotation.
            if len(stretch.text) < LIKENESS * self._length:
                continue
            alignment = align(self._quote, stretch.text)
            uncorrected = stretch.uncorrected != stretch.text and bool(locate(self._quote, stretch.uncorrected))
            alike = alignment.likeness >= min(max(LIKENESS, _SHARED_CHARS / self._length), 1)
            first = stretch.passages[0]
            named = bool(stretch.heading) and bool(alignment.spans) and alignment.spans[0][0] == 0
            named |= stretch in credited
            rank = uncorrected, alignment.likeness + _ENTRY_MARGIN * named, not first.front_matter, -first.book.year
            if (alike or uncorrected) and alignment.spans and (not best or rank > best[0]):
                best = rank, stretch, alignment
        if not best:
            return None
        (uncorrected, *_), stretch, alignment = best
        found = differences(self._quote, stretch.text, alignment)
        return Match(stretch, alignment.spans, alignment.likeness, found, uncorrected)

    def _with_lead(self, passage: Passage) -> Stretch:
        """Words that open a passage may follow a 不 that ends the one before."""
        return around(passage, 1, self._snapshot) if passage.key.startswith(self._longest) else Stretch([passage])

    def _entries(self, books: Sequence[Book]) -> Iterator[Stretch]:
        """The sections whose heading the quotation opens with, each under the name that the quotation gives it."""
        opening = _FIRST_PHRASE.match(self._quote)
        if not opening:
            return
        # 附子，味辛温 and 附子味辛温
        for name in dict.fromkeys([opening[1], *(opening[1][:size] for size in range(_LONGEST_NAME, 1, -1))]):
            sections = [s for s in self._snapshot.sections_about(herb_names(name)) if not books or s.book in books]
            for first in self._snapshot.passages(section.rows.start for section in sections[:_CANDIDATES]):
                stretch = around(first, self._reach + ELISION_CHARS, self._snapshot)
                yield Stretch(stretch.passages, name)
            if sections:
                return

    def _in_entries(self, books: Sequence[Book]) -> Iterator[Match]:
        """A name before its entry is a label: what follows it may come from anywhere in the entry."""
        for stretch in self._entries(books):
            name = stretch.heading.strip()
            for quote in (self._quote, self._quote.replace(name, f"{name}……", 1)):
                if len(key(quote)) > len(name) + 1 and (spans := locate_where(quote, stretch.text, stretch.may_elide)):
                    yield Match(stretch, spans)

    def _stretches(self, passages: Iterable[Passage]) -> Iterator[Stretch]:
        for passage in islice(passages, 1 + _READING_CHARS // (2 * self._reach)):
            yield around(passage, self._reach, self._snapshot)

    def _located(self, stretches: Iterator[Stretch]) -> Iterator[Match]:
        for stretch in stretches:
            if spans := locate_where(self._quote, stretch.text, stretch.may_elide):
                yield Match(stretch, spans)

    def _candidates(self, books: Sequence[Book]) -> Iterator[Stretch]:
        if (scope := tuple(books)) not in self._resembling:
            passages = self._snapshot.resembling(self._quote[:_QUERY_CHARS], books, _CANDIDATES)
            self._resembling[scope] = list(self._stretches(passages))
        yield from self._resembling[scope]


def herb_names(name: str) -> list[str]:
    """The key of a name, and those of the same herb's other names."""
    herbs = (concept for concept in lexicon().remedies_by_name.get(key(name), ()) if concept.kind == "herb")
    return [key(name), *(term for herb in herbs for term in herb.terms)]
