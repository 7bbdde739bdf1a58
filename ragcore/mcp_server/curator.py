"""The tools that change the library. They stay out of the agent's registry, so its chat model never sees them."""

import os
from collections.abc import Iterator
from pathlib import Path

from .. import limits, reports
from ..agent.registry import Tool
from ..books.catalog import CATALOG_NAME
from ..books.filenames import display_name
from ..errors import NotFoundError, TcmError, UsageError
from ..ingest import IngestReport
from ..ingest.finding import find_files
from ..library import checked
from ..question.titles import removable
from ..reports import Json
from .caller import Caller


def curator_tools() -> list[Tool]:
    return [Tool("ingest", ingest), Tool("remove", remove)]


def ingest(caller: Caller, path: str, encoding: str | None = None) -> Json:
    """把一个文件或文件夹里的书导入书库（txt、Markdown、HTML、EPUB、Word、PDF）。只限开放的文件夹；
    相对路径从第一个开放的文件夹算起。没导入的文件及原因见 failed。encoding 通常不必填。"""
    _require_curator(caller)
    source = caller.folders[0] / path
    if "\0" in path or not _is_open(source, caller):
        raise UsageError(f"只能导入{named_folders(caller.folders)}之下的文件。")
    passed_over = IngestReport()
    # Given no files at all, `Library.ingest` would download the default books.
    if not (files := list(_permitted_files(source, caller, passed_over))):
        raise TcmError("\n".join([*(f"{f.path}：{f.error}" for f in passed_over.failed), *passed_over.notes]))
    report = caller.library.ingest(*files, encoding=encoding, progress=lambda message, *_: caller.progress(message))
    report.failed += passed_over.failed
    report.notes += passed_over.notes
    return reports.ingest_json(report)


def remove(caller: Caller, name: str) -> Json:
    """把一部书移出书库，原文件不受影响。name 是书名、文件名或 listBooks 给出的 id。只限从开放的文件夹导入的书。"""
    _require_curator(caller)
    # A source is the real path at the time of ingest. It is not resolved again: the file may be gone, or a link by now.
    own = [
        stored
        for stored in caller.library.books()
        if stored.book.origin == "user"
        and any(Path(stored.book.source).is_relative_to(display_name(folder)) for folder in caller.folders)
    ]
    try:
        chosen = removable(checked(name, limits.QUESTION_CHARS), own)
    except NotFoundError as error:
        raise NotFoundError(f"只能移除从{named_folders(caller.folders)}导入的书。就这些书而言，{error}") from error
    book = caller.library.remove(chosen.id)
    return {"removed": [book.title], "edition": book.edition}


def named_folders(folders: tuple[Path, ...]) -> str:
    return "、".join(f"“{display_name(folder)}”" for folder in folders)


def _permitted_files(source: Path, caller: Caller, passed_over: IngestReport) -> Iterator[Path]:
    """Only these reach the library, one by one, so that it never walks a folder unchecked."""
    for file in find_files(source, passed_over):
        if not _is_open(file, caller):
            # Where the link leads is not the caller's to know.
            passed_over.fail(source, "其中有一个链接指向开放的文件夹之外")
        elif file.name == CATALOG_NAME:
            passed_over.fail(file, "书目会下载和读取别处的文件，只能用 tcm ingest 导入")
        elif not os.path.isfile(file):
            passed_over.fail(file, "不是普通文件")
        else:
            yield file


def _is_open(path: Path, caller: Caller) -> bool:
    # Unlike `Path.resolve`, this does not raise on a loop of links.
    real = Path(os.path.realpath(path))
    return any(real.is_relative_to(folder) for folder in caller.folders)


def _require_curator(caller: Caller) -> None:
    if not caller.folders:
        raise UsageError("这个服务器是只读的。要导入或移除，须由运行它的人加上 --curator 文件夹。")
