"""A question of home life: what a food, herb or ready-made medicine is good for, and whether one may have it."""

from msgspec import Struct

from ..lexicon import lexicon
from ..lexicon.everyday import Custom, Thing, custom_in, has_any, season_named, things_by_name, wording
from ..lexicon.matcher import Terms
from ..text import fold
from .segment import Word
from .wording import Sentence

# A longer message is a story, in which a food is only mentioned.
_LONGEST, _LONGEST_ON_DIET = 48, 22
_MOST_THINGS = 4
# 菊花茶 and 绿豆汤 are still 菊花 and 绿豆.
_DISHES = "茶汤水粥粉汁"


class Everyday(Struct, frozen=True):
    # A key of `wants` or `diet` in everyday/wording.toml, or "custom".
    want: str
    # Each under the asker's word for it.
    things: tuple[tuple[str, Thing], ...] = ()
    # The question without their names.
    rest: str = ""
    custom: Custom | None = None


def asks_of_a_season(sentence: Sentence) -> bool:
    text = fold(sentence.text)
    return bool(season_named(text)) and has_any(wording()["of_living"], text)


def read_everyday(sentence: Sentence) -> Everyday | None:
    text, words = fold(sentence.question), wording()
    is_of_study = has_any(words["not_everyday"], text) and not has_any(words["wants"]["not_with"], text)
    if len(text) > _LONGEST or is_of_study:
        return None
    named = _things(text, sentence)
    others = [word for word in _remedies(sentence) if not any(_overlap(word, own) for own in named)]
    named = {word: thing for word, thing in named.items() if not sentence.is_in_passing(word)}
    of_medicine = any(thing.kind == "medicine" for thing in named.values())
    if not others and not of_medicine and (custom := custom_in(text)):
        return Everyday("custom", custom=custom)
    if others or len(named) > _MOST_THINGS:
        return None
    rest = text
    for word in named:
        rest = rest[: word.start] + "," * len(word.text) + rest[word.end :]
    things = {thing: sentence.said(word) for word, thing in reversed(named.items())}
    want = _want(rest, list(things)) if things else _diet(text)
    return Everyday(want, tuple((said, thing) for thing, said in reversed(things.items())), rest) if want else None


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


def _want(rest: str, things: list[Thing]) -> str:
    words = wording()
    if all(thing.kind == "food" for thing in things) and not has_any(words["of_health"], rest):
        return ""
    is_homely = all(thing.kind in ("food", "medicine") for thing in things) or has_any(words["at_home"], rest)
    for want, cues in words["wants"].items():
        if not has_any(cues, rest) or (want in ("together", "differ") and len(things) < 2):
            continue
        if want in ("effects", "differ") and not is_homely and "哪个" not in rest:
            # A student's question, for which the entries are read at length.
            return ""
        # 吃了某物还能吃某物吗.
        is_sequence = want == "whether" and len(things) == 2 and sum(map(rest.count, ("吃,", "喝,", "了,"))) > 1
        return "together" if is_sequence else "use" if want == "effects" else want
    return "use" if is_homely and len(rest) <= _LONGEST_ON_DIET and has_any("吗 么 啥 当 还是", rest) else ""


def _diet(text: str) -> str:
    diet = wording()["diet"]
    if len(text) > _LONGEST_ON_DIET:
        return ""
    return next((want for want in ("to_avoid", "to_eat") if has_any(diet[want], text) and "药" not in text), "")
