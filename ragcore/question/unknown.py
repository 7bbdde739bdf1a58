"""Telling, from the library itself, which words of a question the books have never heard of."""

import re
from collections.abc import Iterator
from itertools import groupby

from ..lexicon import lexicon
from ..lexicon.everyday import things_by_name
from ..lexicon.matcher import Terms
from ..regex import regex
from ..store import Snapshot
from ..text import fold
from ..text.formula_names import FORMULA_SUFFIXES
from .intent import Topic
from .segment import Word
from .wording import Sentence, empty_words, joined

_NAME = regex(rf"[^\W\d]{{2,12}}?[{FORMULA_SUFFIXES}穴](?![{FORMULA_SUFFIXES}])")
_SHORT_NAME = regex(r"[^\W\d]{3,6}?[丸散丹](?=主治|的组成|的功效)")
_MOST_CHECKED = 8
# These lead up to a name and are no part of it.
_TAKING = "在只光吃喝服贴涂抹了完过"
# 加成七味白术散, 改为四物汤.
_BECOMING = "成为"
_ALSO_ORDINARY = "饮散煎"
# A smaller library lacks too many ordinary words to tell.
_LEAST_PASSAGES = 20_000


def in_library(phrase: str, snapshot: Snapshot) -> bool:
    return next(snapshot.containing(phrase), None) is not None or bool(snapshot.known_entries([phrase]))


def unlisted_names(sentence: Sentence, snapshot: Snapshot) -> tuple[list[Topic], list[Word]]:
    """Names of formulas and points that the lexicon lacks: those that the books have, and those that they do not."""
    real, invented = list[Topic](), list[Word]()
    ends = {word.end: word for word in sentence.words if len(word.text) > 1}
    for stretch in sentence.stretches[: 6 * _MOST_CHECKED]:
        for match in _NAME.finditer(stretch.text):
            name, bare = Word(match[0], stretch.start + match.start()), match[0].removesuffix("穴")
            if any(
                word.start <= name.start and word.end >= name.end - 1 and sentence.is_name(word)
                for word in ends.values()
            ):
                continue
            if _is_household(name.text, sentence.text[name.start :]):
                continue
            tail = ends.get(name.start + len(bare))
            if tail and sentence.is_name(tail):
                # A real name behind a strange beginning (紫霞四物汤) is another name.
                lead = Word(name.text[: max(tail.start - name.start, 0)], name.start)
                is_strange = any(part.end == tail.start for part in _unfamiliar(lead, snapshot))
                is_obscure = len(lead.text) > 1 and not lead.start and tail.text not in lexicon().remedies_by_name
                is_taken = lead.text.endswith(tuple(_TAKING + _BECOMING))
                invented += [name] * (tail in sentence.formulas and (is_strange or is_obscure) and not is_taken)
            elif in_library(name.text, snapshot) or snapshot.known_entries([bare]):
                said = sentence.said(name)
                topic = Topic("formula" if bare == name.text else "point", said, (bare,), said=said)
                real += [topic] * _is_used_as_name(name.text, snapshot)
            elif not tail and (name.end == stretch.end or bare != name.text) and not _holds_a_name(name, sentence):
                # 口渴多饮 is a symptom.
                invented += [name] * (name.text[-1] not in _ALSO_ORDINARY or not _is_everyday_talk(name.text))
    return real, invented


def _is_household(name: str, onwards: str) -> bool:
    """A ready-made medicine or a soup, which no book need have."""
    known = things_by_name()
    is_ready_made = onwards.lstrip(_TAKING).startswith(tuple(n for n in known if known[n].kind == "medicine"))
    is_of_food = name.lstrip(_TAKING)[:-1] in known or name[-3:-1] in known
    return (is_ready_made and name not in lexicon().remedies_by_name) or (name[-1] == "汤" and is_of_food)


def _holds_a_name(name: Word, sentence: Sentence) -> bool:
    return any(word.end == name.end and sentence.is_name(word) for word in sentence.words)


def unknown_subject(sentence: Sentence, snapshot: Snapshot) -> list[Word]:
    """What is asked about as a drug is (某某的性味), if no book has the word."""
    # A word of asking may stand inside a formula's name, and part it in two: the 还 of 还少丹.
    if (name := _SHORT_NAME.match(sentence.text)) and not (in_library(name[0], snapshot) or _is_everyday_talk(name[0])):
        return [] if _is_household(name[0], sentence.text) else [Word(name[0], 0)]
    for stretch in sentence.stretches[:1]:
        text = stretch.text.lstrip(_TAKING)
        subject = Word(re.split("[和与跟归泡由]", text)[0], stretch.end - len(text))
        is_known = any(sentence.is_name(word) for word in sentence.words if word.start == subject.start)
        is_known |= subject.text.startswith(tuple(name for name in things_by_name() if len(name) > 1))
        # A modern drug is declined as such, and not as a name that may be misspelt.
        is_known |= any(word in subject.text for word in lexicon().modern_words)
        is_known |= any(subject.text in words for words in lexicon().who.values())
        is_known |= _is_everyday_talk(subject.text)
        if 1 < len(subject.text) < 9 and not is_known and not in_library(subject.text, snapshot):
            return [subject] if len(subject.text) > 2 or not snapshot.words.frequency(subject.text[0]) else []
    return []


def _is_everyday_talk(text: str) -> bool:
    """Whether it begins or ends with a word that people use of their health: 脸上疖子 is no drug's name."""
    talk = lexicon().everyday_talk
    if text in talk or text[-1] in _TAKING:
        return True
    return len(text) > 3 and (talk.count(text[:2]) > 1 or talk.count(text[-2:]) > 1)


def _is_used_as_name(name: str, snapshot: Snapshot) -> bool:
    """饮, 散 and 煎 are ordinary words too: 心下有水饮 is no formula."""
    uses = (f"{name}主", f"{name}治", f"{name}方", f"宜{name}", f"用{name}", f"服{name}")
    return name[-1] not in _ALSO_ORDINARY or any(in_library(use, snapshot) for use in uses)


def unfamiliar_places(sentence: Sentence, snapshot: Snapshot) -> set[int]:
    """Where a character makes no word with a neighbour in the books: the mark of a drug, a test or a gadget."""
    if snapshot.words.size < _LEAST_PASSAGES:
        return set()
    plain = lexicon().plain_words
    unexplained = joined(
        word
        for word in sentence.words
        if word.text.isalnum() and not (word.text in empty_words() or word.text in plain or sentence.is_name(word))
    )
    parts = (part for stretch in unexplained[: 2 * _MOST_CHECKED] for part in _unfamiliar(stretch, snapshot))
    return {at for part in parts for at in range(part.start, part.end)}


def has_strange_words(sentence: Sentence, snapshot: Snapshot) -> bool:
    """Besides the names of foods and medicines, and what people say of their health."""
    places, text = unfamiliar_places(sentence, snapshot), fold(sentence.text)
    for start, end, _ in Terms(things_by_name()).find(text):
        places -= set(range(start, end))
    strange = "".join(character if at in places else " " for at, character in enumerate(text)).split()
    return any(len(word) > 2 and word not in lexicon().everyday_talk for word in strange)


def _is_usual(pair: str, snapshot: Snapshot) -> bool:
    # In a large library nearly any two characters meet somewhere.
    return snapshot.words.frequency(pair) > snapshot.words.size // 25_000


def _unfamiliar(stretch: Word, snapshot: Snapshot) -> Iterator[Word]:
    """Runs of characters that form no word in the books."""
    text, familiar = stretch.text, [False] * len(stretch.text)
    for start in range(len(text) - 1):
        pair = text[start : start + 2]
        if pair.isascii():
            continue
        if _is_usual(pair, snapshot):
            familiar[start : start + 2] = True, True
    for latin in re.finditer("[a-z0-9]+", text):
        familiar[latin.start() : latin.end()] = [
            latin[0].isdigit() or (in_library(latin[0], snapshot) and len(latin[0]) > 1)
        ] * len(latin[0])
    start = 0
    for is_familiar, run in groupby(familiar):
        end = start + len(list(run))
        if not is_familiar and end - start > 1:
            yield Word(text[start:end], stretch.start + start)
        start = end
