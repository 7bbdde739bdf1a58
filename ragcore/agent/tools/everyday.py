"""The tool for what people ask at home about foods, herbs, ready-made medicines and habits."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ...answers.draft import Claim, Draft, Quote
from ...question.intent import Intent, Kind
from ...safety.asker import needs_own_advice
from ...safety.situations import situation
from ..context import Context
from ..registry import tool
from .cases import with_its_account

if TYPE_CHECKING:
    from ...lexicon.everyday import Custom, Thing
    from ...question.everyday import Everyday

_BOOKS_SAY, _BOOKS_WARN = "古书原文", "古书的提醒"
_MOST_QUOTED_FOODS, _MOST_FOODS_READ, _SHORTEST_SAYING = 2, 5, 7
_NOT_ANYONE = ("pregnant", "baby", "chronic", "kidney", "liver", "cancer", "bleeder", "modern_drug")
_BY_STRENGTH = ("food", "kitchen", "herb", "medicine")
_ASK_FIRST_ON_A_HABIT = "\n这是对一般人说的；怀孕、婴幼儿、有慢性病或正在用药的，请先问医生。"
_ASKS_FOR_A_CHANGE = ("加什么", "加哪", "加减", "是什么方")


def _notes_will_do(intent: Intent) -> bool:
    """For a doctrine that is named the lexicon knows the passages, and the notes only lead them."""
    is_known = intent.kind == Kind.CLOSED_SET or any(t.kind == "doctrine" and t.said for t in intent.topics)
    return bool(intent.notions and intent.notions.is_bare) and not is_known


def _plan(intent: Intent) -> dict[str, Any] | None:
    if _notes_will_do(intent):
        return {"question": intent.question}
    if not (asked := intent.everyday):
        return None
    if intent.kind == Kind.MODIFICATION and any(words in intent.question for words in _ASKS_FOR_A_CHANGE):
        return None
    if asked.want in ("to_eat", "to_avoid"):
        from ...knowledge.everyday import foods_for

        to_avoid = asked.want == "to_avoid"
        if needs_own_advice(intent, of_food=to_avoid) or not foods_for(asked.rest, to_avoid=to_avoid):
            return None
    return {"question": intent.question}


@tool("everydayUse", plan=_plan, alone=True)
def everyday_use(context: Context, question: str) -> Draft:
    """家常问题：某种食物、常用中药或中成药适合谁、谁不宜、能否常吃，某种不适宜吃什么，服药和起居的习惯，以及肾虚、经络等常见说法的意思。
    返回模型整理的通行说法（不是原文）和几句古籍原文。question 用一句白话。"""
    from ...answers.everyday import BY_MODEL, NOT_FROM_THE_BOOKS, NOT_IN_THE_BOOKS
    from ...question.understand import understand

    if question != context.intent.question:
        context = replace(context, intent=understand(question, context.snapshot, context.books))
    if about := context.intent.notions:
        from ...answers.notions import notes_draft

        return notes_draft(about.notions, context.snapshot, context.books)
    if not (asked := context.intent.everyday):
        return Draft()
    if asked.custom:
        draft = _custom(context, asked.custom)
    elif not asked.things:
        draft = _diet(context, asked)
    else:
        draft = _one(context, asked) if len(asked.things) == 1 else _several(context, asked)
    if not draft.summary:
        return Draft()
    is_unsearched = asked.custom and not asked.custom.quotes
    label = BY_MODEL if draft.claims else NOT_FROM_THE_BOOKS if is_unsearched else NOT_IN_THE_BOOKS
    return replace(draft, summary=f"{draft.summary}\n{label}", is_final=True)


def _custom(context: Context, custom: Custom) -> Draft:
    from ...knowledge.seasons import stretch_between

    found = (stretch_between(*ends, context.snapshot, context.books) for ends in custom.quotes)
    is_special = custom.is_habit and not situation(context.intent.question).keys().isdisjoint(_NOT_ANYONE)
    says = custom.says + _ASK_FIRST_ON_A_HABIT * is_special
    return Draft(tuple(Claim((Quote(s.passage, s.text),), heading=_BOOKS_SAY) for s in found if s), says)


def _diet(context: Context, asked: Everyday) -> Draft:
    from ...answers.everyday import diet
    from ...knowledge.everyday import foods_for

    to_avoid = asked.want == "to_avoid"
    foods = foods_for(asked.rest, to_avoid=to_avoid)
    if to_avoid or not foods:
        return Draft((), diet(foods, to_avoid=to_avoid) if foods else "")
    complaint = next((topic for topic in context.intent.topics if topic.kind == "complaint"), None)
    # What the books say of a food for this very complaint tells more than the opening of its entry.
    for_it = (claim for thing, _ in foods[:_MOST_FOODS_READ] for claim in _for_the_complaint(context, thing))
    gists = (claim for thing, _ in foods[:_MOST_QUOTED_FOODS] for claim in _what_it_does(context, thing))
    claims = tuple(islice(for_it, _MOST_QUOTED_FOODS)) or tuple(islice(gists, 1 if complaint else None))
    draft = Draft(claims, diet(foods, to_avoid=False))
    return with_its_account(draft, complaint, context, context.books, asks_why=True) if complaint else draft


def _for_the_complaint(context: Context, thing: Thing) -> list[Claim]:
    from ...answers.everyday import cited
    from ...knowledge.everyday import saying
    from ...knowledge.remedies import accounts, remedy_named

    terms = [term for topic in context.intent.topics if topic.kind == "complaint" for term in topic.terms]
    found = accounts(remedy_named(thing.in_books, "herb"), context.snapshot, context.books) if terms else []
    said = (phrase for account in reversed(found) for phrase in saying(account, terms))
    return cited(_BOOKS_SAY, [phrase for phrase in said if len(phrase.key) >= _SHORTEST_SAYING][:1], thing.in_books)


def _one(context: Context, asked: Everyday) -> Draft:
    from ...answers.everyday import cited, clashes, described, verdict
    from ...knowledge.everyday import not_with, plainest_caution, saying
    from ...knowledge.remedies import accounts, remedy_named

    (name, thing), claims = asked.things[0], _what_it_does(context, asked.things[0][1])
    is_herb = thing.kind != "medicine"
    found = accounts(remedy_named(thing.in_books, "herb"), context.snapshot, context.books) if is_herb else []
    if asked.want == "not_with" and is_herb:
        warned = not_with(found)
        claims = [claim for phrase in warned for claim in cited(_BOOKS_WARN, [phrase], thing.in_books)] or claims
        return Draft(tuple(claims), f"{clashes(name, thing, warned)}\n{described(name, thing)}")
    terms = [
        term for topic in context.intent.topics if topic.kind == "complaint" and topic.said for term in topic.terms
    ]
    said = next(filter(None, (saying(account, terms) for account in reversed(found))), [])
    if said and not any(said[0].text.strip("，。；") in claim.quotes[0].text for claim in claims):
        claims += cited(_BOOKS_SAY, said, thing.in_books)
    claims += cited(_BOOKS_WARN, plainest_caution(found), thing.in_books)
    is_special = _is_special(context.intent, [thing])
    lead = verdict(asked.want, asked.rest, name, thing, in_books=bool(said), is_special=is_special)
    lines = (lead, described(name, thing))
    return Draft(tuple(claims), "\n".join(filter(None, lines)))


def _several(context: Context, asked: Everyday) -> Draft:
    from ...answers.daily_life import together_draft
    from ...answers.everyday import ASK_FIRST, briefly, verdict
    from ...knowledge.together import together

    lines = [briefly(name, thing) for name, thing in asked.things]
    claims = tuple(claim for _, thing in asked.things[:2] for claim in _what_it_does(context, thing))
    if _is_special(context.intent, (thing for _, thing in asked.things)):
        return Draft(claims, "\n".join([ASK_FIRST, *lines]))
    if asked.want == "differ":
        return Draft(claims, "\n".join(["它们各有所长，要按症状选：", *lines]))
    if asked.want != "together":
        # How much and how often is said once, of the one that is most like a drug.
        strongest = max(asked.things, key=lambda named: _BY_STRENGTH.index(named[1].kind))
        judged = [strongest] if asked.want in ("daily", "amount") else asked.things
        verdicts = (verdict(asked.want, asked.rest, *named, in_books=False, is_special=False) for named in judged)
        return Draft(claims, "\n".join([*dict.fromkeys(filter(None, verdicts)), *lines]))
    if any(thing.kind == "medicine" for _, thing in asked.things):
        lead = "古书没有讲它们能否同用。药不要自己搭配着吃，成分可能重复或作用相反，请先问医生或药师。"
        return Draft(claims, "\n".join([lead, *lines]))
    (one, first), (other, second) = asked.things[:2]
    found = together(first.in_books, second.in_books, context.snapshot, context.books)
    draft = together_draft(one, other, found, context.snapshot)
    are_eaten = all(thing.is_eaten for _, thing in asked.things)
    if found.warnings:
        today = "这是古人的经验之谈，今天没有证据说正常分量一起吃会中毒。" * are_eaten
        return replace(draft, summary="\n".join([draft.summary + today, *lines]), notes=() if today else draft.notes)
    lead = f"书库里没有找到{one}和{other}相忌的记载" + f"，还有 {len(found.recipes)} 首古方同时用到两者" * bool(
        found.recipes
    )
    lead = f"一般可以：{lead}。" if are_eaten else f"{lead}；这不等于适合你，用药请先问医生。"
    return Draft(claims, "\n".join([lead, *lines]))


def _what_it_does(context: Context, thing: Thing) -> list[Claim]:
    from ...answers.everyday import cited
    from ...knowledge.everyday import clearest_gist, nearest_use
    from ...knowledge.remedies import accounts, remedy_named

    if thing.kind != "medicine":
        entries = accounts(remedy_named(thing.in_books, "herb"), context.snapshot, context.books)
        return cited(_BOOKS_SAY, clearest_gist(thing, entries), thing.in_books)
    use = nearest_use(thing, context.snapshot, context.books)
    heading = f"古书里的{thing.in_books}（成药的配方可能不同）"
    return [Claim((Quote(use.passage, use.text),), heading=heading)] if use else []


def _is_special(intent: Intent, things: Iterable[Thing]) -> bool:
    is_food = all(thing.kind == "food" for thing in things)
    return bool(intent.modern_words) or needs_own_advice(intent, of_food=is_food)
