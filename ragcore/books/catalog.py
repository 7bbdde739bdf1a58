"""A catalog: which editions to download, from where, and what they are."""

import re
from pathlib import Path
from typing import Any, Literal

import rtoml
from msgspec import Struct
from msgspec.structs import replace

from ..errors import TcmError
from ..text import squeeze
from .collection import COLLECTION, EDITION, pinned_files
from .errata import Erratum, read_errata
from .works import work_named

CATALOG_NAME = "catalog.toml"
SAMPLER_EDITION = "节选本"


class SourceFile(Struct, frozen=True):
    # OWNER/REPO/COMMIT/path, below the download host.
    location: str
    sha256: str
    chapter: str = ""
    # Only the text before this marker belongs to the book.
    until: str = ""


class Listing(Struct, frozen=True):
    title: str
    author: str
    dynasty: str
    year: int
    edition: str
    licence: str
    repository: str
    collection: str
    format: Literal["chapters", "jicheng", "tagged", "plain"]
    # Whether paragraphs that begin 一、 二、 are the book's clauses.
    numbered: bool
    files: tuple[SourceFile, ...]


class Catalog(Struct, frozen=True):
    listings: tuple[Listing, ...]
    errata: tuple[Erratum, ...]
    sampler: Path | None


def is_catalog(path: Path) -> bool:
    """Other programs use the same file name. A catalog with a slip in it still counts, so that the slip is reported."""
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError:
        return False
    return all(word in data for word in (b"books", b"repositor", b"sha256"))


def read_catalog(folder: Path) -> Catalog:
    path = folder / CATALOG_NAME
    try:
        table = rtoml.loads(path.read_text("utf-8-sig"))
        listings = tuple(_listing(book, table["repositories"][book["repository"]]) for book in table["books"])
        if len({(listing.repository, listing.title) for listing in listings}) < len(listings):
            raise ValueError("同一仓库里的书不能同名")
        return Catalog(
            listings=listings,
            errata=read_errata(folder / _inside(table["errata"])) if "errata" in table else (),
            sampler=folder / _inside(table["sampler"]) if "sampler" in table else None,
        )
    except KeyError as error:
        raise TcmError(f"书目缺少 {error}") from error
    except (ValueError, TypeError, AttributeError, OSError) as error:
        raise TcmError(f"书目有误：{error}") from error


def rest_of_collection(default: Catalog) -> Catalog:
    """The collection's files that the default catalog lacks, as far as they are out of copyright."""
    model = next(listing for listing in default.listings if listing.collection == COLLECTION)
    folder = model.files[0].location.rpartition("/")[0]
    listed = {file.sha256 for listing in default.listings for file in listing.files}
    listings = tuple(
        replace(
            model,
            title=work.title,
            author=work.author,
            dynasty=work.dynasty,
            year=work.year,
            edition=EDITION,
            # The few plain files never went through the converter, so its errata are not theirs.
            collection=COLLECTION if file.format == "tagged" else "",
            format=file.format,
            numbered=False,
            files=(SourceFile(f"{folder}/{file.path}", file.sha256),),
        )
        for file in pinned_files().values()
        if file.sha256 not in listed and (work := work_named(file.title)) and not work.is_in_copyright
    )
    # A title's own errata belong to the default edition alone.
    return Catalog(listings, tuple(erratum for erratum in default.errata if erratum.scope == COLLECTION), None)


def _listing(book: dict[str, Any], repository: dict[str, str]) -> Listing:
    if book["format"] not in ("chapters", "jicheng", "tagged"):
        raise ValueError(f"不认识的 format：{book['format']}")
    return Listing(
        # It also names the book's file in the sampler.
        title=_inside(squeeze(book["title"])),
        author=squeeze(book.get("author", "")),
        dynasty=squeeze(book.get("dynasty", "")),
        year=int(book["year"]),
        edition=squeeze(book["edition"]),
        licence=squeeze(repository["licence"]),
        repository=squeeze(repository["name"]),
        collection=book["repository"],
        format=book["format"],
        numbered=bool(book.get("numbered")),
        files=tuple(_source_file(file, repository) for file in book["files"]),
    )


def _inside(path: str) -> str:
    if re.search(r"(?:^|/)\.{0,2}(?:/|$)|[\\:\x00]", path):
        raise ValueError(f"路径不能指向所在的文件夹之外：{path}")
    return path


def _source_file(file: dict[str, str], repository: dict[str, str]) -> SourceFile:
    location = _inside(f"{repository['name']}/{repository['commit']}/{file['path']}")
    # The checksum is also the file's name in the cache, so nothing else may pass for one.
    if not re.fullmatch(r"[0-9a-f]{64}", file["sha256"]):
        raise ValueError(f"不是 SHA-256：{file['sha256']}")
    return SourceFile(location, file["sha256"], squeeze(file.get("chapter", "")), str(file.get("until", "")))
