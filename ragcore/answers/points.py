"""A channel's named points, and the points for a complaint."""

from collections.abc import Sequence

from ..knowledge.everyday import points_for
from ..knowledge.point_advice import Advice, agreement, is_rhyme
from ..knowledge.points import NamedPoint
from ..knowledge.stretches import Stretch, size
from ..lexicon.channels import Channel
from ..lexicon.everyday import thing_named
from ..search.gaps import Gap
from ..text import key
from .credit import listed, quoted, titled
from .draft import Claim, Draft, Row, Table

_MOST_POINTS, _MOST_QUOTED, _ROOM, _LONGEST = 6, 12, 520, 70
_MOST_LOCATED = 3
# Beside the books' agreement on its points, which is at most 1: having the question's words, and being learnt by heart.
_OWN_WORDS, _IN_A_RHYME = 2.0, 0.4


def lay_out_all_points(channel: Channel, roll: Stretch) -> Draft:
    course = channel.course
    summary = f"按今天通行的次序（模型整理），{channel.name}共 {len(course)} 穴：{listed(p.name for p in course)}。"
    unseen = listed(point.name for point in course if not any(term in roll.key for term in point.terms))
    summary += f"{titled(roll.book)}所列如下" + f"，其中{unseen}未见，或用了简称、别名" * bool(unseen) + "。"
    return Draft((Claim(quoted([roll])),), summary, is_final=True)


def lay_out_named_points(found: Sequence[NamedPoint], all_were_asked: bool = False) -> Draft:
    if not any(named.evidence for named in found):
        return Draft()
    one_channel = len({named.channel for named in found}) == 1
    told = (
        f"{named.role}穴是{named.point}" if one_channel else f"{named.channel.names[-1]}：{named.point}"
        for named in found
    )
    summary = (
        f"{found[0].channel.name}的{'，'.join(told)}。"
        if one_channel
        else f"各经的{listed(n.role for n in found)}穴见下表。"
    )
    rows = tuple(
        Row(
            {
                "channel": n.channel.name,
                "role": n.role,
                "point": n.point,
                "book": n.evidence.book.title if n.evidence else "未见",
            },
            (n.evidence.passage,) if n.evidence else (),
        )
        for n in found
    )
    table = Table({"channel": "经脉", "role": "类别", "point": "穴", "book": "据"}, rows)
    evidence = dict.fromkeys(named.evidence for named in found if named.evidence)
    claims = tuple(Claim(quoted([stretch])) for stretch in evidence)
    gaps = tuple(Gap(f"{n.point}为{n.role}穴的原文", f"{n.point} {n.role}") for n in found if not n.evidence)
    if gaps:
        summary += f"其中{listed(n.point for n in found if not n.evidence)}是通行的说法，书库中没有找到原文。"
    if all_were_asked:
        summary = f"这里只列特定穴，不是全经的穴位。{summary}"
    is_partial = bool(gaps) or all_were_asked
    return Draft(
        claims, summary, fit="partial" if is_partial else "direct", table=table if len(rows) > 1 else None, gaps=gaps
    )


def lay_out_advice(complaint: str, found: Sequence[Advice]) -> Draft:
    if not found:
        return Draft()
    votes = agreement(found)
    leading = [point for point, _ in votes.most_common(_MOST_POINTS)]

    most = sum(count for _, count in votes.most_common(2))

    def worth(advice: Advice) -> float:
        agreed = sum(sorted((votes[point] for point in advice.points), reverse=True)[:2])
        near = agreed / most + _OWN_WORDS * advice.share + _IN_A_RHYME * is_rhyme(advice.stretch.passage)
        return near / (1 + len(advice.stretch.key) / _LONGEST) * (0.6 if advice.is_entry else 1)

    shown: list[Advice] = []
    for advice in sorted(found, key=worth, reverse=True):
        repeats = sum(set(advice.points) == set(other.points) for other in shown) > 1
        fits = size(other.stretch for other in (*shown, advice)) <= _ROOM and len(shown) < _MOST_QUOTED
        if not shown or (fits and not repeats and all(advice.stretch.key != other.stretch.key for other in shown)):
            shown.append(advice)
    rows = []
    for point in leading:
        places = [advice.stretch.passage for advice in found if point in advice.points]
        books = listed(place.book.title for place in places)
        rows.append(Row({"point": point, "count": len(places), "books": books}, tuple(places)))
    rows.sort(key=lambda row: -len(row.passages))
    table = Table({"point": "穴", "count": "处数", "books": "见于"}, tuple(rows), total=len(votes), bars="count")
    claims = tuple(Claim(quoted([a.stretch], a.points[0] if a.is_entry else ""), heading="原文") for a in shown)
    points = [str(row.cells["point"]) for row in rows[:4]]
    # The books may have no such word, and the points were then found by those for its signs.
    is_their_word = any(key(complaint) in advice.stretch.key for advice in found)
    treated = complaint if is_their_word else f"与{complaint}相近的病症"
    if len(rows[0].passages) == 1:
        # No point is given twice, so there is nothing to count.
        return Draft(claims, f"书中治{treated}，所取的穴位有{listed(leading)}。{_where(complaint, points)}")
    summary = f"书中治{treated}，用得较多的穴位是{listed(points)}。{_where(complaint, points)}"
    return Draft(claims, summary, table=table)


def _where(complaint: str, of_the_books: Sequence[str]) -> str:
    """How to find the points that are used for it today, the books' first; or else the books' own."""
    today = sorted(points_for(complaint), key=lambda thing: thing.names[0] not in of_the_books)
    known = today or [thing for point in of_the_books if (thing := thing_named(point, "point"))]
    lines = [f"\n{t.names[0]}：{t.what}" + f"（{listed(t.avoid)}不宜）" * bool(t.avoid) + "。" for t in known]
    lead = "今天常按的穴位" if today else "它们的位置"
    return f"\n{lead}（模型整理）：{''.join(lines[:_MOST_LOCATED])}" if lines else ""
