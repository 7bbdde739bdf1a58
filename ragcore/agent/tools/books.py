"""The tools that tell of the books themselves."""

from typing import Any, Literal

from msgspec.structs import replace

from ...answers.draft import Draft
from ...question.intent import Intent, Kind
from ...question.own_words import own_words
from ...text import key
from ..context import Context
from ..registry import tool
from .asked import clause_named, formulas_named, intent_of, question_if

_MOST_CITED = 6


@tool("aboutBooks", question_if(Kind.BOOK))
def about_books(context: Context, question: str) -> Draft:
    """查一部书的作者、年代、篇幅和目录，或一位医家在书库中有哪些书。question 里写书名或作者。"""
    from ...answers.bibliography import describe_books, with_mentions
    from ...knowledge.bibliography import book_facts
    from ...knowledge.book_history import asks_of_its_making, cues_for, mentions_of
    from ...knowledge.stretches import Wanted
    from ...question.references import find_references

    intent, snapshot = intent_of(question, context), context.snapshot
    wanted = Wanted([*own_words(intent, intent.topics), *cues_for(question)], snapshot)
    if missing := find_references(question, snapshot).missing:
        mentions = mentions_of(missing[0], None, wanted, snapshot, context.books)
        return with_mentions(Draft(summary=f"书库里没有《{missing[0]}》。", fit="partial", is_final=True), mentions)
    books = sorted(intent.books, key=lambda book: book.year)
    # 李时珍的本草纲目 names one book, though he wrote two.
    books = [book for book in books if key(book.title) in key(question)] or books
    draft = describe_books([book_facts(book, snapshot) for book in books], lambda row: snapshot.passages([row]))
    if not (books and asks_of_its_making(question)):
        return draft
    # The catalog does not know why or how a book was made, and a mention of it may not tell either.
    mentions = mentions_of(books[0].title, books[0], wanted, snapshot, context.books)
    return with_mentions(replace(draft, table=None, fit="partial"), mentions)


def _cited(intent: Intent) -> dict[str, Any] | None:
    style = "bibtex" if "bib" in key(intent.question) or "latex" in key(intent.question) else "gbt"
    return {"question": intent.question, "style": style} if intent.kind == Kind.REFERENCE else None


@tool("citeForPaper", _cited)
def cite_for_paper(context: Context, question: str, style: Literal["gbt", "bibtex"] = "gbt") -> Draft:
    """给出 GB/T 7714 或 BibTeX 的参考文献著录，不编造出版社和页码。question 里写书名、篇名、条文、原句或方名。"""
    from ...answers.bibliography import lay_out_references
    from ...knowledge.formulas.lineages import source_recipe
    from ...knowledge.lookup import numbered_passages
    from ...knowledge.stretches import Stretch, opening, whole
    from ...knowledge.witnesses import clauses_of

    intent, snapshot = intent_of(question, context), context.snapshot
    firsts = {(p.book, p.clause): p for p in reversed(numbered_passages(intent, snapshot))}
    stretches = [clauses_of(passage)[0] for passage in reversed(firsts.values())][:_MOST_CITED]
    if not stretches and (clause := clause_named(intent, context)[0]):
        stretches = [clause]
    for topic in () if stretches else formulas_named(intent, context):
        if recipe := source_recipe(topic.name, snapshot, intent.books):
            stretches += [Stretch(passage, 0, recipe.end) for passage in snapshot.passages([recipe.row])]
    for section in () if stretches else intent.sections[:1]:
        stretches = opening(map(whole, snapshot.passages([section.rows.start])), 40)
    return lay_out_references(stretches, {snapshot.stored(book).id: book for book in intent.books}, style)
