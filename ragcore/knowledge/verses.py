"""The rhymes by which pulses, points, diseases and formulas are learnt, found by their titles or their words."""

from collections.abc import Iterator, Sequence

from ..books import Book, Passage
from ..regex import regex
from ..store import Snapshot
from ..store.words import HEADING, TEXT
from ..text import bigrams, fold, key
from .stretches import Stretch, Wanted, opening

_TITLES = "歌诗诀赋括"
# Four lines or more of seven or of five characters, perhaps under a label; or a couplet of three.
_LINE = r"(?:[\w□]、?){%d}(?:\([^()]*\))?[,。;?!\s]+"
_RHYME = regex(rf"(?:[〔【]\w+[〕】]\s*)?(?<![\w、])(?:(?:{_LINE % 7}){{3,}}|(?:{_LINE % 5}){{4,}})|^\w{{3}} \w{{3}} ")
_COUPLET = regex(r"\w{3} \w{3} ")
_SECTION_OPENING, _SEARCHED, _ROOM, _LEAST_SHARE = 3, 30, 260, 0.3
# What it is worth, as a share of the words, to stand under the subject's own title.
_ITS_OWN = 0.3
_COUNTED = regex("[一二三四五六七八九十]++\\w")
_MISCOUNTED = 0.45


def find_verses(
    subject: str, wanted: Wanted, snapshot: Snapshot, books: Sequence[Book] = ()
) -> list[tuple[float, Stretch]]:
    """Each with the share of the wanted words that it and its title have; the best first."""
    grams = {gram for word in wanted.words for gram in (*word, *bigrams(word))}
    weights = {(field, gram): boost for gram in grams for field, boost in ((TEXT, 1.0), (HEADING, 2.0))}
    weights |= {(HEADING, subject): 6.0} if subject else {}
    titled = weights | {(HEADING, title): 3.0 for title in _TITLES}
    shelf = books or [stored.book for stored in snapshot.books if stored.book.genre in ("verse", "diagnosis")]
    rows = snapshot.words.ranked(titled, snapshot.numbers(books), _SEARCHED)
    rows += snapshot.words.ranked(weights, snapshot.numbers(shelf), _SEARCHED)
    sections = [section for section in snapshot.sections_about([subject]) if section.book in shelf]
    rows += (row for section in sections for row in section.rows[:_SECTION_OPENING])
    own = {section.path for section in sections}
    counted = {name for word in wanted.words for name in _COUNTED.findall(word) if len(name) > 2}
    found = []
    for verse in (verse for passage in snapshot.passages(dict.fromkeys(rows)) for verse in _rhymes(passage)):
        title = key("".join(verse.passage.section[-2:]))
        share = wanted.share(title + verse.key)
        # 二十九难 has much of 十九畏, and nothing to do with it.
        if not counted <= set(_COUNTED.findall(f"{title} {verse.key}")):
            share *= _MISCOUNTED
        is_its_own = bool(subject) and subject in title
        worth = share + wanted.share(title + verse.key[:8]) + 0.5 * wanted.share(title) + is_its_own
        # 滑脉 is better given by its own section than by 肿疡溃疡滑脉歌.
        worth += verse.passage.section in own
        found.append((worth, share + _ITS_OWN * is_its_own, verse))
    return [(share, verse) for _, share, verse in sorted(found, key=lambda entry: -entry[0]) if share >= _LEAST_SHARE]


def is_a_couplet(verse: Stretch) -> bool:
    """Six characters and a note in prose may name a formula, but are not the verse by which it is learnt."""
    return bool(_COUPLET.match(fold(verse.text) + " "))


def _rhymes(passage: Passage) -> Iterator[Stretch]:
    for rhyme in _RHYME.finditer(fold(passage.text) + " "):
        # A short last line closes many a verse.
        end = passage.text.find("\n", rhyme.end() - 1)
        yield from opening([Stretch(passage, rhyme.start(), end if end >= 0 else len(passage.text))], _ROOM)[:1]
