"""The tools that gather what later books make of a clause: their comments, and their readings."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from ...answers.draft import Draft
from ...books import Book
from ...lexicon.physicians import CANON, Physician, physician, physicians_in, usual_name
from ...question.authors import judged_in, names_a_later_man
from ...question.intent import Intent, Kind, Topic
from ...question.own_words import own_words
from ...regex import regex
from ...text import key
from ..context import Context
from ..registry import tool
from .asked import clause_named, commented_on, formulas_named, intent_of, question_if

if TYPE_CHECKING:
    from ...knowledge.stretches import Stretch

_LONGEST_TERM, _RARE, _MOST_SPEAKERS = 6, 12, 3
_A_DESCRIPTION, _CLEARLY_MORE, _ITS_WORD = 5, 0.1, 0.25
# How a question asks for a kind of remark, and what such remarks say.
_FAULTS = "当作 当是 传写 错简 之误 错误 互易 字解"
_SAID_AS = {
    "校勘": _FAULTS,
    "校订": _FAULTS,
    "错字": _FAULTS,
    "批评": "误 非 谬 妄 擅 未",
    "反对": "误 非 谬",
    "驳": "误 非 谬",
    "之误": _FAULTS,
    "衍文": "衍文",
    "不通": _FAULTS,
}
_VERDICTS = ("误", "非", "谬", "未", "诚", "确", "精", "不知")
_ASKING = (
    "各家",
    "注家",
    "历代",
    "医家",
    "注解",
    "注释",
    "解释",
    "条文",
    "看法",
    "评价",
    "不同",
    "意见",
    "认为",
    "评论",
    "评",
    *_SAID_AS,
)

_ONLY_ASKING = ("论", "注", "解", "看待", "理解", "论述", "分析", "阐释", "讲")
_ONE_CLAUSE = regex("提[纲綱]|[这這那此首]一?[条條]")


def _commented(intent: Intent) -> dict[str, Any] | None:
    """What a named man makes of a saying or a formula is a question about his commentary, however it is put."""
    by_name = intent.kind in (Kind.MEANING, Kind.RATIONALE, Kind.CLAUSE) and any(
        known.year > CANON and not (intent.kind == Kind.RATIONALE and intent.books)
        for known in physicians_in(intent.question)
    )
    # So is what is asked of a man who is only quoted, or who is known by his commentary.
    by_name = by_name or (
        intent.kind in (Kind.GENERAL, Kind.CAUSE)
        and all(book.comments_on and book.genre == "commentary" for book in intent.books)
        and names_a_later_man(key(intent.question))
    )
    # How 内经 explains insomnia is asked of the canon itself.
    of_the_canon = intent.books and all(book.is_canon for book in intent.books) and not physicians_in(intent.question)
    if of_the_canon and intent.topics and all(topic.kind == "complaint" for topic in intent.topics):
        return None
    return {"question": intent.question} if intent.kind == Kind.COMMENTARY or by_name else None


@tool("commentators", _commented)
def commentators(context: Context, question: str) -> Draft:
    """列出历代注家对一条条文、一句经文或一首方的注解，各署其名和年代。
    question 里写条文（“伤寒论第12条”）、原句或方名，可加注家的名字和想问的词。"""
    from ...answers.commentary import lay_out_remarks
    from ...knowledge.commentary import remarks_in_passing, remarks_on, remarks_on_formula
    from ...knowledge.stretches import Wanted, nearest

    intent, snapshot = intent_of(question, context), context.snapshot
    named = [known for known in physicians_in(question) if known.year > CANON]
    later, judged = [book for book in intent.books if not book.is_canon], judged_in(question)
    speaking = [known.name for known in named if known not in judged]
    asked = speaking or list(dict.fromkeys(usual_name(book.author) for book in later))
    names = [*_ASKING, *(name for known in named for name in known.names)]
    words = own_words(intent, without=names)
    cues = " ".join(said for asking, said in _SAID_AS.items() if asking in key(question)).split()
    wanted, formulas = Wanted([*words, *cues], snapshot), formulas_named(intent, context)
    clause, saying = (None, "") if judged and not intent.clauses else _clause_meant(intent, words, formulas, context)
    is_of_a_theme = bool(judged) or intent.kind in (Kind.GENERAL, Kind.CAUSE)
    if not (clause or cues or is_of_a_theme or any(fault in key(question) for fault in (*_FAULTS.split(), "衍文"))):
        clause, saying = _clause_with_term(words, formulas, later, context)
        # One word of a long question may stand in any clause.
        clause, saying = (clause, saying) if clause and wanted.share(clause.key) >= _ITS_WORD else (None, "")
    point = Wanted([word for word in own_words(intent, formulas, names) if word not in _ONLY_ASKING], snapshot)
    drafts, of_commentaries = [], not later or any(book.comments_on for book in later)
    if clause:
        # A commentator may divide a long clause, and comment on its parts.
        part = saying or "".join(stretch.key for stretch in nearest([clause], wanted, 0))
        remarks = remarks_on(clause, snapshot, context.books, part)
        speakers = {remark.speaker for remark in remarks}
        if not speakers.issuperset(asked) or (not asked and len(speakers) < 3):
            remarks += remarks_in_passing(clause, saying, snapshot, context.books or later)
        # A later book may only be quoting the words.
        verb = "出自" if clause.book.is_canon else "见于"
        subject = f"“{saying}”{verb}" * bool(saying and not clause.passage.clause) + clause.passage.address
        drafts.append(lay_out_remarks(subject, clause, remarks, wanted, asked))
    for formula in () if intent.clauses else formulas[:1]:
        remarks = remarks_on_formula(formula.terms, snapshot, context.books)
        draft = lay_out_remarks(formula.name, None, remarks, wanted, asked)
        # The man's own account of the formula is all that was asked, so no search can better it.
        is_all = bool(asked and draft) and draft.fit == "direct" and not point
        drafts.append(replace(draft, is_final=is_all))
    # What a man says of a theme in his own book, if that is no commentary, is found by ranking its passages.
    is_found = len(saying) > 3 and bool(drafts[0]) and drafts[0].fit == "direct"
    if asked and not (intent.clauses or is_found) and (judged or of_commentaries):
        # With no other word asked, the formula itself is the subject.
        subject_names = formulas[0].terms if formulas and not (point or judged) else ()
        drafts.append(_opinions(asked, judged, [*words, *cues], context, subject_names))

    def worth(draft: Draft) -> tuple[bool, bool, bool, float]:
        comments = "".join(key(quote.text) for quote in draft.quotes if not quote.passage.book.is_canon)
        return bool(draft), draft.fit == "direct", len(saying) > 3 or f"{saying}者" in comments, point.share(comments)

    his_account = [draft for draft in drafts if draft.is_final and draft.fit == "direct" and not saying]
    best = max(his_account or drafts, key=worth, default=Draft())
    if best and formulas and asked and not (point or later or clause) and best.fit != "direct":
        # That he is not quoted on it must stand: a search would put other men's words in its place.
        return replace(drafts[-1] if drafts[-1].fit == "related" else best, is_final=True)
    may_be_partial = not (later and intent.kind in (Kind.GENERAL, Kind.CAUSE)) and (of_commentaries or judged)
    return best if best.fit == "direct" or may_be_partial else Draft()


def _clause_meant(
    intent: Intent, words: Sequence[str], formulas: Sequence[Topic], context: Context
) -> tuple[Stretch | None, str]:
    """The clause that is named; or else, or if that is only one of several with the words, the one described."""
    from ...knowledge.stretches import Wanted
    from ...knowledge.witnesses import clause_described

    clause, saying = clause_named(intent, context)
    if intent.clauses:
        return clause, saying
    wanted = Wanted([*words, *(formula.terms[0] for formula in formulas)], context.snapshot)
    # A formula with a word or two is asked about as a formula.
    if len("".join(words)) < _A_DESCRIPTION + sum(len(formula.said) for formula in formulas):
        return clause, saying
    sources = commented_on(intent, context)
    described = clause_described(wanted, context.snapshot, sources)
    if described and clause and intent.books and clause.book not in sources:
        # Two books of the canon may share a clause, and a commentator has only one of them.
        return described, ""
    is_quoted = bool(saying) and saying in key(intent.question)
    if not described or (is_quoted and saying not in described.key):
        return clause, saying
    if clause and wanted.share(described.key) < wanted.share(clause.key) + _CLEARLY_MORE:
        return clause, saying
    return described, saying * is_quoted


def _clause_with_term(
    words: Sequence[str], formulas: Sequence[Topic], commentaries: Sequence[Book], context: Context
) -> tuple[Stretch | None, str]:
    """Where the works that these books comment on, or else the clinical canon, use a word of the question."""
    from ...knowledge.witnesses import clause_with

    works = {work for book in commentaries for work in book.comments_on.split()}
    books = [stored.book for stored in context.snapshot.books]
    sources = [book for book in books if book.work in works] or [
        b for b in books if b.is_canon and b.genre == "clinical"
    ]
    for formula in formulas:
        words = [word.replace(formula.terms[0], "") for word in words]
    for term in (known for word in words if sources for known in _longest_known(word, context, sources)):
        return clause_with(term, context.snapshot, sources), term
    return None, ""


def _opinions(
    speakers: Sequence[str], judged: Sequence[Physician], words: Sequence[str], context: Context, formula: Sequence[str]
) -> Draft:
    """What some men say of others, on a point, or of the formula that has these names."""
    from ...answers.commentary import lay_out_opinions
    from ...knowledge.commentary import is_on_another_formula
    from ...knowledge.speakers import words_of
    from ...knowledge.stretches import Wanted

    about = [name for other in judged for name in (*other.names, f"{other.name[0]}氏")]
    words = [word for word in words if word not in about]
    wanted = Wanted(words or _VERDICTS * bool(judged), context.snapshot)
    # Where his own book is a standard one, what later compilers copy from it adds nothing.
    is_standard = any(not b.supplementary and usual_name(b.author) == speakers[0] for b in context.intent.books)
    snapshot = context.snapshot.standard if is_standard else context.snapshot
    men = filter(None, map(physician, speakers[:_MOST_SPEAKERS]))
    found = {man.name: words_of(man, wanted, about, snapshot, context.books) for man in men} if wanted else {}
    draft = lay_out_opinions(found, Wanted([*wanted.words, *about], context.snapshot))
    if formula and draft and all(is_on_another_formula(own[0][1], formula) for own in found.values() if own):
        told = f"书库中没有找到{'、'.join(found)}专论{formula[0]}的话。以下是论别的方时提到它的。"
        return replace(draft, summary=told, fit="related", is_final=True)
    if (
        is_standard
        and not judged
        and draft.fit != "direct"
        and not any(q.passage.book in context.intent.books for q in draft.quotes)
    ):
        # What others quote of him is no reason to pass over his own book.
        return Draft()
    if draft.claims and not judged and _ONE_CLAUSE.search(context.intent.question) and draft.fit != "direct":
        # He uses its words, but perhaps of quite another clause.
        return replace(draft, summary=f"{draft.summary}不能确定这些话是否专为所问那一条而发。", fit="related")
    return draft


@tool("variantReadings", question_if(Kind.VARIANTS))
def variant_readings(context: Context, question: str) -> Draft:
    """把一条条文或一句经文在各书中的不同文字并列，附注家的校语。question 里写条文（“伤寒论第176条”）或原句。"""
    from ...answers.commentary import lay_out_variants
    from ...knowledge.commentary import remarks_on
    from ...knowledge.witnesses import quotations_of

    clause, saying = clause_named(intent_of(question, context), context)
    # The saying of a doctrine that was only guessed at is not what was asked about.
    if not clause or saying[:4] not in key(question):
        return commentators(context, question) if physicians_in(question) and not clause else Draft()
    quotations = quotations_of(clause.text, clause.book, context.snapshot, context.books)
    return lay_out_variants(clause, quotations, remarks_on(clause, context.snapshot, context.books))


def _longest_known(word: str, context: Context, books: Sequence[Book] = ()) -> list[str]:
    """The longest part of a phrase that the books have: of 有错简, 错简. Within given books it must also be rare."""
    parts = [
        word[start : start + size] for size in range(_LONGEST_TERM, 1, -1) for start in range(len(word[:24]) - size + 1)
    ]
    for part in (part for part in parts if part[0] not in "有是为注"):
        count = len(list(islice(context.snapshot.containing(part, books), _RARE + 1)))
        if count and not (books and count > _RARE):
            return [part]
    return []
