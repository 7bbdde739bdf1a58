"""Writes the everyday words inside which a single character is not glossed: python -m scripts.plain.compounds

It needs jieba, which the product does not, and the default library.
"""

from pathlib import Path

import jieba

from ragcore import Library
from ragcore.lexicon.glossary import COMPOUNDS, glossed_words
from ragcore.lexicon.matcher import Terms
from ragcore.text import fold

# A rarer entry of jieba's dictionary is as often two words of the old language.
LEAST_COUNT = 150
# Next to one of these, a character is a word by itself in an old book, whatever the two spell today.
GRAMMAR = set("之其而以于则者也不无未为有可所此是得相自皆亦在一二三四五六七八九十两上下中大小人多")


def main() -> None:
    entries = (line.split() for line in Path(jieba.__file__).with_name("dict.txt").read_text("utf-8").splitlines())
    glossed = set(glossed_words())
    usual = {fold(word) for word, count, _ in entries if len(word) > 1 and int(count) >= LEAST_COUNT} - glossed
    wanted = Terms({word: word for word in usual if glossed & set(word) and (len(word) > 2 or not GRAMMAR & set(word))})
    with Library().open() as snapshot:
        passages = (passage for stored in snapshot.books for passage in snapshot.span(stored.rows))
        used = sorted({term.meaning for passage in passages for term in wanted.find_all(fold(passage.text))})
    lines = (" ".join(used[start : start + 30]) for start in range(0, len(used), 30))
    header = "# Made by scripts/plain/compounds.py from the dictionary of jieba (MIT)."
    COMPOUNDS.write_text("\n".join([header, *lines, ""]), "utf-8")


if __name__ == "__main__":
    main()
