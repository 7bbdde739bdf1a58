"""Where a book sets formulas against each other, or makes one from another."""

import re
from collections.abc import Iterator, Sequence

from ...books import Book, Passage
from ...books.formulas import is_ingredients
from ...lexicon.drugs import usual_name
from ...regex import regex
from ...store import Snapshot
from ...text import fold, key
from ...text.formula_names import ENDING, formula_spans, name_key, name_stem
from ..stretches import Wanted
from .texts import Piece

_CONTRASTS = regex("[异较别辨]|不同|次之|最|轻重|则.+则|一以.+一以|[彼]|[似象类]|不[宜可]用|非.{1,8}[也耳]")
_MAKES = regex("[加去除减合倍].{1,24}(?:名|即)|即.{2,8}[加去]")
_THIS_ONE = regex("[此本是][方汤证]")
_LONGEST, _MOST_STATEMENTS, _MOST_READ, _FEWEST_WORDS = 130, 3, 30, 6
# What a passage gains by each side that it names, by a word of contrast, and by the question's own words.
_SIDE, _CUE, _ASKED = 1.0, 1.0, 2.0
# What it loses by each other formula that it names, and by each character.
_STRANGER, _LENGTH, _LEAST = 0.5, 0.004, 0.45


def telling_apart(
    sides: Sequence[Sequence[str]], wanted: Wanted, snapshot: Snapshot, books: Sequence[Book]
) -> list[Piece]:
    """The most telling first. Each side is given by its names; under its own heading it is often only 此方."""
    names = {name_key(name): side for side, own in enumerate(sides) for name in own}
    # 五苓 is the formula, but 猪苓 is the drug.
    stems = {name_stem(name): side for name, side in names.items() if not usual_name(name_stem(name))}
    # 四逆 is no more 四逆汤 than 四逆散.
    side_of = names | {
        stem: own for stem, own in stems.items() if all(own == names[n] for n in names if name_stem(n) == stem)
    }
    # The longest first, so that 四逆汤 is not read in 当归四逆汤; and 桂枝加附子汤 is not 附子汤.
    any_name = re.compile(
        f"(?<![加去])(?:{'|'.join(map(re.escape, sorted(side_of, key=len, reverse=True)))})(?![加去].{{1,6}}汤)"
    )
    words = [[name_stem(name) if name_stem(name) in side_of else name_key(name) for name in own[:2]] for own in sides]
    scored: dict[Piece, float] = {}
    for passage in snapshot.passages(snapshot.words.holding_two_of(words, snapshot.numbers(books), _MOST_READ)):
        heading = name_key(passage.entry or "".join(passage.section[-1:]))
        under = {side for name, side in names.items() if heading == name}
        runs = {run: _worth(run, any_name, side_of, under, wanted) for run in _runs(passage, any_name)}
        if runs and runs[best := max(runs, key=runs.__getitem__)] > _LEAST:
            scored[best] = runs[best]
    return sorted(scored, key=lambda piece: (-round(scored[piece], 1), piece.passage.book.year))


def _runs(passage: Passage, any_name: re.Pattern[str]) -> Iterator[Piece]:
    """A few statements in a row, of which the first and the last speak of a side."""
    statements = [] if passage.front_matter else Piece(passage, 0, len(passage.text)).statements()
    texts = [fold(statement.text) for statement in statements]
    ends = [index for index, text in enumerate(texts) if any_name.search(name_key(text)) or _THIS_ONE.search(text)]
    for first in ends:
        for last in (last for last in ends if 0 <= last - first < _MOST_STATEMENTS):
            run = Piece(passage, statements[first].start, statements[last].end)
            if len(run.text) <= _LONGEST and "\n" not in run.text:
                yield run


def _worth(run: Piece, any_name: re.Pattern[str], side_of: dict[str, int], under: set[int], wanted: Wanted) -> float:
    text = fold(run.text)
    others = [text[start:end] for start, end in formula_spans(text) if name_key(text[start:end]) not in side_of]
    # A side's name inside another formula's is not that side.
    for other in (other for other in others if any_name.search(other) and not re.search("[与于之而则]", other)):
        text = text.replace(other, "□")
    said = any_name.findall(name_key(text))
    named = {side_of[name] for name in said} | (under if _THIS_ONE.search(text) else set())
    # Names that stand side by side are only a list.
    is_list = re.search(f"(?:{any_name.pattern}){ENDING}?[、 ]?(?:{any_name.pattern})", text)
    if len(named) < 2 or is_list or is_ingredients(run.text) or len(key(text)) - len("".join(said)) < _FEWEST_WORDS:
        return 0
    cues = len(_CONTRASTS.findall(text)[:2]) + bool(_MAKES.search(text))
    gains = _SIDE * (len(named) - 2 + bool(named & under)) + _CUE * cues + _ASKED * wanted.share(key(text))
    return gains - _STRANGER * len(others) - _LENGTH * len(text)
