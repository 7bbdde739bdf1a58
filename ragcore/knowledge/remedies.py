"""The books' entries on a herb or a point."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from ..books import Book, Passage
from ..extract.entries import Entry
from ..extract.recipes import Place
from ..lexicon import lexicon
from ..lexicon.drugs import vocabulary
from ..question.intent import Topic
from ..question.remedies import remedy_topic
from ..regex import regex
from ..store import Snapshot
from ..text import fold, key
from .formulas.cautions import is_no_warning
from .stretches import Stretch, opened, placed, sentences_of, whole

_MOST_PASSAGES = 60
_FORBIDS = regex("[忌禁勿慎]|不[宜可]|[伤损杀]")
_SAYS_WHO_OR_THIS = regex("[者人此]")
_FEARS = regex("[反畏恶忌]")
_ASIDE = regex(r"\([^()]*\)")
_NO_CONTRAST = regex("、.*、.*、|一名|为[君佐使]|？|不可不")


class Account(Struct, frozen=True, dict=True):
    """One book's entry."""

    entry: Entry
    snapshot: Snapshot

    @property
    def book(self) -> Book:
        return self.snapshot.book_at(self.entry.row)

    @cached_property
    def passages(self) -> list[Passage]:
        return list(self.snapshot.span(range(self.entry.row, self.entry.last_row + 1)))

    def part(self, pieces: Sequence[Place]) -> list[Stretch]:
        return opened(pieces, self.snapshot)

    @property
    def cautions(self) -> list[Stretch]:
        """Those that warn against the remedy itself. An essay also warns against the drugs that it is compared with."""
        found = self.part(self.entry.cautions)
        return [stretch for stretch in found if self.entry.kind == "point" or _is_against(self.entry, stretch)]

    @property
    def teaching(self) -> list[Stretch]:
        """What it says of the remedy's nature and use, without the lore of names and places or the appended recipes."""
        entry = self.entry
        if entry.discussion or entry.kind == "point":
            return placed([*entry.nature, *entry.uses, *entry.discussion], self.passages)
        if entry.uses and self.part(entry.uses[:1])[0].text.startswith("【"):
            return placed([*entry.nature, *entry.uses], self.passages)
        return list(map(whole, self.passages[:_MOST_PASSAGES]))


def _is_against(entry: Entry, caution: Stretch) -> bool:
    if is_no_warning(caution.text):
        return False
    # What it is about was named last: in its own opening words, or else in the sentence before.
    text = fold(caution.passage.text)
    warning = _FORBIDS.search(text, caution.start, caution.end)
    if not warning or _FEARS.match(text, caution.start):
        return True
    since = max(text.rfind(mark, 0, max(caution.start - 1, 0)) for mark in "。\n】") + 1
    before = _ASIDE.sub("", text[since : warning.start()])
    is_in_an_essay = any(
        place.row == caution.passage.row and place.start <= caution.start for place in entry.discussion
    )
    if is_in_an_essay and not (entry.written in before or _SAYS_WHO_OR_THIS.search(before)):
        return False
    named = [term.meaning for term in vocabulary().matcher.find(before)]
    return not named or entry.name in named or entry.written in before


def remedy_named(name: str, kind: str = "") -> Topic:
    """A herb or a point, whether or not the lexicon has it."""
    bare = key(name)
    point = bare.removesuffix("穴")
    kind = kind or "point" * (point != bare)
    known = [c for c in lexicon().remedies_by_name.get(point, ()) if c.kind in ((kind,) if kind else ("herb", "point"))]
    said = name.removesuffix("穴")
    return (
        remedy_topic(known[0], said)
        if known
        else Topic("point" if kind == "point" else "herb", said, (point,), said=said)
    )


def accounts(topic: Topic, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Account]:
    """The standard books' entries; where they have none, the supplementary ones'."""
    found = all_accounts(topic, snapshot, books)
    return [account for account in found if not account.book.supplementary] or found


def all_accounts(topic: Topic, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Account]:
    """Each book's fullest entry, oldest first."""
    found = [entry for entry in snapshot.facts(Entry, [topic.name, *topic.terms], books) if entry.kind == topic.kind]
    if topic.kind == "point":
        # 三里 is two points' name.
        found = [entry for entry in found if entry.name == topic.name] or found

    def worth(entry: Entry) -> tuple[bool, bool, int, bool, int]:
        rank = topic.terms.index(entry.written) if entry.written in topic.terms else len(topic.terms)
        length = sum(piece.end - piece.start for piece in (*entry.nature, *entry.uses))
        if len(entry.written) == 1:
            # A later heading of the same one character is a longer name that has lost the rest: 羊 for 麢羊.
            length = -entry.row
        order = -rank if topic.kind == "herb" else 0
        # A list of drugs that opens with this one may be longer than its entry, but has no discussion.
        return entry.name == topic.name, bool(entry.uses), order, bool(entry.discussion), length

    best: dict[Book, Entry] = {}
    for entry in sorted(found, key=worth, reverse=True):
        best.setdefault(snapshot.book_at(entry.row), entry)
    return [Account(best[book], snapshot) for book in sorted(best, key=lambda book: book.year)]


def contrasts(topics: Sequence[Topic], found: Sequence[Account]) -> list[Stretch]:
    """The sentences of these entries that speak of two of the remedies, the shortest first."""
    names = [set(topic.terms) for topic in topics]
    # 赤芍 and 白芍 share an entry, which says only 赤 and 白.
    if len({topic.name[1:] for topic in topics}) == 1 and topics[0].kind == "herb":
        names = [{topic.name[0]} for topic in topics]
    sentences = sentences_of(stretch for account in found for stretch in account.teaching)
    both = [s for s in sentences if sum(any(name in s.key for name in own) for own in names) > 1]
    # A list of drugs that go together is no comparison.
    return sorted(
        (s for s in both if 8 <= len(s.key) <= 70 and not _NO_CONTRAST.search(s.text)), key=lambda s: len(s.key)
    )
