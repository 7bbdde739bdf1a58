"""Whether a person's condition is one that a thing suits, and the few words of the books that say what it does."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct

from ..books import Book
from ..lexicon.everyday import Thing, has_any, things, wording
from ..lexicon.findings import read_findings
from ..regex import regex
from ..store import Snapshot
from ..text import bigrams, fold
from .formulas.lineages import lineages
from .formulas.texts import Piece, own_use
from .formulas.uses import uses
from .remedies import Account
from .stretches import Stretch, joined, sentences_of, size

# Words that take in every condition with this character.
_ANY_OF_ITS_KIND = {"咳嗽": "咳", "胃不好": "胃", "胃病": "胃", "胃炎": "胃", "胃痛": "胃"}
_ASIDE = regex(r"（[^（）]*(?:）|$)|【..】")
# An aside may stand in the middle of a phrase: 阳明（胃）药也.
_SPLIT_PHRASE = regex(r"[\w、]{1,24}\0+[\w、]+")
_PHRASE = regex(r"[^，。；\n（）【】\0]+[，。；]?")
_NOT_WITH = regex("^[反畏恶忌][^之用服]|[同合共]食")
_MOST_CLASHES = 3
_GIST_CHARS, _USE_CHARS, _LONGEST_PHRASE = 36, 60, 24
_LEAST_SHARED, _MOST_WITNESSES = 2, 10
_LORE = regex("一名|古字|种出|古名|俗作|者良|入药|为使|久服|轻身|鬼|蛊|曰|云|□| |属[金木水火土]|阴分|阳分")


class Bearing(Struct, frozen=True):
    """The items of a list that a question names, and those that are a kind of what it names (干咳 of 咳嗽)."""

    named: tuple[str, ...]
    near: tuple[str, ...]

    @property
    def items(self) -> tuple[str, ...]:
        return self.named or self.near


def bearing(items: Iterable[str], asked: str) -> Bearing:
    said = _in_the_lists_words(asked)
    pairs = set(bigrams(said)) - set(wording()["vague"].split())
    named = tuple(item for item in items if fold(item) in said)
    pairs |= {part for word, part in _ANY_OF_ITS_KIND.items() if word in said}
    near = (item for item in items if any(pair in item for pair in pairs))
    return Bearing(named, tuple(item for item in near if item not in named))


@lru_cache(maxsize=8)
def _in_the_lists_words(asked: str) -> str:
    text = fold(asked).replace("疼", "痛")
    meant = [usual for usual, others in wording()["conditions"].items() if has_any(others, text)]
    meant += [usual for usual, parts in wording()["described"].items() if all(has_any(part, text) for part in parts)]
    return ",".join([text, *map(fold, meant)])


def foods_for(asked: str, *, to_avoid: bool) -> list[tuple[Thing, tuple[str, ...]]]:
    """The foods that are said to suit a condition, or not to, each with the words that fit; the best fitting first."""
    found = []
    eaten = [thing for thing in things() if thing.is_eaten]
    if "水果" in asked:
        eaten = [thing for thing in eaten if "的水果" in thing.what]
    elif has_any("茶 泡", asked) and not to_avoid:
        eaten = [thing for thing in eaten if thing.kind == "kitchen"]
    for thing in eaten:
        own, opposite = (thing.avoid, thing.suits) if to_avoid else (thing.suits, thing.avoid)
        fit = bearing(own, asked)
        if fit.items and (to_avoid or not bearing(opposite, asked).named):
            found.append((thing, fit))
    # A food whose own description speaks of the condition is known for it.
    said = _in_the_lists_words(asked)
    found.sort(key=lambda entry: (-len(entry[1].named), not _is_known_for(entry[0], said)))
    # What suits the complaint itself (感冒) puts aside what only suits something that comes with it (怕冷).
    general = wording()["general"].split()
    if not to_avoid and any(item not in general for _, fit in found for item in fit.named):
        found = [(thing, fit) for thing, fit in found if any(item not in general for item in fit.named)]
    return [(thing, fit.items) for thing, fit in found if fit.named or to_avoid or not found[0][1].named]


def _is_known_for(thing: Thing, said: str) -> bool:
    conditions = wording()["conditions"]
    return any(has_any(f"{usual} {others}", thing.what) for usual, others in conditions.items() if usual in said)


def clearest_gist(thing: Thing, found: Sequence[Account]) -> list[Stretch]:
    """Of the entries' openings, the one nearest to what the thing is used for today; none if all are far from it."""
    today = set(thing.what + "".join(thing.suits)) - set("的，、性")

    def nearness(gist: list[Stretch]) -> int:
        return len(today & set("".join(phrase.key for phrase in gist)))

    gists = [_gist(account) for account in sorted(found, key=lambda a: (a.book.genre == "herbal", a.book.year))]
    # The latest herbal is the easiest to read, and is passed over only when it opens with something else.
    best = gists[-1] if gists and nearness(gists[-1]) > _LEAST_SHARED else max(gists, key=nearness, default=[])
    return best if nearness(best) >= _LEAST_SHARED else []


def _before_asides(use: Piece) -> Piece:
    bracket = use.passage.text.find("（", use.start + _LONGEST_PHRASE // 2, use.end)
    return Piece(use.passage, use.start, bracket) if bracket > 0 else use


def points_for(complaint: str) -> list[Thing]:
    """The points that are pressed for it today, those first whose first use it is."""
    fits = ((thing, bearing(thing.suits, complaint).named) for thing in things() if thing.kind == "point")
    return [thing for _, thing in sorted(((t.suits.index(n[0]), t) for t, n in fits if n), key=lambda pair: pair[0])]


def _gist(account: Account) -> list[Stretch]:
    """An entry's first phrases on taste and use, as far as the first aside that follows enough of them."""
    kept: list[Stretch] = []
    for phrase in (phrase for stretch in account.part(account.entry.uses[:1]) for phrase in _phrases(stretch)):
        is_apart = len(joined([*kept[-1:], phrase])) > 1
        if size([*kept, phrase]) > _GIST_CHARS or (is_apart and size(kept) >= _GIST_CHARS // 2):
            break
        kept.append(phrase)
    return kept


def nearest_use(thing: Thing, snapshot: Snapshot, books: Sequence[Book]) -> Piece | None:
    """Of what the books say that a ready-made medicine's formula is for, what is most like its use today."""
    lineage = next(iter(lineages(thing.in_books, snapshot, books)), None)
    if not lineage:
        return None
    later = (own_use(witness.recipe, snapshot) for witness in lineage.witnesses[1:_MOST_WITNESSES])
    found = [_before_asides(use.opening(_USE_CHARS)) for use in (*uses(lineage, snapshot), *filter(None, later))]
    today = set(read_findings("，".join(thing.suits)).present)

    def nearness(use: Piece) -> float:
        return len(today & set(read_findings(use.text).present)) - max(len(use.text) / _USE_CHARS, 1)

    return max((use for use in found if read_findings(use.text).signs), key=nearness, default=None)


def saying(account: Account, terms: Iterable[str]) -> list[Stretch]:
    """The first phrase of an entry's uses that has one of these words."""
    phrases = [phrase for stretch in account.part(account.entry.uses) for phrase in _phrases(stretch)]
    warned = account.part(account.entry.cautions)
    found = (
        p for term in terms if len(term) > 1 for p in phrases if term in p.key and not any(map(p.overlaps, warned))
    )
    return [phrase] if (phrase := next(found, None)) else []


def plainest_caution(found: Sequence[Account]) -> list[Stretch]:
    """One that names who should not have it, from the latest book that has any."""
    for account in reversed(found):
        for sentence in sentences_of(account.cautions):
            phrases = list(_phrases(sentence))
            if any(re.search("[者人证].{0,3}[忌禁勿不]", phrase.key) for phrase in phrases) and len(phrases) < 4:
                return phrases
    return []


def not_with(found: Sequence[Account]) -> list[Stretch]:
    """The phrases that say what it must not be taken with."""
    phrases = (phrase for account in reversed(found) for caution in account.cautions for phrase in _phrases(caution))
    clashing = {phrase.key: phrase for phrase in phrases if _NOT_WITH.search(phrase.key)}.values()
    # 反 is the gravest of them.
    return sorted(clashing, key=lambda phrase: not phrase.key.startswith("反"))[:_MOST_CLASHES]


def _phrases(stretch: Stretch) -> Iterable[Stretch]:
    masked = _ASIDE.sub(lambda aside: "\0" * len(aside[0]), stretch.text)
    masked = _SPLIT_PHRASE.sub(lambda split: "\0" * len(split[0]), masked)
    for match in _PHRASE.finditer(masked):
        phrase = Stretch(stretch.passage, stretch.start + match.start(), stretch.start + match.end())
        if 0 < len(phrase.key) <= _LONGEST_PHRASE and not _LORE.search(fold(phrase.text)):
            yield phrase
