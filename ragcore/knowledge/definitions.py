"""Where the books say what a term is, and where they set two terms against each other."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from ..books import Book, Passage
from ..books.formulas import is_ingredients
from ..lexicon import lexicon
from ..regex import regex
from ..store import Snapshot
from ..store.words import TEXT
from ..text import fold, key
from .stretches import Stretch, Wanted, joined, nearest, opening, sentences_of, whole

# The forms in which a term is defined, the surest first.
_NAMING = ("名曰{}", "名为{}", "{}之为病", "此为{}", "谓之{}", "者为{}", "则为{}", "此属{}")
_DESCRIBING = ("{}者", "{}之状", "{}其脉", "{}证", "{}之作", "{}之为病")
_ONLY_A_CONDITION = regex(r"^\w+者,?(?:[加去宜不]|可与)")
_NAMES_AT_ITS_END = regex(r"^\w{0,5}(?:名曰|名为|谓之|此为)\w{1,4}$")
_MOST_READ, _ROOM, _SHORTEST = 40, 90, 10


def definitions(terms: Sequence[str], snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Stretch]:
    """Where each book describes it and where it names it, the oldest book first. `terms` are one thing's names."""
    if not books and snapshot.standard is not snapshot and (standard := definitions(terms, snapshot.standard)):
        return standard
    found: dict[tuple[Book, bool], Stretch] = {}
    for term in terms:
        name = re.escape(term)
        closes = "|".join(form.format(name) for form in _NAMING)
        opens = "|".join(form.format(name + ",?") for form in _DESCRIBING)
        defines = re.compile(rf"(?:{closes})[也病]?(?:\W|$)|^\W*(?:[夫凡一盖]|\w曰)?\W*(?:小儿)?(?:{opens})")
        for form in (*_DESCRIBING, *_NAMING):
            for passage in islice(snapshot.containing(form.format(term), books), _MOST_READ // 4):
                for stretch in islice(_matching(passage, defines), 1):
                    # 自汗者，去桂枝 only says what to do if there is any.
                    if not _ONLY_A_CONDITION.search(fold(stretch.text)):
                        found.setdefault((passage.book, form in _NAMING), stretch)
    for stretch in _section_openings(terms, snapshot, books):
        found.setdefault((stretch.book, False), stretch)
    # A manual of needling only copies the canon's definitions.
    return sorted(dict.fromkeys(found.values()), key=lambda s: (s.book.genre == "acupuncture", s.book.year))


def _section_openings(terms: Sequence[str], snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Stretch]:
    """A book on pulses gives each a section, which opens by saying what it is."""
    sections = snapshot.sections_about({*terms, *(term.removesuffix("脉") for term in terms)})
    own = [s for s in sections if s.book.genre == "diagnosis" and (not books or s.book in books)]
    for passage in snapshot.passages(section.rows.start for section in own):
        if passage.key.startswith(tuple(terms)):
            yield from opening([whole(passage)], _ROOM)[:1]


def _matching(passage: Passage, defines: re.Pattern[str]) -> Iterator[Stretch]:
    sentences = [] if passage.front_matter else list(sentences_of([whole(passage)]))
    for number, sentence in enumerate(sentences):
        if defines.search(fold(sentence.text)) and not sentence.text.endswith("？"):
            is_short = len(sentence.key) < 2 * _SHORTEST
            # 亦以时作，名曰温疟 names what the sentence before it has described.
            looks_back = is_short and number and bool(_NAMES_AT_ITS_END.search(sentence.key))
            run = sentences[number - 1 : number + 1] if looks_back else sentences[number:]
            yield from joined(run)[-1:] if looks_back else opening(run, _ROOM if is_short else 1)[:1]


def known_contrast(names: Sequence[str], snapshot: Snapshot, books: Sequence[Book] = ()) -> tuple[str, list[Stretch]]:
    """Where the lexicon has the pair as a doctrine (自汗与盗汗): its plain account, and the statements it points to."""
    stems = [key(name).rstrip("证症病脉") or name for name in names]
    for doctrine in (doctrine for doctrine in lexicon().doctrines if "与" in doctrine.name):
        halves = doctrine.name.removesuffix("的区别").split("与")
        if any(all(map(_is_the_same, halves, order)) for order in permutations(stems, len(halves))):
            places = ((p, term) for term in doctrine.terms for p in islice(snapshot.containing(term, books), 1))
            found = (nearest([whole(passage)], Wanted([term], snapshot), _ROOM) for passage, term in places)
            return doctrine.gloss, [stretch for own in found for stretch in own]
    return "", []


def _is_the_same(half: str, stem: str) -> bool:
    """太阳中风 is 中风, but 虚喘 is not 虚."""
    short, long = sorted((half.rstrip("证症病脉") or half, stem), key=len)
    return short == long or (len(short) > 1 and short in long)


def contrasts(sides: Sequence[Sequence[str]], snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Stretch]:
    """Statements that name two or more of the sides, each given by its names. Those that name most come first,
    and of them those that say what each is."""
    weights = {(TEXT, term): 1 / len(term) for terms in sides for term in terms}
    passages = snapshot.passages(snapshot.words.ranked(weights, snapshot.numbers(books), _MOST_READ))
    # The longest first, so that 四逆汤 is not read in 当归四逆汤.
    any_name = re.compile("|".join(sorted((re.escape(t) for terms in sides for t in terms), key=len, reverse=True)))
    found = []
    defines = re.compile(rf"(?:[为属皆名曰是]|谓之)({any_name.pattern})|({any_name.pattern})(?:者|则|之[状脉证])")
    for sentence in (s for passage in passages if not passage.front_matter for s in _one_or_two(passage, any_name)):
        said = any_name.findall(fold(sentence.text))
        named = sum(any(term in said for term in terms) for terms in sides)
        words = len(sentence.key) - len("".join(said))
        # Names that stand side by side are only a list.
        is_list = re.search(f"(?:{any_name.pattern})[汤丸散]?[、 ]?(?:{any_name.pattern})", fold(sentence.text))
        if named > 1 and _SHORTEST <= words <= _ROOM and not is_list and not is_ingredients(sentence.text):
            defined = {before or after for before, after in defines.findall(fold(sentence.text))}
            found.append((-named, -len(defined), sentence.book.year, sentence))
    return [sentence for *_, sentence in sorted(found, key=lambda entry: entry[:3])]


def _one_or_two(passage: Passage, any_name: re.Pattern[str]) -> Iterator[Stretch]:
    """Its sentences; one that has a single name goes with the next, if that has another."""
    sentences = list(sentences_of([whole(passage)]))
    names = [set(any_name.findall(fold(sentence.text))) for sentence in sentences]
    for number, sentence in enumerate(sentences):
        following = names[number + 1 : number + 2]
        goes_on = len(names[number]) == 1 and bool(following and following[0] - names[number])
        if names[number]:
            yield joined(sentences[number : number + 2])[0] if goes_on else sentence
