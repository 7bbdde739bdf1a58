"""Well-known authors and their works, whether or not the library has them."""

from functools import cache

from .entries import DATA


@cache
def known_works() -> list[tuple[list[str], list[str]]]:
    """Each author's names, with his titles."""
    lines = (DATA / "known_works.txt").read_text("utf-8").splitlines()
    parts = (line.partition(":") for line in lines if not line.startswith("#"))
    return [(names.split(), titles.split()) for names, _, titles in parts]
