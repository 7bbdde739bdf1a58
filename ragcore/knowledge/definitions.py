"""Where the books say what a term is, and where they set two terms against each other."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ..books import Book, Passage
from ..books.formulas import is_ingredients
from ..lexicon import lexicon
from ..regex import regex
from ..store import Snapshot
from ..store.words import TEXT
from ..text import fold, key
from .stretches import Stretch, Wanted, nearest, opening, sentences_of, whole

# The forms in which a term is defined, the surest first.
_NAMING = ("名曰{}", "名为{}", "{}之为病", "此为{}", "谓之{}", "者为{}", "则为{}", "此属{}")
_DESCRIBING = ("{}者", "{}之状", "{}其脉", "{}证", "{}之作", "{}之为病")
_ONLY_A_CONDITION = regex(r"^\w+者,?(?:[加去宜不]|可与)")
_MOST_READ, _ROOM, _SHORTEST = 40, 90, 10


def definitions(terms: Sequence[str], snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Stretch]:
    """Each book's first, the oldest book's before the rest. `terms` are one thing's names."""
    if not books and snapshot.standard is not snapshot and (standard := definitions(terms, snapshot.standard)):
        return standard
    found: dict[Book, Stretch] = {}
    for term in terms:
        name = re.escape(term)
        closes = "|".join(form.format(name) for form in _NAMING)
        opens = "|".join(form.format(name + ",?") for form in _DESCRIBING)
        defines = re.compile(rf"(?:{closes})[也病]?(?:\W|$)|^\W*(?:[夫凡一盖]|\w曰)?\W*(?:小儿)?(?:{opens})")
        for form in (*_NAMING, *_DESCRIBING):
            for passage in islice(snapshot.containing(form.format(term), books), _MOST_READ // 4):
                for stretch in islice(_matching(passage, defines), 1):
                    # 自汗者，去桂枝 only says what to do if there is any.
                    if not _ONLY_A_CONDITION.search(fold(stretch.text)):
                        found.setdefault(passage.book, stretch)
    return sorted(found.values(), key=lambda stretch: stretch.book.year)


def _matching(passage: Passage, defines: re.Pattern[str]) -> Iterator[Stretch]:
    sentences = [] if passage.front_matter else list(sentences_of([whole(passage)]))
    for number, sentence in enumerate(sentences):
        if defines.search(fold(sentence.text)) and not sentence.text.endswith("？"):
            yield from opening(sentences[number:], _ROOM if len(sentence.key) < 2 * _SHORTEST else 0)[:1]


def known_contrast(names: Sequence[str], snapshot: Snapshot, books: Sequence[Book] = ()) -> tuple[str, list[Stretch]]:
    """Where the lexicon has the pair as a doctrine (自汗与盗汗): its plain account, and the statements it points to."""
    stems = [key(name).rstrip("证症病脉") or name for name in names]
    for doctrine in (doctrine for doctrine in lexicon().doctrines if "与" in doctrine.name):
        halves = doctrine.name.removesuffix("的区别").split("与")
        if all(any(stem in half or half in stem for stem in stems) for half in halves):
            places = ((p, term) for term in doctrine.terms for p in islice(snapshot.containing(term, books), 1))
            found = (nearest([whole(passage)], Wanted([term], snapshot), _ROOM) for passage, term in places)
            return doctrine.gloss, [stretch for own in found for stretch in own]
    return "", []


def contrasts(sides: Sequence[Sequence[str]], snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Stretch]:
    """Statements that name two or more of the sides, each given by its names; those that name most, first."""
    weights = {(TEXT, term): 1 / len(term) for terms in sides for term in terms}
    passages = snapshot.passages(snapshot.words.ranked(weights, snapshot.numbers(books), _MOST_READ))
    # The longest first, so that 四逆汤 is not read in 当归四逆汤.
    any_name = re.compile("|".join(sorted((re.escape(t) for terms in sides for t in terms), key=len, reverse=True)))
    found = []
    for sentence in sentences_of(whole(passage) for passage in passages if not passage.front_matter):
        said = any_name.findall(fold(sentence.text))
        named = sum(any(term in said for term in terms) for terms in sides)
        words = len(sentence.key) - len("".join(said))
        # Names that stand side by side are only a list.
        is_list = re.search(f"(?:{any_name.pattern})[汤丸散]?[、 ]?(?:{any_name.pattern})", fold(sentence.text))
        if named > 1 and _SHORTEST <= words <= _ROOM and not is_list and not is_ingredients(sentence.text):
            found.append((-named, sentence.book.year, sentence))
    return [sentence for *_, sentence in sorted(found, key=lambda entry: entry[:2])]
