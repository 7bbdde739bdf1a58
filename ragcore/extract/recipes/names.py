"""Whose list of drugs is this? The name is read from the words before it."""

import re
from functools import cache
from typing import NamedTuple

from ...books.headings import subject
from ...lexicon import lexicon
from ...lexicon.drugs import vocabulary
from ...lexicon.matcher import Terms
from ...regex import regex
from ...text import fold
from ...text.formula_names import ENDING, FORMULA_SUFFIXES, formula_spans, is_formula_name
from .tokens import ASIDE

_ASIDE = regex(ASIDE)
# What may stand before a title: a number, a source in brackets, a word such as 又方.
_NUMBERING = r"\[\d+\]|\d+[.、]|〔[^〔〕]{1,8}〕|\(《?\w{1,6}》?\)"
_LABEL_WORDS = "又方|按、方剂|方剂|方名|附方|附(?!子)|又|一方|处方|方用|方药"
_LABEL = rf"(?:【方名】|[【(](?=\w+{ENDING}方?[】)])|{_NUMBERING}|(?:{_LABEL_WORDS})[:,。 ]?| )*"
_CREDIT = r"(?:《(?P<credit>[^《》]{1,10})》)?"
# A name at the head of a line, set off from what follows.
_TITLE = regex(
    rf"{_LABEL}{_CREDIT}(?P<name>[^\W\d]{{2,21}}?)(?:主之)?(?:[方法](?![^\W治])|(?=\W|$|[治疗除]|主[^之]|加减))"
)
_ANOTHER = regex(r"(?:^|[。 ])(?:又方|又一方|又法)|^一方")
_ANOTHER_USE = regex(r"(?:^|[。 ])又[治,:]|^治.*方[。,:]?$")
_IS_CLAUSE = regex(r"(?:\d+[.、])?(?:凡?[服与]|凡用)\w+[,。].*(?:主之|宜|不可)")
_LINE = regex("[^\n]+")
# A verse, another name in brackets, a number, or a bare label.
_NO_TITLE = regex(r"\w{7}(?: \w{7})+|\([又一亦]名.*|组成:|方[一二三四五六七八九十]+。|\W*")
_POINTS_ELSEWHERE = regex(r"\W*方?见")
_STYLE = regex("^(?:辛凉.剂|又方|附方|附(?!子)|方用|[此亦]名)")
_RUN_ON = regex(rf"(\w{{1,22}}{ENDING})方[。,:]? ?$")
_ALSO_CALLED = regex(rf"[一又亦]名(\w{{2,12}}?{ENDING})(?!\w)")
_MOST_LINES, _SHORT_NAME, _NAMELESS_USE, _AFTER_A_NAME = 8, 4, 50, 24
# How many of a long formula's usual drugs a list must have, for a mere mention to be taken as its name.
_FEWEST_SHARED, _SHARE = 8, 0.75


class Name(NamedTuple):
    name: str
    # Where the words about it begin.
    start: int
    credit: str = ""


def heading_name(heading: str, opening: str = "") -> str:
    """The formula that a heading names. A book of verses sets the name's last character in brackets, after it."""
    name = _STYLE.sub("", subject(re.sub("《.*?》", "", heading)))
    if opening[:1] == "(" and opening[1:2] in FORMULA_SUFFIXES and not opening[2:3].isalpha():
        name += opening[1]
    return name if _is_name(name) else name[:-1] if name.endswith("方") and _is_name(name[:-1]) else ""


def _is_name(word: str) -> bool:
    known = lexicon().remedies_by_name.get(word)
    return known[0].kind == "formula" if known else is_formula_name(word, rare=True)


def name_before(text: str, start: int, end: int, headed: str, herbs: frozenset[str]) -> Name:
    """The name of the list at `end`, from the text since `start`, where the last list ended or `headed` stood."""
    lines = [line for line in _LINE.finditer(text, start, end) if not _NO_TITLE.fullmatch(line[0])][-_MOST_LINES:]
    for distance, line in enumerate(reversed(lines)):
        named = _name_in(line, distance, runs_on=line.end() == end, headed=headed, herbs=herbs)
        if named is not None:
            return named._replace(start=line.start() + named.start)
    if headed or not lines:
        return Name(headed, start)
    # What a nameless prescription treats is in the last sentence or two before it.
    return Name("", max(lines[-1].start(), text.rfind("。", start, max(end - _NAMELESS_USE, start)) + 1))


def _name_in(line: re.Match[str], distance: int, runs_on: bool, headed: str, herbs: frozenset[str]) -> Name | None:
    """None if the line says nothing of the name. `runs_on` means that the list begins on this very line."""
    words = line[0]
    if distance < 2 and (title := _last_sentence_title(words, runs_on)):
        return title
    # In running prose, the head of a long line is about something else.
    is_near = line.string[line.start() - 1 : line.start()] in "\n" and not (runs_on and re.search("[。;].{30}", words))
    # A clause may open with the formula that failed: 服桂枝汤，大汗出……白虎加人参汤主之.
    if is_near and not _IS_CLAUSE.match(words) and (title := _title(words)):
        is_run_on = len(title.name) > 2 * _SHORT_NAME and not re.search("[加去]", title.name)
        return title._replace(name=(is_run_on and _without_uses(title.name, herbs)) or title.name)
    if not distance and (not headed or _RUN_ON.search(words)) and (name := _prescribed(words, herbs, runs_on)):
        return Name(headed if headed.endswith(name) or name.endswith(headed or "\n") else name, 0)
    if not distance and not headed and not _ANOTHER.search(words) and (mentioned := _mentioned(words, herbs)):
        return mentioned
    is_another = _ANOTHER.search(words) or (not headed and _ANOTHER_USE.search(words))
    return Name("", 0) if is_another else None


def _title(line: str) -> Name | None:
    title = _TITLE.match(line)
    name = _STYLE.sub("", title["name"]) if title else ""
    if not title or not _is_name(name) or _POINTS_ELSEWHERE.match(line, title.end()):
        return None
    return Name(name, 0, title["credit"] or "")


def _last_sentence_title(words: str, runs_on: bool) -> Name | None:
    """In prose (…。《三因方》必效散：治偏正头痛。用), or where a title has been run on to the line before it."""
    openings = [0] * runs_on + [mark.end() for mark in re.finditer("[。:;]" if runs_on else "。", words)]
    for opening in reversed(openings[-4:]):
        if (title := _title(words[opening:])) and re.match(
            r"[^,。]*(?:[: ]|,?治|[,。]?$)(?<!主之)(?<!主之。)", words[opening:]
        ):
            return Name(title.name, opening, title.credit)
    return None


def _prescribed(clause: str, herbs: frozenset[str], runs_on: bool) -> str:
    """The formula that the clause before the list ends by prescribing: …宜桃核承气汤。方五十六。"""
    clause = _ASIDE.sub("", clause)
    if run_on := _RUN_ON.search(clause):
        return _name_ending(run_on[1], herbs)
    # A clause may name two, and give the drugs of the first.
    known = [term.meaning for term in _known_names().find(clause) if _standard_drugs(term.meaning) == herbs]
    spans = formula_spans(clause)
    is_last = spans and len(clause) - spans[-1][1] <= (_SHORT_NAME + 1 if runs_on else _AFTER_A_NAME)
    last = clause[slice(*spans[-1])] if is_last else ""
    return known[-1] if known and not runs_on and (not last or _standard_drugs(last)) else last


def _mentioned(line: str, herbs: frozenset[str]) -> Name | None:
    """A name buried in the line before a list that has its drugs: …治腰背痛独活寄生汤，夫腰背痛者…宜急服此方。"""
    for term in _known_names().find(line):
        standard = _standard_drugs(term.meaning)
        is_its_list = len(standard & herbs) >= max(_FEWEST_SHARED, _SHARE * len(standard))
        phrase = re.split(r"\W", line[: term.start])[-1]
        if is_its_list and phrase.startswith("治"):
            return Name(term.meaning, term.start - len(phrase))
    return None


@cache
def _known_names() -> Terms[str]:
    return Terms({term: term for concept in lexicon().formulas for term in concept.terms})


def _name_ending(words: str, herbs: frozenset[str]) -> str:
    """Where no mark parts the name from what it treats (治唾中有脓血五味子汤方), it is known, or opens with a drug."""
    if len(words) <= _SHORT_NAME and _is_name(words):
        return words
    endings = [words[start:] for start in range(len(words) - 2)]
    known = next((name for name in endings if name in lexicon().remedies_by_name and _is_name(name)), "")
    drugs = [drug for drug in vocabulary().matcher.find(words) if drug.meaning in herbs]
    by_drug = words[drugs[0].start :] if drugs and _is_name(words[drugs[0].start :]) else ""
    after_cue = next((words[start:] for start, end in formula_spans(words) if start and end == len(words)), "")
    return (
        after_cue or max(known, by_drug, key=len) or (words if _is_name(words) and len(words) < 2 * _SHORT_NAME else "")
    )


def _without_uses(title: str, herbs: frozenset[str]) -> str:
    """A long title may open with what the formula treats: 肺劳实气喘鼻张麻黄引气汤."""
    drugs = vocabulary().matcher.find(title)
    return title[drugs[0].start :] if drugs and drugs[0].start >= _SHORT_NAME and drugs[0].meaning in herbs else ""


def other_names(name: str, before: str, own: str) -> tuple[str, ...]:
    """From the clause `before` its title, and from its `own` heading and directions."""
    clause = _ASIDE.sub("", before).rstrip()
    prescribed = [clause[start:end] for start, end in formula_spans(clause)[-1:] if len(clause) - end <= len("主之。")]
    # Two names that the lexicon knows apart are two formulas.
    alike = [other for other in prescribed if len(other) > 3 and (set(other) <= set(name) or set(name) <= set(other))]
    unlisted = [other for other in alike if not (_standard_drugs(other) and _standard_drugs(name))]
    return tuple(other for other in dict.fromkeys([*unlisted, *_ALSO_CALLED.findall(own)]) if other != name)


def _standard_drugs(name: str) -> set[str]:
    return {drug for concept in lexicon().remedies_by_name.get(fold(name), ()) for drug in concept.drugs.split()}
