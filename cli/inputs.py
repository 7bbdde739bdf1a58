"""Reading what was asked: arguments, standard input, a file, a choice at the prompt."""

import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from io import BufferedIOBase
from typing import cast

from ragcore import TcmError, UsageError, limits

from . import output


def opened(name: str) -> AbstractContextManager[BufferedIOBase]:
    """A file, or standard input for `-`."""
    if name == "-":
        return nullcontext(cast(BufferedIOBase, sys.stdin.buffer))
    try:
        return open(name, "rb")
    except OSError as error:
        raise TcmError(f"无法读取 {name}：{error.strerror}") from error


def read_text(name: str, most_bytes: int) -> str:
    """In whichever encoding it was saved."""
    with opened(name) as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise UsageError(f"输入超过 {most_bytes:,} 字节的上限")
    return decoded(data)


def text_argument(words: Sequence[str] | None, what: str) -> str:
    """The words joined, so that quotes around them are optional."""
    if not words:
        raise UsageError(f"请给出{what}（- 表示从标准输入读取）。用法见 --help")
    if list(words) == ["-"]:
        return read_text("-", 4 * limits.ESSAY_CHARS)
    text = " ".join(words)
    # Bytes that the locale could not decode, as from a GBK terminal.
    return decoded(os.fsencode(text)) if any("\udc80" <= character <= "\udcff" for character in text) else text


def choose(candidates: Sequence[tuple[str, str]]) -> str | None:
    """Offers (id, label) pairs by number at a terminal. Returns the id, or None if none was picked."""
    output.show([output.line(f"{number}. {label}", indent=2) for number, (_, label) in enumerate(candidates, 1)])
    try:
        reply = input(f"请选择 1-{len(candidates)}（回车取消）：").strip()
    except EOFError:
        return None
    return candidates[int(reply) - 1][0] if reply.isdecimal() and 1 <= int(reply[:9]) <= len(candidates) else None


def decoded(data: bytes) -> str:
    from ragcore.books.formats.decoding import decode
    from ragcore.errors import UnreadableError

    try:
        return decode(data) if data.strip() else ""
    except UnreadableError as error:
        # Its own advice is --encoding, which only ingest has.
        raise UnreadableError("认不出输入的编码，可能是二进制文件或含有损坏的字节；请另存为 UTF-8") from error
