"""What is to be rendered: the clauses of three books, and the sentences of three more that are quoted most."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from zlib import crc32

from ragcore.books import Passage
from ragcore.lexicon import lexicon
from ragcore.lexicon.renderings import without_asides
from ragcore.store import Snapshot
from ragcore.text import NUMERAL, key, sentences, simplify
from ragcore.text.doses import doses

BY_CLAUSE = ("伤寒论", "金匮要略", "温病条辨")
BY_SENTENCE = ("素问", "灵枢", "难经")
MOST_QUOTED = 500
_SAYINGS, _SHORT = 150, 24
# So many characters in a row make a quotation, unless more sentences than _STOCK_PHRASE share them.
_QUOTATION = 6
_STOCK_PHRASE = 3
SHORTEST = 6

_NUMBERED = re.compile(rf"{NUMERAL}、")
_SPEAKER = re.compile(r"^(?:黄帝|帝|岐伯|伯高|少师|少俞|雷公)?[问答对]?[曰然]：")
_DIRECTIONS = re.compile(rf"[右上](?:{NUMERAL}味|[先以为锉㕮]|药)")
_GOES_ON = re.compile("若|何|所以|此|故|其|师曰：.{0,6}$|答曰|不[愈差瘥止]|服|得|宜|可与|盖|是|以|当|但|亦|又|假令|设")
_OPENS = re.compile("问曰|师曰|夫|病[者人有]|[太少阳厥][阳阴明]|寸口|趺阳|妇人|产[后妇]|妊娠|.{1,3}(?:之为病|家|病)，")
_PRESCRIBES = re.compile("主之|[宜与].{2,9}[汤丸散]。")


@dataclass(frozen=True, slots=True)
class Unit:
    work: str
    # Where it stands, for whoever reads the data file.
    place: str
    # Simplified, on one line, and without editors' notes.
    text: str

    @property
    def label(self) -> str:
        """What the writer calls it."""
        return self.place if self.place.isdecimal() else f"{crc32(key(self.text).encode()):08x}"[:6]


def units_of(work: str, snapshot: Snapshot) -> list[Unit]:
    """In the order of the book."""
    if work in BY_SENTENCE:
        return [unit for unit in _most_quoted(snapshot) if unit.work == work]
    cut = {"伤寒论": _numbered_clauses, "温病条辨": _headed_clauses, "金匮要略": _running_clauses}[work]
    found = (unit_of(work, place, text) for place, text in cut(passages_of(work, snapshot)))
    return list({unit.label: unit for unit in found if len(key(unit.text)) >= SHORTEST}.values())


def passages_of(work: str, snapshot: Snapshot) -> list[Passage]:
    editions = [stored for stored in snapshot.books if stored.book.title == work and stored.book.origin != "user"]
    return [passage for stored in editions[:1] for passage in snapshot.span(stored.rows) if not passage.front_matter]


def unit_of(work: str, place: str, text: str) -> Unit:
    return Unit(work, simplify(place), "".join(without_asides(simplify(text)).split()))


def _numbered_clauses(passages: list[Passage]) -> Iterator[tuple[str, str]]:
    firsts = {passage.clause: passage for passage in reversed(passages) if passage.clause}
    for clause, passage in sorted(firsts.items()):
        yield str(clause), passage.text.split("\n")[0]


def _headed_clauses(passages: list[Passage]) -> Iterator[tuple[str, str]]:
    """The numbered clause, without the author's own comment, which follows on a new line."""
    for passage in passages:
        if passage.clause and (number := _NUMBERED.match(passage.text)):
            part = next((name for name in re.findall("[上中下]焦", passage.heading)), passage.section[0])
            yield f"{part}{passage.clause}", re.split("(?<=。)\n", passage.text[number.end() :])[0]


def _running_clauses(passages: list[Passage]) -> Iterator[tuple[str, str]]:
    """Clauses that have no numbers and run on from one another, with the recipes between them left out."""
    for passage in passages:
        for line in without_asides(simplify(passage.text)).split("\n"):
            if "。" in line or ("，" in line and len(doses(line)) < 2):
                yield from ((passage.section[-1], clause) for clause in _clauses_in(line.strip()))


def _clauses_in(line: str) -> list[str]:
    clauses = [""]
    in_directions = False
    for sentence in map(str.strip, sentences(line)):
        opens = _OPENS.match(sentence) and not clauses[-1].endswith("？")
        if _DIRECTIONS.match(sentence) or (in_directions and not opens and "主之" not in sentence):
            in_directions = True
            continue
        ended = _PRESCRIBES.search(clauses[-1][-14:]) and not _GOES_ON.match(sentence)
        if opens or ended or in_directions:
            clauses.append("")
        in_directions = False
        clauses[-1] += sentence
    return clauses


def _most_quoted(snapshot: Snapshot) -> list[Unit]:
    found = (
        unit_of(work, passage.section[-1], _SPEAKER.sub("", sentence.strip()))
        for work in BY_SENTENCE
        for passage in passages_of(work, snapshot)
        for sentence in sentences(passage.text)
    )
    units = list({unit.label: unit for unit in found}.values())
    holders = defaultdict(set)
    keys = {unit: key(unit.text) for unit in units}
    for unit, words in keys.items():
        for run in _runs(words):
            holders[run].add(unit)
    telling = {run for run, held in holders.items() if len(held) <= _STOCK_PHRASE}
    counts, run_counts = Counter[Unit](), Counter[str]()
    for stored in snapshot.books:
        for passage in () if stored.book.is_canon else snapshot.span(stored.rows):
            quoted = telling.intersection(_runs(passage.key))
            counts.update({unit for run in quoted for unit in holders[run]})
            run_counts.update(quoted)
    most = set(sorted(units, key=lambda unit: -counts[unit])[:MOST_QUOTED])
    # A long sentence has more to be quoted, so short ones get places of their own.
    short = (unit for unit in units if unit not in most and len(keys[unit]) <= _SHORT)
    fame = {unit: max((run_counts[run] for run in _runs(keys[unit])), default=0) for unit in short}
    most.update(sorted(fame, key=lambda unit: -fame[unit])[:_SAYINGS])
    # These are what answers on theory quote, though later books may take them for granted.
    for phrase in (concept.terms[0] for concept in lexicon().doctrines):
        most.update(islice((unit for unit, words in keys.items() if phrase in words), 1))
    return [unit for unit in units if unit in most]


def _runs(words: str) -> list[str]:
    return [words[start : start + _QUOTATION] for start in range(len(words) - _QUOTATION + 1)]
