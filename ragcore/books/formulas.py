"""Telling a list of drugs from directions, so that a book is not cut between them. Passage ids depend on this."""

from functools import lru_cache

from ..regex import regex
from ..text.doses import DOSE_SIGN

_COUNT = "[一二三四五六七八九十百半两]"
_ASIDE = regex(r"（[^（）]*）?")
# Today's prescriptions part their drugs with commas.
_AFTER_DOSE = regex(r"(?<=\d[g克])[，,；;]")
_PROSE = regex(r"[，,；;：:者也矣曰云则則故宜]")
DIRECTIONS = regex(
    rf"(?:[上右]|[以已]上)(?:{_COUNT}+[味昧物]|件|[为為药藥杵捣搗㕮咀锉銼剉研以用先将將各同共除细細并並切作末水]| )"
    rf"|(?:[以用加]|长流|白)?水{_COUNT}+[升斗钟鍾盅盏盞杯碗]|水煎|[共各]?[为研][细极粗]*末|每服|炼?蜜丸|加[生]?姜.{{0,8}}煎"
)
# The first character of a match of DIRECTIONS, for the same reason.
_DIRECTIONS_START = regex(rf"[上右以已用加长白水共各为研每炼蜜](?<=(?={DIRECTIONS.pattern}).)")


@lru_cache(maxsize=1024)
def is_ingredients(text: str) -> bool:
    """Whether the text is a list of drugs, told by its doses or its spacing and by having no prose."""
    if " " not in text and not DOSE_SIGN.search(text):
        return False
    text = text[: directions_start(text)].removeprefix("组成：")
    bare = _AFTER_DOSE.sub(" ", _ASIDE.sub(" ", text)).strip("。 ")
    if not bare or len(_PROSE.findall(bare)) + bare.count("主之") + bare.count("。") > len(bare) // 25:
        return False
    doses, words = len(DOSE_SIGN.findall(text)), len(bare.split())
    return (doses > 0 and len(bare) <= 11 * doses) or (words >= 3 and len(bare) <= 6 * words)


def directions_start(text: str) -> int | None:
    """Where the directions begin. How one drug is prepared stands in brackets, and is not the directions."""
    for match in _DIRECTIONS_START.finditer(text):
        nearby = max(match.start() - 80, 0)
        if text.rfind("（", nearby, match.start()) <= text.rfind("）", nearby, match.start()):
            return match.start()
    return None


def is_directions(text: str) -> bool:
    return bool(DIRECTIONS.match(text))
