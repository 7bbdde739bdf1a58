"""Commentators on a clause, each under his name and date; and its variant readings, side by side."""

from collections.abc import Mapping, Sequence
from itertools import dropwhile

from rapidfuzz import fuzz

from ..books.dynasties import dated
from ..books.model import UNKNOWN_YEAR
from ..knowledge.commentary import Remark
from ..knowledge.stretches import Stretch, Wanted, nearest, opening, sentences_of, size
from ..knowledge.witnesses import COLLATION, Quotation, differences
from ..lexicon.physicians import physician, usual_name
from ..regex import regex
from ..text import key, simplify
from .credit import listed, quoted, titled
from .draft import Claim, Draft, Row, Table

_ROOM, _LEAST_ROOM, _MOST_ROOM = 860, 110, 400
_MOST_SHOWN, _MOST_WITNESSES, _OPINION_ROOM = 6, 8, 300
# A remark with this share of the question's words is on the point asked.
_ON_THE_POINT = 0.4
# Two remarks are one if so many of their first characters are this alike, of 100.
_OPENING, _A_COPY = 120, 85
# What a collator says when he doubts the text.
EMENDS = regex("[当应宜疑][作是为删]|字[解误]|传写|错简|衍文|脱[简文落]|之[误讹]|错误|互易|更易|校正|误也")


def lay_out_remarks(
    subject: str, clause: Stretch | None, remarks: Sequence[Remark], wanted: Wanted, asked: Sequence[str]
) -> Draft:
    """`asked` are the commentators whom the question names."""
    # A man's own book is quoted, and not another's extract of it.
    firsthand = {r.speaker for r in remarks if r.speaker == usual_name(r.book.author) and r.is_commentary}
    remarks = [r for r in remarks if r.speaker not in firsthand or r.speaker == usual_name(r.book.author)]
    named = [remark for remark in remarks if remark.speaker in asked]
    shown = _choose(named or remarks, wanted, one_each=not named)
    if not shown:
        return Draft()
    claims = [Claim(quoted([clause]), heading="原文")] if clause else []
    room = _ROOM - size([clause] if clause else [])
    for number, remark in enumerate(shown):
        cut = _cut(remark, wanted, min(max(room // (len(shown) - number), _LEAST_ROOM), _MOST_ROOM))
        room -= size(cut)
        claims.append(_claim(remark, cut))
    summary = f"{subject}，{_whose(shown)}。"
    if others := listed(
        r.speaker for r in remarks if r.speaker and r.is_commentary and r.speaker not in {s.speaker for s in shown}
    ):
        summary += f"另有{others}的注，未录。"
    lacking = [name for name in asked if name not in {remark.speaker for remark in named}]
    if lacking:
        summary = f"书库中没有找到{listed(lacking)}对此的注解。{summary}"
    return Draft(tuple(claims), summary, fit="partial" if lacking else "direct")


def _whose(shown: Sequence[Remark]) -> str:
    """A man who cites the words in the course of his own argument has written no comment on them."""
    commenting = listed(r.speaker or titled(r.book) for r in shown if r.is_commentary)
    citing = listed(r.speaker or titled(r.book) for r in shown if not r.is_commentary)
    parts = [f"{commenting}的注解" * bool(commenting), f"{citing}引到这句话的地方" * bool(citing)]
    whose = "，以及".join(filter(None, parts))
    return f"以下是{whose}，按年代排列" if "、" in whose or all(parts) else f"{whose}如下"


def lay_out_opinions(found: Mapping[str, Sequence[tuple[float, Remark]]], wanted: Wanted) -> Draft:
    """Each man's words that come nearest to the point, with their share of it."""
    shown = [remark for own in found.values() for remark in _each_once(own[: _MOST_SHOWN // len(found) or 1])]
    if not shown:
        return Draft()
    room = min(_ROOM // len(shown), _OPINION_ROOM)
    claims = tuple(_claim(remark, _cut(remark, wanted, room)) for remark in shown)
    books = listed(titled(remark.book) for remark in shown)
    summary = f"以下是{listed(r.speaker for r in shown)}的话中与所问最相近的，见于{books}。"
    lacking = [name for name, own in found.items() if not own]
    is_sure = not lacking and all(own[0][0] >= _ON_THE_POINT for own in found.values())
    summary = f"书库中没有找到{listed(lacking)}对此的话。" * bool(lacking) + summary
    return Draft(claims, summary, fit="direct" if is_sure else "partial")


def _each_once(found: Sequence[tuple[float, Remark]]) -> list[Remark]:
    """A compiler may copy the same words of a man into two of his chapters."""
    kept: list[Remark] = []
    for _, remark in found:
        opens = remark.key[:_OPENING]
        if not any(fuzz.ratio(opens, other.key[:_OPENING], score_cutoff=_A_COPY) for other in kept):
            kept.append(remark)
    return kept


def _choose(remarks: Sequence[Remark], wanted: Wanted, *, one_each: bool) -> list[Remark]:
    """Those nearest to the point asked, the commentaries' own authors before the men they quote; then by date."""

    def worth(remark: Remark) -> float:
        own = remark.speaker and remark.speaker in remark.book.author
        return wanted.share(remark.key) + 0.5 * remark.is_commentary + 0.25 * bool(own)

    best: dict[str, Remark] = {}
    for remark in sorted(remarks, key=worth, reverse=True):
        # A commentator's 按 on the wording and his 注 on the sense are both wanted.
        best.setdefault(remark.speaker + remark.key[:1] if one_each else remark.key, remark)
    return sorted(list(best.values())[:_MOST_SHOWN], key=lambda remark: remark.date[0])


def _cut(remark: Remark, wanted: Wanted, room: int) -> list[Stretch]:
    start = opening(remark.stretches, room)
    near = nearest(remark.stretches, wanted, room) if wanted else start
    shares = [wanted.share("".join(stretch.key for stretch in cut)) for cut in (start, near)]
    return start if shares[0] >= 0.85 * shares[1] else near


def _claim(remark: Remark, cut: list[Stretch]) -> Claim:
    year, dynasty = remark.date
    when = "，".join(filter(None, [dynasty, dated(year) * (year != UNKNOWN_YEAR)]))
    if not physician(remark.speaker) and remark.speaker not in ("", remark.book.author):
        when = f"年代不详，见{titled(remark.book)}"
    heading = (remark.speaker or f"{titled(remark.book)}所录，未署名") + f"（{when}）" * bool(when)
    lemma = f"所注：{simplify(remark.lemma.text)[:24]}……" if remark.lemma else ""
    notes = ("（节录）",) * (size(cut) < size(remark.stretches))
    return Claim(quoted(cut, speaker=remark.speaker or "未署名"), lemma, heading, remarks=notes)


def lay_out_variants(clause: Stretch, quotations: Sequence[Quotation], remarks: Sequence[Remark]) -> Draft:
    closest = {quotation.book: quotation for quotation in reversed(quotations)}
    readings = sorted(closest.values(), key=lambda q: (-q.likeness * (q.key != clause.key), q.book.year))[
        :_MOST_WITNESSES
    ]
    rows = [Row({"book": clause.book.title, "date": clause.book.dynasty, "reading": "（底本）"}, (clause.passage,))]
    claims = [Claim(quoted([clause]), heading="原文")]
    for remark in {(remark.speaker, remark.key[:1]): remark for remark in remarks}.values():
        if doubt := list(dropwhile(lambda s: not EMENDS.search(s.key), sentences_of(remark.stretches))):
            claims.append(_claim(remark, opening(doubt, _LEAST_ROOM)))
    differing = []
    for reading in sorted(readings, key=lambda reading: reading.book.year):
        changes = differences(key(COLLATION.sub("", clause.text)), reading.key)
        cells = {"book": reading.book.title, "date": reading.book.dynasty, "reading": "；".join(changes) or "同"}
        rows.append(Row(cells, (reading.stretches[0].passage,)))
        if changes or COLLATION.search(reading.stretches[0].text):
            differing.append(reading.book)
            claims.append(Claim(quoted(reading.stretches, speaker=usual_name(reading.book.author)), heading="各本"))
    if len(claims) == len(rows) == 1:
        return Draft(tuple(claims), "书库中别的书没有录这段文字，无从对校。", fit="partial")
    told = f"{listed(map(titled, differing))}的文字有出入" if differing else "各书所录的文字相同"
    table = Table({"book": "书", "date": "时代", "reading": "异文"}, tuple(rows), total=len(closest) + 1)
    return Draft(
        tuple(claims), f"与{titled(clause.book)}相比，{told}。所据是录入本，有的出入可能是录入之误。", table=table
    )
