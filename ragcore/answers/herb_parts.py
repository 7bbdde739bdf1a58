"""What a drug's entries say of its parts: 当归's head, body and tail."""

import re
from collections.abc import Sequence

from ..knowledge.remedies import Account
from ..knowledge.stretches import Stretch, sentences_of, whole
from ..text import fold
from .credit import listed, quoted
from .draft import Draft
from .excerpts import Page

_ACTS = "(?:节|用|则|能|可|者,?)?,?[止行养破补发主治散下达降宽顺润清消和安利去生]"
_ROOM, _LONGEST, _MOST_SHOWN = 420, 200, 4


def lay_out_parts(name: str, parts: Sequence[str], accounts: Sequence[Account]) -> Draft:
    """The sentences that say what most of the parts do; nothing, if none does."""
    # 头痛 and 身热 are not about the drug's head and body.
    acting = {part: re.compile(rf"(?:^|[\W用]|{re.escape(name[-1])}){part}{_ACTS}") for part in parts}

    def told(sentence: Stretch) -> list[str]:
        return [part for part, pattern in acting.items() if pattern.search(fold(sentence.text))]

    sentences = sentences_of(whole(passage) for account in accounts for passage in account.passages)
    found = [(own, sentence) for sentence in sentences if len(sentence.text) <= _LONGEST and (own := told(sentence))]
    page, covered = Page(_ROOM), set[str]()
    while found and len(page.claims) < _MOST_SHOWN:
        own, sentence = best = max(found, key=lambda pair: len(pair[0]) + len({*pair[0]} - covered))
        found.remove(best)
        if (len(own) > 1 or not covered.issuperset(own)) and page.add("", quoted([sentence], name)[0]):
            covered.update(own)
    if not covered:
        return Draft()
    summary = f"本草条目里说到{name}的{listed(part for part in parts if part in covered)}的话如下。"
    lacking = [part for part in parts if part not in covered]
    summary += f"没有找到专讲{listed(lacking)}的话。" * bool(lacking)
    return Draft(tuple(page.claims), summary, fit="partial" if lacking else "direct")
