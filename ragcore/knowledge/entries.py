"""Reading a herb's or point's whole entry."""

import re
from collections.abc import Sequence

from ..books import Book, Passage
from ..books.headings import subject
from ..lexicon import lexicon
from ..question.intent import Topic
from ..store import Snapshot
from ..text import key

_MOST_PASSAGES = 40
_LOCATES = re.compile("[寸陷]|宛宛|[针刺灸].{0,4}[分壮]")
_REGIONS = {
    "手": "曲池|肘",
    "足": "膝|足[小大]|股|气冲",
    "头": "发|耳|完骨",
    "腹": "脐|幽门|脘",
    "腰": "椎",
    "膝": "阳陵|犊鼻",
}
_LABEL = re.compile("【(.{2})】")
_TEACHING = {"气味", "主治", "发明"}


def entry_passages(first: Passage, snapshot: Snapshot, most: int = _MOST_PASSAGES) -> list[Passage]:
    """From an entry's first passage to the next entry. One with its own heading takes the whole section."""
    headed = bool(first.section) and first.entry.startswith(subject(first.section[-1]))
    passages = [first]
    for passage in snapshot.around(first, 0, most - 1)[1:]:
        if passage.section != first.section or passage.clause != first.clause or (passage.entry and not headed):
            break
        passages.append(passage)
    return passages


def remedy_entries(topic: Topic, books: Sequence[Book], snapshot: Snapshot) -> list[Passage]:
    """The first passage of each book's entry on a herb or a point, oldest first."""
    suffixes = ("", "穴") if topic.kind == "point" else ("", "解")
    entries = snapshot.entries(term + suffix for term in topic.terms for suffix in suffixes)
    entries = [entry for entry in entries if not books or entry.book in books]
    if topic.kind == "point":
        entries = [entry for entry in entries if _LOCATES.search(entry.key[:80]) and _is_this_point(entry, topic)]
    else:
        # A single character (根, 子) heads a part of some other plant, unless it heads its own section.
        entries = [e for e in entries if len(e.entry) > 1 or (e.section and subject(e.section[-1]) == e.entry)]
        entries = [entry for entry in entries if re.search("本草|药", key(entry.book.title + entry.heading))] or entries
    best: dict[Book, Passage] = {}
    for entry in sorted(entries, key=lambda entry: _worth(entry, topic), reverse=True):
        best.setdefault(entry.book, entry)
    return sorted(best.values(), key=lambda entry: entry.book.year)


def _is_this_point(entry: Passage, topic: Topic) -> bool:
    """The books call both 手三里 and 足三里 plain 三里; where it is said to lie tells them apart."""
    shared = len(lexicon().remedies_by_name.get(entry.entry, ())) > 1
    return not shared or bool(re.search(_REGIONS.get(topic.name[0], ""), entry.key[:28]))


def teaching_passages(first: Passage, snapshot: Snapshot) -> list[Passage]:
    """Of an entry with labelled parts, those on what the drug does; of any other, its beginning."""
    passages, label, kept = entry_passages(first, snapshot), "", []
    for passage in passages:
        labels = [label, *_LABEL.findall(passage.text)][passage.text.startswith("【") :]
        kept += [passage] * (not _TEACHING.isdisjoint(labels))
        label = labels[-1] if labels else label
    return kept[:12] or passages[:8]


def _worth(entry: Passage, topic: Topic) -> tuple[bool, int]:
    """Within one book: a herb's own section, or a point's account with its uses; then the better-known name."""
    headed = bool(entry.section) and subject(entry.section[-1]) == entry.entry
    rank = next(rank for rank, term in enumerate(topic.terms) if entry.entry.startswith(term))
    return headed if topic.kind == "herb" else "主" in entry.key, -rank
