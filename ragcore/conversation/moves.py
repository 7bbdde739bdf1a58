"""What a message does in a conversation: a trained classifier (scripts/moves)."""

import re
from collections.abc import Collection, Iterator
from enum import StrEnum
from functools import cache
from pathlib import Path

from ..encoders.linear import LinearClassifier, ngrams
from ..lexicon import glossary
from ..question.references import BLANK
from ..question.wording import is_asking
from ..text import NUMERAL, key
from .message import Message, Sort

MODEL = Path(__file__).with_name("moves.safetensors")
# In an outline: a drug of the formula that the talk is of.
_INGREDIENT = "I"
# The odds from which a message is a new subject. One that names nothing could seldom be answered alone.
_NEW, _NEW_UNNAMED = 0.5, 0.85
_LONGEST_READ, _END_CHARS, _SIGN_COPIES, _MOST_COUNTED = 80, 5, 3, 6


class Move(StrEnum):
    NEW = "new"
    # Asks something else of the subject: 是什么原因.
    ASPECT = "aspect"
    # The same, of the formula, the point or whatever remedy was last named or offered: 方歌呢, 怎么扎, 孕妇能用吗.
    OF_FORMULA = "of_formula"
    OF_POINT = "of_point"
    OF_REMEDY = "of_remedy"
    # Asks the same of something else: 那麻黄汤呢.
    SWAP = "swap"
    # Asks the same of another book, physician or period: 金匮里呢.
    SOURCE = "source"
    COMPARE = "compare"
    # Tells or supposes another finding: 还有点口渴.
    FINDING = "finding"
    CORRECT = "correct"
    # Asks for passages other than those shown: 还有吗.
    MORE = "more"
    # Asks about the words just quoted: 什么意思.
    EXPLAIN = "explain"
    ONWARD = "onward"


def move_of(message: Message, talk: Sort, drugs: Collection[str]) -> Move:
    """`talk` is what the last turn was about, and `drugs` are those of the formula in view."""
    odds = _model().probabilities(features(message, talk, drugs))
    is_named = any(name.usual not in drugs for name in message.subjects) or message.references.clauses
    # 阴黄 is not in the lexicon, but the glossary knows it.
    names_a_subject = is_named or (len(message.first_words) > 1 and glossary.senses_of(message.first_words))
    return Move.NEW if odds.pop(Move.NEW) > (_NEW if names_a_subject else _NEW_UNNAMED) else Move(next(iter(odds)))


def features(message: Message, talk: Sort, drugs: Collection[str]) -> list[str]:
    text = _outline(message, drugs)
    opening, ending = ngrams(text[:_END_CHARS], 2), ngrams(text[-_END_CHARS:], 2)
    signs = [*_signs(message, text), "always"]
    signs += [f"{talk} {sign}" for sign in signs]
    return [
        *ngrams(text, 4),
        *(f"opens {gram}" for gram in opening),
        *(f"ends {gram}" for gram in ending),
        *(f"{talk} {gram}" for gram in ngrams(text, 2)),
        *(f"{sign} {copy}" for sign in signs for copy in range(_SIGN_COPIES)),
    ]


def _outline(message: Message, drugs: Collection[str]) -> str:
    """With a letter for each name. An idea keeps its words, for 君臣佐使 and 炮制 are asked of other things."""
    letters = list(message.sentence.text.replace(BLANK, Sort.SOURCE))
    for name in reversed(message.names):
        if name.sort != Sort.IDEA:
            letters[name.start : name.end] = _INGREDIENT if name.usual in drugs else name.sort
    text = re.sub(f"{Sort.SOURCE}+", Sort.SOURCE, "".join(letters))
    return re.sub(rf"(?<=第){NUMERAL}|\d+", "0", text).rstrip("?。!, ")[:_LONGEST_READ]


def _signs(message: Message, outline: str) -> Iterator[str]:
    sentence, findings = message.sentence, message.findings
    letters = "".join(re.findall("[A-Z]", outline))
    yield f"names {letters[:3]}"
    yield from (f"has {letter}" for letter in letters)
    named = {at for name in message.names for at in range(name.start, name.end)}
    # Words that say something and name nothing known. The more of them, the likelier a subject of its own.
    loose = [at for word in sentence.stretches for at in range(word.start, word.end) if at not in named]
    yield from (f"loose {count}" for count in range(min(len(loose), 2 * _MOST_COUNTED) // 2 + 1))
    yield from (f"findings {count}" for count in range(min(len(findings.signs), _MOST_COUNTED)))
    yield f"length {len(outline).bit_length()}"
    ideas, words = message.named(Sort.IDEA), glossary.terms().find(key(message.text))
    marks = {
        "opens loose": 0 in loose,
        "idea": bool(ideas),
        "opens with an idea": any(idea.start <= 1 for idea in ideas),
        "old word": any(word.end - word.start > 1 for word in words),
        "denies": bool(findings.denied),
        "examined": any(name[0] in "脉舌苔" for name in findings.signs),
        "address": bool(message.references.clauses or message.references.sections),
        "asks": is_asking(message.text),
        "only tells": bool(findings.signs or findings.denied) and not is_asking(message.text),
    }
    yield from (mark for mark, holds in marks.items() if holds)


@cache
def _model() -> LinearClassifier:
    return LinearClassifier(MODEL)
