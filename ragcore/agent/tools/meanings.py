"""The tools that put the books into today's words."""

from typing import Any

from ...answers.draft import Draft
from ...question.intent import Intent, Kind
from ...text import key
from ..context import Context
from ..registry import tool


def _asks_meaning(intent: Intent) -> dict[str, Any] | None:
    return {"text": intent.question} if intent.kind == Kind.MEANING else None


@tool("explain", plan=_asks_meaning)
def explain_words(context: Context, text: str, book: str | None = None) -> Draft:
    """解释一个词、一句古文、一条条文（如“伤寒论第12条”）或一个段落 id：给出处、白话和难词的释义。
    白话和释义由模型写成，不是古籍原文，不可当作引文。book 限定一部书。"""
    from ...answers.meaning import sentence_draft, word_draft
    from ...knowledge.explain import explain, source_of, uses_of
    from ...lexicon.glossary import NAME, glosses_in, senses_of
    from ...question.meaning import asked_words
    from ...question.references import find_references

    snapshot, books, intent = context.snapshot, context.books_named(book), context.intent
    references = find_references(text, snapshot)
    words, sentence = asked_words(text, references.rest)
    if (references.clauses or references.sections) and not senses_of(words):
        return sentence_draft(explain(text, snapshot, books, is_address=True))
    if not key(words):
        return Draft()
    if sentence:
        source = source_of(sentence, snapshot, books)
        holding = (gloss for gloss in glosses_in(sentence) if key(words) in key(gloss.term))
        in_place = sorted(holding, key=lambda gloss: len(gloss.term))
        if senses := in_place[:1] or senses_of(words):
            return word_draft(senses[0].term, senses, [source] if source else uses_of(words, snapshot, books))
    explained = explain(sentence or words, snapshot, books)
    if not (senses := senses_of(words)) or explained.plain:
        return sentence_draft(explained)
    # For a topic of theory, the lexicon knows the passage that defines it.
    phrases = [topic.terms[0] for topic in intent.topics[:1] if topic.kind == "doctrine" and topic.said == words]
    defining = [source for phrase in phrases if (source := source_of(phrase, snapshot, books))]
    uses = explained.sources if senses[0].level == NAME else uses_of(words, snapshot, books)[:2]
    return word_draft(words, senses, list({s.passage.row: s for s in (*defining, *uses)}.values())[:2])
