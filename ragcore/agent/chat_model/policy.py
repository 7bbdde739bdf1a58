"""The policy in which a chat model chooses the evidence, writes the answer and judges its support."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from ...answers.draft import Claim, Draft
from ...answers.screening import may_offer
from ...llm.faults import ModelError
from ...llm.replies import Reply
from ...llm.session import Session
from ...llm.tokens import estimate
from ...search.rank import Hit
from ...text import bigrams, key, squeeze
from ..context import Context
from ..gates.support import is_harmless
from ..policy import Call, Decision, Verdict
from . import prompts
from .composing import BEFORE_THE_OPTIONS, composed
from .dialogue import NO_ROOM, Dialogue
from .drafts import Reader, Written
from .opening import opening_calls
from .requests import enclosed
from .verdicts import read_support

_THOUGHT_CHARS = 120
# How much of the fact tools' findings the judge is shown, as a share of a step's room.
_GROUNDS_SHARE = 0.6


class ModelPolicy:
    """Every method may raise ModelError."""

    mode = "model"

    def __init__(self, session: Session) -> None:
        self._session = session
        self._dialogue: Dialogue | None = None
        # The calls whose results the model has not been told yet.
        self._calls: tuple[Call, ...] | None = None
        self._reply = Reply("")
        self._reader: Reader
        self._written: Written

    def decide(self, context: Context, observations: Sequence[str]) -> Decision:
        if self._dialogue is None:
            self._dialogue, self._calls = Dialogue(self._session, context), opening_calls(context)
            if self._calls:
                return Decision("先照问题本身查一遍，再交给模型", self._calls)
        self._reply, calls = self._told(observations).next_step()
        self._calls = calls or None
        thought = squeeze(self._reply.text or self._reply.reasoning)[:_THOUGHT_CHARS]
        return Decision(thought if calls and is_harmless(thought, context.snapshot) else "", calls)

    def select(self, context: Context, hits: Sequence[Hit]) -> list[Hit]:
        """The passages that the model's answer cites, out of all that it was shown, are its verdict of relevance."""
        evidence, dialogue = context.evidence, self._told(context.evidence.observations)
        known = {hit.passage.row: hit for hit in hits}
        shown = {n: known.get(p.row) or Hit(p, span=(0, 1)) for n, p in enumerate(evidence.shown, 1)}
        self._reader = Reader(context.intent, shown, evidence.drafts)
        written = None if self._reply.calls or self._reply.cut_off else self._reader.read(self._reply.text)
        if written is None:
            written = self._reader.read(self._ask(prompts.ANSWER, prompts.ANSWER_SCHEMA, dialogue.last_request()))
        if written is None:
            raise ModelError("模型没有写出带引文的回答")
        is_proved = context.intent.options and written.fit == "direct"
        self._written = written if dialogue.takes_background and not is_proved else replace(written, background=[])
        quotes = Draft(tuple(written.claims)).quotes + [quote for draft in written.facts for quote in draft.quotes]
        return [Hit(passage) for passage in {quote.passage.row: quote.passage for quote in quotes}.values()]

    def compose(self, context: Context, hits: Sequence[Hit]) -> Draft:
        return composed(self._written, context.intent, context.snapshot)

    def judge(self, context: Context, claims: Sequence[Claim]) -> list[Verdict]:
        # A bare quotation says nothing that the string check has not settled.
        worded = [claim for claim in claims if claim.by_model and (claim.statement or claim.heading)]
        if not worded:
            return [Verdict() for _ in claims]
        listing = "\n".join(_described(context, number, claim) for number, claim in enumerate(worded, 1))
        request = _request(context, self._quoted(context, worded), worded, listing)
        reply = self._ask(prompts.SUPPORT, prompts.SUPPORT_SCHEMA, request)
        if (verdicts := read_support(reply, worded)) is None:
            raise ModelError("模型的核对结果无法读取")
        return [verdicts[worded.index(claim)] if claim in worded else Verdict() for claim in claims]

    def repair(self, context: Context, faulty: Sequence[tuple[Claim, list[str]]]) -> list[Claim | None]:
        listing = "\n".join(
            f"{_described(context, number, claim)}\n问题在于：{'；'.join(faults)}"
            for number, (claim, faults) in enumerate(faulty, 1)
        )
        claims = [claim for claim, _ in faulty]
        others = [] if all(claim.is_background for claim in claims) else self._written.claims
        # A summary may have drawn on a fact's quotations, which its repair can then cite.
        others = [*others, *(Claim(tuple(fact.quotes)) for fact in self._written.facts if others)]
        request = _request(context, self._as_sent(context, [*claims, *others]), claims, listing)
        written = self._reader.read(self._ask(prompts.REPAIR, prompts.REPAIR_SCHEMA, request))
        tries: list[Claim | None] = [None] * len(faulty)
        for index, (old, new) in enumerate(zip(claims, written.claims if written else (), strict=False)):
            if old.is_summary:
                new = replace(old, statement=new.statement, quotes=(*old.quotes, *new.quotes))
            else:
                new = replace(old, statement=new.statement) if old.is_background else replace(new, grounds=old.grounds)
            is_copy = any((c.statement, c.quotes) == (new.statement, new.quotes) for c in self._written.claims)
            is_new = new.statement and new != old and not is_copy
            tries[index] = new if is_new and may_offer(new, context.intent, context.snapshot) else None
        return tries

    def _told(self, observations: Sequence[str]) -> Dialogue:
        assert self._dialogue
        if self._calls is not None:
            self._dialogue.tell(self._calls, observations)
            self._calls = None
        return self._dialogue

    def _quoted(self, context: Context, claims: Sequence[Claim]) -> list[str]:
        """Just what the reader will see. Of a long table's quotations, only those that the writer saw."""
        dialogue, number = self._told(()), context.evidence.number
        return [
            context.line(quote.passage, quote.text)
            for claim in claims
            for quote in claim.quotes
            if not claim.is_summary or dialogue.lines_of(number(quote.passage))
        ]

    def _as_sent(self, context: Context, claims: Sequence[Claim]) -> list[str]:
        """All that the writer saw of the passages that these cite, for a repair to quote from."""
        numbers = (context.evidence.number(quote.passage) for claim in claims for quote in claim.quotes)
        return [line for number in numbers for line in self._told(()).lines_of(number)]

    def _ask(self, task: str, schema: Any, request: str) -> str:
        if estimate(task + request) > self._session.endpoint.request_tokens:
            raise ModelError(NO_ROOM)
        messages = [{"role": "system", "content": task}, {"role": "user", "content": request}]
        reply = self._session.send(messages, schema=schema)
        if reply.cut_off:
            raise ModelError("模型的回复没写完就被截断了")
        return reply.text


def _request(context: Context, passages: Sequence[str], claims: Sequence[Claim], listing: str) -> str:
    found = dict.fromkeys(claim.grounds.partition(BEFORE_THE_OPTIONS)[0] for claim in claims)
    grounds = _nearest_lines("\n".join(found).splitlines(), listing, round(context.room * _GROUNDS_SHARE))
    lines = [*dict.fromkeys(passages), *[f"事实：{grounds}"] * bool(key(grounds))]
    return f"{enclosed(lines)}问题：{context.intent.question}\n<解说>\n{listing}\n</解说>"


def _nearest_lines(lines: Sequence[str], statements: str, room: int) -> str:
    """As many as fit, in their order. Those that the statements draw on are the last to be left out."""
    said, kept = set(bigrams(key(statements))), set[str]()
    for line in sorted(dict.fromkeys(lines), key=lambda line: -len(said.intersection(bigrams(key(line))))):
        if len(line) <= room or not kept:
            kept.add(line)
            room -= len(line)
    return "\n".join(line for line in dict.fromkeys(lines) if line in kept)


def _described(context: Context, number: int, claim: Claim) -> str:
    cited = "".join(dict.fromkeys(f"[{context.evidence.number(quote.passage)}]" for quote in claim.quotes))
    heading = f"【{claim.heading}】" if claim.heading else ""
    basis = "总述，引全部" if claim.is_summary else "补充" if claim.is_background else f"引{cited or '无'}"
    return f"解说{number}（{basis}）：{heading}{claim.statement}"
