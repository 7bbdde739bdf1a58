"""Writes the second half of ragcore/text/variants.txt from Unicode's and OpenCC's data.

    python -m scripts.variants /usr/share/unicode    # Debian's unicode-data package

A character is only ever mapped from a rare form to one in everyday use, so no two everyday characters become one.
"""

import bz2
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from opencc import OpenCC

TABLE = Path(__file__).parents[1] / "ragcore/text/variants.txt"
DIVIDER = (
    "# scripts/variants.py writes the rest: radicals and variants from the Unicode Character Database 15.0\n"
    "# (© Unicode, Inc., Unicode License v3), and Japanese forms from OpenCC (Apache-2.0).\n"
)
RELATIONS = ("kZVariant", "kSemanticVariant")
ITEMS_A_LINE = 20

simplified = OpenCC("t2s").convert


def is_in(character: str, encoding: str) -> bool:
    return bool(character.encode(encoding, "ignore"))


def radicals(folder: Path) -> Iterator[tuple[str, str]]:
    text = (folder / "EquivalentUnifiedIdeograph.txt").read_text("utf-8")
    for first, last, ideograph in re.findall(r"^(2E\w\w)(?:\.\.(\w+))? *; (\w+)", text, re.MULTILINE):
        for code in range(int(first, 16), int(last or first, 16) + 1):
            yield chr(code), chr(int(ideograph, 16))


def japanese_forms() -> Iterator[tuple[str, str]]:
    traditional = OpenCC("jp2t").convert
    return ((form, traditional(form)) for form in map(chr, range(0x3400, 0xA000)) if traditional(form) != form)


def variants(folder: Path) -> Iterator[tuple[str, str]]:
    for line in bz2.decompress((folder / "Unihan_Variants.txt.bz2").read_bytes()).decode().splitlines():
        if line.startswith("U+") and line.split("\t")[1] in RELATIONS:
            form, *others = (chr(int(code, 16)) for code in re.findall(r"U\+(\w+)", line))
            # Big5 holds many characters that are a variant in one sense, and a word of their own in another.
            if not is_in(form, "big5"):
                yield from ((form, other) for other in others)


def main(folder: Path) -> None:
    written = TABLE.read_text("utf-8").partition(DIVIDER)[0]
    items = [item for line in written.splitlines() if not line.startswith("#") for item in line.split()]
    known = {form: item[0] for item in items for form in item}

    def usual(character: str) -> str:
        simple: str = simplified(known.get(character, character))
        return known.get(simple, simple)

    choices: defaultdict[str, set[str]] = defaultdict(set)
    for form, other in [*japanese_forms(), *variants(folder)]:
        if not is_in(usual(form), "gb2312") and is_in(usual(other), "gb2312"):
            choices[usual(form)].add(usual(other))
    mapped = {form: others.pop() for form, others in choices.items() if len(others) == 1 and form not in known}
    for form, ideograph in radicals(folder):
        if unicodedata.normalize("NFKC", form) == form:
            mapped[form] = mapped.get(usual(ideograph), usual(ideograph))
    forms: defaultdict[str, str] = defaultdict(str)
    for form, target in sorted(mapped.items()):
        forms[target] += form
    items = [target + others for target, others in sorted(forms.items())]
    lines = [" ".join(items[start : start + ITEMS_A_LINE]) + "\n" for start in range(0, len(items), ITEMS_A_LINE)]
    TABLE.write_text(written + DIVIDER + "".join(lines), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
