"""What `tcm ask` does, once its options have been read."""

from collections.abc import Iterator, Sequence

from msgspec import Struct, field

from ragcore import Library
from ragcore.agent.events import Event
from ragcore.answers.answer import Answer
from ragcore.question.shelves import Limit

from . import inputs, output
from .answering import Screen
from .views import answer as view

EXIT_CODES = {"answered": 0, "direct": 0, "abstained": 3, "ambiguous": 3, "emergency": 4}


class Asking(Struct, frozen=True):
    library: Library
    as_json: bool = False
    trace: bool = False
    format: str = "text"
    books: Sequence[str] = ()
    select: str | None = None
    max_steps: int | None = None
    limit: Limit = field(default_factory=lambda: Limit())

    def one(self, words: Sequence[str] | None) -> int:
        """Returns the exit code."""
        screen = Screen(self.trace, live_text=self._is_text)
        text = inputs.text_argument(words, "问题")
        answer = screen.follow(self._events(text))
        if answer.candidates and output.is_interactive() and not self.as_json:
            output.write(answer.text)
            if not (chosen := inputs.choose([(candidate.id, candidate.label) for candidate in answer.candidates])):
                return EXIT_CODES[answer.status]
            answer = screen.follow(self._events(text, chosen))
        self._report(answer, screen)
        return EXIT_CODES[answer.status]

    def many(self, file: str, words: Sequence[str] | None, jobs: int) -> None:
        from .batch import run_batch

        screen = Screen(self.trace, live_text=False)

        def report(events: list[Event]) -> None:
            self._report(screen.follow(events), screen)

        # Each question's events are kept until its turn, so that traces do not interleave.
        workers = jobs if self.library.endpoint else 1
        run_batch(file, words, lambda text: list(self._events(text)), report, self.as_json, workers)

    @property
    def _is_text(self) -> bool:
        return not self.as_json and self.format == "text"

    def _events(self, text: str, chosen: str | None = None) -> Iterator[Event]:
        select = chosen or self.select
        return self.library.stream(text, books=self.books, select=select, max_steps=self.max_steps, **self.limit)

    def _report(self, answer: Answer, screen: Screen) -> None:
        if self._is_text:
            return screen.finish(answer)
        screen.warn_of_setup(answer)
        if self.as_json:
            return output.write_json(answer.to_json())
        if self.format == "markdown":
            return output.write(view.markdown(answer))
        if self.format in ("gbt", "bibtex"):
            from ragcore.answers.bibliography import NO_IMPRINT, references_of

            for text in [*view.beside_table(answer), *[NO_IMPRINT.text] * bool(answer.citations)]:
                output.warn(text)
            return output.write(references_of(answer, self.format))
        # A warning, or the reason for an empty table, has no cell to stand in.
        for text in view.beside_table(answer):
            output.warn(text)
        output.write(view.csv(answer))
