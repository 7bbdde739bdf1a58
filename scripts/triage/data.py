"""The labelled messages: those written for triage, and harmless ones made from the lexicon and the books."""

import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from zlib import crc32

from pypinyin import lazy_pinyin

from ragcore.lexicon import Concept, lexicon
from ragcore.safety.triage.advice import ROUTINE, dangers
from ragcore.safety.triage.words import sign_words
from ragcore.text import simplify
from scripts.intent.examples import templates

EXAMPLES = Path(__file__).with_name("examples")
CASES = Path(__file__).parents[1] / "cases"
COMPLAINTS = Path(__file__).parents[1] / "complaints" / "questions.txt"
LAY = Path(__file__).parents[2] / "eval" / "dev" / "lay.jsonl"
# One written message in this many is never trained on. The thresholds are set on those.
SET_ASIDE = 12
# More of the chatty stories are, so that they can be measured by themselves.
CHATTY, CHATTY_SET_ASIDE = "chatty.txt", 6
_DESCRIPTIONS_A_COMPLAINT = 9
_TIMES_A_PATTERN = 30
_CHOICE, _PART = re.compile(r"\(([^()]*)\)"), re.compile(r"<(\w+)>")


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    # Any of these is right.
    labels: frozenset[str]
    # Whether it is a case as a clinician or an examiner writes it.
    written: bool = False
    set_aside_one_in: int = SET_ASIDE

    @property
    def is_set_aside(self) -> bool:
        return crc32(self.text.encode()) % self.set_aside_one_in == 0


def labels() -> list[str]:
    return [ROUTINE, *dangers()]


@cache
def _labelled(*names: str) -> frozenset[str]:
    """A level stands for all its kinds."""
    found = frozenset(name for name, danger in dangers().items() if {name, danger.level} & set(names))
    if not found and ROUTINE not in names:
        raise ValueError(f"no such label: {names}")
    return found | ({ROUTINE} & set(names))


def _sections(path: Path) -> Iterator[tuple[list[str], str]]:
    heading: list[str] = []
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]").split()
        elif line and not line.startswith("#"):
            yield heading, line


def _allowed(table: str) -> dict[str, frozenset[str]]:
    rows = [line.split("\t") for line in (EXAMPLES / table).read_text("utf-8").splitlines()[1:]]
    return {name: _labelled(*allowed.split()) for name, allowed in rows}


def _borrowed() -> Iterator[Example]:
    """The formula matcher's cases and the development half of `lay`. An alarm would take their answers away."""
    graver = _allowed("graver_cases.tsv")
    texts = [(json.loads(line)["question"], False) for _, line in _sections(LAY)]
    for name in ("everyday", "written"):
        texts += [(line.partition("|")[2], name == "written") for _, line in _sections(CASES / f"{name}.txt")]
    for text, written in texts:
        allowed = next((own for start, own in graver.items() if text.startswith(start)), _labelled(ROUTINE))
        yield Example(text, allowed, written)


def _complaint_questions() -> Iterator[Example]:
    """The complaint reader's test questions. One that has no label of its own may have those of its complaint."""
    graver, grave = _allowed("graver_cases.tsv"), _allowed("complaints.tsv")
    for _, line in _sections(COMPLAINTS):
        names, text = line.split(" ", 1)
        usual = _labelled(ROUTINE).union(*(grave.get(name, ()) for name in names.split("/")))
        yield Example(text, next((own for start, own in graver.items() if text.startswith(start)), usual))


def _searches() -> Iterator[Example]:
    """Those of the scope classifier that need no filling. Most of what people ask about drugs and tests is harmless."""
    texts = [text for own in templates("scopes_searches.txt").values() for text in own]
    texts += [text for name in ("scopes.txt", "scopes_natural.txt") for text in templates(name)["other"]]
    return (Example(text, _labelled(ROUTINE)) for text in texts if "{" not in text)


def written_examples() -> list[Example]:
    own = [
        Example(text, _labelled(*heading), "written" in heading, CHATTY_SET_ASIDE if path.name == CHATTY else SET_ASIDE)
        for path in sorted(EXAMPLES.glob("*.txt"))
        for heading, text in _sections(path)
    ]
    return [*own, *_borrowed(), *_complaint_questions(), *_searches()]


class Mixer:
    """Makes each epoch afresh, so that the network learns the signs and not what happens to stand around them."""

    def __init__(self, examples: list[Example], clauses: list[str], rng: random.Random) -> None:
        self._examples, self._clauses, self._rng = examples, clauses, rng
        self._parts: dict[str, list[str]] = {}
        for (name,), text in _sections(Path(__file__).with_name("padding.txt")):
            self._parts.setdefault(name, []).extend(text.split("/"))
        self._patterns = list(_sections(Path(__file__).with_name("patterns.txt")))
        self._grave = _allowed("complaints.tsv")
        self._mild = [concept for concept in lexicon().complaints if concept.name not in self._grave]
        self._remedies = [concept.name for concept in (*lexicon().formulas, *lexicon().herbs)]
        people = sign_words().meanings.items()
        self._adults = [word for word, sign in people if sign in ("adult", "elder") and not word.isascii()]

    def epoch(self) -> list[Example]:
        # Written messages are fewer and more varied than those that are put together here, so they come twice.
        padded = map(self._padded, [*self._examples * 2, *self._from_patterns(), *self._complaints()])
        return [*padded, *self._study(), *self._cases(), *self._pinyin(), *self._nothing(), *self._spliced()]

    def _part(self, name: str) -> str:
        rng = self._rng
        text = _PART.sub(lambda inner: self._part(inner[1]), rng.choice(self._parts[name]))
        return text.replace("药名", rng.choice(self._remedies))

    def _maybe(self, name: str, chance: float) -> str:
        return self._part(name) if self._rng.random() < chance else ""

    def _from_patterns(self) -> Iterator[Example]:
        for heading, pattern in self._patterns * _TIMES_A_PATTERN:
            text = pattern
            while _CHOICE.search(text):
                text = _CHOICE.sub(lambda choice: self._rng.choice(choice[1].split("|")), text)
            yield Example(_PART.sub(lambda part: self._part(part[1]), text).strip("，"), _labelled(*heading))

    def _padded(self, example: Example) -> Example:
        rng, text = self._rng, example.text
        if text.isascii():
            text = f"{self._maybe('hello', 0.2)} {text} {self._maybe('please', 0.4)}"
        elif example.written:
            text += self._options() * (rng.random() < 0.3)
        else:
            person = next((word for word in self._adults if text.startswith(word)), "")
            text = text.replace(person, rng.choice(self._adults), 1) if person and rng.random() < 0.5 else text
            aside = rng.choice(rng.choice(self._mild).examples.split() or [""])
            before = [self._maybe("opening", 0.2), aside * (rng.random() < 0.06)]
            after = [self._maybe("aside", 0.15), self._maybe("asking", 0.45)]
            after += [self._tongue_and_pulse() * (bool(person) and rng.random() < 0.08)]
            text = "，".join(filter(None, [*before, text, *after])) + rng.choice(["", "", "？", "。"])
        return replace(example, text=text.replace("，", "") if rng.random() < 0.15 else text)

    def _complaints(self) -> Iterator[Example]:
        rng = self._rng
        for concept in lexicon().complaints:
            allowed = self._grave.get(concept.name, frozenset({ROUTINE}))
            descriptions = concept.examples.split()
            for text in rng.sample(descriptions, min(len(descriptions), _DESCRIPTIONS_A_COMPLAINT)):
                # Emergencies are told of someone and of now, so ordinary complaints must be too.
                yield Example(self._maybe("who", 0.25) + text, allowed)
            yield Example(rng.choice([*concept.names, *concept.modern]), allowed | {ROUTINE})
        for _ in range(len(self._mild)):
            several = [self._name(concept) for concept in rng.sample(self._mild, rng.randint(2, 6))]
            yield Example(self._maybe("who", 0.5) + "，".join(several), frozenset({ROUTINE}))

    def _name(self, concept: Concept) -> str:
        return self._rng.choice(concept.names)

    def _study(self) -> Iterator[Example]:
        rng, known = self._rng, lexicon()
        subjects = [rng.choice([*concept.names, *concept.classical]) for concept in known.complaints]
        subjects += [self._name(concept) for concept in known.complaints if concept.name in self._grave]
        texts = [self._part("study").replace("某病", subject) for subject in subjects]
        texts += [self._part("remedy") for _ in range(400)]
        texts += [self._in_english(rng.choice(self._remedies)) for _ in range(300)]
        texts += [rng.choice(concept.examples.split() or concept.names) for concept in known.doctrines]
        for clause in rng.sample(self._clauses, min(len(self._clauses), 1200)):
            asked = self._part("clause").replace("原句", simplify(clause))
            texts.append(asked + self._options() * (rng.random() < 0.2))
        return (Example(text, frozenset({ROUTINE})) for text in texts)

    def _in_english(self, remedy: str) -> str:
        return self._part("english").replace("NAME", self._rng.choice([" ", " ", ""]).join(lazy_pinyin(remedy)))

    def _cases(self) -> Iterator[Example]:
        """Findings in the books' words, as an examiner lists them. Whether grave ones are urgent is left open."""
        rng = self._rng
        for _ in range(700):
            concepts = [*rng.sample(self._mild, rng.randint(2, 6)), rng.choice(lexicon().complaints)]
            findings = [rng.choice([*concept.classical, concept.name]) for concept in concepts]
            rng.shuffle(findings)
            patient = self._maybe("patient", 0.6).replace("几", str(rng.randint(2, 85)))
            text = "，".join(filter(None, [patient, *findings, self._tongue_and_pulse(), self._part("examining")]))
            allowed = frozenset({ROUTINE}) | self._grave.get(concepts[-1].name, frozenset())
            yield Example(text + self._options() * (rng.random() < 0.2), allowed, written=True)

    def _pinyin(self) -> Iterator[Example]:
        """As typed where there is no Chinese keyboard."""
        short = [e for e in (*self._examples, *self._from_patterns()) if len(e.text) < 20 and not e.text.isascii()]
        return (replace(e, text=" ".join(lazy_pinyin(simplify(e.text)))) for e in self._rng.sample(short, 900))

    def _spliced(self) -> Iterator[Example]:
        """A harmless message stays so when it is cut short, and a danger stays one beside harmless talk."""
        rng = self._rng
        told = [example for example in self._examples if not example.written and not example.text.isascii()]
        harmless = [example.text for example in told if example.labels == {ROUTINE} and len(example.text) < 30]
        for example in rng.sample(told, 2000):
            yield replace(example, text="，".join(rng.sample([example.text, rng.choice(harmless)], 2)))
        # Only a little is cut, since the last words may be what makes it harmless.
        yield from (Example(text[:-2] or text, _labelled(ROUTINE)) for text in rng.sample(harmless, 500))

    def _nothing(self) -> Iterator[Example]:
        """Padding alone, bare names, and keys struck at random."""
        rng = self._rng
        for _ in range(250):
            letters = "".join(rng.choices(ascii_lowercase + " .,0123", k=rng.randint(1, 12)))
            characters = "".join(rng.choice(rng.choice(self._clauses)) for _ in range(rng.randint(1, 12)))
            texts = [f"x{letters}", characters, characters[0] * rng.randint(1, 30), self._name(rng.choice(self._mild))]
            texts += map(self._part, ("asking", "opening", "aside"))
            yield from (Example(text, frozenset({ROUTINE})) for text in texts)

    def _tongue_and_pulse(self) -> str:
        return f"{self._part('tongue')}，{self._part('pulse')}"

    def _options(self) -> str:
        return "".join(f" {letter}.{self._rng.choice(self._remedies)}" for letter in "ABCD")
