"""What a follow-up may refer back to."""

from collections.abc import Iterable

from msgspec import Struct, field

from ..answers.answer import Answer, Citation
from ..question.intent import Intent, Kind
from ..question.remedies import formulas_in
from ..store import Snapshot
from .message import OF_THE_ILL, REMEDIES, SORTS, Sort
from .subject import Subject, points_told

_MOST_TURNS = 50


class Completed(Struct, frozen=True):
    """A message as a question that can stand alone."""

    question: str
    # None where it is the question's own.
    subject: Subject | None = None
    # Whether it leans on the turns before it.
    follows: bool = True
    # The citation that it points at.
    cited: Citation | None = None
    # The years of the period that it asks about.
    years: str | None = None
    wants_more: bool = False


class Turn(Struct, frozen=True):
    asked: Completed
    subject: Subject
    intent: Intent
    answer: Answer

    @property
    def question(self) -> str:
        """Without what was carried over about the patient."""
        return self.asked.question


class Memory(Struct):
    turns: list[Turn] = field(default_factory=list)

    def add(self, turn: Turn) -> None:
        self.turns = [*self.turns, turn][-_MOST_TURNS:]

    @property
    def last(self) -> Turn:
        return self.turns[-1]

    @property
    def thread(self) -> list[Turn]:
        """The turns since the talk last began anew, the latest first."""
        start = max((at for at, turn in enumerate(self.turns) if not turn.asked.follows), default=0)
        return self.turns[start:][::-1]

    @property
    def citations(self) -> tuple[Citation, ...]:
        """Those of the latest answer that had any."""
        return _first_citations(reversed(self.turns))

    @property
    def listed_citations(self) -> tuple[Citation, ...]:
        """What an ordinal counts. After 第二条什么意思, 第三条 is still of the same list."""
        return _first_citations(turn for turn in reversed(self.turns) if not turn.asked.cited)

    @property
    def patient(self) -> Turn | None:
        """The latest turn about someone who is ill, unless the talk has begun anew since."""
        return next((turn for turn in self.thread if turn.subject.sort in OF_THE_ILL), None)

    def several(self, sort: Sort, count: int, snapshot: Snapshot) -> Subject:
        """What 这两个 would mean: those that were compared, or last asked about, or offered."""
        names = list(self.last.subject.sides) or list(dict.fromkeys(reversed(self.subjects(sort))))[:count][::-1]
        if len(names) < 2:
            sort = sort if sort in REMEDIES else Sort.FORMULA
            named = [topic.said for topic in self.last.intent.topics if topic.is_remedy]
            names = named if len(named) > 1 else self.listed(sort, snapshot)[:count]
        return Subject(sort, "和".join(names), tuple(names))

    def subjects(self, *sorts: Sort) -> list[str]:
        """Those that the talk has been of, in order and with repeats."""
        subjects = (turn.subject for turn in self.turns if turn.subject.sort in sorts)
        return [words for subject in subjects for words in subject.sides or [subject.words]]

    def in_view(self, sort: Sort, snapshot: Snapshot) -> str:
        """The formula, herb or point that 这个方 would mean: the latest that was asked about or put forward."""
        for turn in self.thread:
            named = [topic.said for topic in turn.intent.topics if SORTS.get(topic.kind) == sort]
            own = [turn.subject.words] * (turn.subject.sort == sort)
            if found := own or named or ([] if turn.subject.sort in REMEDIES else offered(turn, sort, snapshot)):
                return found[0]
        return "".join(self.subjects(sort)[-1:])

    def listed(self, sort: Sort, snapshot: Snapshot) -> list[str]:
        """What 第二个方 counts: those last set side by side or put forward or, failing that, those asked about."""
        for turn in self.thread:
            if turn.subject.sides and turn.subject.sort == sort:
                return list(turn.subject.sides)
            is_a_list = turn.subject.sort != sort or turn.intent.kind in (Kind.RELATIVES, Kind.NEXT_STEP)
            if is_a_list and (found := offered(turn, sort, snapshot)):
                return [name for name in found if name != turn.subject.words]
        return list(dict.fromkeys(self.subjects(sort)))


def offered(turn: Turn, sort: Sort, snapshot: Snapshot) -> list[str]:
    """The formulas, herbs or points that an answer puts forward, in its order."""
    answer = turn.answer
    rows = answer.table.rows if answer.table else ()
    if sort == Sort.FORMULA and answer.matches:
        return [match["formula"] for match in answer.matches]
    if sort == Sort.POINT and not rows and turn.intent.kind == Kind.CHANNEL_POINTS:
        return points_told(answer)
    if sort != Sort.FORMULA:
        column = "herb" if sort == Sort.HERB else "point"
        return list(dict.fromkeys(str(row[column]) for row in rows if row.get(column)))
    cells = [str(row.get("formula") or row.get("name") or "") for row in rows]
    text = " ".join([*cells, *(f"{citation.about} {citation.quote}" for citation in answer.citations)])
    found = sorted(formulas_in(text, snapshot), key=lambda named: named[0])
    return list(dict.fromkeys(topic.name for _, _, topic in found))


def _first_citations(turns: Iterable[Turn]) -> tuple[Citation, ...]:
    return next((turn.answer.citations for turn in turns if turn.answer.citations), ())
