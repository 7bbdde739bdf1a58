"""Reading a formula's, herb's or point's whole entry."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..books import Book, Passage
from ..books.damage import is_cut_off
from ..books.formulas import DOSE, directions_start, is_ingredients
from ..books.headings import subject
from ..lexicon import Concept, lexicon
from ..question.intent import Topic
from ..question.remedies import herbs_in
from ..store import Snapshot
from ..text import Span, key, sentence_spans, to_int

_MOST_PASSAGES, _MOST_NAMESAKES = 40, 40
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
_SEASONING = {"姜", "大枣"}
# A recipe this like the standard one is the formula that people mean by the name.
USUAL = 0.5
_COUNTED = re.compile(r"[上右]([一二三四五六七八九十]+)味")


@dataclass(frozen=True, slots=True)
class Formula:
    """One book's version of a formula."""

    passages: list[Passage]
    # The passage with the list of drugs, and where the list stands in it.
    recipe: Passage
    ingredients: Span
    herbs: frozenset[Concept]
    # Whether the list looks whole.
    sound: bool

    @property
    def book(self) -> Book:
        return self.recipe.book

    def likeness(self, drugs: frozenset[Concept]) -> float:
        mine, theirs = ({_plain_name(herb) for herb in herbs} - _SEASONING for herbs in (self.herbs, drugs))
        return len(mine & theirs) / max(len(mine | theirs), 1)

    def is_like(self, other: "Formula") -> bool:
        # A copy may add a drug or two, or have lost half its list.
        shared, sizes = len(self.herbs & other.herbs), sorted([len(self.herbs), len(other.herbs)])
        return shared >= max(0.65 * sizes[0], 0.45 * sizes[1])


def _plain_name(herb: Concept) -> str:
    """Books differ freely on 生地黄 or 熟地黄, 白芍 or 赤芍."""
    return herb.name[1:] if herb.name[0] in "生熟白赤干炙" and len(herb.name) > 1 else herb.name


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


def formula_versions(topic: Topic, books: Sequence[Book], snapshot: Snapshot) -> list[list[Formula]]:
    """The formulas of this name, grouped by their drugs. The usual group is first, and in each its best source."""
    entries = [entry for entry in snapshot.entries(topic.terms) if not books or entry.book in books]
    formulas = [formula for entry in entries[:_MOST_NAMESAKES] if (formula := _read_formula(entry, snapshot))]
    groups: list[list[Formula]] = []
    for formula in sorted(formulas, key=lambda formula: not formula.sound):
        group = next((group for group in groups if formula.is_like(group[0])), None)
        if group is None:
            groups.append([formula])
        else:
            group.append(formula)

    standard = standard_drugs(topic)
    for group in groups:
        _put_source_first(group, standard)

    def standing(group: list[Formula]) -> tuple[bool, bool, bool, float]:
        # An alias (地黄丸) is often another formula's real name, so the name asked for counts for more.
        names = (key(topic.said), topic.terms[0])
        votes = sum(1 if formula.passages[0].entry in names else 0.4 for formula in group)
        source = group[0]
        usual = source.likeness(standard) >= USUAL
        return usual, source.sound, source.book.is_canon, votes - source.book.year / 1000

    chosen = [group for group in groups if group[0].passages[0].id == topic.chosen]
    return chosen or sorted(groups, key=standing, reverse=True)


def standard_drugs(topic: Topic) -> frozenset[Concept]:
    """The drugs that the name stands for today; none if the lexicon does not say."""
    concepts = lexicon().remedies_by_name.get(topic.terms[0], ())
    return frozenset(herb for concept in concepts[:1] for name in concept.drugs.split() for herb in herbs_in(name))


def _put_source_first(group: list[Formula], standard: frozenset[Concept]) -> None:
    """The earliest sound copy that is about as near to the standard formula as any; the canon's in any case."""
    best = max(formula.likeness(standard) for formula in group if formula.sound == group[0].sound)
    group.sort(key=lambda f: (not f.sound, not f.book.is_canon and f.likeness(standard) < best - 0.21))


def namesakes(topic: Topic, groups: list[list[Formula]]) -> str:
    """A remark on the other books that use this very name for other drugs, or nothing."""
    others = [group[0] for group in groups[1:] if group[0].sound and group[0].passages[0].entry == key(topic.said)]
    titles = dict.fromkeys(f"《{other.book.title}》" for other in others if other.book != groups[0][0].book)
    return f"{''.join(list(titles)[:3])}另有同名而药味不同的方子，可用 --book 指定。" if titles else ""


def _read_formula(entry: Passage, snapshot: Snapshot) -> Formula | None:
    passages = entry_passages(entry, snapshot, most=5)
    for index, passage in enumerate(passages):
        if span := ingredient_span(passage.text):
            listed = passage.text[span[0] : span[1]]
            herbs = frozenset(herbs_in(re.sub(r"（[^（）]*）", "", listed)))
            counted = _COUNTED.search(passage.text, span[0])
            too_few = bool(counted and len(herbs) < 0.6 * to_int(counted[1]))
            cut = listed.count("（") != listed.count("）") or any(map(is_cut_off, listed.split("\n")))
            sound = not (too_few or (cut and bool(entry.book.collection)))
            # What follows is part of the entry only if the directions are still to come.
            end = index + 1 + (directions_start(passage.text[span[0] :]) is None)
            return Formula(passages[:end], passage, span, herbs, sound)
    return None


def ingredient_span(text: str) -> Span | None:
    """The first list of drugs in a passage, without the directions that may follow on its line."""
    found: list[Span] = []
    for start, end in sentence_spans(text):
        sentence = text[start:end]
        # A mnemonic verse has a list's spacing, but no doses and lines of seven characters.
        is_verse = not DOSE.search(sentence) and all(len(word) % 7 == 0 for word in sentence.split()[:2])
        if is_ingredients(sentence) and not is_verse:
            directions = directions_start(sentence)
            found.append((start, end if directions is None else start + directions))
            if directions is not None:
                break
        elif found and len(sentence) > 6:
            # Anything shorter is what is left of a lost line, and the list goes on after it.
            break
    return (found[0][0], found[-1][1]) if found else None
