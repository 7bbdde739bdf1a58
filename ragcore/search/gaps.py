"""Something that was asked for and that the evidence lacks."""

from msgspec import Struct

ALL_BOOKS = "全部"


class Gap(Struct, frozen=True):
    # What is missing, as a reader would name it: a side of a comparison, a member of a set, a period of a history.
    missing: str
    # What to search for, and in which book.
    query: str
    book: str | None = None
