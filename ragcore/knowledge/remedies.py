"""The books' entries on a herb or a point."""

import re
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
from ..text.doses import DOSE_SIGN
from .formulas.cautions import is_no_warning
from .stretches import Stretch, opened, placed, sentences_of, whole

_MOST_PASSAGES = 60
_FORBIDS = regex("[忌禁勿慎]|不[宜可]|[伤损杀]")
_SAYS_WHO_OR_THIS = regex("[者人此]")
_FEARS = regex("[反畏恶忌]")
_ASIDE = regex(r"\([^()]*\)")
_SPEAKER, _PREDICATE = regex(r"^.*:|^[盖而故]"), regex(r"[^\W为之汤丸散加去各]\w{2}")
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


def naming_two(topics: Sequence[Topic], snapshot: Snapshot, books: Sequence[Book]) -> list[Passage]:
    names = [topic.terms[:2] for topic in topics]
    return snapshot.passages(snapshot.words.holding_two_of(names, snapshot.numbers(books), _MOST_PASSAGES))


def contrasts(topics: Sequence[Topic], found: Sequence[Account], others: Sequence[Passage] = ()) -> list[Stretch]:
    """The sentences that speak of two of the remedies: first those that give each a clause, the shortest first.

    Outside their own entries, only those count."""
    # 术 is no more 白术 than 苍术.
    names = [{term for term in topic.terms if sum(term in one.name for one in topics) < 2} for topic in topics]
    opens = re.compile(f"(?:^|[,;。:] ?[盖而故]?)({'|'.join(term for own in names for term in own)})\\w{{3}}")
    others = [passage for passage in others if len(set(opens.findall(fold(passage.text)))) > 1]
    elsewhere = [s for s in sentences_of(map(whole, others)) if _gives_each_a_clause(s, names)]
    # 赤芍 and 白芍 share an entry, which says only 赤 and 白.
    if len({topic.name[1:] for topic in topics}) == 1 and topics[0].kind == "herb":
        names = [{topic.name[0], *topic.terms} for topic in topics]
    sentences = sentences_of(stretch for account in found for stretch in account.teaching)
    both = [s for s in sentences if sum(any(name in s.key for name in own) for own in names) > 1]
    # A list of drugs that go together is no comparison.
    kept = (s for s in dict.fromkeys([*both, *elsewhere]) if 8 <= len(s.key) <= 70 and not _NO_CONTRAST.search(s.text))
    apart = (s for s in kept if _in_clauses_apart(s, names))
    return sorted(apart, key=lambda s: (not _gives_each_a_clause(s, names), len(s.key)))


def _in_clauses_apart(sentence: Stretch, names: Sequence[set[str]]) -> bool:
    """Not side by side, as drugs that are used together are; unless it says that they are alike or unlike."""
    text = fold(sentence.text)
    named = [
        {side for side, own in enumerate(names) if any(name in clause for name in own)}
        for clause in re.split("[,;] ?", text)
    ]
    is_apart = len({min(sides) for sides in named if len(sides) == 1}) > 1
    return (is_apart and not re.search("同用|[君臣佐]以", text)) or bool(
        re.search("[异较胜]|[略不]同|不[及如若]", text)
    )


def _gives_each_a_clause(sentence: Stretch, names: Sequence[set[str]]) -> bool:
    """龙骨能安魂，牡蛎能强魄. Not a recipe, nor the account of a formula, which goes through its other drugs too."""
    text = fold(sentence.text)
    clauses = [_SPEAKER.sub("", clause) for clause in re.split("[,;] ?", text)]
    rests = (
        [clause.removeprefix(name) for clause in clauses for name in own if clause.startswith(name)] for own in names
    )
    told = sum(any(_PREDICATE.match(rest) for rest in own) for own in rests)
    if told < 2 or DOSE_SIGN.search(text):
        return False
    return len({drug.meaning for drug in vocabulary().matcher.find(text)}) <= len(names)
