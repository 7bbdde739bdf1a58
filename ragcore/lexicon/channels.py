"""The channels, their named points, and the names of all points."""

from collections.abc import Mapping
from functools import cache

from msgspec import Struct

from ..text import fold
from .entries import DATA, Concept, lexicon
from .matcher import Terms


class Channel(Struct, frozen=True, eq=False):
    name: str
    # Folded; the last may be its organ's alone.
    names: tuple[str, ...]
    # The point that plays each part: 井, 荥, 输, 原…
    points: Mapping[str, str]
    # Its first and last point, if it has any of its own.
    ends: tuple[str, ...]

    @property
    def course(self) -> list[Concept]:
        """All of its points, in today's order."""
        points = list(lexicon().points)
        places = [number for number, point in enumerate(points) if point.name in self.ends]
        return points[places[0] : places[-1] + 1] if places else []


@cache
def channels() -> list[Channel]:
    lines = (DATA / "channels.tsv").read_text("utf-8").splitlines()
    (_, _, *roles), *rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return [
        Channel(
            names.split()[0],
            tuple(fold(names).split()),
            {role: point for role, point in zip(roles, points, strict=True) if point != "-"},
            tuple(ends.strip("-").split()),
        )
        for names, ends, *points in rows
    ]


@cache
def channel_names(with_organs: bool) -> Terms[Channel]:
    """In running text an organ's name does not mean its channel; in 肺的原穴 it does."""
    return Terms(
        {name: c for c in channels() for name in c.names if with_organs or name[0] in "手足" or name[-1] in "经脉"}
    )


@cache
def point_names() -> Terms[Concept]:
    """A name that two points share (三里) stands for the later in the list, which is the one on the leg."""
    usual = {point.terms[0]: point for point in lexicon().points}
    return Terms({term: point for point in lexicon().points for term in point.terms} | usual)
