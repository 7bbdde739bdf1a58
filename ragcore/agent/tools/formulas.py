"""The tools that answer about named formulas."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import replace

from ...answers.draft import Draft
from ...knowledge.ambiguity import is_about_several
from ...lexicon.physicians import physicians_in
from ...question.intent import Intent, Kind, Topic
from ...regex import regex
from ...text import fold, key, to_int
from ..context import Context
from ..registry import tool

if TYPE_CHECKING:
    from ...answers.formulas.parts import Asked
    from ...books import Book

Aspect = Literal["composition", "directions", "indication", "source", "caution", "rationale", "modification", "verse"]
_ASPECTS = (
    *(Kind.COMPOSITION, Kind.DIRECTIONS, Kind.INDICATION, Kind.SOURCE),
    *(Kind.CAUTION, Kind.RATIONALE, Kind.MODIFICATION, Kind.VERSE),
)
_MAY_ASK_WHY = (Kind.RATIONALE, Kind.INDICATION, Kind.CAUTION, Kind.GENERAL, Kind.CAUSE)
_REMARKS = ("caution", "rationale", "modification", "verse")
Method = Literal["发汗", "攻下", "涌吐", "灸", "利小便"]
_MAY_ASK_A_BAN = (Kind.GENERAL, Kind.CAUSE, Kind.CLOSED_SET, Kind.TREATMENT, Kind.MEANING)
_ASKS_A_BAN = regex("[禁忌]|不[可能宜]以?[用发攻下吐灸利]|能不能|能否|可否|[能可]以?.{1,4}吗")
_ASKS_WHY = regex("为什么|为何|何以")
_MOST_BANS, _BANS_ROOM, _NEARLY = 10, 420, 0.7
_WHAT_IT_BECOMES = regex("[加去倍减].*(?:[是叫成为名]了?(?:什么|啥|哪[个首张一]|何)[方汤名]|叫什么)")


def formulas_named(intent: Intent) -> list[Topic]:
    return [topic for topic in intent.topics if topic.kind == "formula"]


def asks_what_it_becomes(intent: Intent) -> bool:
    """桂枝汤倍芍药加饴糖是什么方 asks for another formula than the one that it names."""
    has_herbs = any(topic.kind == "herb" for topic in intent.topics)
    return len(formulas_named(intent)) == 1 and has_herbs and bool(_WHAT_IT_BECOMES.search(fold(intent.question)))


def asks_of_its_drugs(intent: Intent) -> bool:
    """麻黄已能发汗，麻黄汤里的桂枝有什么用 opens with a drug, but asks why the formula has it."""
    formulas = formulas_named(intent)
    if len(formulas) != 1 or intent.topics[0].kind != "herb" or intent.kind not in _MAY_ASK_WHY:
        return False
    from ...knowledge.formulas.lineages import standard_drugs

    return {topic.name for topic in intent.topics if topic.kind == "herb"} <= set(standard_drugs(formulas[0].name))


def _plan_info(intent: Intent) -> Mapping[str, Any] | None:
    if asks_of_its_drugs(intent):
        return {"name": formulas_named(intent)[0].said, "asks": [Kind.RATIONALE.value], "about": intent.question}
    if not intent.topics or intent.topics[0].kind != "formula" or asks_what_it_becomes(intent):
        return None
    if _plan_comparison(intent):
        return None
    name = intent.topics[0].said or intent.topics[0].name
    asks = [kind for kind in dict.fromkeys([intent.kind, *_ASPECTS]) if kind in _ASPECTS and kind in intent.asks]
    has_herbs = any(topic.kind == "herb" for topic in intent.topics)
    if (intent.kind == Kind.GENERAL and intent.phrases == (key(name),)) or (
        intent.kind in (Kind.FORMULA_LIST, Kind.COUNT) and has_herbs
    ):
        asks = [Kind.COMPOSITION]
    elif intent.kind == Kind.INDICATION and has_herbs and re.search("[加去倍减]", intent.question.replace(name, "")):
        asks = [Kind.MODIFICATION]
    elif intent.kind == Kind.INDICATION and has_herbs and len(intent.topics) == 2:
        # What a drug is for in a formula is why it is there.
        asks = [Kind.RATIONALE]
    elif intent.kind == Kind.MEANING and intent.phrases != (key(name),) and not physicians_in(intent.question):
        asks = [Kind.RATIONALE]
    elif intent.kind not in _ASPECTS:
        return None
    return {"name": name, "asks": [kind.value for kind in asks], "about": intent.question} if asks else None


@tool("formulaInfo", plan=_plan_info)
def formula_info(context: Context, name: str, asks: list[Aspect], about: str = "", book: str | None = None) -> Draft:
    """查一首有名的方。asks 可选几项：composition 组成和用量，directions 煎服法，indication 主治，source 出处，
    caution 禁忌，rationale 方解，modification 加减，verse 方歌。
    about 填具体想问的药、症状或人群。同名异方时用 book 指定书。"""
    from ...answers.everyday import led_plainly
    from ...answers.formulas import origin, recipe, remarks, uses
    from ...answers.formulas.parts import joined
    from ...knowledge.formulas.focus import Focus, focus_of
    from ...knowledge.formulas.witnesses import earlier_record

    books = context.books_named(book)
    asked = asked_formula(context, name, books)
    if asked and not book and asks == ["rationale"] and books and all(named.is_canon for named in books):
        # In 金匮温经汤 the book only says which formula is meant: the canon explains none.
        everywhere = asked_formula(context, name, context.books)
        if everywhere and everywhere.lineage.source.book.is_canon:
            asked, books = everywhere, context.books
    found = [asked.lineage, *asked.namesakes] if asked else []
    earlier = earlier_record(name, found, context.snapshot, books) if "source" in asks else None
    if asked is None:
        return origin.name_only(name, earlier) if earlier else Draft(summary=f"没有读到{name}的药味，可改用检索。")
    focus = focus_of(about, name, context.intent)
    layouts: dict[str, Callable[[Asked, Focus], Draft]] = {
        "composition": recipe.composition,
        "directions": recipe.directions,
        "indication": uses.indication,
        "source": lambda asked, _: origin.origin(asked, earlier),
        "caution": remarks.caution,
        "rationale": remarks.rationale,
        "modification": remarks.modification,
        "verse": remarks.verse,
    }

    def answer(aspect: str) -> Draft:
        """The standard books' remarks; where they fall short, those of all the books."""
        if aspect in _REMARKS and not books and (standard := context.snapshot.standard) is not context.snapshot:
            draft = layouts[aspect](replace(asked, snapshot=standard), focus)
            if draft and draft.fit == "direct":
                return draft
        return layouts[aspect](asked, focus)

    draft = joined({aspect: answer(aspect) for aspect in asks or ["composition"]})
    return led_plainly(draft, name, about) if not books and {*asks} & {"indication", "caution"} else draft


def asked_formula(context: Context, name: str, books: Sequence[Book]) -> Asked | None:
    from ...answers.formulas.parts import Asked
    from ...knowledge.formulas.lineages import meant

    own = (topic for topic in formulas_named(context.intent) if key(topic.said or topic.name) == key(name))
    topic = next(own, Topic("formula", name, (key(name),), said=name))
    found = meant(topic, context.snapshot, books)
    # A commentator's book may discuss a formula without giving its drugs.
    found = found or (meant(topic, context.snapshot, context.books) if _only_discusses(context.intent) else [])
    return Asked(name, found[0], found[1:], context.snapshot, books) if found else None


def _only_discusses(intent: Intent) -> bool:
    return intent.kind in (Kind.RATIONALE, Kind.VERSE)


def _plan_comparison(intent: Intent) -> Mapping[str, Any] | None:
    names = [topic.said or topic.name for topic in formulas_named(intent)]
    is_asked = intent.kind != Kind.RELATIVES and is_about_several(intent)
    is_asked |= intent.kind in (Kind.COMPOSITION, Kind.MODIFICATION) and len(set(names)) > 1
    return {"names": names} if is_asked and names and len(names) == len(intent.topics) else None


@tool("compareFormulas", plan=_plan_comparison)
def compare_formulas(context: Context, names: list[str], book: str | None = None) -> Draft:
    """比较两到五首方：共用的药、不同的药和用量，以及各自的主治条文。只填一个类名（承气汤）则比较这一类。"""
    from ...answers.formulas.comparison import MOST_COMPARED, comparison
    from ...knowledge.formulas.lineages import family_members
    from ...knowledge.stretches import Wanted
    from ...question.own_words import own_words

    books = context.books_named(book)
    names = list(dict.fromkeys(names))
    if len(names) == 1:
        # 三承气汤 is the first three.
        counted = re.search(rf"([两二三四五])[个首张]?{re.escape(key(names[0]))}", key(context.intent.question))
        names = family_members(names[0], context.snapshot, books)[: to_int(counted[1]) if counted else None]
    sides = {name: asked_formula(context, name, books) for name in names[:MOST_COMPARED]}
    found = [side for side in sides.values() if side]
    if not found or len(names) < 2:
        return Draft(summary="没有读到这些方的药味，可改用检索。")
    wanted = Wanted(own_words(context.intent, formulas_named(context.intent)), context.snapshot)
    return comparison(found, [name for name, side in sides.items() if not side], names[MOST_COMPARED:], wanted)


def _plan_ban(intent: Intent) -> Mapping[str, Any] | None:
    is_of_a_remedy = any(topic.is_remedy for topic in intent.topics)
    if is_of_a_remedy or intent.kind not in _MAY_ASK_A_BAN or not _ASKS_A_BAN.search(fold(intent.question)):
        return None
    from ...knowledge.formulas.cautions import methods_named

    methods = methods_named(intent.question)
    return {"methods": methods} if methods and "穴" not in intent.question else None


@tool("forbiddenMethods", plan=_plan_ban)
def forbidden_methods(context: Context, methods: list[Method], book: str | None = None) -> Draft:
    """列出禁用某种治法（发汗、攻下等）的条文，与问题最相关的在前。查某一首方的禁忌用 formulaInfo。"""
    from ...answers.formulas.parts import claims, listed, titles
    from ...knowledge.formulas.cautions import clauses_forbidding
    from ...knowledge.stretches import Wanted
    from ...question.own_words import own_words

    wanted, shown = Wanted(own_words(context.intent), context.snapshot), []
    channels = re.findall("[太少厥][阴阳]|阳明", key(context.intent.question))
    for method in dict.fromkeys(methods):
        found = clauses_forbidding(method, context.snapshot, context.books_named(book))
        found.sort(key=lambda piece: -round(wanted.share(key(piece.text)), 1))
        # Asked of one channel, another's clause says the opposite as often as not.
        found = [piece for piece in found if any(name in key(piece.text) for name in channels)] or found
        if found and _ASKS_WHY.search(key(context.intent.question)):
            # The reasons for another illness's bans are no answer.
            least = _NEARLY * wanted.share(key(found[0].text))
            found = [piece for piece in found if wanted.share(key(piece.text)) >= least]
        shown += claims(f"不可{method}", found, _MOST_BANS // len(methods), _BANS_ROOM // len(methods))
    books = titles(claim.quotes[0].passage.book for claim in shown)
    return Draft(tuple(shown), f"{books}说到不可{listed(methods)}的情形如下，与所问相近的在前。") if shown else Draft()
