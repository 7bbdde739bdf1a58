"""What a follow-up may refer back to."""

from msgspec import Struct, field

from ..answers.answer import Answer, Citation
from ..question.intent import Intent, Kind, Topic
from ..question.remedies import formulas_in
from ..store import Snapshot

_MOST_TURNS = 50


class Turn(Struct, frozen=True):
    # The question as it was understood, able to stand alone.
    intent: Intent
    answer: Answer

    @property
    def question(self) -> str:
        return self.answer.question

    @property
    def subject(self) -> str:
        # After an emergency, a red flag or a case, 那怎么办 is about all that was told.
        if self.answer.urgency or self.intent.kind == Kind.CASE:
            return self.question
        # A word that only the glossary knows is no topic, but the talk is of it all the same.
        return self.answer.subject or "".join(self.intent.phrases[:1] if self.intent.kind == Kind.MEANING else ())


class Memory(Struct):
    turns: list[Turn] = field(default_factory=list)

    def add(self, turn: Turn) -> None:
        self.turns = [*self.turns, turn][-_MOST_TURNS:]

    @property
    def last(self) -> Turn:
        return self.turns[-1]

    @property
    def citations(self) -> tuple[Citation, ...]:
        """Those of the latest answer that had any."""
        return next((turn.answer.citations for turn in reversed(self.turns) if turn.answer.citations), ())

    def asked_about(self, kind: str) -> list[str]:
        """The formulas, herbs, points or complaints that were asked about, in the order first mentioned."""
        return list(dict.fromkeys(_name(t) for turn in self.turns for t in turn.intent.topics if t.kind == kind))

    def latest(self, kind: str) -> list[str]:
        """The same, the most recently mentioned first."""
        turns = reversed(self.turns)
        return list(dict.fromkeys(_name(t) for turn in turns for t in turn.intent.topics if t.kind == kind))

    def formulas_offered(self, snapshot: Snapshot) -> list[str]:
        """Those that the latest answer not about a named formula puts forward, in its order."""
        for turn in reversed(self.turns):
            answer = turn.answer
            if answer.matches:
                return [match["formula"] for match in answer.matches]
            if turn.intent.kind not in (Kind.RELATIVES, Kind.NEXT_STEP) and _is_about_a_formula(turn):
                continue
            rows = answer.table.rows if answer.table else ()
            cells = [str(row.get("formula") or row.get("name") or "") for row in rows]
            text = " ".join([*cells, *(citation.quote for citation in answer.citations)])
            found = sorted(formulas_in(text, snapshot), key=lambda named: named[0])
            return list(dict.fromkeys(topic.name for _, _, topic in found))
        return []


def _is_about_a_formula(turn: Turn) -> bool:
    return any(topic.kind == "formula" for topic in turn.intent.topics[:1])


def _name(topic: Topic) -> str:
    return topic.said or topic.name
