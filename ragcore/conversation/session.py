"""One conversation's turns."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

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
from ..text import simplify
from .follow_ups import in_full
from .memory import Completed, Memory, Turn
from .message import message_of
from .patient import Patients
from .subject import subject_of

_NUMBER = regex(r"[\[［【]?\s*(\d{1,4})\s*[\]］】]?")


class Conversation:
    def __init__(self, library: Library, *, books: Sequence[str] = ()) -> None:
        self._library, self._books = library, books
        self.reset()

    def reset(self) -> None:
        self._memory, self._patients = Memory(), Patients()
        # The candidate that was chosen for the subject.
        self._selected: str | None = None

    def say(self, message: str) -> Opened | tuple[str, Iterator[Event]]:
        """The passage that a number opens, or else the question as understood and the events of its answer."""
        message = checked(message, QUESTION_CHARS)
        turns = self._memory.turns
        if not (number := _NUMBER.fullmatch(message)):
            asked = self._in_full(message)
            same = asked.follows and turns[-1].subject.words in asked.question
            return self._ask(asked, self._selected if same else None, message)
        index = int(number[1]) - 1
        if turns and (candidates := turns[-1].answer.candidates):
            if index not in range(len(candidates)):
                raise NotFoundError(f"请在 1 到 {len(candidates)} 之间选一个，或另问一个问题。")
            return self._ask(turns[-1].asked, candidates[index].id)
        citations = self._memory.citations
        if index not in range(len(citations)):
            raise NotFoundError(f"上一个回答只有 {len(citations)} 条引文。" if citations else "还没有可打开的引文。")
        return self._library.show(citations[index].passage.id)

    def _in_full(self, message: str) -> Completed:
        if not self._memory.turns or immediate_reply(message):
            return Completed(message, follows=False)
        with self._library.open() as snapshot:
            asked = in_full(message, self._memory, snapshot)
        return replace(asked, question=asked.question[-QUESTION_CHARS:])

    def _ask(self, asked: Completed, select: str | None, message: str = "") -> tuple[str, Iterator[Event]]:
        question, alarm = asked.question, ""
        # The first reply to an emergency waits for no library.
        if self._memory.turns and not immediate_reply(question):
            with self._library.open() as snapshot:
                intent = understand(question, snapshot)
            self._patients.hear(message, question, intent)
            question = self._patients.with_what_holds(question, intent, follows=asked.follows)[-QUESTION_CHARS:]
            alarm = self._patients.alarm(intent, follows=asked.follows)
        earlier = Earlier(tuple(turn.answer for turn in self._memory.turns), message, alarm, self._shown(asked))
        events = self._library.stream(question, books=self._books, select=select, earlier=earlier, years=asked.years)
        return question, self._remembering(events, asked, select, message)

    def _shown(self, asked: Completed) -> frozenset[str]:
        """Where more is asked for, the ids of the passages that have been quoted since the talk began anew."""
        citations = (citation for turn in self._memory.thread for citation in turn.answer.citations if asked.wants_more)
        return frozenset(passage.id for citation in citations for passage in (citation.passage, *citation.also_in))

    def _remembering(
        self, events: Iterator[Event], asked: Completed, select: str | None, message: str
    ) -> Iterator[Event]:
        for event in events:
            if isinstance(event, Answer) and event.status != "direct":
                with self._library.open() as snapshot:
                    intent = understand(asked.question, snapshot)
                    subject = asked.subject or subject_of(message_of(simplify(asked.question), snapshot), intent, event)
                self._patients.hear(message, asked.question, intent)
                self._memory.add(Turn(asked, subject, intent, event))
                self._selected = select
            yield event
