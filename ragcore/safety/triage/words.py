"""A message as the network reads it: its tokens, and the sign that each belongs to."""

from functools import cache

from ...lexicon import normalize
from ...lexicon.entries import DATA
from ...lexicon.matcher import Terms
from ...regex import regex

# An English word counts by its first letters, so that "bleed" and "bleeding" are one.
_STEM = 5
_TOKEN = regex(r"[a-z]+|\w|[^\w\s]+")
_APOSTROPHES = str.maketrans("", "", "'’")
# About the longest message in training.
_STRETCH = 80
PAUSE = ","
NO_SIGN = ""


def tokens(message: str) -> list[str]:
    """Characters, stems of English words and pauses. Script, width, case and spaces make no difference."""
    found = _TOKEN.findall(normalize(message).translate(_APOSTROPHES))
    return [token[:_STEM] if token.isalnum() else PAUSE for token in found]


def stretches(words: list[str]) -> list[list[str]]:
    """A long message in overlapping parts. A short one has none."""
    starts = range(0, len(words) - _STRETCH // 2, _STRETCH // 2) if len(words) > _STRETCH else ()
    return [words[start : start + _STRETCH] for start in starts]


def signs(words: list[str]) -> list[str]:
    known = sign_words()
    found = [known.meanings.get(word, NO_SIGN) for word in words]
    # One character a token, so that the matcher's offsets are those of the tokens.
    for start, end, sign in known.find("".join("_" if word.isascii() and word.isalpha() else word for word in words)):
        found[start:end] = [sign] * (end - start)
    return found


@cache
def sign_words() -> Terms[str]:
    lines = normalize((DATA / "signs.txt").read_text("utf-8")).splitlines()
    rows = [line.split() for line in lines if line and not line.startswith("#")]
    return Terms({word[:_STEM] if word.isascii() else word: sign for sign, *words in rows for word in words})
