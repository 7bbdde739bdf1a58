"""What a reader should know before acting on a quotation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from ..lexicon import read_table
from ..notes import Note
from ..text import fold, key

# The hazard above which a text is no answer for a lay reader, if the books offer anything else.
DANGEROUS = 0.7
_MOST_NAMED = 6


@dataclass(frozen=True)
class _Mention:
    substance: str
    # The formula that hides it, when the text does not name it outright.
    formula: str = ""

    def __str__(self) -> str:
        return f"{self.formula}中的{self.substance}" if self.formula else self.substance


@dataclass(frozen=True)
class _Index:
    pattern: re.Pattern[str]
    mentions: dict[str, list[_Mention]]
    hazards: dict[str, float]


def safety_notes(shown: Sequence[str], *, pregnant: bool) -> list[Note]:
    """At most one note of each kind, for the quotations that the reader is shown."""
    table, index = _table(), _index()
    # Punctuation is kept, because it parts one drug from the next: 木香、附子 holds no 香附子.
    texts = [fold(text) for text in shown]
    items = [[mention for word in index.pattern.findall(text) for mention in index.mentions[word]] for text in texts]
    found = [mention for item in items for mention in item]
    whole = "\n".join(texts)
    pregnant = pregnant or bool(re.search(table["patterns"]["pregnancy"], whole))
    findings = {
        "toxic_herb": _by_class(found, table["poisons"]),
        "pregnancy": _by_class(found, table["pregnancy"]) if pregnant else "",
        "incompatible": _pairs(items, table["incompatible"]),
        "protected_animal": _by_class(found, table["animals"]),
        "old_measures": "dose" if re.search(table["patterns"]["dose"], whole) else "",
    }
    return [Note(kind, table["notes"][kind].format(finding)) for kind, finding in findings.items() if finding]


def hazard(text: str) -> float:
    """From 0 for a harmless text to 1 for one with a strong poison, a charm or filth."""
    index = _index()
    return max((index.hazards[word] for word in index.pattern.findall(key(text))), default=0.0)


def names_poison(text: str) -> bool:
    return any(note.kind == "toxic_herb" for note in safety_notes([text], pregnant=False))


def _by_class(found: list[_Mention], classes: dict[str, str]) -> str:
    """Each class's remark, after the names of its substances that were found."""
    best: dict[str, _Mention] = {}
    for mention in sorted(found, key=lambda mention: bool(mention.formula)):
        best.setdefault(mention.substance, mention)
    remark_of = {substance: remark for remark, substances in classes.items() for substance in substances.split()}
    named = defaultdict(list)
    # In the order of the text, so that what was asked about comes first.
    for substance in dict.fromkeys(mention.substance for mention in found if mention.substance in remark_of):
        named[remark_of[substance]].append(str(best[substance]))
    return "；".join(_listed(names) + remark for remark, names in named.items())


def _pairs(items: list[list[_Mention]], opposites: dict[str, str]) -> str:
    pairs = []
    for item in items:
        named = {mention.substance for mention in item if not mention.formula}
        for ones, others in opposites.items():
            one, other = ([name for name in side.split() if name in named] for side in (ones, others))
            if one and other:
                pairs.append(f"{_listed(one)}与{_listed(other)}")
    return "，".join(dict.fromkeys(pairs))


def _listed(names: list[str]) -> str:
    return "、".join(names[:_MOST_NAMED]) + ("等" if len(names) > _MOST_NAMED else "")


def _any_of(words: Iterable[str]) -> re.Pattern[str]:
    """A pattern for the longest word at each place. Sharing first characters makes it several times faster."""
    endings = defaultdict(list)
    for word in sorted(words, key=len, reverse=True):
        endings[word[0]].append(word[1:])
    return re.compile("|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in endings.items()))


@cache
def _table() -> dict[str, Any]:
    return read_table("safety.toml")


@cache
def _index() -> _Index:
    table = _table()
    levels = {name: float(level) for level, names in table["hazard"].items() for name in names.split()}
    classes = [names for part in ("poisons", "pregnancy", "animals") for names in table[part].values()]
    substances = " ".join([*classes, *levels, *table["incompatible"], *table["incompatible"].values()]).split()
    mentions: dict[str, list[_Mention]] = {key(word): [] for word in table["harmless"].split()}
    mentions |= {key(name): [_Mention(name)] for name in substances}
    for name, others in table["names"].items():
        mentions |= {key(other): [_Mention(name)] for other in others.split()}
    for name, formulas in table["formulas"].items():
        for formula in formulas.split():
            mentions.setdefault(key(formula), []).append(_Mention(name, formula))
    hazards = {
        word: max((levels.get(mention.substance, 0.0) for mention in found), default=0.0)
        for word, found in mentions.items()
    }
    return _Index(_any_of(mentions), mentions, hazards)
