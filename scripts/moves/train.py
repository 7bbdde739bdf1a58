"""Train the classifier of what a message does in a conversation. Needs the `models` extra and the default library.

python -m scripts.moves.train
"""

import random
from collections.abc import Iterator
from pathlib import Path

from ragcore import Library
from ragcore.conversation import moves
from ragcore.conversation.message import Sort, message_of
from ragcore.lexicon.findings import read_findings
from ragcore.question.wording import is_asking
from ragcore.store import Snapshot
from ragcore.text import simplify
from scripts.intent import examples as intents
from scripts.intent.examples import Filler, templates
from scripts.intent.train import developed
from scripts.linear import fit

HERE = Path(__file__).parent
SEED = 7
# How often a template is filled, and after how many sorts of subject each filling is shown.
COPIES, TALKS = 6, 3
EVERY_TALK = "FHPCKQDB"
# Questions of these kinds may as well go on from a patient's story, so examples.txt says which of them do.
_OF_A_PATIENT = ("case", "treatment", "next_step")
# In a template: a drug of the formula that the talk is of.
_INGREDIENT = "{味}"
_OWN_DRUG_SHARE, _NEW_SUBJECTS = 0.1, 4500
# Shorter questions are listed in examples.txt, and longer ones are easy to tell.
_NEW_CHARS, _SHORT = range(5, 60), 15


class Talker(Filler):
    """Fills this folder's slots too."""

    def __init__(self, snapshot: Snapshot, rng: random.Random) -> None:
        super().__init__(snapshot, rng)
        self._words |= templates(str(HERE / "slots.txt"))
        self._words["诊"] = self._examined
        self._words["候"] = [name for finding in self._symptoms for name in (finding.name, finding.everyday)]

    def message(self, template: str) -> str:
        text = self._filled(template.replace(_INGREDIENT, "{药}"))
        return text if text.startswith("那") else self._sometimes("接", 0.25) + text


def follow_ups(filler: Talker) -> Iterator[tuple[str, str, str, bool]]:
    """Each with its move, the subjects that it may follow, and whether its herbs are the formula's own."""
    for heading, own in templates(str(HERE / "examples.txt")).items():
        move, _, talks = heading.partition(" ")
        for template in own:
            for _ in range(COPIES if "{" in template else COPIES // 2):
                yield filler.message(template), move, talks or EVERY_TALK, _INGREDIENT in template


def new_subjects(filler: Talker, rng: random.Random) -> Iterator[tuple[str, str, str, bool]]:
    """Whatever is asked outside a conversation."""
    paths = [*sorted(intents.HERE.glob("kinds*.txt")), *sorted(intents.HERE.glob("scopes*.txt"))]
    written = [(text, kind) for path in paths for kind, own in templates(path.name).items() for text in own]
    written += [(question, "") for question in developed("lay.jsonl", "study.jsonl", "more_tasks.jsonl")]
    for template, kind in rng.sample(written, _NEW_SUBJECTS):
        if len(question := filler.message(template)) in _NEW_CHARS:
            only_tells = not is_asking(question) and read_findings(question).signs
            talks = "FHPQDB" if kind in _OF_A_PATIENT or only_tells else EVERY_TALK
            yield question, moves.Move.NEW, talks, rng.random() < _OWN_DRUG_SHARE


def examples(snapshot: Snapshot, rng: random.Random) -> Iterator[tuple[list[str], str]]:
    filler = Talker(snapshot, rng)
    for text, move, talks, has_own_drugs in (*follow_ups(filler), *new_subjects(filler, rng)):
        message = message_of(simplify(text), snapshot)
        drugs = [name.usual for name in message.named(Sort.HERB) if has_own_drugs]
        count = 1 if move == moves.Move.NEW and len(text) > _SHORT else min(TALKS, len(talks))
        yield from ((moves.features(message, Sort(talk), drugs), move) for talk in rng.sample(talks, count))


def main() -> None:
    with Library(offline=True).open() as snapshot:
        fit(list(examples(snapshot, random.Random(SEED))), moves.MODEL, freedom=60, least_count=5)


if __name__ == "__main__":
    main()
