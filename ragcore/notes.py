"""A remark shown beside the quotations."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Note:
    kind: str
    text: str
