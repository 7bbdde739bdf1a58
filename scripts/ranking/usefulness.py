"""Fit the odds that an answer is complete, on the development questions. Run it after `scripts.ranking.train`.

    python -m scripts.ranking.usefulness

Needs the `models` extra and the default library.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import torch
from safetensors.numpy import save_file

from eval import score
from ragcore import Library
from ragcore.agent.gates import usefulness
from ragcore.agent.gates.signs import signs
from ragcore.answers.draft import Draft

from .labels import Case, development_sets
from .networks import Networks

NETWORKS, HIDDEN, EPOCHS, BATCH, LEARNING_RATE, DECAY = 4, 8, 30, 64, 0.012, 0.15
# Of a complaint's first three quotations, this share on it makes a good answer.
ON_TOPIC = 0.6


class Judged(NamedTuple):
    signs: dict[str, float]
    is_enough: bool


def is_complete(case: Case, draft: Draft) -> bool:
    cited = [{"quote": q.text, "book": q.passage.book.title, "section": q.passage.heading} for q in draft.quotes]
    reply = {"citations": cited, "answer": "".join(quote.text for quote in draft.quotes)}
    if "phrases" in case:
        return bool(score.lay(case, reply)["on_topic"] >= ON_TOPIC)
    return "needs" in case and bool(score.tasks(case, reply)["complete"])


def judged(case: Case, library: Library) -> Iterator[Judged]:
    """Each draft whose odds are asked for, before the search and after it."""
    with patch.object(usefulness, "odds", return_value=0.0) as asked, library.open() as snapshot:
        library.ask(case["question"])
        calls = [(*call.args, *call.kwargs.values()) for call in asked.call_args_list]
        for draft, intent, hits, _, of_facts in calls:
            is_as_good = not hits and not is_complete(case, calls[-1][0])
            yield Judged(signs(draft, intent, hits, snapshot, of_facts), is_as_good or is_complete(case, draft))


def fit(examples: list[Judged]) -> dict[str, Any]:
    values = np.array([list(example.signs.values()) for example in examples], np.float32)
    networks = Networks(values, NETWORKS, HIDDEN, offset=1.0)
    inputs, truths = networks.scaled(values), torch.tensor([[float(e.is_enough)] * NETWORKS for e in examples])

    def loss(batch: list[int]) -> Any:
        return torch.nn.functional.binary_cross_entropy_with_logits(networks(inputs[batch]), truths[batch])

    networks.fit(loss, len(examples), EPOCHS, BATCH, LEARNING_RATE, DECAY)
    return networks.averaged()


def main() -> None:
    library = Library(offline=True)
    examples = [found for cases in development_sets().values() for case in cases for found in judged(case, library)]
    save_file(fit(examples), usefulness.WEIGHTS, {"features": "\t".join(examples[0].signs)})


if __name__ == "__main__":
    main()
