"""`--batch`: one question a line, each answered as it arrives. A line that fails does not stop the rest."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import BufferedIOBase
from itertools import chain
from typing import Any, TypeVar

import typer

from ragcore import TcmError, UsageError, limits

from . import inputs, output

Result = TypeVar("Result")
# A line as it was read, an item of a JSON array, or what was wrong with it.
Item = str | dict[str, Any] | TcmError


def run_batch(
    name: str,
    words: Sequence[str] | None,
    work: Callable[[str], Result],
    report: Callable[[Result], None],
    as_json: bool,
    workers: int = 1,
) -> None:
    """One result a line, in order. A line that fails is reported in its place."""
    if words:
        raise UsageError("--batch 不能与命令行上的问题同用")

    def attempt(item: Item) -> tuple[str, Result | TcmError]:
        question = item[:200] if isinstance(item, str) else ""
        try:
            question = _question_in(item)
            return question, work(question)
        except TcmError as error:
            return question[: limits.QUESTION_CHARS], error
        except Exception as error:
            return question[: limits.QUESTION_CHARS], TcmError(f"tcm 处理这一行时出错（{error!r}）")

    failed = False
    with inputs.opened(name) as file:
        for question, result in _in_order(attempt, _items(_lines(file)), workers):
            if not as_json:
                output.show([output.line(f"问：{question}", "bold")])
            if not isinstance(result, TcmError):
                report(result)
            elif as_json:
                output.write_json({"question": question, "status": "error", "error": str(result)})
            else:
                output.warn(str(result))
            failed |= isinstance(result, TcmError)
            if not as_json:
                output.write("")
    raise typer.Exit(int(failed))


def _chunks(file: BufferedIOBase) -> Iterator[bytes]:
    """Whole lines, as many as have arrived."""
    too_big = UsageError(f"输入超过 {limits.BATCH_BYTES:,} 字节的上限")
    if os.fstat(file.fileno()).st_size > limits.BATCH_BYTES:
        raise too_big
    pending, total = list[bytes](), 0
    while chunk := file.read1(limits.MB):
        if (total := total + len(chunk)) > limits.BATCH_BYTES:
            raise too_big
        end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r")) + 1
        if end:
            yield b"".join([*pending, chunk[:end]])
            pending = []
        pending.append(chunk[end:])
    yield b"".join(pending)


def _lines(file: BufferedIOBase) -> Iterator[str | TcmError]:
    chunks = _chunks(file)
    first = next(chunks)
    # UTF-16 cannot be split into lines as bytes.
    if first.startswith((b"\xff\xfe", b"\xfe\xff")) or first.count(0) > len(first) / 4:
        yield from inputs.decoded(b"".join([first, *chunks])).split("\n")
        return
    encoding = None
    for lines in map(bytes.splitlines, chain([first], chunks)):
        encoding = encoding or _encoding_of([line for line in lines if not line.isascii()])
        for line in lines:
            try:
                yield line.decode(encoding or "utf-8").removeprefix("\ufeff")
            except UnicodeDecodeError as error:
                yield UsageError(f"这一行的第 {error.start + 1} 个字节不合 {encoding or 'utf-8'} 编码")


def _encoding_of(lines: list[bytes]) -> str | None:
    """That of most of the lines, so that a damaged one does not decide it."""

    def sound_in(encoding: str) -> list[bytes]:
        return [line for line in lines if "\ufffd" not in line.decode(encoding, "replace")]

    if not lines or 2 * len(sound_in("utf-8")) >= len(lines):
        return "utf-8" if lines else None
    import chardet

    sample = b"\n".join(sound_in("gb18030"))
    found = chardet.detect(sample, include_encodings=["gb18030", "big5hkscs"], no_match_encoding=None)
    return found["encoding"] if sample else None


def _items(lines: Iterator[str | TcmError]) -> Iterator[Item]:
    """The lines that are not blank; or the members of a JSON array, if that is what the whole input is."""
    filled = (line for line in lines if not isinstance(line, str) or line.strip())
    first = next(filled, None)
    opening = "".join(first[:100].split())[:2] if isinstance(first, str) else ""
    if opening not in ("[", "[]", "[{", '["', "{"):
        yield from chain([] if first is None else [first], filled)
        return
    try:
        members = json.loads("\n".join(line if isinstance(line, str) else "?" for line in (first, *filled)))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"输入像是一个 JSON 数组，但不是有效的 JSON：{error}") from error
    for member in members if isinstance(members, list) else [members]:
        yield member if isinstance(member, dict) else {"question": member}


def _question_in(item: Item) -> str:
    if isinstance(item, TcmError):
        raise item
    if isinstance(item, str) and len(item) > limits.BATCH_LINE_CHARS:
        raise UsageError(f"这一行超过 {limits.BATCH_LINE_CHARS:,} 字的上限")
    if isinstance(item, str) and not item.lstrip().startswith("{"):
        return item.strip()
    try:
        question = (json.loads(item) if isinstance(item, str) else item).get("question")
    except (ValueError, RecursionError) as error:
        raise UsageError(f"这一行不是有效的 JSON：{error}") from error
    if not isinstance(question, str):
        raise UsageError('这一行缺少文字字段 "question"')
    return question


def _in_order(attempt: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    if workers == 1:
        yield from map(attempt, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor
    from queue import Queue
    from threading import Thread

    pool, outcomes = ThreadPoolExecutor(workers), Queue[Future[Result] | Exception | None](4 * workers)

    # A thread of its own reads, so that waiting for the next line holds back no answer.
    def feed() -> None:
        try:
            for item in items:
                outcomes.put(pool.submit(attempt, item))
            outcomes.put(None)
        except Exception as error:
            outcomes.put(error)

    Thread(target=feed, daemon=True).start()
    while outcome := outcomes.get():
        if isinstance(outcome, Exception):
            raise outcome
        yield outcome.result()
