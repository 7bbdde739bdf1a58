"""What every caller may use: ask, verify, the list of books, and the agent's own tools.

Nothing is kept between calls, so calls that overlap cannot affect each other.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Annotated, Any

from pydantic import Field

from .. import limits, reports
from ..agent.context import Context
from ..agent.events import Progress
from ..agent.loop import MAX_STEPS
from ..agent.registry import TOOLS, Tool, observe
from ..agent.tools.passages import search_classic_chunks
from ..answers.answer import Answer
from ..answers.draft import Draft
from ..answers.present import present
from ..library import checked
from ..question.intent import Intent
from ..question.shelves import Limit, Shelf
from ..question.understand import understand
from ..reports import Json
from .caller import Caller

_GATHERS_FIRST = "\n各次调用互不相干：会先检索 question 和 searches（补充的检索词），再处理检索结果。\n"
_GATHERS_FIRST += "books、dynasty、genre、author、years 限定书。"


def reader_tools() -> list[Tool]:
    own = [Tool("ask", ask), Tool("verify", verify), Tool("listBooks", list_books)]
    # A tool that takes no arguments can only be working on the evidence gathered so far.
    return own + [_alone(tool) if tool.arguments.model_fields else _after_searching(tool) for tool in TOOLS.values()]


def ask(
    caller: Caller,
    question: str,
    books: tuple[str, ...] = (),
    select: str | None = None,
    trace: bool = False,
    dynasty: str | None = None,
    genre: str | None = None,
    author: str | None = None,
    years: str | None = None,
) -> Json:
    """向中医古籍提问，得到带出处、已逐字核对的原文。可以用日常的话问；想得到回答时首选它。books 限定书。
    status 为 ambiguous 时，把某个候选的 id 填入 select 再问；abstained 表示书中没有答案；emergency 须原样转告。
    引文的 id 可以交给 lookUp 打开。trace 为真时附上每一步的记录。
    dynasty、genre（本草、方书、医案……）、author、years（1600-1700）也可限定书。"""
    limit = Limit(dynasty=dynasty, genre=genre, author=author, years=years)
    for event in caller.library.stream(question, books=books, select=select, **limit):
        if isinstance(event, Progress):
            caller.progress(event.message)
    assert isinstance(event, Answer)
    return {name: value for name, value in event.to_json().items() if trace or name != "trace"}


def verify(caller: Caller, text: str) -> Json:
    """逐字核对一段文字里的每条古籍引文：属实（verified）、有改动（altered）、出处不对（misattributed）、
    查无此文（not_found），或所引的书不在书库（unchecked）。引用古籍之前用它自查；找原文不要用它。"""
    caller.progress("核对引文")
    return reports.verdicts_json(caller.library.verify(text))


def list_books(
    caller: Caller,
    dynasty: str | None = None,
    genre: str | None = None,
    author: str | None = None,
    years: str | None = None,
) -> Json:
    """列出书库里的书：书名、作者、年代、类别、版本、篇幅和 id。书多时，宜用 dynasty、genre（本草、方书、医案……）、
    author 或 years（1600-1700）缩小范围。"""
    with caller.library.open() as snapshot:
        return reports.books_json(Shelf((), dynasty, genre, author, years).listing(snapshot))


def _alone(tool: Tool) -> Tool:
    @wraps(tool.function)
    def call(caller: Caller, **arguments: Any) -> Json:
        first = next(iter(arguments.values()))
        with _context(caller, first if isinstance(first, str) else None) as context:
            return _observe(context, tool, arguments)

    return Tool(tool.name, call)


def _after_searching(tool: Tool) -> Tool:
    def call(
        caller: Caller,
        question: str,
        searches: Annotated[tuple[str, ...], Field(max_length=MAX_STEPS)] = (),
        books: tuple[str, ...] = (),
        dynasty: str | None = None,
        genre: str | None = None,
        author: str | None = None,
        years: str | None = None,
    ) -> Json:
        with _context(caller, question, Shelf(books, dynasty, genre, author, years)) as context:
            for query in (context.intent.question, *searches):
                context.progress(f"检索 {query[:40]}")
                search_classic_chunks(context, query)
            # The caller never saw those listings, so the numbers start again.
            context.evidence.shown.clear()
            return _observe(context, tool, {})

    call.__doc__ = tool.description + _GATHERS_FIRST
    return Tool(tool.name, call)


@contextmanager
def _context(caller: Caller, question: str | None, shelf: Shelf | None = None) -> Iterator[Context]:
    with caller.library.open(with_vectors=True) as snapshot:
        books = shelf.choose(snapshot) if shelf else ()
        intent = (
            Intent("") if question is None else understand(checked(question, limits.QUESTION_CHARS), snapshot, books)
        )
        yield Context(snapshot, intent, books, open_ended=True, progress=caller.progress)


def _observe(context: Context, tool: Tool, arguments: dict[str, Any]) -> Json:
    """The tool's own text, and in full each passage that it numbers."""
    context.progress(tool.name)
    result = tool.run(context, arguments)
    observation = observe(context, result)
    shown = enumerate(context.evidence.shown, 1)
    passages = [{"n": n} | reports.passage_json(passage, context.intent.question) for n, passage in shown]
    answer = (
        {"answer": present(result, context.intent, context.snapshot).to_json()}
        if isinstance(result, Draft) and result
        else {}
    )
    return {"observation": observation, "passages": passages, **answer}
