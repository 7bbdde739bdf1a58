"""Several formulas or drugs that are named in one breath: 温病三宝, 大小青龙汤, 半夏、生姜、甘草三泻心汤."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ..lexicon import lexicon
from ..lexicon.landmarks import group_named
from .intent import Topic
from .remedies import remedy_topic

_JOINER, _COUNT = "[、,和与跟及]?", "(?:这?[两二三四五][个首张]?)?"


def members(text: str) -> list[Topic]:
    """`text` is normalized. Empty if it names no group."""
    topics = []
    for name in max(_sharing_an_ending(text), key=len, default=[]) or group_named(text):
        concepts = lexicon().remedies_by_name.get(name, ())
        topics.append(remedy_topic(concepts[0], name) if concepts else Topic("formula", name, (name,), said=name))
    return topics


def _sharing_an_ending(text: str) -> Iterator[list[str]]:
    """The ending may lack its 汤."""
    by_ending: dict[str, dict[str, str]] = defaultdict(dict)
    names = (formula.terms[0] for formula in lexicon().formulas)
    for name in (name for name in names if name[-2:] in text or name[-3:-1] in text):
        for cut in range(1, len(name) - 1):
            for ending in (name[cut:], name[cut:-1]):
                if len(ending) > 1 and ending in text:
                    by_ending[ending][name[:cut]] = name
    for ending, sharing in by_ending.items():
        beginning = "|".join(sorted(sharing, key=len, reverse=True))
        if len(sharing) > 1 and (run := re.search(f"((?:(?:{beginning}){_JOINER}){{2,}}){_COUNT}{ending}", text)):
            yield [sharing[found] for found in dict.fromkeys(re.findall(beginning, run[1]))]
