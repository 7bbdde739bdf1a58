"""What is in the library, and what an ingest did."""

from collections.abc import Iterator
from typing import Any

from ragcore.books.dynasties import dated
from ragcore.books.model import GENRE_NAMES

from ..output import Line, line

_MOST_LISTED = 20


def book_lines(result: dict[str, Any]) -> Iterator[Line]:
    books = result["books"]
    for book in books:
        author = "·".join(filter(None, [book["dynasty"], book["author"]]))
        size = f"{book['characters']:,} 字，{book['passages']:,} 段"
        about = "  ".join(filter(None, [author, _date(book), GENRE_NAMES[book["genre"]][0], size]))
        yield Line([(f"《{book['title']}》", "bold"), (about, "")])
        if book["witness"]:
            yield line(f"《{book['work']}》的别本或其中一部分，只供核对；用 --book {book['id']} 可单查", "dim", 2)
        source = book["source"] if book["origin"] == "user" else book["source"].partition("#")[0]
        yield line(f"{book['id']}  {book['edition']}  {source}", "dim", 2)
        yield from (line(f"副本  {copy}", "dim", 12) for copy in book["copies"])
    works = [book for book in books if not book["witness"]]
    total = sum(book["characters"] for book in works)
    others = f"另有别本 {len(books) - len(works)} 部。" * (len(works) < len(books))
    yield line(f"共 {len(works)} 部，{total:,} 字。{others}" if books else "书库是空的，请运行 tcm ingest。")


def _date(book: dict[str, Any]) -> str:
    date = "" if book["year"] is None else dated(book["year"])
    return f"{date}（年代或作者存疑）" if book["doubtful"] else date


def removal(result: dict[str, Any]) -> list[Line]:
    lines = [line(f"已移除《{result['removed'][0]}》（{result['edition']}）。")]
    if result["copies"]:
        lines.append(line(f"相同的副本 {_listed(result['copies'])} 也随之移出；要保留，请对它运行 tcm ingest。"))
    return lines


def ingest_summary(report: dict[str, Any]) -> list[Line]:
    counts = [("导入", report["added"]), ("未变", report["unchanged"]), ("失败", report["failed"])]
    done = ["已重建索引"] * report["rebuilt"] + [f"{verb} {len(books)} 部" for verb, books in counts if books]
    return [line(f"{'，'.join(done) or '没有改动'}；书库现有 {report['passages']:,} 段。")]


def ingest_problems(report: dict[str, Any]) -> list[Line]:
    by_error: dict[str, list[str]] = {}
    for failure in report["failed"]:
        by_error.setdefault(failure["error"], []).append(failure["path"])
    lines = [line(f"{_listed(paths)}：{error}", "red") for error, paths in by_error.items()]
    lines += [line(note, "dim") for note in report["notes"][:_MOST_LISTED]]
    if len(report["notes"]) > _MOST_LISTED:
        lines.append(line(f"另有 {len(report['notes']) - _MOST_LISTED} 条同类提示，见 --json 的 notes。", "dim"))
    if missing := report["unreachable"]:
        lines.append(
            line(f"连不上 raw.githubusercontent.com，{len(missing)} 部书未能下载：{_listed(missing)}。", "yellow")
        )
        if report["sampled"]:
            lines.append(line(f"{_listed(report['sampled'])}先用内置的节选，现在就可以提问。"))
        lines.append(line("联网后再运行 tcm ingest；或把 TCM_MIRROR 设为镜像的网址或文件夹。"))
    return lines


def _listed(names: list[str]) -> str:
    return "、".join(names[:_MOST_LISTED]) + (f" 等 {len(names)} 个" if len(names) > _MOST_LISTED else "")
