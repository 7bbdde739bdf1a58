"""The context of one call from another agent."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from ..library import Library


class Caller(Struct, frozen=True):
    library: Library
    # The real paths that the operator opened to a curator. A reader has none.
    folders: tuple[Path, ...]
    progress: Callable[[str], None]
