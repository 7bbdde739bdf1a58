"""What an ingest tells its caller."""

from pathlib import Path

from msgspec import Struct, field

from ..books.filenames import display_name


class Failure(Struct, frozen=True):
    path: str
    error: str


class IngestReport(Struct):
    added: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    # Listed books whose download host never answered.
    unreachable: list[str] = field(default_factory=list)
    failed: list[Failure] = field(default_factory=list)
    # Books of which the library holds only the sampler's excerpts.
    sampled: list[str] = field(default_factory=list)
    # Files that were moved, copied or passed over, and what was left out of a book or may have been misread.
    notes: list[str] = field(default_factory=list)
    rebuilt: bool = False
    # In the whole library, afterwards.
    passages: int = 0

    def fail(self, path: Path | str, reason: Exception | str) -> None:
        text = f"无法读取：{reason.strerror}" if isinstance(reason, OSError) else str(reason)
        self.failed.append(Failure(display_name(path) if isinstance(path, Path) else path, text))
