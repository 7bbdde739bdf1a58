"""The physicians and books that are known to exist, whether or not the library has them."""

import re
from functools import cache

from ....lexicon import lexicon
from ....lexicon.known_works import known_works
from ....lexicon.matcher import Terms
from ....lexicon.physicians import physicians
from ....safety.wordlists import whole_words, words
from ....text import fold
from .statement import table

_NAMELESS = "前人"
# A title with its chapter, and a name in Latin letters with its characters: Wang Lü (王履).
_TITLE = r"《([^《》·•・]+)[^《》]*》"
_GLOSSED = r"(?:[A-Z][a-zü'’]+[ -]){1,6}[(（]《?(\w+)》?[)）]"


def without_the_known(text: str) -> str:
    """With a word that names nobody in the place of each."""
    known = _known().meanings
    text = re.sub(_GLOSSED, lambda name: "someone" if fold(name[1]) in known else name[0], text)
    text = re.sub(_TITLE, lambda title: _NAMELESS if fold(title[1]) in known else title[0], text)
    for start, end, _ in reversed(whole_words(_known(), fold(text))):
        # What is left in title marks is unknown, even if it begins with a known name.
        if text.count("《", 0, start) == text.count("》", 0, start):
            text = text[:start] + ("someone" if text[start:end].isascii() else _NAMELESS) + text[end:]
    return text


@cache
def _known() -> Terms[None]:
    names = [name for authors, titles in known_works() for name in (*authors, *titles)]
    names += [name for physician in physicians().values() for name in physician.names]
    names += [name for short, titles in lexicon().book_names.items() for name in (short, *titles)]
    names += table()["sources"]["physicians"].split()
    names += [word for others in table()["english"]["sources"].values() for word in words(others)]
    return Terms(dict.fromkeys(map(fold, names)))
