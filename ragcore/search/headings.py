"""What a passage's headings say about whether it is on a subject."""

from functools import lru_cache

from ..books import Passage
from ..books.headings import subject
from ..question.intent import Intent
from ..regex import regex
from ..text import key

_PADDING = regex(r"^(?:治|论|辨|诸)|(?:论治|证治|门|候|论|总括|病脉证并治|病脉证治|证|症|病|方)+$")
_GROUPS = {
    "child": regex("小儿|幼科|少小|婴|痘|初生"),
    "pregnant": regex("妊娠|胎前|胎孕"),
    "postpartum": regex("产后"),
    "woman": regex("妇人|妇科|女科"),
}
# Under these, a symptom is discussed only as part of a fever, a bleeding, a sore or an injury.
_SETTINGS = regex("伤寒|[太少厥]阴|[太少]阳|阳明|痘|疹门|霍乱|温病|时气|热病|[瘟温]疫|血证|外科钤|解散|伤损|内治杂证")


def term_weight(rank: int) -> float:
    """A topic's terms are listed best first."""
    return max(1 - 0.07 * rank, 0.55)


@lru_cache(maxsize=4096)
def heading_fit(terms: tuple[str, ...], section: tuple[str, ...]) -> float:
    """1 for a section on this very subject, less for one that shares its heading with other subjects."""
    best = 0.0
    for depth, heading in enumerate(reversed(section[-2:])):
        title = subject(heading)
        core = _PADDING.sub("", title) or title
        for rank, term in enumerate(terms):
            if term in title and (len(term) > 1 or term == core):
                share = min(len(term) / len(core), 1)
                best = max(best, term_weight(rank) * (0.35 + 0.65 * share) * (0.9 if depth else 1))
    return best


@lru_cache(maxsize=4096)
def heading_key(section: tuple[str, ...]) -> str:
    return key("".join(section))


def is_for_others(intent: Intent, told: str, passage: Passage) -> bool:
    """Whether it stands in a chapter on children or on women, when the question speaks of neither."""
    place = heading_key((passage.book.title, *passage.section))
    who = intent.who | ({"woman"} if intent.who & {"pregnant", "postpartum"} else set())
    return any(sign.search(place) and not sign.search(told) for group, sign in _GROUPS.items() if group not in who)


def is_in_other_setting(told: str, passage: Passage) -> bool:
    place = heading_key((passage.book.title, *passage.section))
    return any(setting.removesuffix("证") not in told for setting in _SETTINGS.findall(place))
