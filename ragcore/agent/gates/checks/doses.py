"""Doses that the passages do not give."""

import re
from collections.abc import Iterator

from ....question.remedies import herbs_in
from ....safety.asker import asks_for_doses, is_own_complaint
from ....safety.wordlists import words
from ....text import fold, key
from ....text.doses import Dose, amount, doses, same_dose
from .statement import Statement, table

# These count sentences, formulas and reasons as well as drugs, so they are doses only after a drug or a verb.
_ALSO_COUNTS = (*"个条张段节对块根支枝叶束团具只把分剂合朵", "少许", "适量")
# Before these, 一两 means one or two.
_ONE_OR_TWO = (*"天日周年月岁个次回种句条处味声晚夜", "小时", "分钟", "星期")
_TAKING = ("服", "吃", "喝", "每次", "每日", "每天", "各", "加")
# How far before its dose a drug is named.
_NEAR = 8


def unsupported_doses(statement: Statement) -> Iterator[str]:
    held = [dose for passage in statement.passages for dose in doses(passage.text)]
    held += doses(statement.grounds)
    text, asked = statement.folded, statement.asked
    for dose in doses(text):
        terms = _drug_before(dose, text)
        if dose.text.endswith(_ALSO_COUNTS) and not (terms or text.endswith(_TAKING, 0, dose.start)):
            continue
        if dose.text == "一两" and not terms and text.startswith(_ONE_OR_TWO, dose.end):
            continue
        if asked and is_own_complaint(asked) and not asks_for_doses(asked):
            yield f"对问自己病情的人，不写用量（{dose.text}）"
        given = _doses_of(terms, statement) or held
        if not any(same_dose(dose.text, other.text) for other in given):
            yield f"所引段落没有“{dose.text}”这个用量"
    measures = {measure for dose in held for measure in amount(dose.text)}
    for said, number, unit in _english_doses(text):
        if ((number,), unit) not in measures:
            yield f"所引段落没有“{said}”这个用量"


def _drug_before(dose: Dose, text: str) -> tuple[str, ...]:
    """The names of the drug that the dose is said to be of."""
    before = key(re.split("[、,。;]", text[max(dose.start - _NEAR, 0) : dose.start])[-1]).rstrip(
        "用为各是的量要需取加到"
    )
    herbs = herbs_in(before)
    return herbs[-1].terms if herbs and before.endswith(herbs[-1].terms) else ()


def _doses_of(terms: tuple[str, ...], statement: Statement) -> list[Dose]:
    """The first dose after each place where the passages name the drug."""
    found = []
    for text in (*(passage.text for passage in statement.passages), statement.grounds) if terms else ():
        given = doses(text)
        for mention in re.finditer("|".join(map(re.escape, terms)), fold(text)):
            found += [dose for dose in given if dose.start >= mention.end()][:1]
    return found


def _english_doses(text: str) -> Iterator[tuple[str, float, str]]:
    """Each as it is written, with its number and the books' word for its unit."""
    english = table()["english"]
    numbers = {word: float(n) for n, word in enumerate(english["numbers"].split(), 1)} | {"a": 1.0, "half a": 0.5}
    units = {word: unit for unit, listed in english["units"].items() for word in words(listed)}
    tens = "thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred"
    pattern = rf"(?<![a-z\d.])(\d+(?:\.\d+)?|{tens}|{'|'.join(numbers)})[ -]?({'|'.join(units)})(?![a-z])"
    for match in re.finditer(pattern, text):
        # "A pill" is a form of medicine, and no dose.
        if match[1] != "a" or not units[match[2]]:
            yield match[0], float(match[1]) if match[1][0].isdigit() else numbers.get(match[1], -1), units[match[2]]
