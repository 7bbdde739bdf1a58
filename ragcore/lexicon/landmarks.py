"""Where well-known sets stand in the books, the turning points of well-known histories, and what each work is."""

from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct

from ..regex import regex
from ..text import fold, key
from .entries import DATA

# The work of a set that no default book has.
NO_WORK = "-"
# A set named for one of these has a member for each, which opens with the name of its own.
_EACH_OF = {"六经": regex("[太少厥][阴阳]|阳明"), "五脏": regex("[心肝脾肺肾]")}
# 五脏各恶什么 names 五脏所恶.
_PARTICLES = str.maketrans("", "", "所各的")
# Beside these, a set's name is only a part of another: 六十四难, 七气汤.
_NUMERALS, _OF_A_FORMULA = "一二三四五六七八九十", "汤丸散饮丹"


class KnownSet(Struct, frozen=True):
    name: str
    work: str
    # Each member's first words and, if it is a long run, its last; as written.
    members: tuple[tuple[str, ...], ...]


class Milestone(Struct, frozen=True):
    work: str
    words: str
    change: str
    # The earlier man whom the work quotes, if the words are not its own.
    speaker: str = ""


@cache
def _rows(file: str) -> list[list[str]]:
    return [line.split("\t") for line in (DATA / file).read_text("utf-8").splitlines() if not line.startswith("#")]


@cache
def known_sets() -> list[tuple[list[str], KnownSet]]:
    found = []
    for names, work, members in _rows("sets.tsv"):
        listed = tuple(tuple(member.split("…")) for member in members.split())
        found.append((fold(names).split(), KnownSet(names.split()[0].replace("+", ""), work, listed)))
    return found


def sets_named(question: str) -> list[tuple[KnownSet, int]]:
    """The sets whose names take up most of the question, with how many characters that is."""
    bare = key(question)
    plain = bare.translate(_PARTICLES)
    sizes = dict(_members_named(bare)) | {
        known: max((len(name) - name.count("+") for name in names if _is_named(name, bare, plain)), default=0)
        for names, known in known_sets()
    }
    # 少阴三急下和阳明病三急下 names two, though one of them a little less fully.
    best = [(known, size) for known, size in sizes.items() if size and size >= max(sizes.values()) - 1]
    best.sort(key=lambda pair: -pair[1])
    others = (pair for pair in best[1:2] if pair[1] > 3 or _are_side_by_side(best[0][0].name, pair[0].name, bare))
    return [best[0], *others] if best else []


def _are_side_by_side(one: str, other: str, bare: str) -> bool:
    """七方十剂, 五劳和七伤."""
    return any(joiner.join(pair) in bare for pair in ((one, other), (other, one)) for joiner in ("", "和", "与", "及"))


def _is_named(name: str, bare: str, plain: str) -> bool:
    """`plain` is the question without its particles."""
    if "+" in name:
        return all(part in bare for part in name.split("+"))
    if name not in bare:
        return "所" in name and len(name) > 3 and name.translate(_PARTICLES) in plain
    before, _, after = bare.partition(name)
    is_counted = name[0] in _NUMERALS
    return not (is_counted and (before.endswith(tuple(_NUMERALS)) or after.startswith(tuple(_OF_A_FORMULA))))


def _members_named(bare: str) -> Iterator[tuple[KnownSet, int]]:
    """少阴病提纲 asks for one member of 六经提纲."""
    for names, known in known_sets():
        for name in (name for name in names if name[:2] in _EACH_OF and len(known.members) > 1):
            rest = key(name[2:])
            heads = {found[0]: words for words in known.members if (found := _EACH_OF[name[:2]].match(words[0]))}
            # An organ is named in too many questions to count anywhere but right before the rest of the name.
            asked = [head for head in heads if rest in bare and (head if len(head) > 1 else head + rest) in bare]
            if asked:
                members = tuple(heads[head] for head in asked)
                yield KnownSet("、".join(asked) + rest, known.work, members), len("".join(asked) + rest)


def group_named(text: str) -> list[str]:
    """The members of the first group of formulas or drugs that a normalized text names."""
    groups = (members for names, members in _rows("groups.tsv") if any(name in text for name in names.split()))
    return next(groups, "").split()


def history_names() -> list[str]:
    return [name for names, *_ in _rows("milestones.tsv") for name in fold(names).split()]


def milestones(names: Iterable[str]) -> list[Milestone]:
    """Those of the first of these keys that has any."""
    for name in names:
        for own, *cells in _rows("milestones.tsv"):
            if name in fold(own).split():
                return [Milestone(*cell.split("|")) for cell in cells]
    return []


def work_note(work: str) -> str:
    return next((note for title, note in _rows("work_notes.tsv") if title == work), "")
