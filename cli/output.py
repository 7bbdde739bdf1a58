"""Writing results: styled in a terminal, plain in a pipe. Nothing here is ever read as markup."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .lines import Line as Line
from .lines import line as line


def prepare_streams() -> None:
    # A closed stream's number must not go to the next file that is opened, so they are filled in order.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A GBK or Big5 terminal keeps its encoding; a pipe, or a locale that has no Chinese, gets UTF-8.
            keeps = stream.isatty() and "中".encode(stream.encoding, "ignore")
            stream.reconfigure(encoding=stream.encoding if keeps else "utf-8", errors="backslashreplace")


def write(text: str) -> None:
    try:
        sys.stdout.write(text + "\n")
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader (`| head`) has all it wants.
        os._exit(0)


def write_json(value: Any) -> None:
    write(json.dumps(value, ensure_ascii=False))


def show(lines: Iterable[Line], *, page: bool = False, stderr: bool = False) -> None:
    from ragcore.text import printable

    safe = [Line([(printable(text), style) for text, style in parts], indent) for parts, indent in lines]
    if (sys.stderr if stderr else sys.stdout).isatty():
        from .terminal import draw

        return draw(safe, page=page, stderr=stderr)
    texts = ((" " * indent, "".join(text for text, _ in parts)) for parts, indent in safe)
    plain = "\n".join(margin + text.replace("\n", "\n" + margin) for margin, text in texts)
    if not stderr:
        return write(plain)
    # The answer must not be lost because nobody is reading the trace.
    with suppress(OSError):
        print(plain, file=sys.stderr)


def warn(message: str) -> None:
    show([line(message, "yellow")], stderr=True)


@contextmanager
def progress(hidden: bool = False) -> Iterator[Callable[..., None]]:
    """Yields `update(message, done, total)`, which shows live on a terminal and nowhere else."""
    if hidden or not sys.stderr.isatty():
        yield lambda *_: None
        return
    from .terminal import live_progress

    with live_progress() as update:
        yield update


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()
