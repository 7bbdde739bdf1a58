"""Writes the two generated files of ragcore/lexicon/data/spelling: python -m scripts.sounds

It needs pypinyin and jieba, which the product does not.
"""

from collections import defaultdict
from pathlib import Path

import jieba
from pypinyin import lazy_pinyin

from ragcore.lexicon import normalize
from ragcore.lexicon.sounds import FOLDER, names, sound_alikes

# How medicine reads these, where the dictionary's first reading is another.
MEDICAL = "参shen 术zhu 阿e 芎xiong 柏bai 朴po 薄bo 壳qiao 俞shu 膻dan 桔jie 匮gui 长chang 都du 调tiao 还huan 藏zang"
# The rarest words of jieba's dictionary are largely names and misspellings.
LEAST_COUNT = 4


def common_characters() -> set[str]:
    """Those of GB 2312."""
    codes = (bytes([high, low]) for high in range(0xB0, 0xF8) for low in range(0xA1, 0xFF))
    return set("".join(code.decode("gb2312", "ignore") for code in codes))


def write_syllables() -> None:
    medical = {item[0]: item[1:] for item in MEDICAL.split()}
    by_syllable = defaultdict(list)
    for character in sorted({*common_characters(), *"".join(names())}):
        syllable = medical.get(character) or lazy_pinyin(character)[0]
        if syllable.isascii() and not character.isascii():
            by_syllable[syllable].append(character)
    lines = (f"{syllable} {''.join(characters)}\n" for syllable, characters in sorted(by_syllable.items()))
    header = "# Made by scripts/sounds.py from the readings of pypinyin (MIT).\n"
    (FOLDER / "syllables.txt").write_text(header + "".join(lines), "utf-8")


def write_real_words() -> None:
    entries = (line.split() for line in Path(jieba.__file__).with_name("dict.txt").read_text("utf-8").splitlines())
    words = (normalize(word) for word, count, _ in entries if int(count) >= LEAST_COUNT and 1 < len(word) < 5)
    alike = {word for word in words if any(end - start == len(word) for start, end, _ in sound_alikes(word))}
    header = "# Made by scripts/sounds.py from the dictionary of jieba (MIT): real words that sound like a name.\n"
    (FOLDER / "real_words.txt").write_text(header + " ".join(sorted(alike)) + "\n", "utf-8")


if __name__ == "__main__":
    write_syllables()
    write_real_words()
