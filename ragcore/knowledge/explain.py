"""Explaining a word, a sentence, a clause or a passage: where it stands, its rendering and its hard words."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace
from rapidfuzz import fuzz

from ..books import Book, Passage
from ..lexicon.glossary import NAME, Gloss, glosses_in, senses_of
from ..lexicon.renderings import without_asides
from ..notes import Note
from ..question.references import find_references
from ..store import Snapshot
from ..text import Span, key, key_offsets, sentence_spans
from .plain import Plain, plain_of, saying_of
from .show import open_named

_LONGEST_WORD = 4
_LONGEST_ADDRESS = 40
# How alike, out of 100, a passage must be to pasted words to be given as their source in another edition.
_SAME_TEXT = 80
_USES_READ = 60
# A longer sentence is a poor example of a word.
_READABLE = 70
# How the books define a word.
_NEVER_BY_CHANCE = 6
_DEFINITIONS = ("名曰{}", "命曰{}", "名为{}", "谓之{}", "是谓{}", "此为{}", "{}之为病", "{}者", "{}之状")


class Source(Struct, frozen=True):
    passage: Passage
    # The whole sentences that hold the words.
    span: Span
    exact: bool = True

    @property
    def text(self) -> str:
        return self.passage.text[slice(*self.span)]

    @property
    def quoted(self) -> Passage:
        """The passage, cut down to those sentences."""
        return replace(self.passage, text=self.text)


class Explained(Struct, frozen=True):
    # What is explained: the words as they were given, or those that an address opened.
    text: str
    kind: Literal["word", "text", "passage"]
    # For a word, a sentence that uses it.
    sources: list[Source] = field(default_factory=list)
    plain: list[Plain] = field(default_factory=list)
    glosses: list[Gloss] = field(default_factory=list)
    # Why an address opened nothing.
    message: str = ""
    notes: list[Note] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.sources or self.plain or self.glosses)


def explain(text: str, snapshot: Snapshot, books: Sequence[Book] = (), *, is_address: bool = False) -> Explained:
    """`is_address` says that the text names a clause or a chapter, among other words."""
    senses = senses_of(text)
    if is_address or (not senses and _is_address(text, snapshot)):
        return _explain_address(text, snapshot, books)
    if senses or len(key(text)) <= _LONGEST_WORD:
        word = "".join(text[offset] for offset in key_offsets(text))
        is_name = any(sense.level == NAME for sense in senses)
        uses = (_entries(word, snapshot, books) if is_name else []) or uses_of(word, snapshot, books)
        plain = plain_of(word, uses[0].passage) if uses and not senses else []
        glosses = senses or glosses_in(word)
        return Explained(word, "word", uses[:1] if plain or glosses else [], plain, glosses)
    source = source_of(text, snapshot, books)
    plain = plain_of(text, source.passage if source else None) or saying_of(text)
    return Explained(text, "text", [source] if source else [], plain, glosses_in(text))


def source_of(text: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> Source | None:
    """The oldest passage with these words or, failing that, with nearly these."""
    words = key(without_asides(text)) or key(text)
    exact = next(snapshot.containing(text, books), None)
    if exact and not exact.book.is_canon and (older := _canon_with_each_phrase(text, snapshot, books)):
        return older
    passages = [exact] if exact else []
    # An older edition that differs by a character is a better source than a later book that copies it exactly.
    if not (exact and exact.book.is_canon) and len(words) > 2 * _LONGEST_WORD:
        passages += snapshot.resembling(words, books)
    for passage in sorted(passages, key=lambda passage: (not passage.book.is_canon, passage is not exact)):
        bare = without_asides(passage.text)
        if passage is exact and words not in key(bare):
            return _around(passage, passage.text, passage.key.index(key(text)), len(key(text)))
        fit = fuzz.partial_ratio_alignment(words, key(bare), score_cutoff=_SAME_TEXT)
        if fit and 2 * len(key(bare)) > len(words):
            found = _around(passage, bare, fit.dest_start, fit.dest_end - fit.dest_start)
            return Source(passage, found.span, exact=words in key(bare))
    return None


def _canon_with_each_phrase(text: str, snapshot: Snapshot, books: Sequence[Book]) -> Source | None:
    """A later book may run together phrases that stand a little apart in the classic."""
    # Spaces are gone from a question by now, so unpunctuated words are read in fours.
    phrases = [key(phrase) for phrase in re.findall(r"\w{4}(?=(?:\w{4})+\b)|\w+", text)]
    if len(phrases) < 2 or min(map(len, phrases)) < _LONGEST_WORD:
        return None
    for passage in islice(snapshot.containing(phrases[0], books), _USES_READ):
        if passage.book.is_canon and all(phrase in passage.key for phrase in phrases):
            start = min(passage.key.index(phrase) for phrase in phrases)
            length = max(passage.key.index(phrase) + len(phrase) for phrase in phrases) - start
            if length <= _READABLE:
                return Source(passage, _around(passage, passage.text, start, length).span, exact=False)
    return None


def uses_of(word: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Source]:
    """Sentences with the word, one a passage: those of the oldest books that define it, then the others."""
    if any(sense.is_modern for sense in senses_of(word)):
        return []
    wanted = key(word)
    passages = (p for p in islice(snapshot.containing(wanted, books), _USES_READ) if not p.front_matter)
    defining, using = list[Source](), list[Source]()
    for passage in passages:
        forms = (form.format(wanted) for form in _DEFINITIONS)
        definition = next((form for form in forms if form in passage.key), None)
        source = _around(passage, passage.text, passage.key.index(definition or wanted), len(definition or wanted))
        # A key has no punctuation, so a short word may have been made of the ends of two phrases.
        if len(wanted) >= _NEVER_BY_CHANCE or any(wanted in key(phrase) for phrase in re.split(r"\W", source.text)):
            (defining if definition else using).append(source)
    return sorted([*defining, *using], key=_awkwardness)


def _awkwardness(source: Source) -> tuple[bool, ...]:
    return len(source.text) > _READABLE, not source.passage.book.is_canon, source.passage.damaged


def _entries(name: str, snapshot: Snapshot, books: Sequence[Book]) -> list[Source]:
    entries = (entry for entry in snapshot.entries([key(name)]) if not books or entry.book in books)
    return [_around(entry, entry.text, 0, min(len(entry.key), _LONGEST_ADDRESS)) for entry in islice(entries, 1)]


def _around(passage: Passage, text: str, start: int, length: int) -> Source:
    """`start` and `length` are in the key of `text`, which is the passage's with or without its asides."""
    offsets = key_offsets(text)
    first, last = offsets[start], offsets[start + length - 1]
    spans = [span for span in sentence_spans(passage.text) if span[1] > first and span[0] <= last]
    return Source(passage, (spans[0][0], spans[-1][1]))


def _is_address(text: str, snapshot: Snapshot) -> bool:
    if len(text) > _LONGEST_ADDRESS:
        return False
    references = find_references(text, snapshot)
    is_bare = len(key(references.rest)) < 2
    return bool(
        snapshot.passage(text.lower())
        or (is_bare and (references.clauses or references.sections or references.missing))
    )


def _explain_address(address: str, snapshot: Snapshot, books: Sequence[Book]) -> Explained:
    opened = open_named(address, snapshot, books)
    if not opened.passages:
        choices = "；".join(choice.label for choice in opened.candidates)
        return Explained(address, "passage", message=opened.message or f"这个名称有几种可能，请写得更具体：{choices}")
    passages = opened.passages
    if opened.kind == "clause":
        # The recipe and the author's comments that follow a clause are not what was asked about.
        passages = list({(p.book, p.section, p.clause): p for p in reversed(passages)}.values())[::-1]
    text = "\n".join(passage.text for passage in passages)
    sources = [Source(passage, (0, len(passage.text))) for passage in passages]
    plain = [found for passage in passages for found in plain_of(passage.text)]
    return Explained(text, "passage", sources, plain, glosses_in(text))
