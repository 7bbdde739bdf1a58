"""Train the classifier of whether a note answers a question. Needs the `models` extra and the default library.

python -m scripts.cards.train
"""

import random
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ragcore import Library
from ragcore.lexicon import lexicon
from ragcore.lexicon.everyday import things, wording
from ragcore.lexicon.notions import notions
from ragcore.question.cards import MODEL, NONE, WANTS, Card, card_features
from ragcore.question.everyday import notes_at_hand
from ragcore.question.notions import notions_at_hand
from ragcore.question.understand import read
from ragcore.store import Snapshot
from scripts.intent.examples import Filler, templates
from scripts.linear import fit

HERE = Path(__file__).parent
SEED, COPIES, LEFT_OUT = 7, 9, 6
_FILES: dict[Card, str] = {"thing": "things", "diet": "diet", "custom": "customs", "notion": "notions"}


class Example(NamedTuple):
    features: list[str]
    want: str
    template: int


def slots() -> dict[str, list[str]]:
    def names(*kinds: str) -> list[str]:
        return [name for thing in things() if thing.kind in kinds for name in thing.names[:2]]

    ideas = [name for notion in notions() for name in notion.names[:2] if "+" not in name]
    signs = [name for name in ideas if set(name) & set("舌苔") or (name.endswith("脉") and len(name) == 2)]
    patterns = [name for name in ideas if set(name) & set("虚火湿寒热郁瘀") and name not in signs]
    conditions = [*wording()["conditions"], *(complaint.name for complaint in lexicon().complaints[::3])]
    return templates(HERE / "slots.txt") | {
        "物": names("food", "kitchen", "herb", "medicine"),
        "食": names("food"),
        "材": names("kitchen", "herb"),
        "成": names("medicine"),
        "况": conditions,
        "念": ideas,
        "证": patterns,
        "象": signs,
    }


def features(card: Card, question: str, snapshot: Snapshot) -> list[str]:
    """Nothing, if the question does not bring up such a note."""
    sentence, _ = read(question, snapshot)
    if card == "notion":
        found, letters = notions_at_hand(sentence)
        return card_features(card, sentence, letters) if found else []
    own = (card_features(card, sentence, letters) for sort, letters, _ in notes_at_hand(sentence) if sort == card)
    return next(own, [])


def examples(snapshot: Snapshot) -> Iterator[Example]:
    filler = Filler(snapshot, random.Random(SEED), slots())
    for card, name in _FILES.items():
        for want, own in templates(HERE / f"{name}.txt").items():
            assert want in (*WANTS[card], NONE), want
            for number, template in enumerate(own):
                made = (features(card, question, snapshot) for question in filler.questions(template, COPIES))
                yield from (Example(found, want, number) for found in made if found)


def report(every: list[Example]) -> None:
    """On wordings that were left out of the fit."""
    with TemporaryDirectory() as folder:
        model = fit([(e.features, e.want) for e in every if e.template % LEFT_OUT], Path(folder) / MODEL.name)
        told = [(e.want, next(iter(model.probabilities(e.features)))) for e in every if not e.template % LEFT_OUT]
    for name, is_none in (("that a note answers", False), ("that none answers", True)):
        right = [(guess == NONE) == is_none for want, guess in told if (want == NONE) == is_none]
        print(f"Of {len(right)} questions {name}, {sum(right) / len(right):.2f} are told rightly")


def main() -> None:
    with Library(offline=True).open() as snapshot:
        every = list(examples(snapshot))
    report(every)
    fit([(example.features, example.want) for example in every], MODEL, least_count=3)


if __name__ == "__main__":
    main()
