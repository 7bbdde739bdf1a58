"""Telling a pasted multiple-choice question from any other, and taking it apart."""

import re

from msgspec import Struct

from ..regex import regex
from ..text import fold, key, squeeze
from .intent import Option

_LETTERS = "abcde"
ITEM_MARKS = "①②③④⑤⑥⑦⑧⑨"
# (A), A. and the like anywhere; a bare letter only after a space, since 维生素A 和 B超 are no labels.
_LABEL = regex(r"[(\[【]([a-e])[)\]】][.、]?|(?<![a-z])([a-e]) ?[.、):]|(?<=[\s?:])([a-e])(?![a-z\d])")
_QUOTATION = regex(r"[“「『《\"][^“”「」『』《》\"]*[”」』》\"]")
_ASKING = r"下列|以下|下面|[何哪那][者项个一种些]"
_ASKS_FOR_THE_WRONG_ONE = regex(
    r"错误|有误|[为是]非|说错|错的|除外|[不欠](?:正确|对|适|恰当|妥|符|属于|包[括含]|是)|无关|除.{1,12}外"
    rf"|(?:{_ASKING}|何).{{0,8}}?(?:[非未]|不[会在宜含见]|没有|并无)|(?:不|没有)\w{{0,4}}的\w{{0,3}}[是为]\W*$"
    rf"|(?:并[未不无非]|没有|未曾?|不会|不[宜可能需含])\w{{0,5}}(?:{_ASKING})"
)


class ExamQuestion(Struct, frozen=True):
    stem: str
    options: tuple[Option, ...]


def parse_options(question: str) -> ExamQuestion | None:
    """The stem and its options: three or more labelled from A on, or two that each begin a line or are bracketed."""
    folded = fold(question)
    labels = list(_LABEL.finditer(folded))
    runs = [_run(labels[index:]) for index, label in enumerate(labels[:200]) if _letter(label) == "a"]
    # The last A wins a tie, since the stem may speak of 维生素 A.
    run = max(reversed(runs), key=len, default=[])
    if len(run) < 2 or (len(run) == 2 and not all(label[1] or folded[label.start() - 1] == "\n" for label in run)):
        return None
    # Letters that all follow the same word belong to it: 维生素A、维生素B、维生素C.
    if len({key(question[: label.start()])[-2:] for label in run}) == 1 and ITEM_MARKS[0] not in question:
        return None
    ends = [*(label.start() for label in run[1:]), len(question)]
    texts = [question[label.end() : end].strip() for label, end in zip(run, ends, strict=True)]
    # What follows the last option on a line of its own is the asker's (选哪个？), unless options are wrapped too.
    if not any("\n" in text for text in texts[:-1]):
        texts[-1] = texts[-1].partition("\n")[0]
    stem = squeeze(question[: run[0].start()])
    if not key(stem) or not all(key(text) or set(text) & set(ITEM_MARKS) for text in texts):
        return None
    tidied = (squeeze(text).strip(" ;；,，。") for text in texts)
    return ExamQuestion(stem, tuple(map(Option, _LETTERS.upper(), tidied)))


def phrases_of(text: str) -> list[str]:
    """The runs of words, as keys. Figures are left out: they number items, and the books spell theirs."""
    return re.findall(rf"[^\W\d_{ITEM_MARKS}]+", fold(text))


def asks_for_the_wrong_one(stem: str) -> bool:
    """Only the last clause counts, and no quotation: 不得卧 and 误下 describe a patient."""
    clauses = re.split(r"[,。;]", _QUOTATION.sub("_", fold(stem)).partition("?")[0].strip(" 。,"))
    return bool(_ASKS_FOR_THE_WRONG_ONE.search(clauses[-1]))


def _letter(label: re.Match[str]) -> str:
    return label[label.lastindex or 0]


def _run(labels: list[re.Match[str]]) -> list[re.Match[str]]:
    """From an A, each next letter that is labelled in the same way."""
    run = labels[:1]
    for label in labels[1:]:
        if _letter(label) == _LETTERS[len(run) : len(run) + 1] and label.lastindex == run[0].lastindex:
            run.append(label)
    return run
