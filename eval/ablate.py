"""What each part of retrieval contributes: the figures with that part switched off.

    ablate.py [FOLDER_WITH_PARAPHRASE]

The default library must be ingested. Prints a Markdown table.
"""

import json
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from score import SETS

from ragcore import Library, reports
from ragcore.question import subjects, understand
from ragcore.search import rank, recall, similarity
from ragcore.store.words import WordIndex

likeness, resemblances = subjects.concept_likeness, similarity.resemblances


def without_meaning(text, passages):
    return [replace(found, meaning=0.35) for found in resemblances(text, passages)]


PARTS = {
    "Everything": [],
    "No complaint or doctrine lexicon": [(understand, "match_subjects", lambda sentence: [])],
    "No encoder in matching complaints": [
        (subjects, "concept_likeness", lambda text: dict.fromkeys(likeness(text), 0.4))
    ],
    "No encoder in reranking": [(rank, "resemblances", without_meaning)],
    "No Chroma in recall": [(recall, "_nearest", lambda *_: [])],
    "No n-gram BM25 in recall": [(WordIndex, "ranked", lambda *_: [])],
    "No sentence reranking": [(rank, "rerank", lambda query, hits, reranker=None: list(hits))],
}


def figures(library, name, folder):
    rows = []
    for case in map(json.loads, (folder / f"{name}.jsonl").read_text("utf-8").splitlines()):
        if name == "paraphrase":
            reply = reports.search_json(library.search(case["question"], top=5))
        else:
            reply = library.ask(case["question"]).to_json()
        rows.append(SETS[name][1](case, reply))
    return " / ".join(f"{mean(row[key] for row in rows):.2f}" for key in rows[0] if key != "first")


def main(outside):
    sets = {"lay": Path(__file__).parent / "heldout", "study": Path(__file__).parent / "heldout"}
    sets |= {"paraphrase": outside} if outside else {}
    library = Library(offline=True)
    print(f"| | {' | '.join(f'`{name}`' for name in sets)} |\n|---|{'---|' * len(sets)}")
    for part, changes in PARTS.items():
        with ExitStack() as stack:
            for owner, attribute, replacement in changes:
                stack.enter_context(patch.object(owner, attribute, replacement))
                if attribute == "rerank":
                    stack.enter_context(patch("ragcore.retrieval.search.rerank", replacement))
            print(f"| {part} | {' | '.join(figures(library, *item) for item in sets.items())} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
