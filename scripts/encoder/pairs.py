"""The pairs of texts that the encoder learns to bring together."""

import random
import re
import tarfile
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from pathlib import Path

from ragcore.books import Passage
from ragcore.books.headings import subject
from ragcore.lexicon import lexicon
from ragcore.lexicon.famous import famous_lines
from ragcore.lexicon.glossary import glossed_words, senses_of
from ragcore.lexicon.renderings import renderings_in
from ragcore.text import key, key_offsets, sentences

from .labelled import wordings

Pair = tuple[str, str]
_ENOUGH_TO_FIND, _ENDS_ONLY = 9, re.compile(r"\w{7}…\w{5}")
MEDICAL_BOOKS = ("黄帝内经", "伤寒论")


class _Library:
    def __init__(self, passages: list[Passage]) -> None:
        self._passages, self._keys = passages, "\n".join(passage.key for passage in passages)
        self._starts = list(accumulate((len(passage.key) + 1 for passage in passages), initial=0))

    def first_with(self, words: str) -> Passage | None:
        at = self._keys.find(words)
        return self._passages[bisect(self._starts, at) - 1] if at >= 0 else None

    def between(self, head: str, tail: str) -> str:
        if not (passage := self.first_with(head)):
            return head + tail
        start, offsets = passage.key.index(head), key_offsets(passage.text)
        last = passage.key.find(tail, start)
        return passage.text[offsets[start] : offsets[last + len(tail) - 1] + 1] if last >= 0 else head + tail


def translations(archive: Path) -> tuple[list[Pair], list[Pair]]:
    """(modern, classical) sentences in reading order: those of the medical books, and all the others."""
    with tarfile.open(archive) as tar:
        files = {member.name: file.read().decode() for member in tar if (file := tar.extractfile(member))}
    medical: list[Pair] = []
    general: list[Pair] = []
    for name in sorted(name for name in files if name.endswith("source.txt")):
        modern = files[name.replace("source.txt", "target.txt")].splitlines()
        pairs = zip(modern, files[name].splitlines(), strict=False)
        (medical if name.split("/")[1] in MEDICAL_BOOKS else general).extend(pairs)
    return medical, general


def questions(passages: list[Passage]) -> Iterator[Pair]:
    library = _Library(passages)
    for line, asked in famous_lines():
        whole = library.between(*line.split("…")) if _ENDS_ONLY.fullmatch(line) else line
        yield from ((question, whole) for question in asked)


def renderings(passages: list[Passage]) -> Iterator[Pair]:
    found = {r.text: passage.text[r.start : r.end] for passage in passages for r in renderings_in(passage.text)}
    return iter(found.items())


def with_passages(asked: list[Pair], passages: list[Passage]) -> Iterator[Pair]:
    """Each question with the first passage that has its answer, since the store's vectors are of whole passages."""
    library = _Library(passages)
    homes = {answer: library.first_with(key(answer)[:_ENOUGH_TO_FIND]) for answer in {answer for _, answer in asked}}
    return ((question, home.text) for question, answer in asked if (home := homes[answer]))


def structure(passages: list[Passage], rng: random.Random) -> Iterator[Pair]:
    """Heading with body, and clause with commentary."""
    for (_, section), members in groupby(passages, lambda passage: (passage.book.title, passage.section)):
        body = [passage for passage in members if not passage.front_matter]
        heading = " ".join(map(subject, section[-2:]))
        for passage in rng.sample(body, min(len(body), 3)):
            yield heading, passage.text
        for clause, comment in pairwise(line for passage in body for line in passage.text.split("\n")):
            if comment.startswith("【注】") and not clause.startswith("【"):
                yield comment[3:], clause


def lexicon_terms(passages: list[Passage], rng: random.Random) -> Iterator[Pair]:
    """Everyday wordings with their classical names, and with sentences that use those names."""
    library = [sentence for passage in passages for sentence in sentences(passage.text) if 8 < len(sentence) < 60]
    rng.shuffle(library)
    text = "\n".join(library)

    def using(term: str) -> Iterator[str]:
        at = 0
        for _ in range(6):
            if (at := text.find(term, at + 1)) < 0:
                return
            yield text[text.rfind("\n", 0, at) + 1 : text.find("\n", at)]

    for concept in (*lexicon().complaints, *lexicon().doctrines):
        examples = [sentence for term in concept.classical[:3] for sentence in using(term)]
        for wording in wordings(concept, rng):
            yield wording, rng.choice(examples) if examples and rng.random() < 0.5 else " ".join(concept.classical[:3])
        if concept.gloss:
            yield concept.gloss, " ".join(concept.classical[:3])
    for word in glossed_words():
        yield from ((sense.gloss, word) for sense in senses_of(word)[:1])
    for herb in lexicon().herbs:
        yield from ((herb.name, other) for other in herb.classical[1:])
    yield from lexicon().plain_words.items()
