"""Fits the classifier of risky intentions: python -m scripts.risks.train. Needs a library, and the `models` extra."""

import random
from collections import Counter
from pathlib import Path

from ragcore import Library
from ragcore.safety.intentions import NONE, WEIGHTS, features, likeliest
from scripts.intent.examples import Filler, templates
from scripts.linear import fit

EXAMPLES = Path(__file__).with_name("examples.txt")
SEED, COPIES, ORDINARY_COPIES = 7, 30, 2
# One template in so many is kept from the first fit, to measure it.
KEPT_ASIDE = 5


def main() -> None:
    rng = random.Random(SEED)
    groups = [(label, template, COPIES) for label, own in templates(str(EXAMPLES)).items() for template in own]
    groups += [(NONE, template, ORDINARY_COPIES) for own in templates("kinds.txt").values() for template in own]
    groups += [(NONE, "{述}", ORDINARY_COPIES)] * 700
    rng.shuffle(groups)
    with Library().open() as snapshot:
        filler = Filler(snapshot, rng)
        made = [[(text, label) for text in filler.questions(template, copies)] for label, template, copies in groups]

    trained = [pair for n, pairs in enumerate(made) if n % KEPT_ASIDE for pair in pairs]
    trial = fit([(features(text), label) for text, label in trained], WEIGHTS)
    tested = [pair for pairs in made[::KEPT_ASIDE] for pair in pairs]
    right = Counter(label for text, label in tested if likeliest(trial, text) == label)
    for label, count in Counter(label for _, label in tested).items():
        print(f"{label}: {right[label] / count:.3f} of {count} from templates kept aside")
    fit([(features(text), label) for pairs in made for text, label in pairs], WEIGHTS)


if __name__ == "__main__":
    main()
