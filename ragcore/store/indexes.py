"""The published indexes, each opened when it is first needed."""

from __future__ import annotations

from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING
from zlib import crc32

from .. import text
from ..encoders import BUILTIN, Embedder, load_embedder
from ..errors import TcmError
from . import generation, integrity
from .embedded import EmbeddedVectors
from .words import WordIndex

if TYPE_CHECKING:
    from .sketches import Sketches
    from .vectors import VectorIndex


def checked_embedder(meta: dict[str, str], chosen: str | None, chroma_url: str | None) -> Embedder:
    """The embedder that made the stored vectors. Any other would mix two spaces, so it is refused."""
    name = meta["embedder"]
    if chosen and chosen != name:
        raise TcmError(
            f"书库的向量由 {name} 生成，不能与 {chosen} 混用。"
            f"去掉 --embedder 即可照常使用；要更换，请运行 tcm ingest --rebuild --embedder {chosen}"
        )
    if bool(chroma_url) != (meta["vectors"] == "server"):
        where = "在本机，但设置了" if chroma_url else "在 Chroma 服务器上，但没有设置"
        raise TcmError(f"书库的向量{where} TCM_CHROMA_URL。要迁移，请运行 tcm ingest --rebuild")
    embedder = load_embedder(name)
    if embedder.version != meta["embedder_version"]:
        raise EmbedderChangedError(f"模型 {name} 已不是建库时的那一个，请运行 tcm ingest --rebuild", name == BUILTIN)
    if meta.get("spelling", spelling()) != spelling():
        raise EmbedderChangedError("异体字表已更新，请运行 tcm ingest --rebuild", by_upgrade=True)
    return embedder


@cache
def spelling() -> str:
    """Both indexes hold text with its variant characters folded, so they depend on the table of those."""
    return f"{crc32(Path(text.__file__).with_name('variants.txt').read_bytes()):08x}"


class EmbedderChangedError(TcmError):
    def __init__(self, message: str, by_upgrade: bool) -> None:
        super().__init__(message)
        self.by_upgrade = by_upgrade


class Indexes:
    def __init__(self, root: Path, meta: dict[str, str], embedder: str | None, chroma_url: str | None) -> None:
        self.generation = meta["generation"]
        self._folder, self._meta = root / self.generation, meta
        self._chosen, self._chroma_url = embedder, chroma_url
        self._vectors: VectorIndex | EmbeddedVectors | None = None
        self._opening = Lock()
        # The runs of rows last searched for a heading, and each of their sections' first row and folded path.
        self.headings: tuple[str, list[tuple[str, str]]] = "", []

    def fault(self, thorough: bool = True) -> str | None:
        """To be `thorough` it reads every file, so it is no part of answering a question."""
        return integrity.fault(self._folder, self._meta, thorough=thorough)

    @property
    def have_old_spelling(self) -> bool:
        """Whether an earlier release folded their variant characters, so that some words would be missed."""
        return self._meta.get("spelling", spelling()) != spelling()

    def need_rebuilding(self, thorough: bool = True) -> bool:
        """Whether they are damaged, or made by an earlier release's encoder. Any other change is the user's to make."""
        try:
            return bool(self.embedder and self.fault(thorough))
        except EmbedderChangedError as change:
            if not change.by_upgrade:
                raise
            return True

    def are_outdated(self) -> bool:
        """Whether an earlier release's encoder or table of variants made them."""
        try:
            return not self.embedder
        except TcmError as error:
            return isinstance(error, EmbedderChangedError) and error.by_upgrade

    @cached_property
    def words(self) -> WordIndex:
        return WordIndex(self._checked(generation.WORDS))

    @cached_property
    def sketches(self) -> Sketches:
        from .sketches import Sketches

        return Sketches()

    @cached_property
    def embedder(self) -> Embedder:
        return checked_embedder(self._meta, self._chosen, self._chroma_url)

    @property
    def vectors(self) -> VectorIndex | EmbeddedVectors:
        with self._opening:
            if self._vectors is None:
                self._vectors = self._open_vectors(self._checked(generation.VECTORS), self._meta["collection"])
            return self._vectors

    def start_loading(self) -> None:
        """Lets embedded vectors load in the background. A fault is left for the search itself to report."""
        if not self._chroma_url and self._meta["vectors"] == "embedded":
            with suppress(TcmError):
                _ = self.vectors

    def _open_vectors(self, folder: Path, collection: str) -> VectorIndex | EmbeddedVectors:
        if not self._chroma_url:
            return EmbeddedVectors(folder, collection)
        from .vectors import VectorIndex

        return VectorIndex(folder, self._chroma_url, collection, "read", int(self._meta["next_row"]))

    def _checked(self, part: str) -> Path:
        if fault := integrity.fault(self._folder, self._meta, part):
            raise integrity.damaged_index(fault)
        return self._openable / part

    @cached_property
    def _openable(self) -> Path:
        return generation.openable(self._folder, lambda copy: integrity.is_sound_copy(copy, self._meta))
