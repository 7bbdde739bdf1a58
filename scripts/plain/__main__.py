"""Lists what is still to be rendered, and takes renderings in: python -m scripts.plain --help"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ragcore import Library
from ragcore.lexicon.renderings import FOLDER, NOTE, SKIPPED, mark_of

from .checks import faults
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
def add(work: str, file: Path) -> None:
    """Takes lines of `LABEL rendering`. One that fails a check is reported and left out; the others are saved."""
    units, done, refused = {unit.label: unit for unit in _units(work)}, _read(work), 0
    for line in filter(str.strip, file.read_text("utf-8").splitlines()):
        label, _, rendering = " ".join(line.split()).partition(" ")
        if label not in units or not rendering:
            found = ["没有这个编号，或没有译文"]
        else:
            found = [] if rendering == SKIPPED else faults(units[label].text, rendering.partition(NOTE)[0])
        if found:
            refused += 1
            print(label, "；".join(found), units[label].text if label in units else "")
        else:
            done[mark_of(units[label].text)] = units[label].place, rendering
    order = {mark_of(unit.text): position for position, unit in enumerate(units.values())}
    marks = sorted(done, key=lambda mark: order.get(mark, len(order)))
    lines = [HEADER, *(f"{done[mark][0]}\t{mark}\t{done[mark][1]}" for mark in marks)]
    _path(work).write_text("\n".join(lines) + "\n", "utf-8")
    print(f"{work}: {len(done)} saved, {refused} refused", file=sys.stderr)
    raise typer.Exit(bool(refused))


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


def _path(work: str) -> Path:
    return FOLDER / f"{work}.tsv"


def _read(work: str) -> dict[str, tuple[str, str]]:
    """Each clause's place and rendering, by its mark."""
    lines = _path(work).read_text("utf-8").splitlines()[1:] if _path(work).exists() else []
    rows = (line.split("\t") for line in lines)
    return {f"{anchors}\t{fingerprint}": (place, rendering) for place, anchors, fingerprint, rendering in rows}


if __name__ == "__main__":
    app()
