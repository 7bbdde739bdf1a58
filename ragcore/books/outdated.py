"""A user's books that an earlier release read, and may have misread."""

import os
from collections.abc import Iterable

from .filenames import path_named
from .fingerprints import is_outdated, was_kept
from .model import Book

_MOST_NAMED = 5


def can_be_read_again(book: Book) -> bool:
    return is_outdated(book) and not was_kept(book.fingerprint) and os.path.isfile(path_named(book.source))


def advice(books: Iterable[Book]) -> str:
    """What to tell the user about those that could not be read again; "" if there are none."""
    if not (titles := [f"《{book.title}》" for book in books if is_outdated(book)]):
        return ""
    named = "".join(titles[:_MOST_NAMED]) + (f"等 {len(titles)} 部书" if len(titles) > _MOST_NAMED else "")
    return (
        f"{named}由旧版 tcm 读入，注码可能混进了剂量（附子¹9克成了附子19克）。"
        "原文件已移走、改动或读不了，所以照旧保留；请用 tcm ingest 文件名 重新导入。"
    )
