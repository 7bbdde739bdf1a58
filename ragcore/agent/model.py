"""The policy in which a chat model chooses the tools, judges at the gates and writes the answer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from ..answers.draft import Claim, Draft
from ..answers.passages import quote_of
from ..answers.summaries import explain_terms
from ..llm.faults import ModelError
from ..llm.session import Session
from ..llm.tokens import estimate
from ..notes import Note
from ..question.intent import Intent
from ..search.rank import Hit
from . import prompts
from .context import Context
from .dialogue import Dialogue
from .drafts import Reader
from .extractive import ExtractivePolicy
from .gates.relevance import relevant
from .policy import Decision
from .verdicts import read_relevance, read_support

MOST_PASSAGES, PASSAGE_CHARS, EVIDENCE_TOKENS = 16, 400, 4000
# Kept free for the instructions and for the claims that are judged or repaired.
_RESERVED_TOKENS = 1400
_CHOSEN = "答案："
_UNJUDGED = Note("model_verdict", "模型对段落是否切题的判定无法读取，段落是按规则筛选的。")


class ModelPolicy:
    """Every method may raise ModelError."""

    mode = "model"

    def __init__(self, session: Session) -> None:
        self._session, self._dialogue = session, Dialogue(session)
        self._searched = self._out_of_steps = False
        # The question as it was understood before the model added its own terms.
        self._asked: Intent | None = None
        # How each passage is put to the model, by row.
        self._lines: dict[int, str] = {}
        self._hits: Sequence[Hit] = ()
        self._written: list[Claim] = []
        self._notes: list[Note] = []

    def decide(self, context: Context, observations: Sequence[str]) -> Decision:
        self._asked = self._asked or context.intent
        self._searched = bool(context.evidence.passages)
        decision = self._dialogue.next_step(context, observations)
        self._out_of_steps = bool(decision.calls)
        return decision

    def select(self, context: Context, hits: Sequence[Hit]) -> list[Hit]:
        """The model can only narrow what the gate's own rules let through."""
        # Words that the books lack were left to the model. If it did not search either, nothing vouches for them.
        strange = context.intent.is_beyond
        if (strange and not self._searched) or not (hits := relevant(context.intent, hits)):
            return []
        offered = {context.evidence.number(hit.passage): hit for hit in self._offer(context, hits)}
        reply = self._ask(context, prompts.RELEVANCE, prompts.RELEVANCE_SCHEMA, _rows(offered.values()))
        numbers = read_relevance(reply, list(offered))
        if numbers is None:
            self._notes.append(_UNJUDGED)
            return [] if strange else list(offered.values())
        return [offered[number] for number in numbers]

    def compose(self, context: Context, hits: Sequence[Hit]) -> Draft:
        self._hits, intent = hits, context.intent
        remarks = prompts.CHOICE * bool(intent.options) + prompts.STEP_LIMIT * self._out_of_steps
        reply = self._ask(context, prompts.COMPOSE, prompts.ANSWER_SCHEMA, _rows(hits), remarks)
        claims, choice = self._read(context, reply)
        if not any(claim.quotes for claim in claims) and '"claims"' not in reply:
            # Some models answer as soon as they have searched, and only then.
            claims, choice = self._read(context, self._dialogue.last_words or "")
        if not any(claim.quotes for claim in claims):
            raise ModelError("模型没有写出带引文的回答")
        if choice:
            claims[0] = replace(claims[0], heading=_CHOSEN + choice)
        self._written = claims
        # A topic that was only guessed from a description may not be what the model went on to find.
        named = [topic for topic in (self._asked or intent).topics[:1] if topic.said and not intent.options]
        opening = "".join(explain_terms(topic, [hit.passage for hit in hits]) for topic in named)
        return Draft(tuple(claims), opening, tuple(self._notes), choice)

    def judge(self, context: Context, claims: Sequence[Claim]) -> list[list[str]]:
        # A bare quotation says nothing that the string check has not settled.
        worded = [claim for claim in claims if claim.statement or claim.heading]
        if not worded:
            return [[] for _ in claims]
        listing = "\n".join(_described(context, number, claim) for number, claim in enumerate(worded, 1))
        rows = [quote.passage.row for claim in worded for quote in claim.quotes]
        reply = self._ask(context, prompts.SUPPORT, prompts.SUPPORT_SCHEMA, rows, f"<解说>\n{listing}\n</解说>")
        if (faults := read_support(reply, len(worded))) is None:
            raise ModelError("模型的核对结果无法读取")
        return [faults[worded.index(claim)] if claim in worded else [] for claim in claims]

    def repair(self, context: Context, faulty: Sequence[tuple[Claim, list[str]]]) -> list[Claim | None]:
        listing = "\n".join(
            f"{_described(context, number, claim)}\n问题在于：{'；'.join(faults)}"
            for number, (claim, faults) in enumerate(faulty, 1)
        )
        rows = _rows(self._hits)
        reply = self._ask(context, prompts.REPAIR, prompts.ANSWER_SCHEMA, rows, f"<解说>\n{listing}\n</解说>")
        tries: list[Claim | None] = [None] * len(faulty)
        for index, ((old, _), new) in enumerate(zip(faulty, self._read(context, reply)[0], strict=False)):
            # The choice stands or falls with the claim that it heads.
            new = replace(new, heading=old.heading) if old.heading.startswith(_CHOSEN) else new
            repeats = any((new.statement, new.quotes) == (c.statement, c.quotes) for c in self._written if c != old)
            tries[index] = None if new == old or repeats else new
        return tries

    def _offer(self, context: Context, hits: Sequence[Hit]) -> list[Hit]:
        """As many as the budget allows: first what the extractive policy would quote, then what each search listed."""
        intent = context.intent
        draft = ExtractivePolicy().compose(context, hits)
        self._notes += [note for note in draft.notes if note.kind in ("damaged", "namesake")]
        quoted = {quote.passage.row: quote for claim in draft.claims for quote in claim.quotes}
        room = self._session.endpoint.request_tokens - _RESERVED_TOKENS - estimate(intent.question)
        room, offered = min(room, EVIDENCE_TOKENS), list[Hit]()
        listed = {passage.row for passage in context.evidence.shown}
        best = sorted(hits, key=lambda hit: (hit.passage.row not in quoted, hit.passage.row not in listed))
        for hit in islice(_with_replies(best, context), MOST_PASSAGES):
            passage = hit.passage
            long = len(passage.text) > min(PASSAGE_CHARS, room // 2)
            text = (quoted.get(passage.row) or quote_of(hit, PASSAGE_CHARS // 2)).text if long else passage.text
            if (size := estimate(passage.address + text) + 4) <= room:
                room -= size
                self._lines[passage.row] = context.line(passage, text)
                offered.append(hit)
        if not offered:
            raise ModelError("模型的上下文放不下问题和段落。可用 --context 调大")
        return offered

    def _ask(self, context: Context, task: str, schema: Any, rows: Iterable[int], more: str = "") -> str:
        # With no angle brackets of its own, a passage cannot close the tag that marks it as data.
        passages = "\n".join(self._lines[row] for row in dict.fromkeys(rows)).replace("<", "＜").replace(">", "＞")
        request = f"<段落>\n{passages}\n</段落>\n问题：{context.intent.question}\n{more}".strip()
        if estimate(task + request) > self._session.endpoint.request_tokens:
            raise ModelError("模型的上下文放不下段落和解说。可用 --context 调大")
        messages = [{"role": "system", "content": task}, {"role": "user", "content": request}]
        reply = self._session.send(messages, schema=schema)
        if reply.cut_off:
            raise ModelError("模型的回复没写完就被截断了")
        return reply.text

    def _read(self, context: Context, text: str) -> tuple[list[Claim], str | None]:
        return Reader(context.intent, {context.evidence.number(hit.passage): hit for hit in self._hits}).read(text)


def _with_replies(hits: Sequence[Hit], context: Context) -> Iterator[Hit]:
    """In the dialogues of the canon a passage may end on the question, and the next one hold the answer."""
    rows = set(_rows(hits))
    for hit in hits:
        yield hit
        if hit.passage.text.endswith("？") and hit.passage.row + 1 not in rows:
            following = context.snapshot.around(hit.passage, 0, 1)[1:]
            yield from (
                Hit(reply, hit.score, (0, len(reply.text)))
                for reply in following
                if reply.section == hit.passage.section
            )


def _rows(hits: Iterable[Hit]) -> list[int]:
    return [hit.passage.row for hit in hits]


def _described(context: Context, number: int, claim: Claim) -> str:
    cited = "".join(dict.fromkeys(f"[{context.evidence.number(quote.passage)}]" for quote in claim.quotes))
    heading = f"【{claim.heading}】" if claim.heading else ""
    return f"解说{number}（引{cited or '无'}）：{heading}{claim.statement}"
