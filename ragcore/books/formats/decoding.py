"""Bytes to text."""

import codecs
import re
from contextlib import suppress

from ...errors import UnreadableError
from ...text import fold

# With every encoding allowed, a Chinese book with one illegal byte passes for Russian.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs", "ascii"]
# Tried in turn on a file that is valid in none.
_USUAL = ("utf-8", "gb18030", "big5hkscs")
# A file is still read with one illegal byte in this many characters.
_CHARS_PER_FAULT = 500
# Chinese in the right encoding is nearly all everyday characters; in a wrong one, about half or less.
_PLAINLY_CHINESE = 0.85
_SAMPLE = 400


def _mend(error: UnicodeError) -> tuple[str, int]:
    """Windows writes € as a byte that GBK does not have. Any other stands for a lost character."""
    assert isinstance(error, UnicodeDecodeError)
    is_euro = error.encoding.startswith("gb") and error.object[error.start] == 0x80
    return ("€", error.start + 1) if is_euro else ("\ufffd", error.end)


codecs.register_error("tcm-mend", _mend)


def decode(data: bytes, encoding: str | None = None, doubts: list[str] | None = None) -> str:
    """Text with Unix line ends and no BOM. A named encoding gives way where the file is plainly in another."""
    text = _named(data, encoding) if encoding else None
    if text is None or _everyday_share(text) < _PLAINLY_CHINESE:
        found, other = _detected(data)
        if other is not None and (text is None or _everyday_share(other) > _everyday_share(text) + 0.1):
            text = other
            if encoding and doubts is not None:
                doubts.append(f"不是 {encoding} 编码，已按 {found} 读取")
    if text is None:
        cause = f"内容不合 {encoding} 编码" if encoding else "认不出编码，可能是二进制文件或含有损坏的字节"
        raise UnreadableError(f"{cause}；若是文本，请另存为 UTF-8，或在导入时用 --encoding 指明编码")
    if doubts is not None and (faults := text.count("\ufffd")):
        doubts.append(f"有 {faults} 处字节已损坏，附近的字可能有误")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _named(data: bytes, encoding: str) -> str | None:
    try:
        with suppress(UnicodeDecodeError):
            return data.decode(encoding)
        # Mending is slow, and a file in another encoding shows it from the start.
        if data[: 50 * _CHARS_PER_FAULT].decode(encoding, "replace").count("\ufffd") > 50:
            return None
        text = data.decode(encoding, "tcm-mend")
    except (LookupError, ValueError) as error:
        raise UnreadableError(f"--encoding 不认识 {encoding!r}；常用的有 utf-8、gb18030、big5、utf-16") from error
    return text if text.count("\ufffd") * _CHARS_PER_FAULT <= len(text) else None


def _detected(data: bytes) -> tuple[str, str | None]:
    import chardet

    # The whole file is the sample: a web page may open with more ASCII than the default one holds.
    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS, no_match_encoding=None)
    if found["encoding"] and (text := _named(data, found["encoding"])) is not None:
        return found["encoding"], text
    for encoding in _USUAL:
        if (text := _named(data, encoding)) and _everyday_share(text) >= _PLAINLY_CHINESE:
            return encoding, text
    return "", None


def _everyday_share(text: str) -> float:
    """Of a sample of the characters beyond ASCII, how many are Chinese punctuation or among the 6,763 of GB 2312."""
    step = len(text) // _SAMPLE + 1
    sample = [character for character in text[::step] if not character.isascii()]
    # In a page that is mostly markup, the sample has to be taken from the rest.
    if step > 1 and len(sample) < _SAMPLE // 10:
        return _everyday_share(re.sub(r"[\x00-\x7f]+", "", text))
    everyday = sum(
        c in "，。、；：？！（）《》“”「」\u3000\ufeff" or fold(c).encode("gb2312", "ignore") >= b"\xb0" for c in sample
    )
    return everyday / len(sample) if sample else 0
