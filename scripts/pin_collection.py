"""Writes corpus/collection.tsv from a clone of the collection: python -m scripts.pin_collection FOLDER"""

import sys
from hashlib import sha256
from pathlib import Path

from ragcore.books.collection import collection_file
from ragcore.books.formats import tagged
from ragcore.books.works import work_named

HEADER = (
    "# Made by scripts/pin_collection.py: the files of the collection, at the commit that catalog.toml names.\n"
    "path\ttitle\tformat\tsha256\n"
)


def row(path: Path) -> str:
    data, work = path.read_bytes(), work_named(path.stem)
    if work is None:
        raise SystemExit(f"corpus/works.tsv has no row for {path.name}")
    kind = "tagged" if tagged.recognises(data.decode("gb18030", "replace")) else "plain"
    return f"{path.name}\t{work.title}\t{kind}\t{sha256(data).hexdigest()}\n"


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).glob("[0-9]*.txt"))
    collection_file().write_text(HEADER + "".join(map(row, files)), "utf-8", newline="\n")
