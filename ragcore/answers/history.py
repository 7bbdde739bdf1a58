"""A history: a dated quotation for each stage, and how often each period uses each name."""

from collections.abc import Mapping, Sequence

from ..books import Book
from ..books.dynasties import dated
from ..knowledge.history import Stage
from ..knowledge.periods import Usage, period_of
from ..knowledge.stretches import Stretch, opening, size
from ..notes import Note
from ..search.gaps import Gap
from .credit import listed, quoted, titled
from .draft import Claim, Draft, Fit, Row, Table

_ROOM, _MOST_ROOM = 860, 150
# A few passages may have the name by chance, across a comma.
_MENTIONS = 5
_LOOKING_BACK = "书中说到古今异同的话"
_LIMITS = Note(
    "history", "这里只是书库所收之书的先后，年代是约数；更早的提出者可能不在书库里。各段的提要是本工具所加。"
)


def lay_out_history(
    subject: str,
    stages: Sequence[Stage],
    usages: Sequence[Sequence[Usage]],
    about: str = "",
    remarks: Sequence[Stretch] = (),
) -> Draft:
    """`usages` holds each name's use in every period of the library. `remarks` are the books' own on its origin."""
    if not stages:
        return Draft()
    remarks = [r for r in remarks if not any(s.change and r.overlaps(opening(s.stretches, 1)[0]) for s in stages)]
    claims = [Claim(quoted([remark], about), heading=_LOOKING_BACK) for remark in remarks]
    room = _ROOM - size(remarks)
    for number, stage in enumerate(stages):
        spare = (room - sum(later.least for later in stages[number:])) // (len(stages) - number)
        cut = opening(stage.stretches, max(min(stage.least + spare, _MOST_ROOM), stage.least, 1))
        room -= size(cut)
        heading = f"{period_of(stage.year)} · {dated(stage.year)} · {stage.speaker or titled(stage.book)}"
        claims.append(Claim(quoted(cut, about, stage.speaker), stage.change, heading))
    used = [own for own in usages if any(usage.passages for usage in own)]
    rows = tuple(
        Row({"name": usage.name, "period": usage.period, "passages": usage.passages, "rate": usage.rate})
        for own in used
        for usage in own
    )
    table = Table(
        {"name": "名称", "period": "时期", "passages": "段数", "rate": "每十万字"}, rows, bars="rate", last=True
    )
    first, last = stages[0], stages[-1]
    summary = f"{subject}的源流，按年代列出 {len(stages)} 处。其中最早的是{_told(first)}"
    summary += f"；最晚的是{_told(last)}。" if last is not first else "。"
    # A period is missing only if its books do speak of the subject.
    covered = {period_of(stage.year) for stage in stages}
    spoken = {usage.period: usage.name for own in reversed(used) for usage in own if usage.passages > _MENTIONS}
    missing = {period: name for period, name in spoken.items() if period not in covered}
    if missing:
        summary += f"{listed(missing)}的书也提到它，但没有找到专门的论述。"
    gaps = tuple(Gap(f"{period}的论述", name, _book_to_search(used, period)) for period, name in missing.items())
    fit: Fit = "partial" if len(covered) < 2 or len(missing) >= len(covered) else "direct"
    return Draft(tuple(claims), summary, (_LIMITS,), fit=fit, table=table if rows else None, gaps=gaps)


def lay_out_first_use(
    word: str,
    named: Mapping[Book, Stretch | None],
    prefaces: Sequence[Stretch],
    earliest: Stretch,
    remarks: Sequence[Stretch],
) -> Draft:
    """`named` has the word's first use in each of the books that were asked about, or else `prefaces` may."""
    uses = [use for use in named.values() if use]
    lacking = [book for book, use in named.items() if not use]
    summary = f"{listed(titled(use.book) for use in uses)}中有“{word}”。" * bool(uses)
    summary += f"书库所收的{listed(map(titled, lacking))}正文中没有“{word}”的字样，同样的事可能另有说法。" * bool(
        lacking
    )
    summary += "".join(f"{preface.passage.address}里有。" for preface in prefaces)
    summary += f"各书正文中最早见于{earliest.passage.address}。"
    claims = [Claim(quoted([use]), heading="用例") for use in dict.fromkeys([*uses, *prefaces, earliest])]
    claims += [Claim(quoted([r]), heading=_LOOKING_BACK) for r in remarks if not r.overlaps(earliest)]
    return Draft(tuple(claims), summary, is_final=True)


def _book_to_search(used: Sequence[Sequence[Usage]], period: str) -> str | None:
    return next((usage.chief_book for own in used for usage in own if usage.period == period and usage.passages), None)


def _told(stage: Stage) -> str:
    where = (
        f"{titled(stage.book)}所引{stage.speaker}的话"
        if stage.speaker
        else f"{stage.book.dynasty}的{titled(stage.book)}"
    )
    return where + f"（{stage.change}）" * bool(stage.change)
