"""A remark shown beside the quotations."""

from msgspec import Struct


class Note(Struct, frozen=True):
    kind: str
    text: str
