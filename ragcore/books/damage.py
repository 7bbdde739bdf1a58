"""Signs that a transcription has lost something."""

import re
from collections.abc import Callable, Sequence

from ..text import ENDS, LOST_CHARACTER
from .formulas import is_ingredients
from .model import Paragraph

_PLACEHOLDER = re.compile(r"[□\ufffd\ue000-\uf8ff]")
_CODE = re.compile(r"T(?<=(?<![A-Za-z])[HK]T)(?![a-z])")
_HAN = "\u3400-\u9fff"
# A lone space in running prose, where the transcriber's font had no such character.
_GAP = re.compile(rf"[，、；：][{_HAN}]{{0,8}} [{_HAN}]{{0,8}}[，、；。）]|[{_HAN}] [，、；。）]")
_LOST_START = re.compile(r"[^（。]{0,12}）[^。]* ")
_STAND_IN = re.compile(r"(?<![A-Za-z])[HK]T(?![a-z]) ?|[\ufffd\ue000-\uf8ff]")
# Spaces that can only be lost characters: before a pause, after a comma, or alone inside a short phrase.
_LOST = re.compile(
    rf" (?:(?<=[{_HAN}□，、；：（《] )(?=[，、；。）》])|(?<=[，、；（《] )(?=[{_HAN}□])"
    rf"|(?P<inside>(?=[{_HAN}]{{1,8}}[，、；。])))"
)
_PHRASE_START = re.compile(rf"[，、；][{_HAN}]{{1,8}}\Z")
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
    return _STAND_IN.sub(LOST_CHARACTER, text) if _PLACEHOLDER.search(text) or "T" in text else text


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


def looks_damaged(text: str) -> bool:
    """For a transcription known to drop characters and line ends; a person's own notes may look like this."""
    if _PLACEHOLDER.search(text) or _CODE.search(text) or (" " in text and _GAP.search(text)):
        return True
    return any(map(is_cut_off, text.split("\n")))


def is_cut_off(line: str) -> bool:
    if _LOST_START.match(line):
        return True
    if not line or line[-1] in ENDS + "”’」』）〕】》；：:.":
        return False
    if line.rfind("（") > line.rfind("）"):
        return True
    return ("，" in line or "。" in line) and not is_ingredients(line.rpartition("。")[2])
