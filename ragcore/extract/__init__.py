"""Reading passages into facts. They are derived data: the store makes them again whenever `version` changes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from ..books.works import works_file

if TYPE_CHECKING:
    from ..books import Passage
    from .fact import Extractor, Fact

# What the facts depend on, below the package's folder.
_SOURCES = (
    "extract/**/*.py",
    "books/describing.py",
    "books/signs.py",
    "text/doses.py",
    "text/formula_names.py",
    "text/variants.txt",
    "lexicon/drugs.py",
    "lexicon/findings.py",
    "lexicon/vocabulary.py",
    "lexicon/data/findings/*.txt",
    "lexicon/data/drug_words.toml",
    "lexicon/data/formulas.txt",
    "lexicon/data/herbs.txt",
    "lexicon/data/physicians.tsv",
    "lexicon/data/points.txt",
    "lexicon/data/channels.tsv",
)


def extract(passages: Sequence[Passage]) -> list[Fact]:
    """The facts of one book, whose passages have their rows."""
    facts: list[Fact] = []
    for extractor in _extractors():
        facts += list(extractor(passages, facts))
    return facts


def _extractors() -> list[Extractor]:
    """In the order in which they run. They are imported here, since a question needs none of them."""
    from .case_records import case_records
    from .comments import comments
    from .entries import entries
    from .indications.reading import read_indications
    from .recipes.reading import read_recipes

    return [read_recipes, entries, case_records, comments, read_indications]


@cache
def version() -> str:
    package, checksum = Path(__file__).parent.parent, 0
    for path in (works_file(), *(path for pattern in _SOURCES for path in sorted(package.glob(pattern)))):
        checksum = crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"
