"""Search results, with the matches marked."""

import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from ragcore.text import bigrams, key, key_offsets

from ..output import Line, line
from .passages import address_line

_PARTS = {"topic": "切合主题", "words": "用词相同", "resemblance": "句意相近", "form": "句式", "source": "出处"}


def lines(found: dict[str, Any]) -> Iterator[Line]:
    if "rewritten" in found:
        yield line(f"改写：{found['rewritten']}\n", "dim")
    if "counts" in found:
        counts = "，".join(f"{count['book']} {count['count']}" for count in found["counts"])
        yield line(f"共 {found['total']} 处：{counts}\n")
    asked = key(found["question"])
    terms = [asked] if "counts" in found else [term for term in found["terms"] if len(term) > 1] or bigrams(asked)
    for number, passage in enumerate(found["passages"], 1):
        yield address_line(passage, f"{number}. ")
        yield Line(marked(passage["text"], terms), 2)
        if passage.get("also_in"):
            yield line(
                "又见" + "".join(dict.fromkeys(f"《{other['book']}》" for other in passage["also_in"])), "dim", 2
            )
        if "explain" in passage:
            parts = "  ".join(f"{_PARTS[name]} {value:+.2f}" for name, value in passage["explain"].items())
            yield line(f"得分 {passage['score']:.2f}，其中 {parts}", "dim", 2)
        yield line()


def marked(text: str, terms: Sequence[str]) -> list[tuple[str, str]]:
    """Matches are coloured in a terminal, and put in 〖〗 in a pipe."""
    bare, offsets, matched = key(text), key_offsets(text), set[int]()
    for term in terms:
        at = bare.find(term)
        while at >= 0:
            matched.update(range(offsets[at], offsets[at + len(term) - 1] + 1))
            at = bare.find(term, at + 1)
    runs = groupby(enumerate(text), lambda item: item[0] in matched)
    pieces = [("".join(character for _, character in run), is_match) for is_match, run in runs]
    form = "{}" if sys.stdout.isatty() else "〖{}〗"
    return [(form.format(piece), "bold red") if is_match else (piece, "") for piece, is_match in pieces]
