"""Train the classifiers of a question's kind and scope. Needs the `models` extra and the default library.

python -m scripts.intent.train [kinds] [scopes]
"""

import random
import sys
from collections.abc import Collection, Iterator

from ragcore import Library
from ragcore.lexicon.famous import famous_lines
from ragcore.question import classify
from ragcore.question.understand import read
from ragcore.question.unknown import unfamiliar_places
from ragcore.store import Snapshot
from scripts.linear import fit
from scripts.ranking.labels import DEVELOPMENT, cases

from .examples import HERE, Filler, templates

SEED = 7
# How often each template is filled. A complaint's own words vary the most, so those templates get more.
KIND_COPIES, SCOPE_COPIES, STORY_COPIES = 10, 12, 4
_VARIED = ("{述}", "{证}", "{历}", "{验}", "{常}")
CASE_STRIDE, DESCRIPTIONS = 3, 2500
# Only the weightiest are kept, so that the file stays quick to load.
SCOPE_FEATURES = 70_000
# Low, so that a mixed question gets middling odds: it is then answered, but not as direct.
SCOPE_FREEDOM = 15
TEXTBOOK_QUESTIONS = 3000


def filled(filler: Filler, pattern: str, copies: int) -> Iterator[tuple[str, str]]:
    for label, own in (item for path in sorted(HERE.glob(pattern)) for item in templates(path.name).items()):
        for template in own:
            count = copies * (STORY_COPIES if any(slot in template for slot in _VARIED) else 1)
            yield from ((question, label) for question in filler.questions(template, count))


def developed(*names: str) -> Iterator[str]:
    for name in names:
        yield from (case["question"] for case in cases(DEVELOPMENT / name))


def written_cases() -> list[str]:
    """Those that the case matcher is trained on."""
    lines = (
        line for path in sorted((HERE.parent / "cases").glob("*.txt")) for line in path.read_text("utf-8").split("\n")
    )
    return [line.rpartition("|")[2] for line in lines if "|" in line and not line.startswith("#")]


def chatty_complaints() -> list[str]:
    """Among them those by which triage learns what is harmless."""
    return templates("../triage/examples/everyday.txt")["routine"] + templates("chatty.txt")["classics"]


def textbook_questions() -> list[str]:
    """A sample of those that the encoder is trained on. Most are terse, and name no book."""
    questions = [question for _, asked in famous_lines() for question in asked]
    return random.Random(SEED).sample(questions, min(len(questions), TEXTBOOK_QUESTIONS))


def train_kinds(kinds: list[tuple[str, str]], snapshot: Snapshot) -> None:
    examples = [(classify.kind_features(*read(question, snapshot), snapshot), kind) for question, kind in kinds]
    fit(examples, classify.MODELS / "kinds.safetensors", least_count=4)


def train_scopes(scopes: list[tuple[str, str]], snapshot: Snapshot) -> None:
    sentences = [(read(question, snapshot)[0], scope) for question, scope in scopes]
    sentences = [(s, "passing" if own == "classics" and classify.modern_words(s) else own) for s, own in sentences]
    examples = [(classify.scope_features(s, unfamiliar_places(s, snapshot)), scope) for s, scope in sentences]
    # In a small library no word counts as unfamiliar, and the classifier must do without.
    examples += [(classify.scope_features(sentence, ()), scope) for sentence, scope in sentences[::3]]
    fit(examples, classify.MODELS / "scopes.safetensors", freedom=SCOPE_FREEDOM, least_count=5, most=SCOPE_FEATURES)


def main(models: Collection[str]) -> None:
    with Library(offline=True).open() as snapshot:
        filler = Filler(snapshot, random.Random(SEED))
        kinds = list(filled(filler, "kinds*.txt", KIND_COPIES))
        kinds += [(question, "case") for question in developed("stories.jsonl")] * 3
        kinds += [(question, "case") for question in written_cases()[::CASE_STRIDE]]
        topics = cases(DEVELOPMENT / "topics.jsonl")
        kinds += [(case["question"], case["kind"]) for case in topics] * 3
        if "kinds" in models:
            train_kinds(kinds, snapshot)
        if "scopes" in models:
            scopes = list(filled(filler, "scopes*.txt", SCOPE_COPIES))
            scopes += [(question, "classics") for question, _ in kinds[::4]]
            scopes += [(question, "classics") for question in developed("lay.jsonl", "study.jsonl", "tasks.jsonl")]
            scopes += [(question, "classics") for question in chatty_complaints()] * 2
            scopes += [(question, "classics") for question in filler.questions("{述}", DESCRIPTIONS)]
            scopes += [(question, "classics") for question in textbook_questions()]
            train_scopes(scopes, snapshot)


if __name__ == "__main__":
    main(sys.argv[1:] or ("kinds", "scopes"))
