"""Texts that are quoted whole: a closed set in its order, a verse, and the definitions of terms."""

from collections.abc import Mapping, Sequence

from ..knowledge.sets import ClosedSet, Mentions
from ..knowledge.stretches import Stretch
from ..safety.substances import pairs_of_verse
from ..search.gaps import Gap
from ..text import key
from .credit import listed, quoted, titled
from .draft import Claim, Draft, Row, Table
from .excerpts import Page

_MOST_VERSES, _SURELY_THE_VERSE = 3, 0.55
_MOST_NUMBERS = 60
_EACH_TERM, _TERMS_ROOM = 3, 640
_SIDE_BY_SIDE = "书中的辨别"


def lay_out_set(found: ClosedSet | None) -> Draft:
    if not found:
        return Draft()
    # Two members may stand in one clause.
    claims = tuple({key("".join(s.text for s in member)): Claim(quoted(member)) for member in found.members}.values())
    first, count = found.members[0][0], len(claims)
    if count == 1:
        summary = f"“{found.name}”见{first.passage.address}，原文如下。"
    else:
        summary = f"“{found.name}”见{titled(first.book)}，依次录出 {count} 条。"
    if found.missing:
        summary += f"书库中缺“{listed(found.missing)}”，所以不全。"
    elif not found.is_whole:
        summary += "书中可能还有未录的，不能确定已经齐全。"
    gaps = tuple(Gap(f"“{words}”一条", words) for words in found.missing)
    return Draft(claims, summary, fit="direct" if found.is_whole and not gaps else "partial", gaps=gaps)


def lay_out_lacking(name: str) -> Draft:
    summary = f"书库中没有找到“{name}”的原文；如有载录它的书，可用 tcm ingest 加入。"
    rows = tuple(Row({"one": one, "other": other}) for one, other in pairs_of_verse(name))
    table = Table({"one": "药", "other": "不宜同用"}, rows) if rows else None
    summary += "下表是模型整理的通行说法，不是引文。" * bool(rows)
    return Draft(summary=summary, fit="related", table=table, is_final=True)


def lay_out_mentions(found: Mentions) -> Draft:
    numbers, is_whole = found.numbers, found.total == len(found.shown)
    which = f"（第 {listed(map(str, numbers))} 条）" * (0 < len(numbers) <= _MOST_NUMBERS)
    summary = f"{titled(found.shown[0].book)}{'编号的条文' * bool(numbers)}中，字面有“{found.words}”的共 {found.total} "
    summary += f"{'条' if numbers else '处'}{which}，"
    summary += "都列在下面。" if is_whole else f"下面只录前 {len(found.shown)} 个，其余可用 tcm search 查。"
    claims = tuple(Claim(quoted([line])) for line in found.shown)
    return Draft(claims, summary, fit="direct" if is_whole else "partial", is_final=True)


def lay_out_verse(found: Sequence[tuple[float, Stretch]]) -> Draft:
    """`found` pairs each verse with the share of the question's words that it has."""
    if not found:
        return Draft()
    share, best = found[0]
    # A book may give a subject several verses in a row.
    shown = [verse for _, verse in found[:_MOST_VERSES] if verse.passage.section == best.passage.section]
    claims = tuple(Claim(quoted([verse]), heading="歌诀") for verse in shown)
    if share < _SURELY_THE_VERSE:
        return Draft(claims, f"没有找到正是所问的歌诀，相近的见{best.passage.address}。", fit="partial")
    return Draft(claims, f"歌诀见{best.passage.address}。")


def lay_out_terms(defined: Mapping[str, Sequence[Stretch]], together: Sequence[Stretch], gloss: str) -> Draft:
    """Nothing, unless the books define each term or at least set them against each other.

    `gloss` is the lexicon's account of the difference, if `together` are the statements that it rests on.
    """
    lacking = [name for name, own in defined.items() if not own]
    if lacking and not together:
        return Draft()
    page = Page(_TERMS_ROOM)
    for stretch in together if gloss else ():
        page.add(_SIDE_BY_SIDE, quoted([stretch])[0], always=True)
    # Each term has its turn before any has another.
    for turn in range(_EACH_TERM):
        for name, own in defined.items():
            for stretch in own[turn : turn + 1]:
                page.add(name, quoted([stretch])[0], always=not turn)
        for stretch in () if gloss else together[turn : turn + 1]:
            page.add(_SIDE_BY_SIDE, quoted([stretch])[0])
    told = listed(name for name in defined if name not in lacking)
    parts = [f"对{told}的界说" * bool(told), f"并论{listed(defined)}的话" * bool(together)]
    summary = f"下面是书中{'，以及'.join(filter(None, parts))}。"
    if gloss and together:
        return Draft(tuple(page.claims), f"{gloss.rstrip('。')}。")
    return Draft(tuple(page.claims), summary, gaps=tuple(Gap(f"{name}的界说", name) for name in lacking))
