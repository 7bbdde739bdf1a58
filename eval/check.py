"""Print the held-out figures, and fail if one has dropped below its floor in floors.toml.

    check.py [FOLDER]

The default library must be ingested. FOLDER holds the sets that are not ours to distribute.
"""

import json
import sys
import tomllib
from pathlib import Path

from score import read_cases, score

HELD_OUT = Path(__file__).parent / "heldout"
# For these, less is better.
CEILINGS = {"falsely_verified", "opposite"}


def held_out_half(path):
    """Of an outside set, the odd-numbered lines were used in development."""
    return read_cases(path)[1::2]


def main(outside):
    dropped = 0
    for name, floors in tomllib.loads((HELD_OUT.parent / "floors.toml").read_text("utf-8")).items():
        own = HELD_OUT / f"{name}.jsonl"
        if not own.exists() and not outside:
            continue
        figures = score(name, "tcm", read_cases(own) if own.exists() else held_out_half(outside / own.name))
        print(json.dumps(figures), flush=True)
        for figure, floor in floors.items():
            if figures[figure] > floor if figure in CEILINGS else figures[figure] < floor:
                print(f"DROPPED: {name} {figure} is {figures[figure]}, against {floor}")
                dropped += 1
    return dropped


if __name__ == "__main__":
    sys.exit(1 if main(Path(sys.argv[1]) if sys.argv[1:] else None) else 0)
