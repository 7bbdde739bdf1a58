"""Wordings labelled with the concept that they describe, mixed with the chatter that real questions have."""

import random
from collections.abc import Iterator

import jieba

from ragcore.lexicon import Concept, lexicon

# A text and the label of its row in the encoder; None for a text that is about no concept.
Labelled = tuple[str, str | None]

_PERSON = {"child": "孩子 宝宝 小孩 娃 儿子 女儿", "pregnant": "怀孕 孕妇 孕期", "postpartum": "产后 月子 生完"}
_COMMON_WORD_COUNT = 60


class Chatter:
    """Common modern words at random, which teach the encoder what to pass over."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        rows = (line.split() for line in jieba.get_dict_file().read().decode().splitlines())
        self._words = [word for word, count, _ in rows if int(count) >= _COMMON_WORD_COUNT and len(word) > 1]
        known = lexicon()
        self._small = [*known.words["chatter"], *known.words["fillers"], *known.words["classical"]]
        self._asks = [*known.asks["treatment"], *known.asks["cause"], *known.asks["general"]]

    def alone(self, most: int = 6) -> str:
        rng = self._rng
        return "".join(rng.choice(rng.choice([self._words, self._small])) for _ in range(rng.randint(1, most)))

    def around(self, text: str) -> str:
        rng = self._rng
        clauses = text.split("，")
        if len(clauses) > 2 and rng.random() < 0.3:
            clauses.pop(rng.randrange(len(clauses)))
        clauses += [self.alone() for _ in range(rng.choice([0, 1, 1, 2]))]
        return "，".join([*clauses, rng.choice(self._asks) * (rng.random() < 0.5)])


def wordings(concept: Concept, rng: random.Random) -> list[str]:
    """Its names, some combinations of its cues, and its examples."""
    cued = ["".join(map(rng.choice, cue)) for cue in concept.cues for _ in range(4)]
    people = _PERSON.get(concept.who, "").split() or [""]
    return [rng.choice(people) + text for text in (*concept.names, *concept.modern, *cued)] + concept.examples.split()


def concepts(rng: random.Random, chatter: Chatter) -> Iterator[Labelled]:
    for concept in (*lexicon().complaints, *lexicon().doctrines):
        examples = concept.examples.split()
        for text in (*wordings(concept, rng), *examples * (1 if len(examples) > 8 else 4), *concept.classical[:3]):
            yield chatter.around(text), concept.label
        # People tell of one complaint in several ways at once.
        halves = [clause for example in examples for clause in example.split("，")]
        for _ in range(len(examples) if len(halves) > 3 else 0):
            yield chatter.around("，".join(rng.sample(halves, 3))), concept.label
        yield from ((chatter.around(chatter.alone()), None) for _ in range(6))
