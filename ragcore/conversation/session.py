"""One conversation's turns."""

from collections.abc import Iterator, Sequence

from ..agent.chat_model.earlier import Earlier
from ..agent.events import Event
from ..agent.gates.need import immediate_reply
from ..answers.answer import Answer
from ..errors import NotFoundError
from ..knowledge.show import Opened
from ..library import Library, checked
from ..limits import QUESTION_CHARS
from ..question.understand import understand
from ..regex import regex
from .follow_ups import in_full
from .memory import Memory, Turn

_NUMBER = regex(r"[\[［【]?\s*(\d{1,4})\s*[\]］】]?")


class Conversation:
    def __init__(self, library: Library, *, books: Sequence[str] = ()) -> None:
        self._library, self._books = library, books
        self.reset()

    def reset(self) -> None:
        self._memory = Memory()
        # The candidate that was chosen for the subject.
        self._selected: str | None = None

    def say(self, message: str) -> Opened | tuple[str, Iterator[Event]]:
        """The passage that a number opens, or else the question as understood and the events of its answer."""
        message = checked(message, QUESTION_CHARS)
        turns = self._memory.turns
        if not (number := _NUMBER.fullmatch(message)):
            question = self._in_full(message)
            same = question != message and bool(turns[-1].subject) and turns[-1].subject in question
            return question, self._ask(question, self._selected if same else None, message)
        index = int(number[1]) - 1
        if turns and (candidates := turns[-1].answer.candidates):
            if index not in range(len(candidates)):
                raise NotFoundError(f"请在 1 到 {len(candidates)} 之间选一个，或另问一个问题。")
            return turns[-1].question, self._ask(turns[-1].question, candidates[index].id)
        citations = self._memory.citations
        if index not in range(len(citations)):
            raise NotFoundError(f"上一个回答只有 {len(citations)} 条引文。" if citations else "还没有可打开的引文。")
        return self._library.show(citations[index].passage.id)

    def _ask(self, question: str, select: str | None, message: str = "") -> Iterator[Event]:
        earlier = Earlier(tuple(turn.answer for turn in self._memory.turns), message)
        for event in self._library.stream(question, books=self._books, select=select, earlier=earlier):
            if isinstance(event, Answer) and event.status != "direct":
                with self._library.open() as snapshot:
                    self._memory.add(Turn(understand(event.question, snapshot), event))
                self._selected = select
            yield event

    def _in_full(self, message: str) -> str:
        if not self._memory.turns or immediate_reply(message):
            return message
        with self._library.open() as snapshot:
            return in_full(message, self._memory, snapshot)[-QUESTION_CHARS:]
