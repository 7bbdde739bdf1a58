"""The verses by which formulas are learnt."""

import re
from collections.abc import Sequence
from itertools import islice, takewhile

from ...books import Book
from ...regex import regex
from ...store import Snapshot
from ...text import fold, key
from ...text.formula_names import name_stem
from .texts import Piece

_VERSE_LINES = regex(r"【方歌】[^\n]+|(?m:^(?:\w{7} \w{7}\n){2,})")
_LINE = 7


def verses(
    name: str, names: Sequence[str], own: Sequence[Piece], snapshot: Snapshot, books: Sequence[Book]
) -> list[Piece]:
    """From the books of verses, and from beside the formula's recipes."""
    shelf = [
        stored.book for stored in snapshot.books if stored.book.genre == "verse" and (not books or stored.book in books)
    ]
    stems = [name_stem(other) for other in names]
    entries = [entry for entry in snapshot.entries([*names, *stems]) if entry.book in shelf]
    entries = [
        entry
        for entry in entries
        if _is_verse(entry.text) and entry.section[-1:] and key(entry.section[-1]) == entry.entry
    ]
    found = [Piece(entry, 0, _verse_end(entry.text)) for entry in entries]
    for passage in {piece.passage.row: piece.passage for piece in own}.values():
        lines = (line for line in _VERSE_LINES.finditer(passage.text) if name_stem(name)[:2] in fold(line[0]))
        found += (Piece(passage, *line.span()) for line in islice(lines, 1))
    return found


def bare_verse(text: str) -> str:
    """Without the notes in brackets. The last character of a name, which the book also brackets, is not sung."""
    while (shorter := re.sub(r"（[^（）]*）|〔[^〔〕]*〕", "", text)) != text:
        text = shorter
    return "".join(re.sub("[（〔].*", "", text).split())


def _is_verse(text: str) -> bool:
    return sum(len(line) == _LINE for line in re.split(r"\W+", bare_verse(text))) > 1


def _verse_end(text: str) -> int:
    """After the last line that is sung."""
    sung = bare_verse(text)
    last = re.findall(r"\w{2}\W*$", sung)
    return text.rfind(last[0]) + len(last[0]) if last and last[0] in text else len(text)


def as_sung(verse: Piece) -> str:
    """Without its notes, up to the first line that has lost a character. The book sets its first words as a heading."""
    name, text = verse.passage.entry, bare_verse(verse.text)
    # The name's last character stands in brackets, and is sung only where the line needs it.
    ending = verse.text[1] * (len(name) + len(text.partition("，")[0]) == _LINE - 1 and "） " not in verse.text[:16])
    lines = takewhile(lambda line: len(key(line)) % _LINE == 0, re.findall(r"\w+\W*", name + ending + text))
    return "".join(lines)
