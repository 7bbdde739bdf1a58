"""A question as people type it: same-sound typos, pinyin and English, put into the lexicon's own spelling."""

from collections.abc import Iterator
from functools import cache

from ..lexicon import lexicon, normalize
from ..lexicon.matcher import Term, Terms
from ..lexicon.sounds import data_lines, sound_alikes
from ..regex import regex
from ..store import Snapshot
from ..text import key
from .intent import Respelled
from .segment import segment
from .unknown import in_library
from .wording import QUOTED, Sentence

_LATIN = regex("[a-z]{2}")
_CHINESE = regex("[\u3400-\u9fff]")
# A longer text is a pasted case or passage, where two characters that sound like a name are mostly chance.
_SHORT_QUESTION = 16
_LONGEST_READ = 300
# Nothing else sounds like a name so long.
_UNMISTAKABLE = 5


def respell(question: str, snapshot: Snapshot) -> Respelled:
    """A question that is right comes back as it is."""
    text = normalize(question)
    found = list(_typos(text, snapshot)) if len(text) <= _LONGEST_READ else []
    if _LATIN.search(text):
        from .english import in_chinese, read_latin

        latin = list(read_latin(text))
        named = [word for word in latin if word.kind in ("book", "remedy", "complaint", "term")]
        if not _CHINESE.search(text):
            changes = dict.fromkeys((question[word.start : word.end], word.chinese) for word in named)
            unread = dict.fromkeys(question[word.start : word.end] for word in latin if word.kind == "unknown")
            return Respelled(in_chinese(latin) or question, tuple(changes), True, tuple(unread))
        found += (Term(word.start, word.end, word.chinese) for word in named if word.chinese[:2] not in text)
    changes = dict.fromkeys((question[start:end], name) for start, end, name in sorted(found))
    for start, end, name in sorted(found, reverse=True):
        question = question[:start] + name + question[end:].removeprefix("穴" * name.endswith("穴"))
    return Respelled(question, tuple(changes))


def _typos(text: str, snapshot: Snapshot) -> Iterator[Term[str]]:
    """None of them overlaps another, or words in quotation marks, which are asked about just as they are."""
    taken = {at for quoted in QUOTED.finditer(text) if len(quoted[1]) > 4 for at in range(*quoted.span())}
    listed = [term for term in _misspelt().find(text) if term.meaning]
    heard = sorted(sound_alikes(text), key=lambda term: term.start - term.end)
    for term in sorted([*listed, *heard], key=lambda term: term.start - term.end):
        places = range(term.start, term.end)
        if taken.isdisjoint(places) and _is_typo(term, text, snapshot, is_listed=term in listed):
            taken.update(places)
            yield Term(term.start, term.end, _as_written(term.meaning))


def _as_written(name: str) -> str:
    """Names are compared in a normalized form, which need not be how anyone writes them: 血腑 for 血府."""
    remedies = lexicon().remedies_by_name.get(name, ())
    return next((term for remedy in remedies for term in remedy.classical if normalize(term) == name), name)


def _is_typo(term: Term[str], text: str, snapshot: Snapshot, *, is_listed: bool) -> bool:
    start, end, name = term
    written = text[start:end]
    words = [word for word in segment(text) if len(word.text) > 1 and word.start < end and start < word.end]
    # It may hold a shorter word (六位地黄丸 holds 地黄丸), but must not cut one, or be one.
    if any(word.start < start or end < word.end or word.text == written for word in words):
        return False
    if is_listed:
        return True
    changed = {start + at for at, character in enumerate(name) if written[at] != character}
    spoils_a_name = any(_is_name(word.text) and changed & {*range(word.start, word.end)} for word in words)
    if spoils_a_name and len(name) < _UNMISTAKABLE:
        return False
    if written in _real_words() or written in lexicon().everyday_talk:
        return False
    # A character at its edge may belong to the next word: 眼睛通红 has no 眼睛痛.
    edges = [start - 1] * (start in changed) + [end - 1] * (end - 1 in changed)
    across = (text[at : at + 2] for at in edges if 0 <= at < len(text) - 1)
    if any(pair.isalpha() and pair[1] != "的" and pair in lexicon().everyday_talk for pair in across):
        return False
    if len(name) == 2 and not _is_whole_subject(start, end, text):
        return False
    return not in_library(written, snapshot)


def _is_name(word: str) -> bool:
    return word in lexicon().remedies_by_name or word in lexicon().subjects_by_name


def _is_whole_subject(start: int, end: int, text: str) -> bool:
    """Whether the rest of a short question only asks: 当贵 in 当贵有什么功效."""
    stretches = Sentence(text, text, {}).stretches if len(key(text)) <= _SHORT_QUESTION else ()
    touching = [stretch for stretch in stretches if stretch.start < end and start < stretch.end]
    return bool(touching) and all(start <= stretch.start and stretch.end <= end for stretch in touching)


@cache
def _misspelt() -> Terms[str]:
    """A right phrase that holds a misspelling has no meaning here, and wins by being longer."""
    meanings: dict[str, str] = {}
    for line in map(normalize, data_lines("misspelt.txt")):
        name, _, wrong = line.replace("=", ":").partition(":")
        meanings |= dict.fromkeys(wrong.split(), name)
    return Terms(meanings)


@cache
def _real_words() -> frozenset[str]:
    return frozenset(data_lines("real_words.txt")[0].split())
