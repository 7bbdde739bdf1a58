"""Self-RAG's usefulness verdict, `fit`: does the answer give what was asked, a part of it, or only something near?"""

from collections.abc import Sequence
from math import exp

from msgspec.structs import replace

from ...answers.draft import Draft
from ...answers.summaries import explain_terms
from ...question.intent import Intent, Kind, Scope
from ...search.rank import Hit
from ...text import key

# Ranked passages can answer these. For any other kind they only stand in for a fact tool that found nothing.
_ANSWERED_BY_PASSAGES = (
    *(Kind.GENERAL, Kind.CAUSE, Kind.TREATMENT, Kind.SOURCE, Kind.COMPARISON, Kind.CLOSED_SET, Kind.INDICATION),
    *(Kind.MEANING, Kind.CASE),
)
# An answer is direct if its best passage scores the first of these, in log odds; or the second, and the quoted
# sentences have this share of the scorer's belief. Chosen on the development questions.
_SURE, _FAIR, _SHARE = 4.0, 1.8, 0.4
_LEAST_SHOWN = 0.3
# Many passages speak to a complaint, so there it is enough that the best is a good one.
_GOOD_ON_A_COMPLAINT = 1.0
# From these odds that the question is beyond the old books, no answer counts as direct.
_DOUBTFUL = 0.3

_NEAR = "下面的内容只是与所问相近，未必能回答这个问题。"
_MORE_ELSEWHERE = "书中还有别的说法，这里未必答全，可用 tcm search 再查。"
_MODERN = "这个问题似乎涉及现代医学，古籍回答不了，请咨询医生；下面只是相近的记载。"
_MODERN_PART = "其中涉及现代药物、检查或手术的部分，古籍没有谈到，请问医生。"


def answering_odds(draft: Draft, hits: Sequence[Hit]) -> float:
    """The share of the scorer's belief, including its belief in no answer, that falls on the sentences shown."""
    shown = {quote.passage.row: quote.text for quote in draft.quotes}
    quoted = sum(
        exp(score)
        for hit in hits
        if hit.passage.row in shown
        for (start, end), score in hit.sentences
        if hit.passage.text[start:end] in shown[hit.passage.row]
    )
    repeats = {passage.row for hit in hits for passage in hit.also_in}
    return min(quoted / (1 + sum(exp(hit.score) for hit in hits if hit.passage.row not in repeats)), 1)


def of_passages(draft: Draft, intent: Intent, hits: Sequence[Hit]) -> Draft:
    """A draft of ranked passages, with its fit."""
    on_a_complaint = intent.kind in (Kind.TREATMENT, Kind.CAUSE) and hits[0].feature("about a complaint")
    best = hits[0].score
    answers = best >= (_GOOD_ON_A_COMPLAINT if on_a_complaint else _SURE)
    answers |= best >= _FAIR and answering_odds(draft, hits) >= _SHARE
    # In a library of a few passages no word is rare, so the scorer is never sure even of the very words.
    asked = key(intent.question)
    answers |= len(asked) > 1 and any(asked in key(quote.text) for quote in draft.quotes)
    if (answers and intent.kind in _ANSWERED_BY_PASSAGES) or draft.is_final:
        return draft
    # A modern diagnosis must never seem to be the old illness that is quoted.
    passages = [quote.passage for quote in draft.quotes]
    unlike = "".join(explain_terms(topic, passages) for topic in intent.topics[:1] if topic.modern)
    return replace(draft, fit="related", summary=unlike + _NEAR)


def of_facts(draft: Draft, hits: Sequence[Hit]) -> Draft:
    """A fact tool's draft is not direct if the search believes in something that it does not show."""
    if draft.fit != "direct" or draft.is_final or not hits or hits[0].score < _FAIR:
        return draft
    is_shown = answering_odds(draft, hits) >= _LEAST_SHOWN or bool(draft.table)
    return draft if is_shown else replace(draft, fit="partial", summary=draft.summary + _MORE_ELSEWHERE)


def judged(draft: Draft, intent: Intent) -> Draft:
    """Any draft, with what it lacks said at the top."""
    if draft.is_final and intent.everyday:
        return draft
    if intent.beyond_odds >= _DOUBTFUL:
        return replace(draft, fit="related", summary=_MODERN if intent.beyond == Scope.MODERN else _NEAR)
    if intent.modern_words and not intent.classical and draft.fit != "related":
        draft = replace(draft, fit="partial", summary=draft.summary + _MODERN_PART)
    missing = [gap.missing for gap in draft.gaps if gap.missing not in draft.summary]
    if not draft.gaps or draft.fit == "related":
        return draft
    return replace(draft, fit="partial", summary=draft.summary + f"没有找到：{'、'.join(missing)}。" * bool(missing))
