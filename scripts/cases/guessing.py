"""Fits the model that guesses a finding from a figure of speech: python -m scripts.cases.guessing"""

from collections.abc import Iterator
from pathlib import Path

from ragcore.knowledge.cases.guessing import MODEL, NOTHING, features
from ragcore.lexicon import lexicon
from ragcore.lexicon.findings import read_findings
from ragcore.lexicon.vocabulary import vocabulary

from ..linear import fit

# A phrase was written for its finding alone, while a complaint's example tells other things too.
PHRASE_WEIGHT, EXAMPLES_OF_A_COMPLAINT, EXAMPLES_OF_ANOTHER = 3, 20, 2


def phrases() -> Iterator[tuple[str, str]]:
    for line in Path(__file__).with_name("phrases.tsv").read_text("utf-8").splitlines()[1:]:
        finding, told = line.split("\t")
        yield from ((phrase, finding) for phrase in told.split())


def of_the_lexicon(findings: set[str]) -> Iterator[tuple[str, str]]:
    """The examples of each complaint that is one of these findings. Those of the rest teach it to guess nothing."""
    for complaint in lexicon().complaints:
        signs, examples = read_findings(complaint.name).signs, complaint.examples.split()
        if len(signs) == 1 and signs[0] in findings:
            yield from ((told, signs[0]) for told in (*examples[:EXAMPLES_OF_A_COMPLAINT], *complaint.names))
        elif not signs:
            yield from ((told, NOTHING) for told in examples[:EXAMPLES_OF_ANOTHER])
    for wording, word in vocabulary().words.items():
        yield from ((wording, name) for name in word.present[:1] if name in findings and len(wording) > 2)


def main() -> None:
    written = list(phrases())
    examples = [*written * PHRASE_WEIGHT, *of_the_lexicon({finding for _, finding in written})]
    fit([(features(told), finding) for told, finding in examples], MODEL, freedom=40, least_count=3)


if __name__ == "__main__":
    main()
