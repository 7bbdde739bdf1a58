"""A conversation: follow-ups keep their subject, and a number picks a citation or a candidate."""

import re
from collections.abc import Iterator, Sequence

from .agent.events import Event
from .agent.gates.need import immediate_reply
from .answers.answer import Answer
from .errors import NotFoundError
from .knowledge.show import Opened
from .library import Library, checked
from .limits import QUESTION_CHARS
from .question.intent import Intent, Topic
from .question.understand import understand
from .text import key, simplify
from .text.references import clause_numbers

_NUMBER = re.compile(r"[\[［【]?\s*(\d{1,4})\s*[\]］】]?")
# These read simplified text.
_LEAD = re.compile(r"^(?:那么|那(?![个种味条句])|还有[，,])[，,\s]*")
_PRONOUN = re.compile(
    r"(?<!其)它们?|[这那][两几]?[个种味首张]?(?:方子|方剂|穴位|毛病|情况|句话|[方药病穴证条](?![法面件理]))|[此该][方药病穴证条]"
    r"|[两二]者|^这个(?=[能可有怎是要的会该])"
)
_AND_THIS = re.compile(r"(.+?)呢\W*")
# A question that opens like this has left its subject out.
_ELLIPTIC = re.compile(
    r"能|可以|要|需要|该|应该|会|是|有|还|怎|如何|为什么|为啥|什么|哪|多|几|[一每][天日次]|[吃喝服用]|具体|详细|再"
)
# 高血压能用吗 names a complaint, yet asks about the remedy that came before.
_OF_A_REMEDY = re.compile(r"^(?:还?能|可以)治|^对.{1,8}有[效用]|[者人的病症压](?:能|可以)[用吃喝服]吗")
_DESCRIPTION_CHARS = 9


class Conversation:
    def __init__(self, library: Library, *, books: Sequence[str] = ()) -> None:
        self._library, self._books = library, books
        self.reset()

    def reset(self) -> None:
        self.subject = ""
        # The question that the subject last stood in, and the candidate chosen for it.
        self._question = ""
        self._selected: str | None = None
        self._cited: Answer | None = None
        self._unsettled: Answer | None = None

    def say(self, message: str) -> Opened | tuple[str, Iterator[Event]]:
        """The passage that a number opens, or else the question as understood and the events of its answer."""
        message = checked(message, QUESTION_CHARS)
        if not (number := _NUMBER.fullmatch(message)):
            question = self._in_full(message)
            same = bool(self.subject) and self.subject in question and question != message
            return question, self._ask(question, self._selected if same else None)
        index = int(number[1]) - 1
        if self._unsettled:
            if index not in range(count := len(self._unsettled.candidates)):
                raise NotFoundError(f"请在 1 到 {count} 之间选一个，或另问一个问题。")
            question = self._unsettled.question
            return question, self._ask(question, self._unsettled.candidates[index].id)
        citations = self._cited.citations if self._cited else ()
        if index not in range(len(citations)):
            raise NotFoundError(f"上一个回答只有 {len(citations)} 条引文。" if citations else "还没有可打开的引文。")
        return self._library.show(citations[index].passage.id)

    def _ask(self, question: str, select: str | None) -> Iterator[Event]:
        for event in self._library.stream(question, books=self._books, select=select):
            if isinstance(event, Answer):
                self._remember(event, select)
            yield event

    def _remember(self, answer: Answer, select: str | None) -> None:
        if answer.status == "direct":
            return
        self._unsettled = answer if answer.candidates else None
        self._cited = answer if answer.citations else self._cited
        # After an emergency, a red flag or a change of subject, 那怎么办 must not fall back on what came before.
        self.subject = answer.question if answer.urgency else answer.subject
        self._question, self._selected = answer.question, select

    def _in_full(self, message: str) -> str:
        """The message as a question that can stand alone."""
        if not self.subject or immediate_reply(message):
            return message
        text = _LEAD.sub("", simplify(message))
        if not key(text):
            return message
        asked, last = clause_numbers(text), clause_numbers(self.subject)
        if asked and last and asked[0].span[0] == 0:
            # 那第13条呢 stays in the book of the last clause.
            return self.subject[: last[0].span[0]] + text
        with self._library.open() as snapshot:
            intent = understand(text, snapshot)
            pronoun = None if intent.options else _PRONOUN.search(text)
            # In 桂枝汤和它的加减方, the message says what its pronoun means.
            if pronoun and not any(topic.said in text[: pronoun.start()] for topic in _remedies(intent)):
                return text[: pronoun.start()] + self.subject + text[pronoun.end() :]
        other = _AND_THIS.fullmatch(text)
        if other and self.subject in self._question and [other[1]] == [topic.said for topic in intent.topics[:1]]:
            # 那麻黄汤呢 asks the same thing of something else.
            return self._question.replace(self.subject, other[1])
        goes_on = intent.asks or intent.who or intent.books or other or _LEAD.match(message) or _ELLIPTIC.match(text)
        lacks_remedy = _OF_A_REMEDY.search(text) and not _remedies(intent) and not intent.options
        return f"{self.subject}，{text}" if lacks_remedy or (goes_on and not _has_subject(intent)) else message


def _remedies(intent: Intent) -> list[Topic]:
    return [topic for topic in intent.topics if topic.is_remedy]


def _has_subject(intent: Intent) -> bool:
    if intent.options or intent.clauses or intent.sections or intent.unknown_names or intent.is_beyond:
        return True
    # In a few words the lexicon may guess at a complaint that is not there; 孕妇能用吗 names none.
    return any(topic.said for topic in intent.topics) or len("".join(intent.phrases)) >= _DESCRIPTION_CHARS
