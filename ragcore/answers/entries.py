"""An answer about a herb or a point: each book's entry, cut down to what was asked."""

import re
from collections.abc import Collection, Iterable, Sequence

from ..books import Passage
from ..knowledge.remedies import Account, contrasts
from ..knowledge.stretches import Stretch, Wanted, joined, nearest, opening, sentences_of, size
from ..lexicon.everyday import thing_named
from ..lexicon.glossary import NAME, senses_of
from ..lexicon.physicians import physician
from ..question.intent import Kind, Topic
from ..regex import regex
from ..search.gaps import Gap
from ..text import fold, simplify
from .credit import listed, quoted, titled
from .draft import Claim, Draft, Row, Table
from .everyday import BY_MODEL, briefly, described

# Characters of quotation in all, and for each thing that was asked in particular.
_ROOM, _ASKED_ROOM = 480, 110
_MOST_BOOKS = 3
# A sentence with less of the question's own words than this does not answer it.
_ANSWERS = 0.3
_GIST = regex(r"[^。；（\n]{4,40}")


class _Sheet:
    """Claims about one remedy, none saying again what another has."""

    def __init__(self, name: str, room: int) -> None:
        self.name, self.room = name, room
        self.claims: list[Claim] = []
        self._shown: list[Stretch] = []

    def add(self, heading: str, stretches: Iterable[Stretch]) -> None:
        fresh = joined(s for s in sentences_of(stretches) if not any(map(s.overlaps, self._shown)))
        if fresh:
            self._shown += fresh
            self.room -= size(fresh)
            self.claims.append(Claim(quoted(fresh, self.name), heading=heading))


def describe_remedy(
    topic: Topic, found: Sequence[Account], asks: Collection[Kind], wanted: Wanted, plainly: bool = False
) -> Draft:
    """`plainly` opens with what is commonly said of it today, for one who has not asked about any book."""
    if not found:
        return Draft()
    sheet, chosen = _Sheet(topic.name, _ROOM), _most_telling(found)
    cautions = [stretch for account in reversed(found) for stretch in account.cautions]
    cautions.sort(key=lambda stretch: (-round(wanted.share(stretch.key), 1), len(stretch.key) > 60))
    if Kind.CAUTION in asks:
        sheet.add("禁忌", cautions[:3])
    answering = _answering(found, wanted)
    only_where = set(asks) == {Kind.LOCATION}
    sheet.room -= min(size(answering), 2 * _ASKED_ROOM)
    for number, account in enumerate(chosen):
        if not number or sheet.room > 40:
            room = max(sheet.room * 3 // (2 * (len(chosen) - number) + 1), 90)
            gist = account.part(account.entry.nature) if only_where else _gist(account, room, len(found) == 1)
            sheet.add("定位" if only_where else "定位与主治" if topic.kind == "point" else "性味与功用", gist)
    sheet.add("与所问相关", answering)
    if only_where:
        sheet.add("主治", opening(chosen[0].part(chosen[0].entry.uses), 60))
    elif sheet.room > _ASKED_ROOM:
        sheet.add("论述", opening(_own_discussion(chosen[-1]), sheet.room))
    sheet.add("禁忌", cautions[:1])
    summary = _point_summary(topic, chosen) if topic.kind == "point" else _herb_summary(topic, chosen)
    thing = thing_named(topic.said or topic.name, topic.kind) or thing_named(topic.name, topic.kind)
    usual = f"{described(topic.said or topic.name, thing)}\n{BY_MODEL}" if thing and plainly else ""
    what = [sense.gloss for sense in senses_of(topic.name) if sense.level == NAME and plainly]
    summary = usual or "".join(f"{topic.name}：{gloss}（模型释义）。" for gloss in what[:1]) + summary
    if Kind.CAUTION in asks and not cautions:
        summary += "下面的条目没有写禁忌；没有写不等于没有。"
        return Draft(
            tuple(sheet.claims), summary, fit="partial", gaps=(Gap(f"{topic.name}的禁忌", f"{topic.name} 禁忌"),)
        )
    if Kind.CAUTION in asks:
        summary = (
            usual or f"{topic.said or topic.name}的禁忌见{listed(titled(s.book) for s in cautions[:3])}，原文如下。"
        )
    return Draft(tuple(sheet.claims), summary)


def compare_remedies(topics: Sequence[Topic], found: Sequence[Sequence[Account]], others: Sequence[Passage]) -> Draft:
    """`found` holds each remedy's entries, and `others` more passages that name two of them."""
    if not any(found):
        return Draft()
    together = _Sheet("", 0)
    together.add("并论", contrasts(topics, [account for own in found for account in own], others)[:3])
    claims, rows, lacking = list(together.claims), [], []
    for topic, own in zip(topics, found, strict=True):
        # The oldest herbal does not yet tell 苍术 from 白术.
        later = [account for account in own if not account.book.is_canon] or own
        if not later:
            lacking.append(topic.name)
            continue
        account = _most_telling(later)[0]
        entry, sheet = account.entry, _Sheet(topic.name, 0)
        sheet.add(topic.name, _gist(account, (_ROOM + together.room) // len(topics), False))
        claims += sheet.claims
        nature = entry.channel or f"{entry.taste} {_poison(account)}".strip()
        cells = {"name": topic.name, "nature": nature, "uses": _first_uses(account), "book": account.book.title}
        rows.append(Row(cells, tuple(account.passages[:1])))
    columns = {
        "name": "名称",
        "nature": "经脉" if topics[0].kind == "point" else "性味",
        "uses": "主治（节录）",
        "book": "据",
    }
    summary = f"{listed(topic.name for topic in topics)}的异同见下表，其后是各自条目的原文。"
    things = [(topic.name, thing_named(topic.name, topic.kind)) for topic in topics]
    if len(lines := [briefly(name, thing) for name, thing in things if thing]) == len(topics):
        summary = "\n".join([*lines, BY_MODEL + summary])
    if lacking:
        summary += f"{listed(lacking)}在书中没有单列的条目。"
    gaps = tuple(Gap(f"{name}的条目", name) for name in lacking if not together.claims)
    return Draft(
        tuple(claims), summary, fit="partial" if gaps else "direct", table=Table(columns, tuple(rows)), gaps=gaps
    )


def _most_telling(found: Sequence[Account]) -> list[Account]:
    """A point's fullest entry first. Of a herb's, the canon's, and then the herbals that come straight to the point."""
    if found[0].entry.kind == "point":
        return sorted(found, key=lambda account: not account.entry.uses)[: _MOST_BOOKS - 1]

    def digressiveness(account: Account) -> tuple[bool, bool, bool]:
        entry = account.entry
        is_long = bool(entry.uses) and entry.uses[0].row > entry.row
        return not account.book.is_canon, account.book.genre != "herbal", is_long or bool(entry.discussion)

    return sorted(found, key=digressiveness)[:_MOST_BOOKS]


def _gist(account: Account, room: int, alone: bool) -> list[Stretch]:
    entry = account.entry
    nature, uses = account.part(entry.nature), account.part(entry.uses)
    if any(part.overlaps(other) for part in nature for other in uses):
        return opening(uses, room)
    # A compiler signs what he adds to his predecessors' list: （时珍）.
    author = physician(account.book.author)
    signed = tuple(f"({name})" for name in author.names) if author else ()
    own = opening((s for s in sentences_of(uses) if fold(s.text).rstrip("。").endswith(signed)), room // 2)
    return [*nature, *opening(uses, (room // 2 if alone and entry.discussion else room) - size([*nature, *own])), *own]


def _own_discussion(account: Account) -> list[Stretch]:
    sentences = list(sentences_of(account.part(account.entry.discussion)))
    author = physician(account.book.author)
    says = tuple(f"{name}曰" for name in author.names) if author else ()
    return sentences[next((n for n, s in enumerate(sentences) if s.key.removeprefix("发明").startswith(says)), 0) :]


def _answering(found: Sequence[Account], wanted: Wanted) -> list[Stretch]:
    """From the two entries that say most of what is asked; from a single one, its two best places."""
    teachings = [account.teaching for account in found] if wanted else []
    best = [near for teaching in teachings if (near := nearest(teaching, wanted, _ASKED_ROOM, _ANSWERS))]
    if len(teachings) == 1 and best:
        rest = [s for s in sentences_of(teachings[0]) if not any(map(s.overlaps, best[0]))]
        best.append(nearest(rest, wanted, 0, _ANSWERS))
    best.sort(key=lambda near: -wanted.share("".join(stretch.key for stretch in near)))
    return [stretch for near in best[:2] for stretch in near]


def _first_uses(account: Account) -> str:
    """The first few things that the entry says the remedy does."""
    text = simplify("".join(stretch.text for stretch in account.part(account.entry.uses[:1])))
    text = re.sub(r"【..】|（[^（）]*）", "", text)
    phrases = (phrase for phrase in _GIST.findall(text) if not re.search("味|一名|[微大][寒温苦]|^即|[阴阳]也", phrase))
    return "，".join(re.split("[，、]", re.sub("^主|^[宣轻重通涩滑平]，", "", next(phrases, "")))[:4]).strip("， ")


def _poison(account: Account) -> str:
    """An old book's 无毒 is no assurance, so it is quoted and never repeated."""
    return "" if account.entry.toxicity == "无毒" else account.entry.toxicity


def _begins_late(account: Account) -> bool:
    """Where a transcription has lost an entry's opening, what is left begins with the drugs that it goes with."""
    return _first_uses(account).endswith(("为使", "为之使"))


def _herb_summary(topic: Topic, chosen: Sequence[Account]) -> str:
    # The oldest book's first use is seldom today's.
    account = max(chosen, key=lambda own: (bool(own.entry.taste), not _begins_late(own), own.book.year))
    entry, name = account.entry, topic.said or topic.name
    alias = f"（书中作{entry.written}）" if entry.written not in (fold(name), fold(topic.name)) else ""
    facts = [f"性味是{entry.taste}" * bool(entry.taste), _poison(account)]
    facts.append(f"功用首列“{uses}”" if (uses := _first_uses(account)) and not _begins_late(account) else "")
    told = "，".join(filter(None, facts)) or "有它的条目"
    return f"{name}{alias}，据{titled(account.book)}，{told}。"


def _point_summary(topic: Topic, chosen: Sequence[Account]) -> str:
    account = chosen[0]
    channel = next((f"属{other.entry.channel}，" for other in chosen if other.entry.channel), "")
    text = re.sub(r"（[^（）]*）", "", simplify(account.part(account.entry.nature)[0].text))
    place = re.search("(?:在|[： ])([^。]+)", text)
    where = f"位置在“{place[1].split('，刺')[0]}”" if place else "条目如下"
    return f"{topic.name}穴{channel}据{titled(account.book)}，{where}。"
