"""What each tool, and Chroma, contributes: the held-out figures with that part switched off.

    ablate.py [FOLDER]

The default library must be ingested. FOLDER holds the sets that are not ours to distribute. Prints a Markdown table.
"""

import sys
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from check import HELD_OUT, held_out_half
from msgspec.structs import replace
from score import SETS, read_cases

from ragcore import Library
from ragcore.agent import tools  # noqa: F401  (registers them)
from ragcore.agent.registry import TOOLS
from ragcore.store import Snapshot


def without(*names):
    return patch.dict(TOOLS, {name: replace(TOOLS[name], function=lambda *_, **__: "") for name in names})


PARTS = {
    "Everything": without(),
    **{f"No `{name}`": without(name) for name in ("rewriteQuery", "searchClassicChunks", "rerank")},
    "No `judgeNeedMoreEvidence`": without("judgeNeedMoreEvidence"),
    "No Chroma": patch.object(Snapshot, "nearest", lambda *_, **__: []),
    "No fact tools": without(*(name for name, tool in TOOLS.items() if tool.plan)),
}


def in_pairs(cases):
    """Two students' questions put at once. Both must be answered."""
    halves = zip(cases, cases[len(cases) // 2 :], strict=False)
    return [
        {"question": f"{a['question'].rstrip('？?')}？{b['question']}", "needs": a["needs"] + b["needs"], "books": []}
        for a, b in halves
    ]


def main(outside):
    names = ("lay", "study", "tasks", "more_tasks", "topics")
    sets = {name: (SETS[name][1], read_cases(HELD_OUT / f"{name}.jsonl")) for name in names}
    sets["study, in pairs"] = SETS["tasks"][1], in_pairs(sets["study"][1])
    if outside:
        sets["vignettes"] = SETS["vignettes"][1], held_out_half(outside / "vignettes.jsonl")
    library = Library(offline=True)
    print(f"| | {' | '.join(f'`{name}`' for name in sets)} |\n|---|{'---|' * len(sets)}")
    for part, change in PARTS.items():
        with change:
            scores = (
                mean(next(iter(judge(case, library.ask(case["question"]).to_json()).values())) for case in cases)
                for judge, cases in sets.values()
            )
            print(f"| {part} | {' | '.join(f'{score:.2f}' for score in scores)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
