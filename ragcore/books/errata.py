"""Corrections of known transcription faults, from a table that names each one's context and basis."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from ..errors import TcmError


class Erratum(Struct, frozen=True):
    scope: str
    before: str
    wrong: str
    after: str
    right: str
    basis: str

    def pattern(self) -> str:
        """Matches `wrong` in its context. It opens with a literal, which lets a search skip ahead to it."""
        wrong = re.escape(self.wrong)
        # A look-behind has one width, so the choices are grouped by theirs.
        by_length = groupby(sorted(_choices(self.before), key=len), len)
        behind = "|".join(f"(?<={_any_of(choices)}{wrong})" for _, choices in by_length)
        return wrong + _required(self.before, behind) + _required(self.after, _any_of(_choices(self.after)))


def _choices(context: str) -> list[str]:
    return context.removeprefix("!").split("|")


def _any_of(choices: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, choices))})"


def _required(context: str, pattern: str) -> str:
    return f"(?{'!' if context.startswith('!') else '='}{pattern})" if context else ""


def read_errata(path: Path) -> tuple[Erratum, ...]:
    lines = path.read_text("utf-8-sig").splitlines()
    rows = [line.split("\t") for line in lines if line.strip() and not line.startswith(("#", "scope\t"))]
    for row in rows:
        if len(row) != 6 or not row[2]:
            raise TcmError(f"{path}：勘误表每行应有六列，且第三列不能为空：{row}")
    return tuple(Erratum(*row) for row in rows)


@lru_cache(maxsize=16)
def corrector(errata: tuple[Erratum, ...]) -> Callable[[str], str]:
    """Applies the errata in one pass, the longest first. A context is always read in the uncorrected text."""
    if not errata:
        return str
    ordered = sorted(errata, key=lambda erratum: -len(erratum.wrong))
    # The empty group after each pattern tells which one matched.
    faults = re.compile("|".join(f"{erratum.pattern()}()" for erratum in ordered))
    return partial(faults.sub, lambda match: ordered[(match.lastindex or 0) - 1].right)
