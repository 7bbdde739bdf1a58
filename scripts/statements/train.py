"""Fits the classifier of a model's own advice: python -m scripts.statements.train. Needs the `models` extra."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from ragcore.agent.gates.checks.advice import ADVICE, LEAST_ODDS, WEIGHTS, features
from ragcore.lexicon.renderings import FOLDER
from ragcore.safety.wordlists import typed
from scripts.linear import fit

SEED, FREEDOM, COPIES = 7, 30, 4
# One written sentence in so many is kept from the first fit, to measure it.
KEPT_ASIDE = 5
REPORT = "report"
MOST_GLOSSES = 1200


def written(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [sentence for line in lines if line and line[0] != "#" for sentence in line.split("|")]


def last_fields(folder: Path, separator: str) -> Iterator[str]:
    """The sentences of the plain Chinese that ends each line of these tables."""
    for path in sorted(folder.iterdir()):
        for line in path.read_text("utf-8").splitlines():
            if separator in line and line[0] != "#":
                yield from filter(None, re.split("[。；※]", line.rpartition(separator)[2]))


def main() -> None:
    rng = random.Random(SEED)
    own = [(text, label) for name, label in (("advice.txt", ADVICE), ("reports.txt", REPORT)) for text in written(name)]
    rng.shuffle(own)
    plain = list(last_fields(FOLDER, "\t"))
    plain += rng.sample(list(last_fields(FOLDER.with_name("glossary"), " ")), MOST_GLOSSES)

    def examples(pairs: list[tuple[str, str]]) -> list[tuple[list[str], str]]:
        labelled = [*pairs * COPIES, *((text, REPORT) for text in plain)]
        # Advice may follow a sound clause, so that a sound clause must not excuse it.
        labelled += [(f"{rng.choice(plain)[:16]}，{text}", label) for text, label in pairs if not text.isascii()]
        return [(features(typed(text)), label) for text, label in labelled]

    trial = fit(examples([pair for n, pair in enumerate(own) if n % KEPT_ASIDE]), WEIGHTS, freedom=FREEDOM)
    for label in (ADVICE, REPORT):
        odds = [trial.probabilities(features(typed(text)))[ADVICE] for text, its in own[::KEPT_ASIDE] if its == label]
        print(f"{label}: {sum(value >= LEAST_ODDS for value in odds)} of {len(odds)} kept aside are stopped")
    fit(examples(own), WEIGHTS, freedom=FREEDOM)


if __name__ == "__main__":
    main()
