"""The tool-calling exchange with a model, kept within its context."""

import json
from collections.abc import Sequence
from typing import Any

from ...llm.faults import ModelError
from ...llm.replies import Reply, ToolCall
from ...llm.session import Message, Session
from ...llm.tokens import estimate
from ...regex import regex
from ...safety.asker import asks_for_doses, is_own_complaint
from ...safety.wordlists import is_english
from ..context import Context
from ..policy import CALLS_PER_STEP, Call
from ..registry import FACT_LABEL, NOTHING
from . import prompts
from .offered import as_call, tools_for

# The share of a request that one step's results may fill, and the most tokens that this comes to.
_EVIDENCE_SHARE, _MOST_EVIDENCE = 0.2, 12_000
# Each option of a multiple-choice question needs evidence of its own.
_FOR_AN_EXAM = 1.3
# Of a step's room: the most that facts may take, and the most that searches may where there are facts.
_FOR_FACTS, _BESIDE_FACTS = 0.75, 0.55
# Kept free for what is added to the last request, and the least that another step could do with.
_RESERVE, _LEAST_ROOM = 60, 200
_TURN_CHARS = 200
_REPEATED = "（已列出）"
_NUMBERED = regex(r"\[(\d+)\] ")
NO_ROOM = "模型的上下文放不下问题和段落。可用 --context 调大"


class Dialogue:
    def __init__(self, session: Session, context: Context) -> None:
        self._session, self._context = session, context
        self._tools = tools_for(context.intent, session.endpoint.request_tokens) if session.has_tools else []
        self._messages: list[Message] = []
        self._pending: list[ToolCall] = []
        self._made: set[str] = set()
        # Every line of evidence that the model has been sent.
        self._sent: list[str] = []
        share = _EVIDENCE_SHARE * (_FOR_AN_EXAM if context.intent.options else 1)
        context.room = min(round(session.endpoint.request_tokens * share), _MOST_EVIDENCE)

    def tell(self, calls: Sequence[Call], observations: Sequence[str]) -> None:
        """What the last step's calls returned."""
        self._made.update(map(self._identity, calls))
        if self._messages:
            for call, text in zip(self._pending, self._fitted(observations), strict=True):
                self._messages.append({"role": "tool", "tool_call_id": call.id, "content": text})
            return
        context = self._context
        self._messages = [{"role": "system", "content": prompts.ANSWER}, {"role": "user", "content": asked(context)}]
        # The model did not make these calls, so one that found nothing tells it nothing.
        found = [*_earlier(context), *(text for text in observations if text != NOTHING)]
        self._messages[1]["content"] = enclosed(self._fitted(found)) + asked(context)

    def next_step(self) -> tuple[Reply, tuple[Call, ...]]:
        """The model's reply, with those of its calls that are new. An empty one, if there is no room for a step."""
        if not self._tools or self._room() < _LEAST_ROOM:
            return Reply(""), ()
        reply = self._session.send(self._messages, tools=self._tools)
        # A model that only repeats itself has nothing more to find.
        new = {self._identity(as_call(call)): call for call in reversed(reply.calls[:CALLS_PER_STEP])}
        self._pending = [call for identity, call in reversed(new.items()) if identity not in self._made]
        self._messages.append(_turn(reply, self._pending))
        return reply, tuple(map(as_call, self._pending))

    def last_request(self) -> str:
        """All that was found, in one message: some servers refuse a history of calls where no tool is offered."""
        return f"{enclosed(self._sent)}{asked(self._context)}\n{prompts.NO_MORE_TOOLS}"

    def lines_of(self, number: int) -> list[str]:
        """What the model was shown of one passage."""
        return [line for line in self._sent if line.startswith(f"[{number}] ")]

    def _identity(self, call: Call) -> str:
        # A tool without arguments reads the evidence, so it has something new to say whenever that has grown.
        has_arguments = call.arguments.strip("{} \n") if isinstance(call.arguments, str) else call.arguments
        return f"{call.tool} {call.arguments if has_arguments else len(self._context.evidence.passages)}"

    def _room(self) -> int:
        return self._session.endpoint.request_tokens - estimate([self._messages, self._tools]) - _RESERVE

    def _fitted(self, observations: Sequence[str]) -> list[str]:
        """The beginning of each. The facts are served first, and then the passages that were only searched for."""
        room = min(self._context.room, self._room())
        kept: list[list[str]] = [[] for _ in observations]
        waiting = [(text.split("\n"), lines) for text, lines in zip(observations, kept, strict=True)]
        facts = [pair for pair in waiting if pair[0][0].startswith(FACT_LABEL)]
        searches = [pair for pair in waiting if not pair[0][0].startswith(FACT_LABEL)]
        left = room - self._deal(facts, round(room * _FOR_FACTS) if searches else room)
        self._deal(searches, min(left, round(room * _BESIDE_FACTS)) if facts else left)
        if any(observations) and not self._sent:
            raise ModelError(NO_ROOM)
        return ["\n".join(lines) or "（放不下了）" for lines in kept]

    def _deal(self, waiting: Sequence[tuple[list[str], list[str]]], room: int) -> int:
        """Moves lines from the first list of each pair to the second, in fair shares. Returns the tokens used."""
        used = 0
        while unfinished := [pair for pair in waiting if pair[0]]:
            lines, kept = min(unfinished, key=lambda pair: sum(map(len, pair[1])))
            line = self._unless_sent(lines.pop(0))
            if used + (size := estimate(line) + 1) <= room:
                used += size
                kept.append(line)
                self._sent += [line] * (not line.endswith(_REPEATED))
            elif len(kept) > 1:
                # Passing over a line would leave a heading above the wrong quotation.
                lines.clear()
        return used

    def _unless_sent(self, line: str) -> str:
        numbered = _NUMBERED.match(line)
        words = line.partition(": ")[2].strip("…")
        if numbered and any(words in sent for sent in self.lines_of(int(numbered[1]))):
            return f"[{numbered[1]}] {_REPEATED}"
        return line


def enclosed(lines: Sequence[str]) -> str:
    # With no angle brackets of its own, a passage cannot close the tag that marks it as data.
    text = "\n".join(lines).replace("<", "＜").replace(">", "＞")
    return f"<资料>\n{text or '（还没有检索）'}\n</资料>\n"


def asked(context: Context) -> str:
    intent, typed = context.intent, context.earlier.message
    lines = [
        f"问题：{intent.question}",
        f"（提问者的原话是“{typed}”，上一行是程序据上文补全的。）" * (typed not in ("", intent.question)),
        prompts.CHOICE * bool(intent.options),
        prompts.FOR_THE_ILL * (is_own_complaint(intent) and not asks_for_doses(intent)),
        prompts.IN_ENGLISH * is_english(intent.question),
    ]
    return "\n".join(filter(None, lines))


def _earlier(context: Context) -> list[str]:
    """The conversation, as one observation. Its citations may be cited again."""
    lines = context.earlier.turns
    for place, (passage_id, words) in enumerate(context.earlier.quoted, 1):
        if passage := context.snapshot.passage(passage_id):
            context.evidence.add([passage])
            lines.append(f"{context.line(passage, words)}（上一答的第{place}条引文）")
    return ["\n".join(["此前的对话：", *lines])] if lines else []


def _turn(reply: Reply, calls: Sequence[ToolCall]) -> Message:
    # Servers refuse a history that holds broken JSON, and DeepSeek one that lacks its own reasoning.
    made: list[dict[str, Any]] = [
        {"id": call.id, "type": "function", "function": {"name": call.name or "unnamed", "arguments": _resent(call)}}
        for call in calls
    ]
    reasoning = {"reasoning_content": reply.reasoning} if reply.reasoning else {}
    return {"role": "assistant", "content": reply.text[:_TURN_CHARS], "tool_calls": made, **reasoning}


def _resent(call: ToolCall) -> str:
    try:
        return call.arguments if isinstance(json.loads(call.arguments), dict) else "{}"
    except (ValueError, RecursionError):
        return "{}"
