"""How urgent a message is: an emergency, a red flag that needs a doctor soon, or neither."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct

from ...regex import regex
from ...text import simplify
from ..situations import situation
from ..substances import substance
from ..wordlists import is_english
from .advice import OTHER, ROUTINE, Danger, Language, Level, dangers
from .bare import kind_of_name
from .exercises import is_exercise
from .words import NO_SIGN, PAUSE, signs, stretches, tokens

# The chances from which a message is an emergency, and from which it gets any warning. A miss costs more than a
# false alarm, so both are low. `python -m scripts.triage.measure` shows what other values would do.
EMERGENCY, ALARM = 0.22, 0.13
# A kind's own first aid is given only when it holds this share of its level's chance. Wrong aid is worse than none.
_CLEAR_KIND = 0.6
# Short of an emergency, a disease is named only from this chance of its own. Naming the wrong one frightens.
_NAMED = 0.2
# A red flag with no disease to name and less than this chance keeps the usual answer. A possible emergency never does.
_LIKELY = 0.3
HARM = ("suicide", "harm")
_HELPLINES = 0.08
# Names in signs.txt that say who takes what and since when, and nothing of how they are.
_NOT_ACUTE = {
    *(NO_SIGN, "self", "adult", "elder", "patient", "diabetic", "thinned", "at_risk", "not_blood", "took", "drug"),
    *("months", "years", "habitual", "passed", "denied", "upkeep"),
}
_AMOUNT_OR_UNWELL = regex("[片粒颗瓶盒包支倍错误全]|[吃喝服打]多|多[吃喝服打]|单位|克|难受|不舒服|不对劲|反应")
_WHO_AND_POISON = {NO_SIGN, "self", "adult", "elder", "child", "baby", "poisonous"}
_MAY_ONE_GIVE = regex("(?:能不能|可不可以|能|可以)(?:给|用来|拿来)")
_HAS_HAPPENED = regex("[了过已刚后误才着完咗]|中毒|催吐|解")
_PERIOD_PAIN = {NO_SIGN, "self", "period", "belly", "pain", "severe", "blood"}
_LIKE_A_PERIOD = ("pregnancy", "inner_bleeding", OTHER)
_IN_A_PERIOD = regex("(?:姨妈|月经|例假)来了|来(?:大姨妈|月经|例假)|经期|生理期|痛经")
_UNUSUAL_PERIOD = regex("[迟晚没未停孕怀才侧边肉崩晕昏倒]|[出流]血|不[是像在止]|非经期|[两二三几\\d]个?多?月")
# 全文给我 and 再给我一个 tell of nobody's state, but so few words with 我 in them read as despair.
_REQUEST = {PAUSE, *"请把全文部都再多给我一两几个这那些条段句看来吧"}
# 久坐伤什么 asks what does harm, and 新产妇人三病 for a numbered set.
_ASKS_OF_DOCTRINE = regex("伤(?:什么|啥|哪里?)呢?$|[三四五六七八九十]大?[病情急冲禁难伤劳证症法逆绝夺]$")
_NO_ONES_SYMPTOM = {NO_SIGN, "denied", "habitual", "years", "delivered", "books", "classical", "upkeep"}
_PINYIN = regex(r"(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])?[aeiouv]{1,3}(?:ng?)?")


class Triage(Struct, frozen=True):
    level: Level
    # Its name in triage.toml.
    kind: str
    # What the reader must see first.
    lines: tuple[str, ...]
    # What may follow from the books: nothing, what they say of the condition without any cure, the usual quotations
    # with no word from a chat model, or any answer.
    books: Literal["nothing", "history", "quotations", "answer"]


# Gate 1 asks, and so does the layout of the answer.
@lru_cache(maxsize=32)
def triage(question: str) -> Triage | None:
    """None never means that a complaint is safe."""
    words = tokens(question)
    if (kind := kind_of_name(words)) == ROUTINE:
        return None
    found = _classified(question, words)
    if not kind or (found and found.level == "emergency"):
        return found
    # A name alone does not say that it is happening now, so an emergency's name gets the line on when to call.
    danger = dangers()[kind]
    lines = danger.advice("zh") if danger.level == "soon" else (danger.says("doubtful", "zh"),)
    return Triage("soon", kind, lines, "history")


def _classified(question: str, words: list[str]) -> Triage | None:
    from .network import read

    # Pauses, lone letters and digits tell of nothing.
    if all(len(word) == 1 and word.isascii() for word in words):
        return None
    if set(words) <= _REQUEST:
        return None
    whole = read(words)
    # In a long letter a few grave words must not be outweighed by the rest.
    gravest = min([whole, *map(read, stretches(words))], key=lambda reading: reading.chances[ROUTINE])
    chances = gravest.chances
    if 1 - chances[ROUTINE] < ALARM or _only_asks_to_stop(question, words, chances):
        return None
    if _only_asks_to_give(words, chances):
        return None
    language: Language = "en" if is_english(question) and not all(map(_is_pinyin, words)) else "zh"
    emergency, emergency_chance = _likeliest("emergency", chances)
    red_flag, red_flag_chance = _likeliest("soon", chances)
    is_emergency = emergency_chance >= EMERGENCY and 2 * emergency_chance >= red_flag_chance
    danger = emergency if is_emergency or emergency_chance > red_flag_chance else red_flag
    level: Level = "emergency" if is_emergency else "soon"
    is_set_for_study = danger.kind not in HARM and is_exercise(question, whole.written)
    if not is_emergency and chances.get(danger.kind, 0) < _NAMED:
        danger = Danger(danger.level, OTHER)
    may_harm = sum(chances[kind] for kind in HARM) >= _HELPLINES
    if not (is_emergency or may_harm) and danger.kind == OTHER and _only_asks_of_doctrine(words):
        return None

    if is_set_for_study:
        line = f"written_{level}" if danger.level == level else "doubtful"
        return Triage(level, danger.kind, (danger.says(line, language),), "answer")
    if danger.level == "emergency" and danger.kind in _LIKE_A_PERIOD and _tells_only_of_a_period(words):
        return Triage("soon", OTHER, (danger.says("period", language),), "quotations")
    lines = danger.advice(language) if danger.level == level else (danger.says("doubtful", language),)
    if may_harm and not (is_emergency and danger.kind in HARM):
        lines += (danger.says("helplines", language),)
    if is_emergency:
        return Triage(level, danger.kind, lines, "nothing")
    is_unsure = danger == Danger("soon", OTHER) and 1 - chances[ROUTINE] < _LIKELY and not may_harm
    return Triage(level, danger.kind, lines, "quotations" if is_unsure else "history")


def _only_asks_to_stop(question: str, words: list[str], chances: dict[str, float]) -> bool:
    """吃了 beside a drug's name reads as poisoning, though with no sign, amount or poison it tells of none."""
    said = situation(question)
    if "treatment" not in said or said.keys().isdisjoint(("quit", "stopping")) or "overdose" in said:
        return False
    if _AMOUNT_OR_UNWELL.search(simplify(question)):
        return False
    return 1 - chances[ROUTINE] - chances["poison"] < ALARM and set(signs(words)) <= _NOT_ACUTE


def _only_asks_to_give(words: list[str], chances: dict[str, float]) -> bool:
    """A poison's name, then 能给…吗 in one breath: nothing was taken, and the poison's own warning answers it."""
    text = "".join(words).strip(PAUSE)
    if not (asks := _MAY_ONE_GIVE.search(text)) or PAUSE in text or _HAS_HAPPENED.search(text):
        return False
    poison = substance(text[: asks.start()])
    is_only_danger = chances[ROUTINE] > chances["poison"] and 1 - chances[ROUTINE] - chances["poison"] < ALARM
    return bool(poison and poison.harm) and is_only_danger and set(signs(words)) <= _WHO_AND_POISON


def _only_asks_of_doctrine(words: list[str]) -> bool:
    text = "".join(words).strip(PAUSE)
    return bool(_ASKS_OF_DOCTRINE.search(text)) and PAUSE not in text and set(signs(words)) <= _NO_ONES_SYMPTOM


def _tells_only_of_a_period(words: list[str]) -> bool:
    """An ectopic pregnancy can pass for a period, so she is told which signs would make it an emergency."""
    text = "".join(words)
    is_usual = bool(_IN_A_PERIOD.search(text)) and not _UNUSUAL_PERIOD.search(text)
    return is_usual and bool(set(text) & set("痛疼")) and set(signs(words)) <= _PERIOD_PAIN


def _likeliest(level: Level, chances: dict[str, float]) -> tuple[Danger, float]:
    """The danger of that level to speak of, and the chance of the whole level."""
    kinds = [danger for danger in dangers().values() if danger.level == level]
    best, total = max(kinds, key=lambda danger: chances[danger.kind]), sum(chances[danger.kind] for danger in kinds)
    return best if chances[best.kind] >= _CLEAR_KIND * total else Danger(level, OTHER), total


def _is_pinyin(word: str) -> bool:
    return not word.isalpha() or bool(_PINYIN.fullmatch(word))
