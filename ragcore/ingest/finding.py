"""Which files under a path are books or catalogs."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..books.catalog import CATALOG_NAME, is_catalog, read_catalog
from ..books.filenames import display_name
from ..books.formats import OTHER_FORMATS, SUFFIXES
from ..errors import TcmError
from ..regex import regex
from .report import IngestReport

# The Kanseki Repository keeps a file for each volume: KR3e0007_001.txt.
_VOLUME_FILE = regex(r"(KR\d[a-z]\d+)_\d+\.txt")
# What a download manager appends to a file's name, or to that of a companion, until the file is complete.
_UNFINISHED = (".part", ".partial", ".crdownload", ".download", ".downloading", ".aria2", ".xltd")
_MOST_KINDS = 8
_CATALOG_TABLES = ("errata.tsv", "works.tsv", "collection.tsv")


def find_files(path: Path, report: IngestReport) -> Iterator[Path]:
    """Each by its one true path, however `path` is spelled."""
    if not os.path.exists(path):
        return report.fail(path, "没有这个文件或文件夹")
    files = list(_walk(path.resolve(), report)) if path.is_dir() else [path]
    if not files:
        report.fail(path, f"文件夹里没有可读的书（{' '.join(sorted(SUFFIXES))}）")
    for file in files:
        if file.name.endswith(_UNFINISHED) or any(os.path.exists(f"{file}{suffix}") for suffix in _UNFINISHED):
            report.notes.append(f"{display_name(file)} 尚未下载完，已跳过")
        else:
            yield file.resolve() if os.path.exists(file) else file


def parts_of(path: Path) -> list[Path]:
    """All the files of the book that this one belongs to, in order."""
    if not (volume := _VOLUME_FILE.fullmatch(path.name)):
        return [path]
    return sorted(
        {path, *(part for part in path.parent.glob(f"{volume[1]}_*.txt") if _VOLUME_FILE.fullmatch(part.name))}
    )


def _walk(folder: Path, report: IngestReport) -> Iterator[Path]:
    samplers, passed_over = set(), Counter[str]()
    for name, folders, names in os.walk(folder, onerror=lambda error: report.fail(Path(error.filename), error)):
        parent = Path(name)
        if CATALOG_NAME in names and is_catalog(parent / CATALOG_NAME):
            yield parent / CATALOG_NAME
            # Its faults are reported when it is ingested.
            with suppress(TcmError):
                samplers.add(read_catalog(parent).sampler)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and parent / name not in samplers)
        for path in (parent / name for name in sorted(names) if not name.startswith((".", "~$"))):
            if samplers and path.name in _CATALOG_TABLES:
                continue
            if path.suffix.lower() in SUFFIXES or path.suffix.lower() in OTHER_FORMATS:
                yield path
            elif not samplers and not path.name.endswith(_UNFINISHED):
                passed_over[display_name(path.suffix.lower()) or "无扩展名"] += 1
    if passed_over:
        kinds = "，".join(f"{suffix} {count} 个" for suffix, count in passed_over.most_common(_MOST_KINDS))
        report.notes.append(f"{display_name(folder)}：跳过了 {passed_over.total()} 个不是书的文件（{kinds}）")
