"""What `tcm verify` found, with each difference marked in the true text."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ragcore.quotations.verdict import Verdict

from ..output import Line, line

_LABELS = {
    "verified": ("属实", "green"),
    "altered": ("有改动", "red"),
    "misattributed": ("出处不对", "yellow"),
    "not_found": ("查无此文", "red"),
    "unchecked": ("无法核对", "yellow"),
}


def lines(verdicts: Sequence[Verdict]) -> Iterator[Line]:
    for verdict in verdicts:
        label, colour = _LABELS[verdict.verdict]
        yield Line([(f"{label} ", f"bold {colour}"), (f"“{verdict.quote}”", "")])
        if verdict.differences:
            yield Line([("原文：", ""), *map(_marked, verdict.pieces())], 2)
        if passage := verdict.passage:
            yield Line([(verdict.address, "cyan"), (f"  {passage.book.edition}  {passage.id}", "dim")], 2)
        if verdict.note:
            yield line(verdict.note, indent=2)
        yield line()
    counts = "，".join(f"{_LABELS[kind][0]} {n}" for kind, n in Counter(v.verdict for v in verdicts).items())
    yield line(f"共 {len(verdicts)} 条引文：{counts}。" if verdicts else "文中没有找到引文。", "dim")


def _marked(piece: tuple[str, str | None]) -> tuple[str, str]:
    text, quoted = piece
    if quoted is None:
        return text, ""
    remark = f"引作“{quoted}”" if text and quoted else "引文漏" if text else f"引文多“{quoted}”"
    return f"〖{text}｜{remark}〗" if text else f"〖{remark}〗", "bold red"
