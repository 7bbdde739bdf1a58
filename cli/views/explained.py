"""A text with its rendering and its hard words, as `tcm explain` and `tcm show --plain` print them."""

from collections.abc import Iterator, Sequence
from typing import Any

from ragcore.lexicon.glossary import NAME, TECHNICAL, Gloss

from ..output import Line, line

MODEL_WRITTEN = "白话和词语释义由模型写成，不是原文，未经医生审阅。"
# In a longer text the merely literary words would fill the screen. The JSON has them all.
_SHORT_TEXT = 80


def lines(explained: dict[str, Any]) -> Iterator[Line]:
    if explained["status"] == "not_found":
        yield line(explained["message"], "yellow")
        return
    is_word = explained["kind"] == "word"
    glosses = [Gloss(**gloss) for gloss in explained["glosses"]]
    if is_word:
        yield from map(_gloss_line, glosses)
    for source in explained["sources"]:
        prefix = "用例：" if is_word else "" if source["exact"] else "文字最相近的是"
        yield Line([(prefix + source["address"], "bold cyan"), (f"  {source['id']}", "dim")])
        yield line(source["text"], indent=2)
    if not explained["sources"]:
        yield line("书库中没有找到这段文字。", "dim")
    yield from (line(plain, "green", 2) for plain in explained["plain_lines"])
    if not is_word:
        yield from [line()] * bool(glosses)
        yield from (_gloss_line(gloss) for gloss in glosses if gloss.level >= TECHNICAL or gloss.level == NAME)
        if len(explained["text"]) <= _SHORT_TEXT:
            yield from _run_on([gloss for gloss in glosses if NAME < gloss.level < TECHNICAL], "文言：")
    yield from (line(f"注：{note['text']}", "yellow") for note in explained["notes"])
    yield line(MODEL_WRITTEN, "dim")


def plain_lines(passage: dict[str, Any], glossed: set[str], indent: int) -> Iterator[Line]:
    """What `show --plain` adds to a passage. A word is glossed once: `glossed` holds those that have been."""
    yield from (line(plain, "green", indent) for plain in passage["plain_lines"])
    glosses = (Gloss(**gloss) for gloss in passage["glosses"])
    new = [gloss for gloss in glosses if gloss.level >= TECHNICAL and str(gloss) not in glossed]
    glossed.update(map(str, new))
    yield from _run_on(new, "词语（模型释义）：", indent)


def _run_on(glosses: Sequence[Gloss], label: str, indent: int = 0) -> Iterator[Line]:
    if glosses:
        yield line(label + "｜".join(map(str, glosses)), "dim", indent)


def _gloss_line(gloss: Gloss) -> Line:
    return Line([(gloss.term, "bold"), (str(gloss).removeprefix(gloss.term), "")])
