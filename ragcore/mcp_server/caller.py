"""The context of one call from another agent."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..library import Library


@dataclass(frozen=True, slots=True)
class Caller:
    library: Library
    # The real paths that the operator opened to a curator. A reader has none.
    folders: tuple[Path, ...]
    progress: Callable[[str], None]
