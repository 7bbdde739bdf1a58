"""The conversation so far, as a model is told of it."""

from msgspec import Struct

from ...answers.answer import Answer

_MOST_TURNS, _MOST_CITATIONS, _MOST_CHARS = 3, 8, 150


class Earlier(Struct, frozen=True):
    # The oldest first.
    answers: tuple[Answer, ...] = ()
    # The message as it was typed, before a whole question was made of it.
    message: str = ""
    # An earlier question whose red flag still holds.
    alarm: str = ""
    # Where more is asked for, the ids of the passages that are not to be quoted again.
    shown: frozenset[str] = frozenset()

    @property
    def turns(self) -> list[str]:
        return [
            f"问：{answer.question[:_MOST_CHARS]} 答：{(answer.summary or answer.text)[:_MOST_CHARS]}"
            for answer in self.answers[-_MOST_TURNS:]
        ]

    @property
    def quoted(self) -> list[tuple[str, str]]:
        """The passage's id and the words of each citation of the latest answer that had any."""
        citations = next((answer.citations for answer in reversed(self.answers) if answer.citations), ())
        return [(citation.passage.id, citation.quote[:_MOST_CHARS]) for citation in citations[:_MOST_CITATIONS]]
