"""Times tcm beside LlamaIndex + Chroma + multilingual MiniLM, and prints a Markdown report. Linux and macOS."""

import os
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from . import parts
from .install import PEER_PACKAGES, install
from .measure import ROOT, RunError
from .report import markdown
from .results import Results
from .workspace import DEFAULT, LARGE, SAMPLER, Workspace

PARTS = {
    "ingest": parts.ingest,
    "cold": parts.cold,
    "warm": parts.warm,
    "commands": parts.commands,
    "kinds": parts.kinds,
    "long": parts.long_inputs,
    "install": install,
}
_LIBRARIES = {"sampler": SAMPLER, "default": DEFAULT}


def main() -> int:
    options = _options()
    options.work.mkdir(parents=True, exist_ok=True)
    space, results = Workspace(options), Results()
    load, start = os.getloadavg()[0], time.monotonic()
    for name in options.parts:
        try:
            PARTS[name](space, results)
        except RunError as error:
            results.failures[name, "set-up"] = str(error)
    print(markdown(space, results, f"Load {load:.1f} at the start; the run took {time.monotonic() - start:.0f} s."))
    return int(bool(results.failures))


def _options() -> Namespace:
    parser = ArgumentParser("python -m scripts.benchmark", description=__doc__)
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS)[:-1], help="default: all but install")
    add("--libraries", nargs="*", choices=_LIBRARIES, default=list(_LIBRARIES), help="default: both")
    add("--work", type=_path, default=ROOT / "build" / "benchmark", metavar="FOLDER", help="keeps inputs and indexes")
    add("--peer", type=_path, metavar="VENV", help=f"a virtual environment with {' '.join(PEER_PACKAGES)}")
    add("--earlier", type=_path, metavar="VENV", help="a virtual environment with an earlier release of tcm")
    add("--peer-characters", type=_count, default=1_500_000, metavar="N", help="the oldest books that reach this size")
    add("--peer-books", nargs="+", default=[], metavar="TITLE", help="these books instead")
    add("--torch", default="torch", metavar="REQUIREMENT", help="what the install part gives the peer first")
    large = parser.add_mutually_exclusive_group().add_argument
    large("--large", type=_path, metavar="FOLDER", help="also ingest these books, once, and time tcm on them")
    large("--large-home", type=_path, metavar="HOME", help="also time tcm on this TCM_HOME; save no model in it")
    add("--repeats", type=_count, default=5, metavar="N", help="of each cold row (5)")
    add("--ingest-repeats", type=_count, default=3, metavar="N", help="of tcm's ingests and the long inputs (3)")
    add("--peer-ingest-repeats", type=int, default=1, metavar="N", help="of the peer's ingest, minutes each (1)")
    add("--questions", type=_count, default=50, metavar="N", help="inputs in each warm row (50)")
    add("--question-sets", type=_path, default=ROOT / "eval" / "heldout", metavar="FOLDER", help="lay and study.jsonl")
    options = parser.parse_args()
    for path in (options.peer and options.peer / "bin" / "python", options.large, options.large_home):
        if path and not path.exists():
            parser.error(f"{path} does not exist")
    options.libraries = [_LIBRARIES[name] for name in options.libraries]
    options.libraries += [LARGE] * bool(options.large or options.large_home)
    return options


def _path(text: str) -> Path:
    return Path(text).absolute()


def _count(text: str) -> int:
    if int(text) < 1:
        raise ArgumentTypeError("must be at least 1")
    return int(text)


if __name__ == "__main__":
    raise SystemExit(main())
