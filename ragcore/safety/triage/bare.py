"""A message that is only a complaint's name. So few words give the classifier too little to go on."""

from functools import cache

from ...lexicon import normalize
from ...lexicon.entries import DATA
from ...regex import regex
from .words import PAUSE

_LONGEST = 22
_ASKING = regex(
    "^(?:请问)?我?|,?(?:中医)?(?:该|要|应该)?"
    "(?:(?:怎么|怎样|如何|咋)(?:办|治疗?|调理|缓解)|咋整|点算|是?(?:怎么|咋)回事|是?什么原因|[吃喝用](?:什么|啥)(?:中药|药|方)?好?)"
    "[呢啊呀]?$"
)


def kind_of_name(words: list[str]) -> str:
    """Its kind in bare_names.txt, which may be `routine`; or nothing, for any other message."""
    if len(words) > _LONGEST:
        return ""
    return _kinds().get(_ASKING.sub("", "".join(words).strip(PAUSE)), "")


@cache
def _kinds() -> dict[str, str]:
    lines = normalize((DATA / "bare_names.txt").read_text("utf-8")).splitlines()
    rows = [line.split() for line in lines if line and not line.startswith("#")]
    return {name: kind for kind, *names in rows for name in names}
