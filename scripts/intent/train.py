"""Train the classifiers of a question's kind and scope. Needs the `models` extra and the default library.

python -m scripts.intent.train
"""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from ragcore import Library
from ragcore.question import classify
from ragcore.question.understand import read
from ragcore.question.unknown import unfamiliar_places
from scripts.linear import fit

from .examples import Filler, templates

SEED = 7
DEVELOPMENT = Path(__file__).parents[2] / "eval" / "dev"
# How often each template is filled. A complaint's own words vary the most, so those templates get more.
KIND_COPIES, SCOPE_COPIES, STORY_COPIES = 10, 12, 4


def filled(filler: Filler, name: str, copies: int) -> Iterator[tuple[str, str]]:
    for label, own in templates(name).items():
        for template in own:
            count = copies * (STORY_COPIES if "{述}" in template or "{证}" in template else 1)
            yield from ((question, label) for question in filler.questions(template, count))


def developed(*names: str) -> Iterator[str]:
    for name in names:
        yield from (json.loads(line)["question"] for line in (DEVELOPMENT / name).read_text("utf-8").splitlines())


def main() -> None:
    with Library(offline=True).open() as snapshot:
        filler = Filler(snapshot, random.Random(SEED))
        kinds = list(filled(filler, "kinds.txt", KIND_COPIES))
        kinds += [(question, "case") for question in developed("stories.jsonl")] * 3
        examples = [(classify.kind_features(*read(question, snapshot), snapshot), kind) for question, kind in kinds]
        fit(examples, classify.MODELS / "kinds.safetensors", least_count=4)

        scopes = list(filled(filler, "scopes.txt", SCOPE_COPIES))
        scopes += [(question, "classics") for question, _ in kinds[::2]]
        scopes += [(question, "classics") for question in developed("lay.jsonl", "study.jsonl", "tasks.jsonl")]
        sentences = [(read(question, snapshot)[0], scope) for question, scope in scopes]
        examples = [(classify.scope_features(s, unfamiliar_places(s, snapshot)), scope) for s, scope in sentences]
        # In a small library no word counts as unfamiliar, and the classifier must do without.
        examples += [(classify.scope_features(sentence, ()), scope) for sentence, scope in sentences[::3]]
        fit(examples, classify.MODELS / "scopes.safetensors", least_count=3)


if __name__ == "__main__":
    main()
