"""Today's general advice for everyday complaints. It is model-written, and no word of the books."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

_DATA = Path(__file__).with_name("data")
_ANYONE = "一般"


class HomeCare(NamedTuple):
    at_home: str
    see_a_doctor: str
    # False if it was written for children, or for pregnancy and childbed.
    is_general: bool


@cache
def home_care() -> dict[str, HomeCare]:
    """By the complaint's name. To stand here is also what marks a complaint as an everyday one."""
    return _read("home_care.txt")


def care_for(complaint: str) -> HomeCare | None:
    """Also for one that needs a doctor, where `at_home` is what to do meanwhile."""
    return home_care().get(complaint) or clinic_care().get(complaint)


@cache
def clinic_care() -> dict[str, HomeCare]:
    return _read("clinic_care.txt")


def _read(file: str) -> dict[str, HomeCare]:
    from .vocabulary import rows

    return {
        complaint: HomeCare(at_home, see_a_doctor, group == _ANYONE)
        for group, (complaints, at_home, see_a_doctor) in rows(_DATA / file, 3)
        for complaint in complaints.split()
    }
