"""Text from users, books and models stays text."""

from ..regex import regex

# Terminal escape sequences, then control, invisible, direction-changing and unencodable characters.
_UNPRINTABLE = regex(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)


def printable(text: str) -> str:
    """The text without anything that a terminal would act on. Newlines and tabs stay."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", text)


def squeeze(text: str) -> str:
    """Printable text on one line, with single spaces."""
    return " ".join(printable(text).split())
