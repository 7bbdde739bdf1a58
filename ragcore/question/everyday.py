"""A question of home life: what a food, herb or ready-made medicine is good for, and whether one may have it."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ..lexicon import lexicon
from ..lexicon.everyday import Custom, Thing, custom_in, habit_in, has_any, season_named, things_by_name, wording
from ..lexicon.matcher import Terms
from ..text import fold
from .cards import Card, wanted
from .segment import Word
from .wording import Sentence

# A longer message is a story, in which a food is only mentioned.
_LONGEST, _LONGEST_ON_A_HABIT, _MOST_THINGS = 48, 30, 4
_LETTERS = {"food": "E", "kitchen": "K", "herb": "H", "medicine": "M"}
# 菊花茶 and 绿豆汤 are still 菊花 and 绿豆.
_DISHES = "茶汤水粥粉汁"


class Everyday(Struct, frozen=True):
    # One of `cards.WANTS`.
    want: str = ""
    # Each under the asker's word for it.
    things: tuple[tuple[str, Thing], ...] = ()
    # The question without their names.
    rest: str = ""
    custom: Custom | None = None


def asks_of_a_season(sentence: Sentence) -> bool:
    text = fold(sentence.text)
    return bool(season_named(text)) and has_any(wording()["of_living"], text)


def read_everyday(sentence: Sentence) -> Everyday | None:
    if habit := _habit(sentence):
        return Everyday("custom", custom=habit)
    for card, letters, asked in notes_at_hand(sentence):
        want = wanted(card, sentence, letters)
        if want in ("together", "differ") and len(asked.things) < 2:
            # The other thing has no note, so only this one can be spoken of.
            want = "whether" if want == "together" else ""
        if want:
            return replace(asked, want=want)
    return None


def _habit(sentence: Sentence) -> Custom | None:
    if len(sentence.question) > _LONGEST_ON_A_HABIT:
        return None
    subjects = lexicon().subjects_by_name
    complaints = [w for w in sentence.words if any(c.kind == "complaint" for c in subjects.get(w.text, ()))]
    return habit_in(fold(sentence.question), [word.text for word in (*complaints, *_remedies(sentence))])


def notes_at_hand(sentence: Sentence) -> Iterator[tuple[Card, dict[int, str], Everyday]]:
    """The notes on what it names, each with the places of the names. Whether one answers it is still to be judged."""
    text = fold(sentence.question)
    if len(text) > _LONGEST:
        return
    named = _things(text, sentence)
    others = [word for word in _remedies(sentence) if not any(_overlap(word, own) for own in named)]
    named = {word: thing for word, thing in named.items() if not sentence.is_in_passing(word)}
    if others or len(named) > _MOST_THINGS:
        return
    if not any(thing.kind == "medicine" for thing in named.values()) and (custom := custom_in(text)):
        yield "custom", {}, Everyday(custom=custom)
    letters = {at: "" for word in named for at in range(word.start, word.end)}
    letters |= {word.start: _LETTERS[thing.kind] for word, thing in named.items()}
    rest = "".join("," if at in letters else character for at, character in enumerate(text))
    things = {thing: sentence.said(word) for word, thing in reversed(named.items())}
    if things:
        yield "thing", letters, Everyday("", tuple((said, thing) for thing, said in reversed(things.items())), rest)
    elif has_any(wording()["of_eating"], text):
        yield "diet", {}, Everyday(rest=rest)


def _things(text: str, sentence: Sentence) -> dict[Word, Thing]:
    names: dict[str, Thing | None] = {**things_by_name(), **dict.fromkeys(wording()["ignored"].split())}
    longer = [word for word in sentence.words if sentence.is_name(word) and not _is_dish(word.text)]
    found: dict[Word, Thing] = {}
    for start, end, thing in Terms(names).find(text):
        word = Word(text[start:end], start)
        is_part = any(_overlap(word, other) and len(other.text) > len(word.text) for other in longer)
        is_suffix = word.text in _DISHES and any(other.end == start for other in found)
        if thing and not is_part and not is_suffix:
            found[word] = thing
    return found


def _is_dish(name: str) -> bool:
    return name[-1] in _DISHES and name[:-1] in things_by_name() and name not in lexicon().remedies_by_name


def _remedies(sentence: Sentence) -> list[Word]:
    known = lexicon().remedies_by_name
    return [word for word in sentence.words if word in sentence.formulas or (len(word.text) > 1 and word.text in known)]


def _overlap(one: Word, other: Word) -> bool:
    return one.start < other.end and other.start < one.end
