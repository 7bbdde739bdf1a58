"""What a user's book was read from: by which reader, in which encoding, from which bytes."""

from collections.abc import Sequence
from pathlib import Path
from stat import S_ISREG

from ..errors import UnreadableError
from ..limits import FILE_BYTES, MB
from .model import Book

# Raise it when the same file would give other passages, so that the next ingest reads every book again.
READER_VERSION = 2
# Follows the version of an earlier reader once this one has tried the file and could not take it.
_KEPT = f"-kept-by-{READER_VERSION}"


def file_fingerprint(path: Path, encoding: str | None = None, sequels: Sequence[Path] = ()) -> str:
    return f"{READER_VERSION}:{encoding or ''}:{'+'.join(map(_digest, (path, *sequels)))}"


def _digest(path: Path) -> str:
    # Every command asks whether a book is outdated, and few need this.
    from hashlib import file_digest

    if not S_ISREG(path.stat().st_mode):
        raise UnreadableError("不是普通文件")
    if path.stat().st_size > FILE_BYTES:
        raise UnreadableError(f"文件超过 {FILE_BYTES // MB} MB 的上限，请拆分后再导入")
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def encoding_in(fingerprint: str) -> str | None:
    return fingerprint.partition(":")[2].rpartition(":")[0] or None


def same_file(stored: str, found: str) -> bool:
    """Compares two file fingerprints. An encoding that was named once need not be named again."""
    return found in (stored, stored.replace(f":{encoding_in(stored)}:", "::"))


def same_bytes(one: str, other: str) -> bool:
    return one.rpartition(":")[2] == other.rpartition(":")[2]


def is_outdated(book: Book) -> bool:
    """Whether an earlier reader may have fused note marks into its doses. The known collections have none."""
    return book.origin == "user" and not book.collection and not book.fingerprint.startswith(f"{READER_VERSION}:")


def kept(fingerprint: str) -> str:
    return fingerprint.replace(":", f"{_KEPT}:", 1)


def was_kept(fingerprint: str) -> bool:
    return f"{_KEPT}:" in fingerprint
