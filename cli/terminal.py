"""The parts that need rich. Imported only when there is a terminal."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ragcore.text import printable

from .lines import Line

# These never begin a line in Chinese typesetting.
_CLOSERS = "，。、；：？！）》”’」』]"


def draw(lines: Sequence[Line], *, page: bool, stderr: bool) -> None:
    console = Console(stderr=stderr, highlight=False)
    rows = [
        Text(" " * indent) + row
        for parts, indent in lines
        for paragraph in Text.assemble(*parts).split("\n", allow_blank=True)
        for row in _wrap(paragraph, min(console.width, 110) - indent)
    ]
    os.environ.setdefault("LESS", "-R")
    with console.pager(styles=True) if page and len(rows) >= console.height else nullcontext():
        console.print(Text("\n").join(rows), soft_wrap=True)


def _wrap(text: Text, width: int) -> list[Text]:
    """rich breaks at spaces, which leaves Chinese lines half empty; this breaks anywhere but inside a Latin word."""
    plain, breaks, used, start = text.plain, list[int](), 0, 0
    for index, character in enumerate(plain):
        used += cell_len(character)
        if used > width:
            cut = index
            while cut > start + 1 and (plain[cut] in _CLOSERS or _is_latin(plain[cut - 1 : cut + 1])):
                cut -= 1
            start = cut if cut > start + 1 else index
            breaks.append(start)
            used = cell_len(plain[start : index + 1])
    return list(text.divide(breaks))


def _is_latin(pair: str) -> bool:
    return pair.isascii() and " " not in pair


@contextmanager
def live_progress() -> Iterator[Callable[..., None]]:
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(20)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)

        def update(message: str, done: int = 0, total: int = 0) -> None:
            bar.update(task, description=printable(message), completed=done, total=total or None)

        yield update
