"""The large collection that `tcm ingest --all` draws on. Its files are known by their checksums, wherever they lie."""

from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, cast

from ..paths import packaged_corpus
from .model import Book

# Its repository's key in the default catalog, and the edition that its books are.
COLLECTION, EDITION = "xiaopangxia", "xiaopangxia 录入本"


class PinnedFile(NamedTuple):
    path: str
    # Of its work.
    title: str
    format: Literal["tagged", "plain"]
    sha256: str


def collection_file() -> Path:
    return packaged_corpus() / "collection.tsv"


def table_rows(path: Path) -> list[list[str]]:
    """Without the comments and the line that names the columns."""
    return [line.split("\t") for line in path.read_text("utf-8").splitlines() if not line.startswith("#")][1:]


@cache
def pinned_files() -> dict[str, PinnedFile]:
    """By checksum."""
    return {
        digest: PinnedFile(path, title, cast(Literal["tagged", "plain"], kind), digest)
        for path, title, kind, digest in table_rows(collection_file())
    }


def pinned_file(fingerprint: str) -> PinnedFile | None:
    """The collection's file that a user's file is, by the checksum that ends its fingerprint."""
    return pinned_files().get(fingerprint.rpartition(":")[2])


def is_collected(book: Book) -> bool:
    return book.collection == COLLECTION or book.edition == EDITION or pinned_file(book.fingerprint) is not None
