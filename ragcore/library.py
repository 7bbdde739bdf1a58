"""The public face of the package. Each method imports what it needs, so that a quick command stays quick."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from msgspec.structs import replace

from . import compiled, limits, paths
from .books import outdated
from .errors import TcmError, UsageError
from .question.shelves import Limit, Shelf
from .question.titles import removable
from .store import Snapshot, Store, StoredBook
from .store.indexes import EmbedderChangedError
from .text import key, printable

if TYPE_CHECKING:
    from .agent.chat_model.earlier import Earlier
    from .agent.events import Event
    from .answers.answer import Answer
    from .books import Book
    from .ingest import IngestReport
    from .knowledge.explain import Explained
    from .knowledge.show import Opened
    from .llm.client import Client
    from .llm.endpoint import Endpoint
    from .progress import Progress
    from .quotations.verdict import Verdict
    from .search.exact import Occurrences
    from .search.pipeline import Found
    from .search.rank import Reranker
    from .settings import ModelChoice


def _quiet(message: str, done: int, total: int) -> None:
    pass


class Library:
    """The books in one folder (`TCM_HOME` unless given). It may be shared between threads."""

    def __init__(
        self,
        home: Path | str | None = None,
        *,
        embedder: str | None = None,
        reranker: str | None = None,
        model: ModelChoice | None = None,
        offline: bool = False,
    ):
        """`model` goes before the TCM_ variables and the settings file. `offline` uses no model, whatever they say."""
        self.store = Store(Path(home).absolute() if home else paths.home(), embedder, paths.chroma_url())
        compiled.keep_in(self.store.scratch_folder("compiled"))
        self._reranker_name, self._loading = reranker, False
        self._model, self._offline = model, offline
        self._has_upgraded = self._has_advised = False

    @cached_property
    def endpoint(self) -> Endpoint | None:
        """The model in force, or None for the extractive policy."""
        from .settings import resolve

        return None if self._offline else resolve(self.store.home, self._model)

    def ingest(
        self,
        *sources: Path | str,
        everything: bool = False,
        encoding: str | None = None,
        rebuild: bool = False,
        progress: Progress = _quiet,
    ) -> IngestReport:
        """Reads files, folders and catalogs; with none, the default library.

        `everything` adds the default library and the large collection. `rebuild` remakes the indexes first.
        """
        from .ingest import Ingest

        ingest = Ingest(self.store, paths.mirror(), encoding, progress)
        if everything or not (sources or (rebuild and self.books())):
            ingest.add_path(paths.packaged_corpus())
        if everything:
            ingest.add_collection()
        for source in sources:
            ingest.add_path(Path(source))
        return ingest.run(rebuild)

    def books(self, **limit: Unpack[Limit]) -> list[StoredBook]:
        """Every edition; with a limit, the best edition of each work that meets it."""
        with self.store.read() as snapshot:
            return Shelf(**limit).listing(snapshot)

    def remove(self, name: str) -> Book:
        """Takes a book, named by title, file or id, out of the store and of every index."""
        with self.store.write() as transaction:
            stored = removable(name, transaction.books)
            transaction.remove(stored)
        return stored.book

    def ask(
        self,
        question: str,
        *,
        books: Sequence[str] = (),
        select: str | None = None,
        max_steps: int | None = None,
        **limit: Unpack[Limit],
    ) -> Answer:
        *_, answer = self.stream(question, books=books, select=select, max_steps=max_steps, **limit)
        return answer  # type: ignore[return-value]

    def stream(
        self,
        question: str,
        *,
        books: Sequence[str] = (),
        select: str | None = None,
        max_steps: int | None = None,
        earlier: Earlier | None = None,
        **limit: Unpack[Limit],
    ) -> Iterator[Event]:
        """The events of `ask` as they happen; the last is the Answer. A model is told of the `earlier` turns."""
        from .agent.gates.need import immediate_reply

        text = checked(question, limits.QUESTION_CHARS)
        if not self._loading and not immediate_reply(text):
            self._start_loading()
        from .agent.ask import Request, ask
        from .agent.chat_model.earlier import Earlier
        from .agent.loop import MAX_STEPS

        if max_steps is not None and max_steps < 1:
            raise UsageError("max_steps 至少是 1")
        return ask(
            Request(
                text,
                lambda: self.open(with_vectors=True),
                Shelf(books, **limit).choose,
                lambda: self._client,
                self._reranker(),
                MAX_STEPS if max_steps is None else max_steps,
                select,
                earlier or Earlier(),
            )
        )

    def search(self, query: str, *, top: int = 10, books: Sequence[str] = (), **limit: Unpack[Limit]) -> Found:
        self._start_loading()
        from .knowledge.lookup import passages_named
        from .question.understand import understand
        from .search.pipeline import search

        text = checked(query, limits.QUESTION_CHARS)
        with self.open(with_vectors=True) as snapshot:
            chosen = Shelf(books, **limit).choose(snapshot)
            # Books that are named are a hint of what is wanted. A whole shelf is only a smaller library.
            snapshot = snapshot if books else snapshot.narrowed(chosen)
            intent = understand(text, snapshot, chosen if books else ())
            return search(intent, passages_named(intent, snapshot), snapshot, checked_top(top), self._reranker())

    def occurrences(
        self, phrase: str, *, top: int | None = None, books: Sequence[str] = (), **limit: Unpack[Limit]
    ) -> Occurrences:
        from .search.exact import occurrences

        text = checked(phrase, limits.QUESTION_CHARS)
        with self.open() as snapshot:
            return occurrences(text, snapshot, Shelf(books, **limit).choose(snapshot), top and checked_top(top))

    def show(
        self,
        name: str,
        *,
        books: Sequence[str] = (),
        select: str | None = None,
        context: int = 0,
        commentary: bool = False,
    ) -> Opened:
        from .knowledge.show import open_named, with_commentary, with_context
        from .safety.notes import passage_notes

        text = checked(name, limits.QUESTION_CHARS)
        with self.open() as snapshot:
            opened = open_named(text, snapshot, Shelf(books).choose(snapshot), select)
            if commentary and opened.passages:
                opened = with_commentary(opened, snapshot)
            if context > 0:
                opened = with_context(opened, min(context, limits.TOP), snapshot)
            return replace(opened, notes=passage_notes(opened.passages, snapshot))

    def explain(self, text: str, *, books: Sequence[str] = ()) -> Explained:
        """A word, a sentence, a clause's address or a passage's id: its source, its rendering and its hard words."""
        from .knowledge.explain import explain
        from .safety.notes import passage_notes

        text = checked(text, limits.QUESTION_CHARS)
        with self.open() as snapshot:
            explained = explain(text, snapshot, Shelf(books).choose(snapshot))
            return replace(explained, notes=passage_notes([source.quoted for source in explained.sources], snapshot))

    def verify(self, text: str) -> list[Verdict]:
        from .quotations.checking import verify

        text = checked(text, limits.ESSAY_CHARS)
        with self.open() as snapshot:
            return verify(text, snapshot)

    @contextmanager
    def open(self, *, with_vectors: bool = False) -> Iterator[Snapshot]:
        """A snapshot that can answer: an empty store gets the sampler, and what an earlier release made is remade."""
        with self.store.read() as snapshot:
            empty = not snapshot.books
            is_needed = empty or (with_vectors and _has_outdated_vectors(snapshot))
            if not is_needed and (self._has_upgraded or not _is_outdated(snapshot)):
                self._advise(snapshot)
                yield snapshot
                return
        from .books.catalog import read_catalog
        from .ingest import Ingest

        ingest = Ingest(self.store, None, None, _quiet)
        if empty:
            catalog = read_catalog(paths.packaged_corpus())
            ingest.add_sampler(catalog, catalog.listings)
        # A library that cannot be written to is still read as it is.
        with nullcontext() if is_needed else suppress(TcmError):
            self._has_upgraded = True
            ingest.run()
        with self.store.read() as snapshot:
            self._advise(snapshot)
            yield snapshot

    def _advise(self, snapshot: Snapshot) -> None:
        """Once, of the books that should be ingested again. With logging left as it is, this goes to stderr."""
        if not self._has_advised and (advice := outdated.advice(stored.book for stored in snapshot.books)):
            import logging

            logging.getLogger("ragcore").warning(advice)
        self._has_advised = True

    @cached_property
    def _client(self) -> Client | None:
        if self.endpoint is None:
            return None
        from .llm.client import Client

        return Client(self.endpoint)

    def _start_loading(self) -> None:
        """Before the first question's imports, so that the two overlap. An emergency must not fail for it."""
        if not self._loading:
            self._loading = True
            with suppress(TcmError, OSError), self.store.read() as snapshot:
                snapshot.indexes.start_loading()

    def _reranker(self) -> Reranker | None:
        if not self._reranker_name:
            return None
        from .encoders.pretrained import load_reranker

        return load_reranker(self._reranker_name)  # type: ignore[return-value]


def _is_outdated(snapshot: Snapshot) -> bool:
    return snapshot.indexes.have_old_spelling or any(outdated.can_be_read_again(s.book) for s in snapshot.books)


def _has_outdated_vectors(snapshot: Snapshot) -> bool:
    try:
        return not snapshot.indexes.embedder
    except EmbedderChangedError as change:
        if change.by_upgrade:
            return True
        raise


def checked(text: str, limit: int) -> str:
    if len(text) > limit:
        raise UsageError(f"输入有 {len(text):,} 字，超过 {limit:,} 字的上限")
    text = printable(text.replace("\r\n", "\n").replace("\r", "\n")).strip()
    if not key(text):
        raise UsageError("输入里没有文字")
    return text


def checked_top(top: int) -> int:
    if not 1 <= top <= limits.TOP:
        raise UsageError(f"--top 应在 1 到 {limits.TOP} 之间")
    return top
