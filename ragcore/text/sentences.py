"""Sentence boundaries."""

import re

from ..regex import regex
from .script import fold

Span = tuple[int, int]

ENDS = "。！？!?"
_CLOSERS = "”’」』）〕"
# A short aside in brackets never ends a sentence, and one after the full stop (a source, a variant) stays with it.
_ASIDE = r"（[^（）\n]{0,60}）"
_SENTENCE = regex(rf"(?=\S)(?:[^{ENDS}（\n]++|{_ASIDE}|（)*+(?:[{ENDS}]+[{_CLOSERS}]*(?:（[^（）\n]{{0,24}}）。?)?)?")
# Some transcriptions type a dot for the full stop. That of 4.5, 一.发热, an ellipsis or 《素问.举痛论》 is none.
_TYPED_STOP = regex(
    r"[.．](?<=[^\x00-\x7f\d…．][.．])(?<!^[一二三四五六七八九十].)(?![.．\dA-Za-z]|[^《》\n]{0,20}》)", re.MULTILINE
)
_NEGATION = regex(r"(?:[不无非未勿毋莫弗][可得能宜当应须必中欲]?[以与用复更]?|[禁忌])\Z")
_LONGEST_NEGATION = 3
_OPENS = regex("若|如|又有|凡|盖|夫|至于|更有|亦有")
_CLOSES = regex("(?:[也矣耳汤丸散]|[主治]之|[愈差瘥])。$")
_GOES_ON = regex("[加去或及宜故]")


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence stands. Together they hold everything but the white space between them."""
    return full_stop_spans(_TYPED_STOP.sub("。", text) if "." in text or "．" in text else text)


def full_stop_spans(text: str) -> list[Span]:
    """`sentence_spans`, taking no dot for a full stop. Passages are cut here, so their ids depend on it."""
    return [match.span() for match in _SENTENCE.finditer(text)]


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def ends_sentence(line: str) -> bool:
    return line.rstrip(_CLOSERS).endswith((*ENDS, "."))


def open_negation(text: str) -> str:
    """The negation that the text ends in, such as 不 or 不可, which belongs with whatever follows; or ""."""
    match = _NEGATION.search(fold(text[-_LONGEST_NEGATION:]))
    return text[-len(match[0]) :] if match else ""


def statement_spans(text: str) -> list[Span]:
    """Whole statements. Some books put a full stop after every phrase, so there the phrases are joined up again."""
    spans = sentence_spans(text)
    if len(spans) < 4 or 8 * (text.count("，") + text.count(",")) > len(spans) or len(text) > 14 * len(spans):
        return spans
    joined = spans[:1]
    for start, end in spans[1:]:
        previous = text[joined[-1][0] : start]
        ended = _CLOSES.search(previous) and not _GOES_ON.match(text, start)
        if "\n" in previous or (len(previous) > 12 and (ended or _OPENS.match(text, start))) or len(previous) > 110:
            joined.append((start, end))
        else:
            joined[-1] = joined[-1][0], end
    return joined
