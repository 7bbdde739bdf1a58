"""Today's general advice for everyday complaints. It is model-written, and no word of the books."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

_FILE = Path(__file__).with_name("data") / "home_care.txt"
_ANYONE = "一般"


class HomeCare(NamedTuple):
    at_home: str
    see_a_doctor: str
    # False if it was written for children, or for pregnancy and childbed.
    is_general: bool


@cache
def home_care() -> dict[str, HomeCare]:
    """By the complaint's name. To have advice is also what marks a complaint as an everyday one."""
    from .vocabulary import rows

    return {
        complaint: HomeCare(at_home, see_a_doctor, group == _ANYONE)
        for group, (complaints, at_home, see_a_doctor) in rows(_FILE, 3)
        for complaint in complaints.split()
    }
