"""The answer to what a word or a sentence means."""

from collections.abc import Sequence

from ..knowledge.explain import Explained, Source
from ..lexicon.glossary import Gloss
from .draft import Claim, Draft, Quote
from .excerpts import excerpt
from .plain import hardest

_MOST_QUOTED = 3
_ROOM = 60
_IN_A_SUMMARY = 4


def word_draft(word: str, senses: Sequence[Gloss], sources: Sequence[Source]) -> Draft:
    """`senses` are the glossary's for the whole word, and `sources` the sentences that use or define it."""
    told = [(f"读 {sense.reading}，" if sense.reading else "") + sense.gloss for sense in senses]
    meaning = told[0] if len(told) == 1 else "要看上下文。" + "；".join(f"({n}) {t}" for n, t in enumerate(told, 1))
    summary = f"{word}：{meaning}。（释义由模型写成）" + ("" if sources else "书库中没有找到这个说法的用例。")
    return Draft(_claims(sources, _ROOM), summary, is_final=True)


def sentence_draft(explained: Explained) -> Draft:
    """Empty for words that are in no book and have no rendering."""
    sources, whole = explained.sources, [plain for plain in explained.plain if plain.is_complete]
    if not sources and not whole:
        return Draft()
    claims = _claims(sources, 0)
    if whole and len(sources) <= 1:
        return Draft(claims, str(whole[0]), is_final=True)
    if explained.plain:
        return Draft(claims, "原文和模型写的白话如下。", fit="direct" if whole else "partial")
    words = "；".join(map(str, hardest(explained.glosses, _IN_A_SUMMARY, at_least=1)))
    where = f"这句话{'出自' if sources[0].exact else '近于'}《{sources[0].passage.book.title}》，还没有整句的白话。"
    return Draft(claims, where + (f"其中，{words}。" if words else ""), fit="partial")


def _claims(sources: Sequence[Source], room: int) -> tuple[Claim, ...]:
    quotes = (
        excerpt(source.passage, source.span, room) if room else Quote(source.passage, source.text)
        for source in sources[:_MOST_QUOTED]
    )
    return tuple(Claim((quote,)) for quote in quotes)
