"""The tools that answer from many recipes at once."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import replace

from ...answers.draft import Draft
from ...errors import UsageError
from ...question.intent import Intent, Kind
from ...regex import regex
from ...text import fold, key
from ..context import Context
from ..registry import tool
from .formulas import asked_formula, asks_what_it_becomes, formulas_named

if TYPE_CHECKING:
    from ...books import Book

MOST_DRUGS, _MOST_NEAR = 60, 5
_HOW_MUCH = regex("[用剂分药]量|用?多[少大重](?![首个方次])|几[克钱两]|多重")


def _plan_list(intent: Intent) -> Mapping[str, Any] | None:
    if intent.kind not in (Kind.FORMULA_LIST, Kind.COUNT) or formulas_named(intent):
        return None
    if intent.kind == Kind.COUNT and not re.search("(?:多少|几)[首个张]", fold(intent.question)):
        return None
    if re.search("[制炙工]方法", fold(intent.question)):
        # 炮制方法 is about no 方.
        return None
    from ...question.drugs import asked_drugs, period_in

    drugs = asked_drugs(intent.question)
    if not (drugs.wanted or (intent.books and all(topic.kind == "herb" for topic in intent.topics))):
        return None
    return {"drugs": list(drugs.wanted), "without": list(drugs.unwanted), "period": period_in(intent.question)}


@tool("findFormulas", plan=_plan_list)
def find_formulas(
    context: Context, drugs: list[str], without: list[str] | None = None, book: str | None = None, period: str = ""
) -> Draft:
    """列出同时含有 drugs 各药、且不含 without 各药的全部方剂。
    book 限定一部书，period 限定时代（宋代、明清、唐以前）。"""
    from ...answers.formulas.tables import formula_list
    from ...knowledge.formulas.by_drugs import with_drugs

    books, scope = _scope(context, book, period)
    wanted, unwanted = _usual_names(drugs), _usual_names(without or [])
    if not wanted and not books:
        raise UsageError("请给出至少一味药，或指定一部书。")
    found = with_drugs(wanted, unwanted, context.snapshot, books) if books or not period else []
    return formula_list(found, wanted, unwanted, scope, context.snapshot)


def _plan_relatives(intent: Intent) -> Mapping[str, Any] | None:
    if not (intent.kind == Kind.RELATIVES or "名的" in intent.question) or asks_what_it_becomes(intent):
        return None
    from ...question.drugs import family_in, named_after

    if (stem := named_after(intent.question)) or intent.kind != Kind.RELATIVES:
        return {"name": stem} if stem else None
    name = next((topic.said for topic in intent.topics[:1] if topic.kind == "formula"), family_in(intent.question))
    return {"name": name} if name else None


@tool("relatedFormulas", plan=_plan_relatives)
def related_formulas(context: Context, name: str, book: str | None = None) -> Draft:
    """列出一首方的类方（桂枝汤），或以某药为名的一类方（柴胡、苓桂），以及各方加减了什么。"""
    from ...answers.formulas.parts import titles
    from ...answers.formulas.tables import relatives
    from ...knowledge.formulas.by_drugs import canon, family
    from ...knowledge.formulas.lineages import family_members, known_formula
    from ...question.drugs import drugs_of_family, named_after
    from ...text.formula_names import name_stem

    books, snapshot, stem = context.books_named(book), context.snapshot, name_stem(name)
    herbs = drugs_of_family(stem) if stem == key(name) else ()
    names = [candidate for candidate in (name, f"{stem}汤") if known_formula(candidate)]
    is_family_name = not names and len(family_members(f"{stem}汤", snapshot, books)) > 1
    # Asked by name, a formula does not belong for its drugs alone.
    is_family_name |= named_after(context.intent.question) == stem
    asked = None if is_family_name or len(herbs) > 1 else asked_formula(context, names[0] if names else name, books)
    head = asked.lineage if asked else None
    # A family of the canon is the canon's; its descendants in later books are without number.
    of_canon = not books and (head is None or head.source.book.is_canon)
    members = family(stem, herbs, head, snapshot, canon(snapshot)) if of_canon else []
    if len(members) > 1:
        return relatives(name, members, head, titles(w.book for w in members) + "中", snapshot)
    members = family(stem, herbs, head, snapshot, books) if books or head or herbs else []
    return relatives(name, members, head, f"{titles(books)}中" if books else "本书库中", snapshot)


def _plan_identify(intent: Intent) -> Mapping[str, Any] | None:
    if intent.kind != Kind.IDENTIFY and not asks_what_it_becomes(intent):
        return None
    from ...question.drugs import asked_drugs, unknown_drugs

    names = [topic.said for topic in formulas_named(intent)]
    drugs = asked_drugs(intent.question, names)
    if asks_what_it_becomes(intent):
        return {"drugs": list(drugs.wanted), "without": list(drugs.unwanted), "base": names[0]}
    return {"drugs": [*drugs.wanted, *unknown_drugs(intent.question)]} if len(drugs.wanted) > 1 else None


@tool("identifyFormula", plan=_plan_identify)
def identify_formula(
    context: Context, drugs: list[str], base: str = "", without: list[str] | None = None, book: str | None = None
) -> Draft:
    """给一组药，找出药味最接近的成方，并说明多了、少了哪几味。也可给 base 方，再加 drugs、去 without，问成了什么方。"""
    from ...answers.formulas.parts import herbs_of
    from ...answers.formulas.tables import nearest as laid_out
    from ...knowledge.formulas.by_drugs import names_the_change, nearest
    from ...lexicon.drugs import usual_name

    books = context.books_named(book)
    herbs = added = _usual_names([drug for drug in drugs if usual_name(drug)])
    unwanted = _usual_names(without or [])
    if base:
        if not (asked := asked_formula(context, base, books)):
            return Draft(summary=f"没有读到{base}的药味。")
        herbs = [
            herb for herb in dict.fromkeys([*herbs_of(asked.lineage.soundest.recipe), *herbs]) if herb not in unwanted
        ]
    near = nearest(herbs, context.snapshot, books, _MOST_NEAR * (3 if base else 1))
    found = [n for n in near if not base or n.witness.recipe.name != key(base)]
    # Formulas with the same drugs differ in their doses, and then only the name tells which is meant.
    named = [n for n in found if base and names_the_change(n.witness.recipe.name, base, added, unwanted)][:1]
    found = [*named, *(n for n in found if n not in named)][:_MOST_NEAR]
    draft = laid_out(found, [drug for drug in drugs if not usual_name(drug)], context.snapshot)
    if not named:
        return draft
    summary = f"书中把这样加减的方叫作{named[0].witness.recipe.name}。{draft.summary}"
    return replace(draft, summary=summary, is_final=True)


def _plan_count(intent: Intent) -> Mapping[str, Any] | None:
    if intent.kind != Kind.COUNT or formulas_named(intent) or _plan_list(intent):
        return None
    from ...question.drugs import asked_drugs, period_in

    period, drugs = period_in(intent.question), asked_drugs(intent.question).wanted
    if drugs:
        count = "doses" if _HOW_MUCH.search(fold(intent.question)) else "partners"
        return {"count": count, "subjects": list(drugs), "period": period}
    terms = [term for topic in intent.topics[:1] if topic.kind == "complaint" for term in topic.terms]
    return {"count": "drugs", "subjects": terms, "period": period} if terms or intent.books or period else None


@tool("countDrugs", plan=_plan_count)
def count_drugs(
    context: Context,
    count: Literal["drugs", "partners", "doses"],
    subjects: list[str],
    book: str | None = None,
    period: str = "",
) -> Draft:
    """统计方剂。drugs：治某病最常用的药，subjects 填该病的几个古名（不填则统计整部书）；
    partners：常与 subjects 各药同用的药；doses：subjects 中第一味药在汤剂里的用量。
    book、period 同 findFormulas。"""
    from ...answers.formulas.parts import listed
    from ...answers.formulas.tables import dose_counts, drug_counts
    from ...knowledge.formulas import counts
    from ...knowledge.formulas.by_drugs import recipes_of

    (books, scope), snapshot = _scope(context, book, period), context.snapshot
    if (period and not books) or not (subjects or books):
        return Draft(summary=f"{scope}没有可统计的方剂。")
    if not subjects:
        return drug_counts(counts.drugs_with((), recipes_of(books, snapshot), snapshot), f"{scope}的方", snapshot)
    if count == "drugs":
        terms = [term for term in map(key, subjects[:MOST_DRUGS]) if term]
        recipes = f"{scope}主治或标题提到“{listed(terms, 4)}”的方"
        return drug_counts(counts.drugs_for(terms, snapshot, books), recipes, snapshot)
    herbs = _usual_names(subjects)
    if count == "doses":
        return dose_counts(counts.doses(herbs[0], snapshot, books), herbs[0], scope, snapshot)
    return drug_counts(counts.partners(herbs, snapshot, books), f"{scope}含{listed(herbs)}的方", snapshot)


def _usual_names(drugs: Sequence[str]) -> list[str]:
    from ...lexicon.drugs import usual_name

    if len(drugs) > MOST_DRUGS:
        raise UsageError(f"一次最多 {MOST_DRUGS} 味药。")
    return list(dict.fromkeys(usual_name(drug) or key(drug) for drug in drugs))


def _scope(context: Context, book: str | None, period: str) -> tuple[list[Book], str]:
    """The books to read, and how a sentence names them."""
    from ...answers.formulas.parts import titles
    from ...question.drugs import books_of_period

    books = list(context.books_named(book))
    if books or not period:
        return books, f"{titles(books)}中" if books else "本书库中"
    return books_of_period(period, [stored.book for stored in context.snapshot.books]), f"本书库{period}的书中"
