"""How the lexicon's names sound, for reading pinyin and same-sound typos."""

from collections.abc import Iterator
from functools import cache

from ..compiled import compiled
from ..regex import regex
from .entries import DATA, lexicon
from .matcher import Term, Terms

FOLDER = DATA / "spelling"
# Many speakers, and their keyboards, do not tell these apart: zh and z, in and ing.
_BLURRED = regex("(?<=^[zcs])h|(?<=[ie]n)g$")
_FIRST_PRIVATE_CHARACTER = 0xE000


def data_lines(name: str) -> list[str]:
    return [line for line in (FOLDER / name).read_text("utf-8").splitlines() if line and line[0] != "#"]


@compiled
def names() -> dict[str, str]:
    """The normalized names that a typo or pinyin may stand for, each with its kind. The likelier come first."""
    known = lexicon()
    remedies = (*known.formulas, *known.herbs, *known.points)
    titles = (title for titles in known.book_names.values() for title in titles)
    found = dict.fromkeys([*titles, *known.book_names], "book")
    for name in (*(concept.names[0] for concept in remedies), *known.remedies_by_name):
        found.setdefault(name, "remedy")
    for concept in known.complaints:
        for name in (concept.names[0], *concept.modern[:2]):
            found.setdefault(name, "complaint")
    return {name: kind for name, kind in found.items() if len(name) > 1}


@cache
def _syllables() -> list[list[str]]:
    return [line.split() for line in data_lines("syllables.txt")]


@compiled
def _sound_table() -> dict[int, str]:
    """A `str.translate` table that gives one made-up character for each sound, so that offsets stay."""
    marks, table = dict[str, str](), dict[int, str]()
    for syllable, characters in _syllables():
        mark = marks.setdefault(_BLURRED.sub("", syllable), chr(_FIRST_PRIVATE_CHARACTER + len(marks)))
        table.update(dict.fromkeys(map(ord, characters), mark))
    return table


@cache
def _by_sound() -> Terms[list[str]]:
    return Terms(_names_by_sound())


@compiled
def _names_by_sound() -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for name, sound in zip(names(), "\n".join(names()).translate(_sound_table()).split("\n"), strict=True):
        index.setdefault(sound, []).append(name)
    return index


def sound_alikes(text: str) -> Iterator[Term[str]]:
    """Where normalized text sounds like a name, is not one, and has at least half of its characters."""
    for start, end, alike in _by_sound().find_all(text.translate(_sound_table())):
        written = text[start:end]
        shared = {name: sum(a == b for a, b in zip(name, written, strict=True)) for name in alike}
        name = max(shared, key=shared.__getitem__)
        if len(name) / 2 <= shared[name] < len(name):
            yield Term(start, end, name)


@cache
def by_pinyin() -> dict[str, str]:
    """Each name under its pinyin, with no spaces or tones. A complaint is likelier than a point that sounds like it."""
    table = {ord(character): syllable for syllable, characters in _syllables() for character in characters}
    points = {point.name for point in lexicon().points}
    ordered = sorted(names(), key=lambda name: name in points)
    return {name.translate(table).replace("v", "u"): name for name in reversed(ordered)}
