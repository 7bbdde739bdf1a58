"""Training questions: the templates of this folder, with their slots filled."""

import random
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from ragcore.lexicon import lexicon
from ragcore.lexicon.vocabulary import CONTEXT_GROUPS, vocabulary
from ragcore.store import Snapshot
from ragcore.text import sentences, simplify

HERE = Path(__file__).parent
# Some names are made up, so that the kind is still told where the lexicon lacks the name.
_ENDINGS, _UNKNOWN_SHARE = {"方": "汤丸散", "药": "草藤子根花", "穴": "穴"}, 0.1
_SLOT = re.compile(r"\{(.)\}")


def templates(name: str | Path) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in (HERE / name).read_text("utf-8").splitlines():
        if line.startswith("["):
            own = found.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            own += line.split("|")
    return found


class Filler:
    def __init__(self, snapshot: Snapshot, rng: random.Random, slots: Mapping[str, list[str]] | None = None) -> None:
        known, self._rng = lexicon(), rng
        canon = (passage for stored in snapshot.books if stored.book.is_canon for passage in snapshot.span(stored.rows))
        self._sentences = [simplify(sentence) for passage in canon for sentence in sentences(passage.text)]
        self._words = templates("slots.txt") | {
            "方": [formula.name for formula in known.formulas],
            "药": [herb.name for herb in known.herbs[:500]],
            "穴": [point.name + ending for point in known.points for ending in ("", "穴")],
            "病": [name for complaint in known.complaints for name in complaint.names[:3]],
            "述": [line for complaint in known.complaints for line in complaint.examples.split("\n") if line],
            "古": [complaint.classical[0] for complaint in known.complaints],
            "理": [doctrine.name for doctrine in known.doctrines],
        }
        findings = [finding for finding in vocabulary().findings.values() if finding.group not in CONTEXT_GROUPS]
        self._examined = [finding.name for finding in findings if finding.name[0] in "脉舌苔"]
        self._symptoms = [finding for finding in findings if finding.name[0] not in "脉舌苔"]
        self._made: dict[str, Callable[[], str]] = {"句": self._saying, "群": self._herb_list, "证": self._findings}
        for slot, words in (slots or {}).items():
            self._words[slot] = words
            self._made.pop(slot, None)

    def questions(self, template: str, copies: int) -> Iterator[str]:
        for _ in range(copies if _SLOT.search(template) else copies // 3):
            yield self._sometimes("开头", 0.15) + self._filled(template) + self._sometimes("结尾", 0.45)

    def _filled(self, template: str) -> str:
        """What fills a slot may have slots of its own."""
        return _SLOT.sub(lambda slot: self._filled(self._fill(slot[1])), template)

    def _fill(self, slot: str) -> str:
        if slot in _ENDINGS and self._rng.random() < _UNKNOWN_SHARE:
            letters = self._rng.choices("".join(self._words["药"]), k=self._rng.randint(2, 4))
            return "".join(letters) + self._rng.choice(_ENDINGS[slot])
        return self._made[slot]() if slot in self._made else self._rng.choice(self._words[slot])

    def _sometimes(self, slot: str, chance: float) -> str:
        return self._fill(slot) if self._rng.random() < chance else ""

    def _saying(self) -> str:
        while True:
            phrases = re.findall(r"\w+", self._rng.choice(self._sentences))
            start = self._rng.randrange(len(phrases) or 1)
            if 4 <= len(saying := "，".join(phrases[start : start + self._rng.randint(1, 3)])) <= 24:
                return saying

    def _herb_list(self) -> str:
        herbs = self._rng.sample(self._words["药"][:250], self._rng.randint(3, 10))
        unit = self._rng.choice(["", "", "", "g", "克"])
        return self._rng.choice("、、， ").join(
            f"{herb}{self._rng.randint(3, 15) if unit else ''}{unit}" for herb in herbs
        )

    def _findings(self) -> str:
        everyday = self._rng.random() < 0.4
        symptoms = self._rng.sample(self._symptoms, self._rng.randint(3, 8))
        examined = self._rng.sample(self._examined, self._rng.choice([0, 0, 1] if everyday else [0, 1, 2, 3]))
        return "，".join([*(finding.everyday if everyday else finding.name for finding in symptoms), *examined])
