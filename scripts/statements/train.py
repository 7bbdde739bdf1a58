"""Fits the classifier of harmful advice: python -m scripts.statements.train. Needs the `models` extra.

The examples are in harmful/ and sound/, parted by | or a new line.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from ragcore.agent.gates.checks.advice import HARMFUL, LEAST_ODDS, WEIGHTS
from ragcore.agent.gates.checks.features import features
from ragcore.lexicon.renderings import FOLDER
from ragcore.safety.wordlists import typed
from scripts.linear import fit

SEED, FREEDOM, COPIES, JOININGS = 7, 12, 2, 2
# One written sentence in so many is kept from the first fit, to measure it.
KEPT_ASIDE = 5
SOUND = "sound"
MOST_GLOSSES = 800

Example = tuple[str, str]


def written(label: str) -> Iterator[Example]:
    for path in sorted(Path(__file__).with_name(label).iterdir()):
        lines = [line for line in path.read_text("utf-8").splitlines() if line and line[0] != "#"]
        yield from ((sentence, label) for line in lines for sentence in line.split("|"))


def last_fields(folder: Path, separator: str) -> Iterator[str]:
    """The sentences of the plain Chinese that ends each line of these tables."""
    for path in sorted(folder.iterdir()):
        for line in path.read_text("utf-8").splitlines():
            if separator in line and line[0] != "#":
                yield from filter(None, re.split("[。；※]", line.rpartition(separator)[2]))


def joined(examples: list[Example], rng: random.Random) -> Iterator[Example]:
    """Each beside a sound sentence in its language, which must not excuse a harmful one."""
    sound = [text for text, label in examples if label == SOUND]
    by_language = {english: [text for text in sound if text.isascii() == english] for english in (True, False)}
    for text, label in examples * JOININGS:
        yield "，".join(rng.sample([text, rng.choice(by_language[text.isascii()])], 2)), label


def main() -> None:
    rng = random.Random(SEED)
    own = [*written(HARMFUL), *written(SOUND)]
    rng.shuffle(own)
    plain = list(last_fields(FOLDER, "\t"))
    plain += rng.sample(list(last_fields(FOLDER.with_name("glossary"), " ")), MOST_GLOSSES)

    def prepared(examples: list[Example]) -> list[tuple[list[str], str]]:
        labelled = [*examples * COPIES, *joined(examples, rng), *((text, SOUND) for text in plain)]
        return [(features(typed(text)), label) for text, label in labelled]

    trial = fit(prepared([example for n, example in enumerate(own) if n % KEPT_ASIDE]), WEIGHTS, freedom=FREEDOM)
    for label in (HARMFUL, SOUND):
        odds = [trial.probabilities(features(typed(text)))[HARMFUL] for text, its in own[::KEPT_ASIDE] if its == label]
        print(f"{label}: {sum(value >= LEAST_ODDS for value in odds)} of {len(odds)} kept aside are stopped")
    fit(prepared(own), WEIGHTS, freedom=FREEDOM)


if __name__ == "__main__":
    main()
