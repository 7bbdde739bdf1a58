"""What the books say of taking two foods or drugs together."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct

from ..books import Book, Passage
from ..extract.recipes import Recipe, containing
from ..lexicon import lexicon, normalize
from ..store import Snapshot
from ..text import fold, key, sentence_spans
from .explain import Source

# The phrases by which the library is searched for a warning that names a thing.
_SEARCHED = ("同{}", "与{}", "合{}", "共{}", "忌{}", "反{}", "畏{}", "恶{}", "{}同食", "{}共", "{}合", "{}不可")
_MOST_NAMES, _MOST_READ = 4, 150
# The old books call these by the last character of today's name.
_CALLED_BY_ONE = "蜜姜蒜枣葱蟹茶醋酒梨鳖"
_LIST = r"(?:\w{1,4}[、及并与]){0,8}"
# A warning about the thing X, given in a sentence or an entry about the other.
_WARNINGS = (
    rf"(?:不可|不得|不宜|勿|忌)[同与合共和]{_LIST}[生白]?X",
    rf"(?<![不相])(?:反|畏|恶|忌食?){_LIST}[生白]?X(?![汤丸散])",
    r"[同与合共]X\w?[同共合]?食之?,?\w{0,3}(?:杀人|害人|伤人|令人[腹泻下吐生患]|发|成|作|动)",
    r"X\w{0,3}(?:不可|不得|勿)[同共合]食",
)
_SUBJECT_REACH = 30
_NAMED_PART = 90
# A warning of about this length gives its reason, and is about just these two.
_PLAINEST = 20


class Together(Struct, frozen=True):
    # One for each book that warns against it, the oldest first.
    warnings: list[Source]
    # The recipes that hold both, the oldest first.
    recipes: list[Recipe]


def together(one: str, other: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> Together:
    ones, others = _names(one), _names(other)
    found = [*_warnings(ones, others, snapshot, books), *_warnings(others, ones, snapshot, books)]
    found.sort(key=lambda source: (source.passage.book.year, abs(len(source.text) - _PLAINEST)))
    by_book = {source.passage.book: source for source in reversed(found)}
    recipes = snapshot.facts(Recipe, [containing(ones[0]), containing(others[0])], books, every=True)
    return Together(sorted(by_book.values(), key=found.index), list(recipes))


def _names(name: str) -> list[str]:
    """The usual one first, and then the shortest, which the old books use."""
    herbs = [concept for concept in lexicon().remedies_by_name.get(normalize(name), ()) if concept.kind == "herb"]
    usual, *others = herbs[0].names if herbs else [key(name)]
    short = [character for character in _CALLED_BY_ONE if usual.endswith(character)]
    return list(dict.fromkeys([usual, *short, *sorted(others, key=len)]))[:_MOST_NAMES]


def _warnings(subjects: list[str], named: list[str], snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Source]:
    """Sentences that warn against something `named`, and are about one of the `subjects`."""
    names = f"(?:{'|'.join(map(re.escape, named))})"
    warning = re.compile("|".join(_WARNINGS).replace("X", names))
    phrases = (form.format(name) for name in named for form in _SEARCHED)
    found = [passage for phrase in phrases for passage in islice(snapshot.containing(phrase, books), _MOST_READ)]
    # In a list (反大戟、芫花、甘遂) most names follow no such word, so the subject's own entries are read too.
    sections = (section for section in snapshot.sections_about(subjects) if not books or section.book in books)
    found += (passage for section in sections for passage in islice(snapshot.span(section.rows), _MOST_READ))
    for passage in {passage.row: passage for passage in found}.values():
        is_entry = _is_entry_of(subjects, passage)
        if not is_entry and not any(subject in passage.key for subject in subjects):
            continue
        folded = fold(passage.text)
        for start, end in sentence_spans(passage.text):
            if match := warning.search(folded, start, end):
                near = folded[max(start, match.start() - _SUBJECT_REACH) : match.start()]
                if is_entry or _opens_with(subjects, near):
                    is_long = end - start > _NAMED_PART
                    yield Source(passage, _phrases_around(folded, match) if is_long else (start, end))


def _is_entry_of(names: list[str], passage: Passage) -> bool:
    return passage.entry in names or any(key(heading) in names for heading in passage.section[-1:])


def _opens_with(subjects: list[str], before: str) -> bool:
    """Whether the warning's own phrase, or the one before it, is about a subject: 生葱不可共蜜食."""
    phrases = re.split("[,;: ]", before)
    own = phrases[-1] or "".join(phrases[-2:])
    # In a list of what something else fears, the two are only neighbours.
    return any(subject in own for subject in subjects) and not re.search("[反畏恶忌]", own)


def _phrases_around(folded: str, match: re.Match[str]) -> tuple[int, int]:
    """In a book with hardly a full stop: the warning, with a phrase on either side."""
    pauses = [0, *(pause.end() for pause in re.finditer(r"[,;。\s]", folded)), len(folded)]
    before, after = [at for at in pauses if at <= match.start()], [at for at in pauses if at > match.end()]
    return before[-2:][0], (after[:2] or [len(folded)])[-1]
