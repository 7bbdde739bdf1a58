"""Passages, as `tcm show` prints them."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..output import Line, line
from .explained import plain_lines

_WARNINGS = ("toxic_herb", "pregnancy", "incompatible", "damaged", "model_setup", "model_fault")


def address_line(passage: dict[str, Any], prefix: str = "", indent: int = 0) -> Line:
    flags = "".join(text for flag, text in (("corrected", "  已勘误"), ("damaged", "  疑有脱文")) if passage[flag])
    return Line([(prefix + passage["address"], "bold cyan"), (f"  {passage['id']}{flags}", "dim")], indent)


def note_lines(notes: Sequence[tuple[str, str]]) -> Iterator[Line]:
    return (line(f"注：{text}", "yellow" if kind in _WARNINGS else "dim") for kind, text in notes)


def candidate_lines(candidates: Sequence[tuple[str, str]]) -> Iterator[Line]:
    for candidate_id, label in candidates:
        yield Line([(f"--select {candidate_id}  ", "cyan"), (label, "")], 2)


def opened_lines(opened: dict[str, Any]) -> Iterator[Line]:
    if opened["candidates"]:
        yield line("这个名称有几种可能，请选一个：")
    yield from candidate_lines([(choice["id"], choice["label"]) for choice in opened["candidates"]])
    yield from _contents(opened["contents"])
    yield from _passages(opened["passages"], 0)
    if opened["also_in"]:
        yield line("又见：" + " ".join(f"《{other['book']}》{other['id']}" for other in opened["also_in"]), "dim")
    if opened["message"]:
        yield line(opened["message"], "yellow")
    yield from note_lines([(note["kind"], note["text"]) for note in opened["notes"]])
    if editions := dict.fromkeys(f"《{passage['book']}》{passage['edition']}" for passage in opened["passages"]):
        yield line("底本：" + "；".join(editions), "dim")


def _passages(passages: Sequence[dict[str, Any]], indent: int) -> Iterator[Line]:
    address, glossed = None, set[str]()
    for passage in passages:
        # Under an address already given, the id and flags are enough.
        yield address_line(passage | {"address": ""} if passage["address"] == address else passage, indent=indent)
        yield line(passage["text"], indent=indent + 2)
        if "glosses" in passage:
            yield from plain_lines(passage, glossed, indent + 2)
        yield line()
        yield from _passages(passage.get("commentary", ()), indent + 4)
        address = None if "commentary" in passage else passage["address"]


def _contents(sections: Sequence[dict[str, Any]]) -> Iterator[Line]:
    book = None
    for section in sections:
        if section["book"] != book:
            yield line(f"《{(book := section['book'])}》", "bold")
        yield Line([(section["section"] or "（无标题）", ""), (f"  {section['passages']} 段", "dim")], 2)
