"""Lists what is still to be rendered, and takes renderings in: python -m scripts.plain --help"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from ragcore import Library
from ragcore.lexicon.renderings import NOTE, SKIPPED, mark_of, path_of

from .checks import dangers, faults
from .quoted import quoted_units
from .units import BY_CLAUSE, BY_SENTENCE, Unit, units_of

HEADER = "# Model-written renderings, never quotations. Place, anchors, fingerprint, rendering: see docs/plain.md."
WORKS = (*BY_CLAUSE, *BY_SENTENCE)

app = typer.Typer(add_completion=False, help=f"WORK is one of {' '.join(WORKS)}. It needs the default library.")


@app.command()
def todo(work: str, first: Annotated[int | None, typer.Option(help="At most so many")] = None) -> None:
    """Prints `LABEL source` for each clause or sentence that has no rendering."""
    done = _read(work)
    left = [unit for unit in _units(work) if mark_of(unit.text) not in done]
    print(*(f"{unit.label} {unit.text}" for unit in left[:first]), sep="\n")
    print(f"{work}: {len(done)} done, {len(left)} left", file=sys.stderr)


@app.command()
def quoted(answers: Path, first: Annotated[int, typer.Option(help="At most so many")] = 500) -> None:
    """Prints `LABEL source` for what the output of `tcm ask --batch --json` quotes with no rendering."""
    print(*(f"{unit.label} {unit.text}" for unit in _quoted(answers)[:first]), sep="\n")


@app.command()
def add(work: str, file: Path) -> None:
    """Takes lines of `LABEL rendering`, for a work or for a file of answers. One that fails a check is left out."""
    units = _units(work) if work in WORKS else _quoted(Path(work))
    raise typer.Exit(bool(save(units, file.read_text("utf-8").splitlines())))


def save(units: list[Unit], lines: list[str]) -> int:
    """Prints each line that is refused, with its fault and its source, and returns how many were."""
    by_label, refused = {unit.label: unit for unit in units}, 0
    done = {work: _read(work) for work in {unit.work for unit in units}}
    for line in filter(str.strip, lines):
        label, _, rendering = " ".join(line.split()).partition(" ")
        unit = by_label.get(label)
        found = _faults(unit, rendering) if unit and rendering else ["没有这个编号，或没有译文"]
        if unit and not found:
            done[unit.work][mark_of(unit.text)] = unit.place, rendering
        else:
            refused += 1
            print(label, "；".join(found), unit.text if unit else "")
    for work, rows in done.items():
        # A chapter's rows stay together, in the order in which they were added.
        order = {place: position for position, place in enumerate(dict.fromkeys(row[0] for row in rows.values()))}
        marks = sorted(rows, key=lambda mark: order[rows[mark][0]])
        if marks:
            text = "".join(f"{rows[mark][0]}\t{mark}\t{rows[mark][1]}\n" for mark in marks)
            path_of(work).write_text(f"{HEADER}\n{text}", "utf-8")
    return refused


def _faults(unit: Unit, rendering: str) -> list[str]:
    plain, _, note = rendering.partition(NOTE)
    if rendering == SKIPPED:
        return []
    unwarned = [] if note or unit.work in WORKS else dangers(unit.text)
    return [*faults(unit.text, plain), *(f"提到{danger}，须加按语" for danger in unwarned)]


def _quoted(answers: Path) -> list[Unit]:
    if not answers.is_file():
        raise typer.BadParameter(f"{answers} is neither a file of answers nor one of {' '.join(WORKS)}")
    lines = answers.read_text("utf-8").splitlines()
    return [unit for quotation in quoted_units(map(json.loads, lines)) for unit in quotation]


@app.command()
def review(work: str) -> None:
    """Prints each source above its rendering, for a second reader, and then the renderings whose source is gone."""
    done = _read(work)
    for unit in _units(work):
        if found := done.pop(mark_of(unit.text), None):
            print(f"{unit.label} {unit.text}\n{unit.label} {found[1]}\n")
    for mark, (place, rendering) in done.items():
        print(f"? {place} {mark.split()[0]} {rendering}")


def _units(work: str) -> list[Unit]:
    if work not in WORKS:
        raise typer.BadParameter(f"WORK is one of {' '.join(WORKS)}")
    with Library().open() as snapshot:
        return units_of(work, snapshot)


def _read(work: str) -> dict[str, tuple[str, str]]:
    """Each clause's place and rendering, by its mark."""
    lines = path_of(work).read_text("utf-8").splitlines()[1:] if path_of(work).exists() else []
    rows = (line.split("\t") for line in lines)
    return {f"{anchors}\t{fingerprint}": (place, rendering) for place, anchors, fingerprint, rendering in rows}


if __name__ == "__main__":
    app()
