"""The tool-calling exchange with a model, kept within its context."""

import json
from collections.abc import Sequence
from typing import Any

from ...llm.faults import ModelError
from ...llm.replies import Reply, ToolCall
from ...llm.session import Message, Session
from ...llm.tokens import estimate
from ...question.intent import Scope
from ...regex import regex
from ...safety.wordlists import is_english
from ..context import Context
from ..policy import CALLS_PER_STEP, Call
from ..registry import FACT_LABEL, NOTHING
from . import prompts
from .offered import as_call, every_tool, searches
from .requests import answering_request, planning_request

# With fewer tokens than this for a request, there is no room for a plan, the other tools or general knowledge.
_ROOMY = 5000
# The share of a request that one step's results may fill, and the most tokens that this comes to.
_EVIDENCE_SHARE, _SHARE_WITH_A_PLAN, _MOST_EVIDENCE = 0.2, 0.175, 12_000
# A planned search is for one point, which its first passages make if any do.
_HITS_OF_A_PLANNED_SEARCH = 3
# Of a step's room: the most that facts may take, and the most that searches may where there are facts.
_FOR_FACTS, _BESIDE_FACTS = 0.75, 0.55
# Kept free for what is added to the last request, and the least that another step could do with.
_RESERVE, _LEAST_ROOM = 60, 200
_TURN_CHARS = 200
_REPEATED = "（已列出）"
_NUMBERED = regex(r"\[(\d+)\] ")
NO_ROOM = "模型的上下文放不下问题和段落。可用 --context 调大"


class Dialogue:
    """A model that can answer at once seldom looks for what is missing, so it is first asked only what to look for."""

    def __init__(self, session: Session, context: Context) -> None:
        self._session, self._context = session, context
        intent, is_roomy = context.intent, session.endpoint.request_tokens >= _ROOMY
        self._is_planning = is_roomy and session.has_tools
        is_off_topic = intent.is_beyond and intent.beyond == Scope.OTHER and not is_english(intent.question)
        self.takes_background = is_roomy and not is_off_topic
        self._messages: list[Message] = []
        self._pending: list[ToolCall] = []
        self._made: set[str] = set()
        # Every line of evidence that the model is sent.
        self._sent: list[str] = []
        share = _SHARE_WITH_A_PLAN if self._is_planning else _EVIDENCE_SHARE
        context.room = min(round(session.endpoint.request_tokens * share), _MOST_EVIDENCE)

    def tell(self, calls: Sequence[Call], observations: Sequence[str]) -> None:
        """What the last step's calls returned."""
        self._made.update(map(self._identity, calls))
        if not self._messages:
            self._messages = self._opening()
            # The model did not make these calls, so one that found nothing tells it nothing.
            self._fitted([*_earlier(self._context), *(text for text in observations if text != NOTHING)])
            self._messages = self._opening()
        elif self._is_planning:
            self._fitted([_best_of(text) for text in observations])
            self._end_planning()
        else:
            for call, text in zip(self._pending, self._fitted(observations), strict=True):
                self._messages.append({"role": "tool", "tool_call_id": call.id, "content": text})

    def next_step(self) -> tuple[Reply, tuple[Call, ...]]:
        """The model's reply, with those of its calls that are new. An empty one, if there is no room for a step."""
        if not self._session.has_tools or self._room() < _LEAST_ROOM:
            return Reply(""), ()
        reply = self._session.send(self._messages, tools=self._tools)
        # A model that only repeats itself has nothing more to find.
        new = {self._identity(as_call(call)): call for call in reversed(reply.calls[:CALLS_PER_STEP])}
        self._pending = [call for identity, call in reversed(new.items()) if identity not in self._made]
        if self._is_planning and not self._pending:
            self._end_planning()
            return self.next_step()
        self._messages.append(_turn(reply, self._pending))
        return reply, tuple(map(as_call, self._pending))

    def last_request(self) -> str:
        """All that was found, in one message: some servers refuse a history of calls where no tool is offered."""
        return f"{self._request()}\n{prompts.NO_MORE_TOOLS}"

    def lines_of(self, number: int) -> list[str]:
        """What the model was shown of one passage."""
        return [line for line in self._sent if line.startswith(f"[{number}] ")]

    @property
    def _tools(self) -> list[dict[str, Any]]:
        # An examination is settled by the words of a text.
        return every_tool() if self._is_planning and not self._context.intent.options else searches()

    def _opening(self) -> list[Message]:
        if self._is_planning:
            task, request = prompts.PLAN, planning_request(self._context, self._sent)
        else:
            task, request = prompts.ANSWER, self._request()
        return [{"role": "system", "content": task}, {"role": "user", "content": request}]

    def _request(self) -> str:
        return answering_request(self._context, self._sent, with_background=self.takes_background)

    def _end_planning(self) -> None:
        self._is_planning = False
        self._messages = self._opening()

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
        found = [pair for pair in waiting if not pair[0][0].startswith(FACT_LABEL)]
        left = room - self._deal(facts, round(room * _FOR_FACTS) if found else room)
        self._deal(found, min(left, round(room * _BESIDE_FACTS)) if facts else left)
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


def _best_of(observation: str) -> str:
    first, *others = observation.split("\n")
    return "\n".join(others[:_HITS_OF_A_PLANNED_SEARCH]) if first.endswith("靠前的是：") else observation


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
