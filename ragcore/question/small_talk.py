"""Messages that need no books: small talk and sums."""

from functools import cache

from ..lexicon import read_table
from ..text import key
from .arithmetic import arithmetic_reply

_LONGEST = 80


def direct_reply(question: str) -> str | None:
    """The reply, if the whole message is small talk or a sum."""
    return arithmetic_reply(question) or _small_talk(key(question))


def _small_talk(text: str) -> str | None:
    if len(text) > _LONGEST:
        return None
    phrases, replies = _phrases()
    # For each prefix that is made of known phrases, the kinds of talk in it.
    kinds: dict[int, set[str]] = {0: set()}
    for start in range(len(text)):
        if start in kinds:
            for end in range(start + 1, len(text) + 1):
                if kind := phrases.get(text[start:end]):
                    kinds.setdefault(end, kinds[start] | {kind})
    return next((reply for kind, reply in replies.items() if kind in kinds.get(len(text), ())), None)


@cache
def _phrases() -> tuple[dict[str, str], dict[str, str]]:
    table = read_table("small_talk.toml")
    phrases = {}
    for kind, entry in table.items():
        for cue in entry["phrases"].split():
            spelled = [""]
            for group in cue.split("+"):
                words = [key(word) for word in group.split("/")]
                spelled = [start + word for start in spelled for word in words]
            phrases.update(dict.fromkeys(spelled, kind))
    return phrases, {kind: entry["reply"] for kind, entry in table.items() if "reply" in entry}
