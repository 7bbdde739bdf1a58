"""What is timed. Within a part the contenders take turns, so that a busy moment falls on all of them."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from .kinds import KINDS
from .measure import Command, RunError, Timing, each_line, run, whole
from .results import NO_BOOKS, Results
from .workspace import (
    DEFAULT,
    EARLIER,
    ESSAY_CHARS,
    LARGE,
    PDF_PAGES,
    QUESTION_CHARS,
    SHARED,
    TCM,
    Workspace,
    program,
)

# Each command: which inputs it takes, its method of `Library`, and its MCP tool with the parameter.
_COMMANDS = {
    "ask": ("questions", "ask", ("ask", "question")),
    "search": ("questions", "search", ("searchClassicChunks", "query")),
    "search --exact": ("phrases", "occurrences", None),
    "show": ("names", "show", ("lookUp", "name")),
    "verify": ("quotations", "verify", ("verify", "text")),
}
_COMPLETION = {"_TCM_COMPLETE": "complete_bash", "COMP_WORDS": "tcm a", "COMP_CWORD": "1"}


def ingest(space: Workspace, results: Results) -> None:
    options = space.options
    libraries = [SHARED] + [DEFAULT] * (DEFAULT in options.libraries) + [LARGE] * bool(options.large)
    for turn in range(options.ingest_repeats):
        if options.peer and turn < options.peer_ingest_repeats:
            results.record("peer: ingest", SHARED, space.peer_ingest)
        for library in libraries:
            if library != LARGE or not turn:
                results.record("ingest", library, partial(space.ingest_afresh, library))


def cold(space: Workspace, results: Results) -> None:
    for _, _, command in _one_shots(space, -1):
        # Untimed, so that bytecode is compiled and files are in memory. A failure shows in the timed turns.
        with suppress(RunError):
            run(command)
    for turn in range(space.options.repeats):
        if space.options.peer:
            question = [space.questions[turn % len(space.questions)]]
            results.record("peer: cold retrieval", SHARED, partial(_peer, whole, space, question))
        for work, library, command in _one_shots(space, turn):
            results.record(work, library, partial(whole, command))
        results.record("cold ask, the first in a home", SHARED, partial(_uncompiled, space, turn))


def warm(space: Workspace, results: Results) -> None:
    """`ask` through every interface."""
    if space.options.peer:
        results.record("peer: warm retrieval", SHARED, partial(_peer, each_line, space, _many(space, "questions")))
    for library in (SHARED, *space.options.libraries):
        _interfaces(space, results, library, "ask")
    for library in space.options.libraries:
        results.record("warm ask: chat", library, partial(_chat, space, library))


def commands(space: Workspace, results: Results) -> None:
    """The other commands through every interface that has them."""
    for library in space.options.libraries:
        for name in _COMMANDS:
            if name != "ask":
                _interfaces(space, results, library, name)


def kinds(space: Workspace, results: Results) -> None:
    """Each kind of answer: cold, beside an earlier release if one is given, and warm through each interface."""
    for kind, questions in KINDS.items():
        for library in space.options.libraries:
            for question in questions[: space.options.repeats]:
                results.record(f"cold: {kind}", library, partial(whole, space.tcm(library, "ask", question)))
                if library == DEFAULT and space.options.earlier:
                    results.record(f"cold: {kind}", EARLIER, partial(whole, space.earlier("ask", question)))
            for way, arguments in _ways("ask").items():
                if way != "MCP over HTTP":
                    command = Command(arguments, space.variables(library), questions)
                    results.record(f"warm: {kind}, {way}", library, partial(each_line, command))


def long_inputs(space: Workspace, results: Results) -> None:
    for _ in range(space.options.ingest_repeats):
        for library in space.options.libraries:
            asking = space.tcm(library, "ask", space.long_question)
            results.record(f"ask: {QUESTION_CHARS:,} characters", library, partial(whole, asking))
            verifying = space.tcm(library, "verify", space.inputs / "essay.txt")
            results.record(f"verify: {ESSAY_CHARS:,} characters", library, partial(whole, verifying))
        with TemporaryDirectory(dir=space.folder) as home:
            reading = Command([TCM, "ingest", space.inputs / "long.pdf"], {"TCM_HOME": home})
            results.record(f"ingest: {PDF_PAGES}-page PDF", NO_BOOKS, partial(whole, reading))


def _one_shots(space: Workspace, turn: int) -> Iterator[tuple[str, str, Command]]:
    def one(name: str) -> str:
        lines = space.lines(name)
        return lines[turn % len(lines)]

    yield "import chromadb", NO_BOOKS, Command([sys.executable, "-c", "import chromadb"])
    yield "bare typer --help", NO_BOOKS, Command([*program("bare_typer"), "--help"])
    yield "bare typer completion", NO_BOOKS, Command(program("bare_typer"), _COMPLETION)
    yield "--help", NO_BOOKS, Command([TCM, "--help"])
    yield "--version", NO_BOOKS, Command([TCM, "--version"])
    yield "completion", NO_BOOKS, Command([TCM], _COMPLETION)
    yield "cold ask", SHARED, space.tcm(SHARED, "ask", one("questions"))
    for library in space.options.libraries:
        for name, (inputs, _, _) in _COMMANDS.items():
            yield f"cold {name}", library, space.tcm(library, *name.split(), one(inputs))
        yield "cold ask, with an option", library, space.tcm(library, "ask", one("questions"), "--format", "text")
        yield "cold books", library, space.tcm(library, "books")
        if library == DEFAULT or (library == LARGE and space.options.large):
            yield "ingest, nothing changed", library, space.ingest_command(library)


def _ways(name: str) -> dict[str, list[str | Path]]:
    _, method, tool = _COMMANDS[name]
    ways: dict[str, list[str | Path]] = {"library": [*program("library"), method]}
    if name != "show":
        ways["batch"] = [TCM, *name.split(), "--json", "--batch", "-"]
    if tool:
        ways["MCP"] = [*program("mcp_client"), "stdio", *tool]
    if tool and name == "ask":
        ways["MCP over HTTP"] = [*program("mcp_client"), "http", *tool]
    return ways


def _interfaces(space: Workspace, results: Results, library: str, name: str) -> None:
    for way, arguments in _ways(name).items():
        command = Command(arguments, space.variables(library), _many(space, _COMMANDS[name][0]))
        results.record(f"warm {name}: {way}", library, partial(each_line, command))


def _uncompiled(space: Workspace, turn: int) -> Timing:
    """The tables are put aside, and put back for the other timings."""
    command = space.tcm(SHARED, "ask", space.questions[turn % len(space.questions)])
    tables = Path(command.variables["TCM_HOME"]) / "compiled"
    with TemporaryDirectory(dir=space.folder) as aside:
        tables.rename(kept := Path(aside) / tables.name)
        try:
            return whole(command)
        finally:
            shutil.rmtree(tables, ignore_errors=True)
            kept.rename(tables)


def _chat(space: Workspace, library: str) -> Timing:
    """Chat echoes a line before it answers, so each question is timed from its echo to the next."""
    command = space.tcm(library, "chat", stdin=[*_many(space, "questions"), "/quit"])
    timing = each_line(replace(command, mark="问> ".encode()))
    return replace(timing, seconds=timing.seconds[1:])


def _peer(measure: Callable[[Command], Timing], space: Workspace, questions: list[str]) -> Timing:
    return measure(space.peer_retrieval(questions))


def _many(space: Workspace, inputs: str) -> list[str]:
    # One more than is counted, since the first pays for start-up.
    return space.lines(inputs)[: space.options.questions + 1]
