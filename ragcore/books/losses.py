"""Writing □ where a transcription has lost a character."""

import re
from collections.abc import Callable, Sequence

from ..regex import regex
from ..text import LOST_CHARACTER
from .damage import HAN, PLACEHOLDER
from .formulas import is_ingredients
from .model import Paragraph

_STAND_IN = regex(r"(?<![A-Za-z])[HK]T(?![a-z]) ?|[\ufffd\ue000-\uf8ff]")
# Spaces that can only be lost characters: before a pause, after a comma, or alone inside a short phrase.
_LOST = regex(
    rf" (?:(?<=[{HAN}□，、；：（《] )(?=[，、；。）》])|(?<=[，、；（《] )(?=[{HAN}□])"
    rf"|(?P<inside>(?=[{HAN}]{{1,8}}[，、；。])))"
)
_PHRASE_START = regex(rf"[，、；][{HAN}]{{1,8}}\Z")
_SAMPLE = 500
# The collection that has a space wherever its font had no such character.
DROPS_CHARACTERS = "xiaopangxia"


def loss_marker(collection: str, paragraphs: Sequence[Paragraph]) -> Callable[[str], str]:
    """A function that writes □ for each character that a collection's transcriber has surely lost."""
    if collection != DROPS_CHARACTERS:
        return _with_stand_ins_marked if collection else str
    sample = "".join(paragraph.text for paragraph in paragraphs[:: len(paragraphs) // _SAMPLE + 1])
    # Whoever types a space after a comma leaves others about too.
    return _with_stand_ins_marked if sample.count(", ") * 20 > sample.count("，") else _with_losses_marked


def _with_stand_ins_marked(text: str) -> str:
    return _STAND_IN.sub(LOST_CHARACTER, text) if PLACEHOLDER.search(text) or "T" in text else text


def _with_losses_marked(text: str) -> str:
    def marked(gap: re.Match[str]) -> str:
        if gap["inside"] is None:
            return LOST_CHARACTER
        if not _PHRASE_START.search(text, max(gap.start() - 9, 0), gap.start()):
            return " "
        # In a list, a space also parts two drugs.
        line = text[text.rfind("\n", 0, gap.start()) + 1 :].partition("\n")[0]
        return " " if is_ingredients(line) else LOST_CHARACTER

    text = _with_stand_ins_marked(text)
    return _LOST.sub(marked, text) if " " in text else text
