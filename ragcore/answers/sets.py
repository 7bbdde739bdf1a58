"""A closed set, whole and in order."""

from ..knowledge.sets import ClosedSet
from ..search.gaps import Gap
from .credit import listed, quoted, titled
from .draft import Claim, Draft


def lay_out_set(found: ClosedSet | None) -> Draft:
    if not found:
        return Draft()
    first, count = found.members[0][0], len(found.members)
    claims = tuple(Claim(quoted(member)) for member in found.members)
    if count == 1:
        summary = f"“{found.name}”见{first.passage.address}，原文如下。"
    else:
        summary = f"“{found.name}”见{titled(first.book)}，以下 {count} 条依次全录。"
    if found.missing:
        summary += f"书库中缺“{listed(found.missing)}”，所以不全。"
    elif not found.is_whole:
        summary += "书中可能还有未录的，不能确定已经齐全。"
    gaps = tuple(Gap(f"“{words}”一条", words) for words in found.missing)
    return Draft(claims, summary, fit="direct" if found.is_whole and not gaps else "partial", gaps=gaps)
