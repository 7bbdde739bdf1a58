"""Fitting the layout's own lines to an answer that a model wrote."""

from functools import cache

from msgspec.structs import replace

from ...answers.answer import Answer, Block
from ...lexicon import read_table
from ...notes import Note
from ...safety.wordlists import is_english

_GLOSSES = "词语（模型释义）"


def reworded(answer: Answer) -> Answer:
    """Without the renderings that its statements make needless, or glosses, which are blind to their context."""
    rendered = {line for citation in answer.citations for line in citation.plain.split("\n")}
    in_english = is_english(answer.question)
    blocks: list[Block] = []
    is_explained = False
    for block in answer.blocks:
        if block.kind in ("heading", "statement"):
            is_explained = block.kind == "statement"
        is_needless = (block.text in rendered and (is_explained or in_english)) or block.text.startswith(_GLOSSES)
        blocks += [block] * (block.kind != "remark" or not is_needless)
    return replace(answer, blocks=tuple(blocks), glosses=())


def in_english(note: Note) -> Note:
    """What a note of its kind says. Where its own words name drugs or places, they follow."""
    if is_english(note.text) or not (text := _notes().get(note.kind)):
        return note
    return replace(note, text=text.format(note.text))


@cache
def _notes() -> dict[str, str]:
    return read_table("english_notes.toml")
