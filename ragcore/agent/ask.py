"""One question, from gate 1 to the answer with its trace."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from ..answers.answer import Answer, Block, Candidate
from ..answers.cautions import warned
from ..books import Book
from ..knowledge import ambiguity
from ..llm.faults import ModelError
from ..notes import Note
from ..question.intent import Intent, Kind
from ..question.understand import understand
from ..safety.triage import triage
from ..safety.wordlists import is_english
from ..search.rank import Reranker
from ..store import Snapshot
from . import loop, red_flag
from .chat_model.earlier import Earlier
from .context import Context
from .events import Event, GateVerdict, Step, Text
from .extractive import ExtractivePolicy
from .further import FurtherPolicy
from .gates.need import Reply, immediate_reply, in_place_of_an_answer, reconsidered, refusal
from .policy import Policy

if TYPE_CHECKING:
    from ..llm.client import Client

_SAMPLER = Note("sampler", "书库目前只有内置节选。联网运行 tcm ingest 可导入全部 40 部古籍。")
_STILL_HOLDS = "前面说到的情况仍然要紧："


class Request(Struct, frozen=True):
    question: str
    open_library: Callable[[], AbstractContextManager[Snapshot]]
    choose_books: Callable[[Snapshot], tuple[Book, ...]]
    # None for the extractive policy.
    connect: Callable[[], Client | None]
    reranker: Reranker | None = None
    max_steps: int = loop.MAX_STEPS
    # Which candidate an ambiguous name means.
    select: str | None = None
    earlier: Earlier = field(default_factory=Earlier)


def ask(request: Request) -> Iterator[Event]:
    """Yields the events as they happen, and last the Answer."""
    trace: list[dict[str, Any]] = []
    events = _answer(request)
    while True:
        try:
            event = next(events)
        except StopIteration as finished:
            answer = _triaged(finished.value, request.question, request.earlier.alarm)
            # No part is final before the whole is: a warning at the top depends on everything below it.
            yield from (Text(block, answer.mode) for block in answer.blocks if answer.status == "answered")
            yield replace(answer, question=request.question, trace=tuple(trace))
            return
        if isinstance(event, Step | GateVerdict):
            trace.append(asdict(event))
        yield event


def _answer(request: Request) -> Generator[Event, None, Answer]:
    watch = loop.Stopwatch()
    if reply := immediate_reply(request.question):
        yield GateVerdict("needRetrieval", reply.status, watch.lap())
        return _replied(request, reply)
    client, unusable = None, None
    try:
        client = None if _books_for(request.question) != "answer" else request.connect()
    except ModelError as error:
        unusable = Note("model_setup", f"已改用摘录模式：{error}。")
    with request.open_library() as snapshot:
        books = request.choose_books(snapshot)
        intent = reconsidered(understand(request.question, snapshot, books), snapshot)

        def attempt(policy: Policy, remark: str = "") -> Generator[Event, None, Answer]:
            context = Context(snapshot, intent, books, reranker=request.reranker, open_ended=policy.mode == "model")
            return _attempt(request, replace(context, earlier=request.earlier), policy, watch, remark)

        allowed = {_books_for(request.question), _books_for(intent.question)}
        # A model is not asked about a red flag: it could not be kept from promising a cure.
        client = client if allowed == {"answer"} else None
        if "history" in allowed:
            answer = yield from red_flag.answer(Context(snapshot, intent, books), request.max_steps, watch)
        else:
            extractive = FurtherPolicy() if request.earlier.shown else ExtractivePolicy()
            answer = yield from _with_model(client, attempt, watch) if client else attempt(extractive)
        if snapshot.is_sampler:
            answer = replace(answer, library="sampler", notes=(*answer.notes, _SAMPLER))
        if unusable:
            answer = replace(answer, notes=(unusable, *answer.notes))
        if (client or unusable) and is_english(request.question):
            from .chat_model.wording import in_english

            answer = replace(answer, notes=tuple(map(in_english, answer.notes)))
        return answer


def _books_for(question: str) -> str:
    danger = triage(question)
    return danger.books if danger else "answer"


def _triaged(answer: Answer, typed: str, earlier: str) -> Answer:
    """The layout triages the question as it was respelled. What was typed may be the graver reading."""
    if answer.status in ("direct", "emergency"):
        return replace(answer, urgency="emergency" if answer.status == "emergency" else None)
    if danger := triage(answer.question):
        return replace(answer, urgency=danger.level)
    if danger := triage(typed) or (triage(earlier) if earlier else None):
        lines = danger.lines if triage(typed) else (_STILL_HOLDS, *danger.lines)
        warnings = (Block("warning", line) for line in lines)
        return replace(answer, urgency=danger.level, blocks=(*warnings, *answer.blocks))
    return answer


def _attempt(
    request: Request, context: Context, policy: Policy, watch: loop.Stopwatch, remark: str
) -> Generator[Event, None, Answer]:
    intent, snapshot = context.intent, context.snapshot
    # A model may know the classical name for a word that the lexicon lacks.
    reply = refusal(intent, snapshot, by_words=not context.open_ended)
    meanings = [] if reply else ambiguity.choices(intent, snapshot)
    if meanings and request.select:
        intent, meanings = ambiguity.select(meanings, request.select), []
    verdict = reply.status if reply else "ambiguous" if meanings else "retrieve"
    yield GateVerdict("needRetrieval", verdict + remark, watch.lap())
    if reply:
        answer = _replied(request, reply)
    elif meanings:
        candidates = tuple(Candidate(meaning.id, meaning.label) for meaning in meanings)
        blocks = (Block("text", "这个名称有几种可能，请选一个："),)
        answer = Answer(request.question, "ambiguous", blocks, candidates=candidates)
    else:
        answer = yield from loop.run(replace(context, intent=intent), policy, request.max_steps)
        is_blank = answer.status == "abstained" and not answer.summary
        if context.open_ended and is_blank and (advice := in_place_of_an_answer(intent)):
            answer = replace(answer, blocks=(Block("text", advice),))
    return replace(warned(answer, intent, snapshot), subject=_subject(intent))


def _with_model(
    client: Client, attempt: Callable[..., Generator[Event, None, Answer]], watch: loop.Stopwatch
) -> Generator[Event, None, Answer]:
    """The model's answer; failing that, the extractive one with a note that says why."""
    from ..llm.session import Session
    from .chat_model.policy import ModelPolicy
    from .chat_model.wording import with_background_of

    session, found_nothing, declined = Session(client), False, None
    try:
        answer = declined = yield from attempt(ModelPolicy(session))
        # With no known subject the rules go by resemblance alone, so the model's "nothing bears on this" stands.
        off_topic = not answer.subject and not answer.support
        if answer.mode != "model" or answer.status != "abstained" or off_topic:
            return replace(answer, usage=session.usage)
        kind, found_nothing = "model_declined", not answer.support
        reason = "模型没有找到切题的段落" if found_nothing else "模型写的内容都没有通过核对"
    except ModelError as error:
        kind, reason = "model_setup" if error.needs_user else "model_fault", str(error)
    watch.lap()
    answer = yield from attempt(ExtractivePolicy(), f"（改用摘录模式：{reason}）")
    if declined and answer.status == "abstained":
        return replace(declined if declined.background else answer, mode="model", usage=session.usage)
    if declined and declined.background:
        answer = with_background_of(declined, answer)
    if found_nothing and answer.fit:
        answer = replace(answer, fit="related")
    return replace(answer, notes=(Note(kind, f"已改用摘录模式：{reason}。"), *answer.notes), usage=session.usage)


def _subject(intent: Intent) -> str:
    if intent.clauses:
        return str(intent.clauses[0])
    topics = intent.topics if intent.kind == Kind.COMPARISON else intent.topics[:1]
    return "和".join(f"“{t.said}”" if t.kind == "saying" else t.said or t.name for t in topics)


def _replied(request: Request, reply: Reply) -> Answer:
    return Answer(request.question, reply.status, (Block("text", reply.text),))
