"""Telling, from the library itself, which words of a question the books have never heard of."""

import re
from collections.abc import Iterator
from itertools import chain, groupby

from ..books.formulas import FORMULA_SUFFIXES
from ..encoders.static import builtin
from ..lexicon import lexicon
from ..store import Snapshot
from ..text import bigrams
from .intent import Topic
from .segment import Word, in_modern_use
from .wording import Sentence, empty_words, joined

_NAME = re.compile(rf"[^\W\d]{{2,12}}?[{FORMULA_SUFFIXES}穴](?![{FORMULA_SUFFIXES}])")
_CLAUSE = re.compile(r"[^,。;!?:]+\??")
_NOT_ASKING = re.compile(
    r"[好这那十前没了过]几|几乎|几.{0,4}就|[没不]\w{0,3}(?:啥|什么|怎么|多少)|(?:啥|什么|怎么)[都也]|哪怕"
)
_MOST_CHECKED = 8
_COMMON = 300


def in_library(phrase: str, snapshot: Snapshot) -> bool:
    return next(snapshot.containing(phrase), None) is not None or bool(snapshot.known_entries([phrase]))


def unlisted_names(sentence: Sentence, snapshot: Snapshot) -> tuple[list[Topic], list[Word]]:
    """Names of formulas and points that the lexicon lacks: those that the books have, and those that they do not."""
    real, invented = list[Topic](), list[Word]()
    ends = {word.end: word for word in sentence.words if len(word.text) > 1}
    for stretch in sentence.stretches[: 6 * _MOST_CHECKED]:
        for match in _NAME.finditer(stretch.text):
            name, bare = Word(match[0], stretch.start + match.start()), match[0].removesuffix("穴")
            if any(
                word.start <= name.start and word.end >= name.end - 1 and sentence.is_name(word)
                for word in ends.values()
            ):
                continue
            tail = ends.get(name.start + len(bare))
            if tail and sentence.is_name(tail):
                # A real name behind a strange beginning (紫霞四物汤) is another name.
                lead = Word(name.text[: max(tail.start - name.start, 0)], name.start)
                if tail in sentence.formulas and any(p.end == tail.start for p in _unfamiliar(lead, snapshot, False)):
                    invented.append(name)
            elif in_library(name.text, snapshot) or snapshot.known_entries([bare]):
                said = sentence.said(name)
                topic = Topic("formula" if bare == name.text else "point", said, (bare,), said=said)
                real += [topic] * _is_used_as_name(name.text, snapshot)
            elif not tail and (name.end == stretch.end or bare != name.text):
                invented.append(name)
    return real, invented


def unknown_subject(sentence: Sentence, snapshot: Snapshot) -> list[Word]:
    """What is asked about as a drug is (某某的性味), if no book has the word."""
    subjects = [stretch for stretch in sentence.stretches[:1] if 2 < len(stretch.text) < 7]
    return [word for word in subjects if len(sentence.stretches) < 3 and not in_library(word.text, snapshot)]


def _is_used_as_name(name: str, snapshot: Snapshot) -> bool:
    """饮, 散 and 煎 are ordinary words too: 心下有水饮 is no formula."""
    uses = (f"{name}主", f"{name}治", f"{name}方", f"宜{name}", f"用{name}", f"服{name}")
    return name[-1] not in "饮散煎" or any(in_library(use, snapshot) for use in uses)


def foreign_words(sentence: Sentence, snapshot: Snapshot, *, only_where_asked: bool, strict: bool) -> list[Word]:
    """Things that the question names and the books do not know: a drug, a test, a gadget, an invented herb.

    Unless `strict`, an ordinary word of today (外号, 利弊) is let pass.
    """
    plain = lexicon().plain_words
    unexplained = (
        word
        for word in sentence.words
        if word.text.isalnum() and (word.text not in empty_words() or (strict and len(word.text) == 1))
        if not sentence.is_name(word) and not (word.text in plain and len(word.text) > 1)
    )
    stretches = joined(unexplained)
    if only_where_asked:
        clauses = _asking_clauses(sentence)
        stretches = [stretch for stretch in stretches if any(stretch.start in clause for clause in clauses)]
    found = (_foreign_in(stretch, snapshot, strict) for stretch in stretches[:_MOST_CHECKED])
    return [word for word in found if word]


def _foreign_in(stretch: Word, snapshot: Snapshot, strict: bool) -> Word | None:
    text = stretch.text[:16]
    for part in _unfamiliar(Word(text, stretch.start), snapshot, everyday=not strict):
        if re.search("[a-z]{2}", part.text) or (strict and any(_is_new(c, snapshot) for c in part.text)):
            return part
        # Characters meet by chance (只摸, 躺久), so what counts is a thing's name, or a long run that is no word.
        start = part.start - stretch.start
        around = range(max(start - 1, 0), min(start + len(part.text) + 1, len(text)) + 1)
        spans = [(a, b) for size in (4, 3, 2) for a in around if (b := a + size) in around][:12]
        words = [(a, b, *use) for a, b in spans if (use := in_modern_use(text[a:b]))[0]]
        for a, b, frequency, part_of_speech in words:
            is_thing = part_of_speech[0] in "nq" and not in_library(text[a:b], snapshot)
            if is_thing and (strict or (b - a > 2 and frequency < _COMMON)):
                return Word(text[a:b], stretch.start + a)
        if not words and len([character for character in part.text if character not in empty_words()]) > 2:
            return part
    return _coinage(Word(text, stretch.start), snapshot) if strict else None


def _coinage(stretch: Word, snapshot: Snapshot) -> Word | None:
    """Three or more characters of which no two neighbours meet in the books or in talk of health: 米诺地尔."""
    talk = lexicon().everyday_talk
    marks = "".join(
        "." if pair.isascii() or pair in talk or builtin().knows(pair) or _is_usual(pair, snapshot) else "x"
        for pair in bigrams(stretch.text)
    )
    small = "".join(word for word in empty_words() if len(word) == 1)
    for run in re.finditer("xx+", marks):
        if len(word := stretch.text[run.start() : run.end() + 1].strip(small)) > 2:
            return Word(word, stretch.start + stretch.text.index(word))
    return None


def _is_new(character: str, snapshot: Snapshot) -> bool:
    """The characters of chemistry (胍, 唑) are in no old book, and hardly in everyday talk."""
    unseen = not character.isascii() and not snapshot.words.frequency(character)
    return unseen and character not in empty_words() and lexicon().everyday_talk.count(character) < 3


def _is_usual(pair: str, snapshot: Snapshot) -> bool:
    # In a large library nearly any two characters meet somewhere.
    return snapshot.words.frequency(pair) > snapshot.words.size // 25_000


def ends_by_asking(sentence: Sentence) -> bool:
    """Whether its last clause has a question word, as against being the end of a story."""
    last = "".join(_CLAUSE.findall(_NOT_ASKING.sub("_", sentence.text))[-1:]).rstrip("?")
    return any(word in last for word in lexicon().words["interrogatives"])


def _asking_clauses(sentence: Sentence) -> list[range]:
    """A strange word in the story of a complaint does not matter. One in what is asked does."""
    known = lexicon()
    asking = [*known.words["interrogatives"], *chain(*known.asks.values())]
    text = _NOT_ASKING.sub(lambda match: "_" * len(match[0]), sentence.text)
    clauses = list(_CLAUSE.finditer(text))
    return [range(*clause.span()) for clause in clauses if len(clauses) == 1 or any(w in clause[0] for w in asking)]


def _unfamiliar(stretch: Word, snapshot: Snapshot, everyday: bool) -> Iterator[Word]:
    """Runs of characters that form no word in the books nor, if `everyday`, in ordinary talk."""
    text, familiar = stretch.text, [False] * len(stretch.text)
    for start in range(len(text) - 1):
        pair = text[start : start + 2]
        if pair.isascii():
            continue
        if _is_usual(pair, snapshot) or (everyday and builtin().knows(pair)):
            familiar[start : start + 2] = True, True
    for latin in re.finditer("[a-z0-9]+", text):
        familiar[latin.start() : latin.end()] = [
            latin[0].isdigit() or (in_library(latin[0], snapshot) and len(latin[0]) > 1)
        ] * len(latin[0])
    start = 0
    for is_familiar, run in groupby(familiar):
        end = start + len(list(run))
        if not is_familiar and end - start > 1:
            yield Word(text[start:end], stretch.start + start)
        start = end
