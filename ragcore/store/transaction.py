"""One change to the library, which takes effect whole, at one SQLite commit, or not at all."""

import json
import os
import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from .. import extract
from ..books import Passage
from ..books.describing import described
from ..encoders import BUILTIN, Embedder, load_embedder
from ..errors import TcmError, UnreadableError
from ..progress import Progress
from . import database, generation, hnsw_files, integrity, sketches, tables
from .aliases import successors
from .database import read_meta
from .fact_reader import FactReader
from .index_writer import IndexWriter, embedded
from .indexes import Indexes, spelling
from .snapshot import Snapshot
from .stored import Selection, StoredBook, read_books

# Every question loads Chroma's graph, so it stops growing at a little over the size of the default library.
GRAPH_PASSAGES = 80_000
_MOST_RETIRED = 0.75


def _quiet(message: str, done: int, total: int) -> None:
    pass


class Transaction:
    def __init__(
        self, connection: sqlite3.Connection, root: Path, embedder: str | None, chroma_url: str | None, thorough: bool
    ):
        self._connection, self._root = connection, root
        self._chosen, self._chroma_url = embedder, chroma_url
        self._meta = read_meta(connection)
        self._books = read_books(connection)
        self._first_new_row = int(self._meta.get("next_row", 1))
        self._retired: list[range] = []
        self._outdated_collections: list[str] = []
        self._folder: Path | None = None
        self._writer: IndexWriter | None = None
        self._facts = FactReader(connection)
        self._changed = self._is_checked = False
        self._thorough = thorough
        # How many passages it has taken in.
        self.added = 0

    @property
    def books(self) -> list[StoredBook]:
        return list(self._books.values())

    def passages(self, stored: StoredBook) -> list[Passage]:
        return list(Snapshot(self._connection, Selection(self._books), None).span(stored.rows))

    def add(self, passages: list[Passage], replaced: Sequence[StoredBook] = ()) -> None:
        """Adds one book, in place of `replaced` and of any from the same source. An UnreadableError changes nothing."""
        book = described(passages[0].book, passages)
        earlier = [stored for stored in self.books if stored.book.source == book.source or stored in replaced]
        self._check_ids(passages, earlier)
        writer = self._indexes()
        former = {id_: passage for stored in earlier for id_, passage in self._former_passages(stored).items()}
        for stored in earlier:
            self.remove(stored)
        self._forget_copy(book.source)
        first = int(self._meta.get("next_row", 1))
        rows = range(first, first + len(passages))
        self._meta["next_row"] = str(rows.stop)
        # To a large library, a user's book is added without rewriting the graph.
        is_late = book.origin == "user" and self._size() > GRAPH_PASSAGES
        stored = StoredBook(book, rows, sum(len(passage.text) for passage in passages), in_graph=False)
        self._books[first] = stored
        passages = [passage.placed(book, row) for row, passage in enumerate(passages, first)]
        self._facts.add(passages)
        tables.insert(self._connection, stored, passages)
        self._connection.executemany("REPLACE INTO aliases VALUES (?, ?)", successors(former, passages))
        self._index(writer, stored, passages, may_join_graph=not is_late)
        self.added += len(passages)

    def remove(self, stored: StoredBook) -> None:
        self._indexes().remove_words(stored.rows.start)
        # The facts of a book that has only just come must not arrive after it has gone.
        if stored.rows.start >= self._first_new_row:
            self._facts.finish()
        tables.delete(self._connection, stored)
        if self._books.pop(stored.rows.start).in_graph:
            self._retired.append(stored.rows)
            self._meta["retired"] = str(int(self._meta.get("retired", 0)) + len(stored.rows))

    def move(self, stored: StoredBook, source: str) -> None:
        """Records where a book's file is now."""
        self._forget_copy(source)
        first = stored.rows.start
        self._connection.execute("UPDATE books SET source = ? WHERE first_row = ?", (source, first))
        self._update(first, book=replace(stored.book, source=source))

    def set_fingerprint(self, stored: StoredBook, fingerprint: str) -> None:
        self._update(stored.rows.start, book=replace(stored.book, fingerprint=fingerprint))
        tables.write_book(self._connection, self._books[stored.rows.start])

    def add_copy(self, stored: StoredBook, source: str) -> None:
        self._forget_copy(source)
        self._update(stored.rows.start, copies=(*self._books[stored.rows.start].copies, source))

    def refresh_facts(self) -> None:
        """Reads the stored passages into facts again, if other extractors made those that the store has."""
        if self._meta.get("facts") == extract.version():
            return
        self._meta["facts"] = extract.version()
        self._connection.execute("DELETE FROM facts")
        self._connection.execute("DELETE FROM fact_terms")
        self._changed = "generation" in self._meta
        for first, stored in list(self._books.items()):
            passages = self.passages(stored)
            book = described(stored.book, passages)
            self._update(first, book=book)
            tables.write_book(self._connection, self._books[first])
            self._facts.add([passage.placed(book, passage.row) for passage in passages])
            self._sketch_if_missing(stored, passages)
        self._facts.finish()

    def repair(self, progress: Progress = _quiet) -> bool:
        """Rebuilds the indexes if they need it, so that no damage is copied onward. Says whether it did."""
        if self._writer or self._is_checked or not self._books:
            return False
        self._is_checked = True
        if needed := Indexes(self._root, self._meta, self._chosen, self._chroma_url).need_rebuilding(self._thorough):
            self.rebuild(progress)
        return needed

    def rebuild(self, progress: Progress = _quiet) -> None:
        """Indexes every stored book afresh."""
        self._drop_writer()
        embedder = load_embedder(self._chosen or self._meta.get("embedder", BUILTIN))
        self._retired = []
        if self._meta.get("vectors") == "server":
            self._outdated_collections.append(self._meta["collection"])
        self._meta |= {
            "embedder": embedder.name,
            "embedder_version": embedder.version,
            "vectors": "server" if self._chroma_url else "embedded",
            "collection": f"tcm-{os.urandom(8).hex()}",
            "spelling": spelling(),
            "retired": "0",
        }
        writer = self._start(embedder, new=True)
        self._books = {first: replace(stored, in_graph=False) for first, stored in self._books.items()}
        for done, stored in enumerate(sorted(self.books, key=lambda s: (s.book.supplementary, s.rows.start))):
            progress(f"重建索引：{stored.book.title}", done, len(self._books))
            self._index(writer, stored, self.passages(stored), may_join_graph=not stored.is_witness)

    def commit(self) -> None:
        if not (self._writer or self._changed):
            return
        # Chroma only marks a vector as deleted; among too many such, the graph loads slowly and loses its way.
        if int(self._meta.get("retired", 0)) > _MOST_RETIRED * self._graph_size():
            self.rebuild()
        if self._writer and self._folder:
            self._writer.flush()
            self._facts.finish()
            self._writer.finish()
            if not self._chroma_url:
                self._remove_retired_vectors(self._writer)
                if self._writer.close_vectors() and not hnsw_files.are_whole(self._folder / generation.VECTORS):
                    raise TcmError("向量索引未能完整写入。请检查磁盘空间；已有的书未受影响")
            self._meta |= {"generation": self._folder.name, **integrity.seal(self._folder, self._meta)}
        self._meta |= {
            "copies": json.dumps({first: stored.copies for first, stored in self._books.items() if stored.copies}),
            "revision": os.urandom(8).hex(),
        }
        self._connection.executemany("REPLACE INTO meta VALUES (?, ?)", self._meta.items())
        # From here the folder may be the published one. If it is not, the next writer clears it away.
        self._folder = None
        self._connection.execute("COMMIT")
        if self._writer:
            self._sweep()
        if self._chroma_url and self._writer:
            self._tidy_server(self._writer)

    def close(self) -> None:
        self._facts.close()
        self._drop_writer()

    def _drop_writer(self) -> None:
        writer, folder, self._writer, self._folder = self._writer, self._folder, None, None
        if writer:
            writer.close()
        if folder:
            shutil.rmtree(folder, ignore_errors=True)

    def _size(self) -> int:
        return sum(len(stored.rows) for stored in self.books)

    def _graph_size(self) -> int:
        return sum(len(stored.rows) for stored in self.books if stored.in_graph)

    def _index(self, writer: IndexWriter, stored: StoredBook, passages: list[Passage], may_join_graph: bool) -> None:
        """A server has its graph loaded already, so it is given every book."""
        room = GRAPH_PASSAGES - self._graph_size()
        fits = may_join_graph and not stored.book.supplementary and len(passages) <= room
        self._update(stored.rows.start, in_graph=fits or bool(self._chroma_url))
        writer.add(stored.rows.start, passages, self._books[stored.rows.start].in_graph)

    def _sketch_if_missing(self, stored: StoredBook, passages: list[Passage]) -> None:
        """For a book of an earlier release. Another embedder might take hours, and is left to a rebuild."""
        if stored.is_sketched or self._meta["embedder"] != BUILTIN:
            return
        if not Indexes(self._root, self._meta, None, self._chroma_url).are_outdated():
            sketches.insert(self._connection, stored.rows.start, embedded(passages, load_embedder(BUILTIN)), True)

    def _indexes(self) -> IndexWriter:
        if not self._books and not self._writer:
            self.rebuild()
        self.repair()
        return self._writer or self._start(load_embedder(self._meta["embedder"]), new=False)

    def _start(self, embedder: Embedder, *, new: bool) -> IndexWriter:
        self._folder = generation.start(self._root, self._meta.get("generation", ""), copy=not new)
        self._writer = IndexWriter(
            self._connection, self._folder, embedder, self._chroma_url, self._meta["collection"], new
        )
        return self._writer

    def _update(self, first: int, **changes: Any) -> None:
        self._books[first] = replace(self._books[first], **changes)
        self._changed = True

    def _forget_copy(self, source: str) -> None:
        for stored in self.books:
            if source in stored.copies:
                self._update(stored.rows.start, copies=tuple(copy for copy in stored.copies if copy != source))

    def _check_ids(self, passages: list[Passage], earlier: Sequence[StoredBook]) -> None:
        query = """SELECT book FROM passages WHERE id IN (SELECT value FROM json_each(?))
            AND book NOT IN (SELECT value FROM json_each(?)) LIMIT 1"""
        values = json.dumps([p.id for p in passages]), json.dumps([stored.rows.start for stored in earlier])
        if clash := self._connection.execute(query, values).fetchone():
            other = self._books[clash[0]].book
            raise UnreadableError(f"段落编号与《{other.title}》（{other.edition}）重复；请换一个版本名或文件名")

    def _former_passages(self, stored: StoredBook) -> dict[str, Passage]:
        """By every id that opens one of the book's passages."""
        by_row = {passage.row: passage for passage in self.passages(stored)}
        query = "SELECT id, row FROM aliases WHERE row >= ? AND row < ?"
        aliases = self._connection.execute(query, (stored.rows.start, stored.rows.stop))
        return {id_: by_row[row] for id_, row in aliases} | {passage.id: passage for passage in by_row.values()}

    def _remove_retired_vectors(self, writer: IndexWriter) -> None:
        for rows in self._retired:
            writer.vectors.remove(rows)

    def _tidy_server(self, writer: IndexWriter) -> None:
        """A server cannot be copied, so it only loses vectors after the commit. Any left behind match no passage."""
        with suppress(TcmError):
            self._remove_retired_vectors(writer)
            for collection in self._outdated_collections:
                writer.vectors.drop(collection)

    def _sweep(self) -> None:
        # A checkpoint completes only when no reader is left on an older snapshot, and so on an older generation.
        self._connection.execute(f"PRAGMA busy_timeout = {database.SWEEP_SECONDS * 1000:.0f}")
        with suppress(sqlite3.OperationalError):
            if not self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                generation.sweep(self._root, self._meta["generation"])
