"""Signs that a transcription has lost something."""

from ..regex import regex
from ..text import ENDS
from .formulas import is_ingredients

PLACEHOLDER = regex(r"[□\ufffd\ue000-\uf8ff]")
_CODE = regex(r"T(?<=(?<![A-Za-z])[HK]T)(?![a-z])")
HAN = "\u3400-\u9fff"
# A lone space in running prose, where the transcriber's font had no such character.
_GAP = regex(rf"[，、；：][{HAN}]{{0,8}} [{HAN}]{{0,8}}[，、；。）]|[{HAN}] [，、；。）]")
_LOST_START = regex(r"[^（。]{0,12}）[^。]* ")


def looks_damaged(text: str) -> bool:
    """For a transcription known to drop characters and line ends; a person's own notes may look like this."""
    if PLACEHOLDER.search(text) or _CODE.search(text) or (" " in text and _GAP.search(text)):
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
