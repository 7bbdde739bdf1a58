"""Well-known lines of the classics, as a model remembered them. They steer a search, and are never shown."""

from collections.abc import Iterator

from .entries import DATA


def famous_lines() -> Iterator[tuple[str, list[str]]]:
    """Each with questions that it answers."""
    for path in sorted((DATA / "famous").glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            if not line.startswith("#"):
                sentence, *questions = (part.strip() for part in line.split("|"))
                yield sentence, [question for question in questions if question]
