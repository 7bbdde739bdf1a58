"""The library on disk: passages in SQLite, with a Chroma and a tantivy index derived from them."""

from .snapshot import Section, Snapshot
from .store import Store
from .stored import StoredBook

__all__ = ["Section", "Snapshot", "Store", "StoredBook"]
