"""Which words a question asks the meaning of."""

from ..lexicon.glossary import senses_of
from ..regex import regex
from ..text import fold, key
from .references import BLANK
from .wording import QUOTED

_BEFORE = (
    r"[\W_]|请问|请|麻烦|帮我|帮忙|给我|我想知道|想问一?下|能不能|能否|可以|用白话文?|用大白话|通俗地?|把|解释一?下?|翻译一?下?|讲讲|"
    r"说说|什么是|什么叫做?|啥是|啥叫|何谓|何为|[如怎][何么样]理解|中医[里上中]?|古[书籍文]里?|书[里上中]|医生|大夫|老师|"
    r"(?<=\0)[里中上]面?|(?:所|常)?[说讲]的|提到的|说我是?|(?<=[\0里中上])[的说]|这句话?"
)
_AFTER = (
    r"[\W_]|[呢啊呀吗吧]|这[句段个两三四几]+[话词字]?|一[词字句]|在这里|到底|究竟|具体|应该|该|是|的?(?:意思|含义|涵义|读音|拼音)|"
    r"指的?是?|什么|啥|何意|[怎如][么样何](?:理解|解释|翻译|讲|读|念)|(?<=么)[病证字]|[读念]什么|的?白话文?|的?翻译[成为]?|"
    r"现代[汉语文话]+|一下|解释|[在用]?中医[里上中]?|说的|讲的|东西|(?<=什么)治法"
)
_LEADING, _TRAILING = regex(f"(?:{_BEFORE})*"), regex(f"(?:{_AFTER}|什么[病证字])\\Z")
_WITHIN = regex(r"(?:这句话?|一句)?[里中]面?的|[里中],|的")
_MARKS = '“”「」『』"‘’'
_LONGEST_ASKING = 12


def asked_words(question: str, rest: str) -> tuple[str, str]:
    """The words asked about, and the sentence in which the question sets them, if any: 项背强几几的几几 has both.

    `rest` is the question with the names of books blanked out.
    """
    if quoted := [question[slice(*match.span(1))] for match in QUOTED.finditer(fold(question))]:
        word, sentence = min(quoted, key=len), max(quoted, key=len)
        if len(quoted) > 1 and key(word) in key(sentence):
            return word, sentence
    leading = _LEADING.match(rest)
    start, end = leading.end() if leading else 0, min(len(rest), len(question))
    while trailing := _TRAILING.search(rest, max(start + 1, end - _LONGEST_ASKING), end):
        end = trailing.start()
    words = question[start:end] if rest[start:end] != "是" else ""
    for within in _WITHIN.finditer(fold(words)):
        sentence, word = words[: within.start()], words[within.end() :].removesuffix("字")
        if key(word) and key(word) in key(sentence):
            return word.strip(_MARKS), sentence.strip(_MARKS)
    return (quoted[0] if quoted else words.replace(BLANK, "")), ""


def is_in_glossary(question: str, rest: str) -> bool:
    """Then the question is about the old books, however strange its word looks."""
    return bool(senses_of(asked_words(question, rest)[0]))
