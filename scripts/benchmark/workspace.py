"""The books, questions and stores that are timed. Each is made when first needed, and kept for later runs."""

import json
import shutil
import sys
from argparse import Namespace
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zlib import crc32

from .kinds import KINDS
from .measure import ROOT, Command, RunError, Timing, run, whole

SAMPLER, SHARED, DEFAULT, LARGE = "sampler", "peer's books", "40 books", "large"
EARLIER = "40 books, earlier release"
QUESTION_CHARS, ESSAY_CHARS, PDF_PAGES = 2_000, 100_000, 500
TCM = Path(sys.executable).with_name("tcm")
_PROGRAMS = Path(__file__).with_name("programs")
_OFFLINE = {"HF_HUB_OFFLINE": "1", "ANONYMIZED_TELEMETRY": "False"}


def program(name: str, python: Path | str = sys.executable) -> list[str | Path]:
    # -P keeps the neighbouring programs from shadowing installed modules.
    return [python, "-P", _PROGRAMS / f"{name}.py"]


class Workspace:
    def __init__(self, options: Namespace) -> None:
        self.options = options
        self.folder: Path = options.work
        self._current: set[str] = set()

    @cached_property
    def questions(self) -> list[str]:
        # The questions on scope are left out: most are declined at once, which would flatter tcm.
        questions = self._question_set("lay") + self._question_set("study")
        return Random(0).sample(questions, len(questions))

    @property
    def long_question(self) -> str:
        # Lay complaints run together read as an emergency, which is answered with no retrieval.
        return "".join(islice(cycle("".join(self._question_set("study"))), QUESTION_CHARS))

    @cached_property
    def inputs(self) -> Path:
        folder = self.folder / "inputs"
        if not (folder / "sizes.json").exists():
            folder.mkdir(parents=True, exist_ok=True)
            run(Command([*program("inputs"), folder], {"TCM_HOME": str(folder), "PYTHONPATH": str(ROOT)}))
        return folder

    def lines(self, name: str) -> list[str]:
        """Questions, quotations, names or phrases."""
        return self.questions if name == "questions" else (self.inputs / f"{name}.txt").read_text("utf-8").split("\n")

    @cached_property
    def sizes(self) -> dict[str, int]:
        """Characters by title, the oldest book first."""
        return dict(json.loads((self.inputs / "sizes.json").read_text()))

    @cached_property
    def shared_titles(self) -> list[str]:
        if unknown := set(self.options.peer_books) - set(self.sizes):
            raise SystemExit(f"not among the default books: {' '.join(unknown)}")
        titles: list[str] = []
        for title in self.sizes:
            if sum(map(self.sizes.__getitem__, titles)) < self.options.peer_characters:
                titles.append(title)
        return self.options.peer_books or titles

    @property
    def shared_characters(self) -> int:
        return sum(self.sizes[title] for title in self.shared_titles)

    @cached_property
    def shared(self) -> Path:
        """Holds the text files that both sides ingest, and each side's index of them."""
        folder = self.folder / f"shared-{crc32(' '.join(self.shared_titles).encode()):08x}"
        (folder / "books").mkdir(parents=True, exist_ok=True)
        for title in self.shared_titles:
            shutil.copy(self.inputs / "books" / f"{title}.txt", folder / "books")
        return folder

    def tcm(self, library: str, *arguments: str | Path, stdin: Sequence[str] = ()) -> Command:
        return Command([TCM, *arguments], self.variables(library), stdin)

    def earlier(self, *arguments: str) -> Command:
        """An earlier release, on a store of its own making."""
        tcm, home = self.options.earlier / "bin" / "tcm", self.folder / "earlier"
        if not home.exists():
            shutil.copytree(self.inputs / "downloads", home / "downloads")
            for first in (["ingest"], ["ask", "失眠怎么治"]):
                run(Command([tcm, *first], {"TCM_HOME": str(home)}))
        return Command([tcm, *arguments], {"TCM_HOME": str(home)})

    def variables(self, library: str) -> dict[str, str]:
        """For a store that is filled and up to date."""
        variables = {"TCM_HOME": str(self._home(library))}
        if library not in self._current:
            if library in (DEFAULT, SHARED) or (library == LARGE and not self._home(library).exists()):
                run(self.ingest_command(library))
            # A question fills an empty store with the sampler, and remakes outdated vectors.
            # Between them, these also compile every table of the lexicon.
            run(Command([TCM, "ask", "--batch", "-"], variables, list(chain(*KINDS.values()))))
            self._current.add(library)
        return variables

    def ingest_command(self, library: str) -> Command:
        home = self._home(library)
        if library == DEFAULT and not home.exists():
            # Downloading is not what is timed.
            shutil.copytree(self.inputs / "downloads", home / "downloads")
        sources = [] if library == DEFAULT else [self.options.large if library == LARGE else self.shared / "books"]
        # A large collection is likely to hold a file that cannot be read.
        return Command([TCM, "ingest", *sources], {"TCM_HOME": str(home)}, may_fail=library == LARGE)

    def ingest_afresh(self, library: str) -> Timing:
        shutil.rmtree(self._home(library), ignore_errors=True)
        return whole(self.ingest_command(library))

    def peer_ingest(self) -> Timing:
        # Renamed when whole, so that an interrupted run leaves nothing to be reused.
        partial, index = self.shared / "peer.partial", self.shared / "peer"
        for folder in (partial, index):
            shutil.rmtree(folder, ignore_errors=True)
        timing = whole(Command([*self._peer, partial, self.shared / "books"], _OFFLINE))
        partial.rename(index)
        return timing

    def peer_retrieval(self, questions: Sequence[str]) -> Command:
        if not (self.shared / "peer").exists():
            self.peer_ingest()
        return Command([*self._peer, self.shared / "peer"], _OFFLINE, questions)

    @cached_property
    def _peer(self) -> list[str | Path]:
        """An untimed ingest first leaves the model downloaded, the bytecode compiled and the files in memory."""
        peer = program("peer", self.options.peer / "bin" / "python")
        with TemporaryDirectory() as index, TemporaryDirectory() as books:
            Path(books, "a.txt").write_text("阴阳者，天地之道也。" * 300, "utf-8")
            try:
                run(Command([*peer, index, books], _OFFLINE))
            except RunError:
                run(Command([*peer, index, books], _OFFLINE | {"HF_HUB_OFFLINE": "0"}))
        return peer

    def _question_set(self, name: str) -> list[str]:
        lines = (self.options.question_sets / f"{name}.jsonl").read_text("utf-8").splitlines()
        return [" ".join(json.loads(line)["question"].split()) for line in lines]

    def _home(self, library: str) -> Path:
        if library == SHARED:
            return self.shared / "tcm"
        if library == LARGE:
            return self.options.large_home or self.folder / f"large-{crc32(bytes(self.options.large)):08x}"
        return self.folder / ("sampler" if library == SAMPLER else "default")
