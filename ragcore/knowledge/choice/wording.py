"""How well the evidence bears out each statement, judged by wording and nearness alone."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from ...store.words import WordIndex
from .clauses import Clauses, Floats, Place, grams_of
from .contrasts import Blanks, contradictions

_NEAR, _MIDDLE, _WIDE, _SAME_CLAUSE = 2.5, 10, 30, 0.3
# A word weighs its rarity up to a limit, a pair less since its characters count too, an echo of the stem little.
_RAREST, _PAIR, _ECHO = 7, 0.6, 0.2
# Wordings of about these weights are unlikely to be found by chance: a few characters, and a dozen.
_TELLING_STEM, _TELLING_STATEMENT = 15, 50
_TINY = 1e-9


class Backing(Struct, frozen=True):
    # Each is from 0 to about 1.
    measures: dict[str, float]
    # Where the statement is best borne out.
    place: Place


class Wording:
    """The stem and the statements, each as phrases, against one row of clauses."""

    def __init__(
        self, stem: Sequence[str], statements: Sequence[Sequence[str]], clauses: Clauses, words: WordIndex
    ) -> None:
        self._statements, self._clauses = statements, clauses
        asked, *own = (set(grams_of(phrases)) for phrases in (stem, *statements))
        grams = sorted(asked.union(*own))
        rarity = {gram: min(words.rarity(gram), _RAREST) for gram in grams}
        self._worth = {gram: value + 1 for gram, value in rarity.items()}
        weights = np.array([rarity[gram] * (_PAIR if len(gram) > 1 else 1) for gram in grams])
        in_stem = np.array([gram in asked for gram in grams], bool)
        in_statement = np.array([[gram in mine for gram in grams] for mine in own], bool)
        lacking = 1 - in_statement.mean(axis=0)

        back, ahead = clauses.distances(grams)
        either = np.minimum(back, ahead)
        self._near = (1 - _SAME_CLAUSE) * _within(either, _NEAR) + _SAME_CLAUSE * (either == 0)
        self._reaches = {
            "beside": self._near,
            "in the clause": 1.0 * (either == 0),
            "just before": _within(back, _NEAR),
            "just after": _within(ahead, _NEAR),
            "before": _within(back, _WIDE),
            "after": _within(ahead, _MIDDLE),
            "around": _within(either, _WIDE),
            "in the opening": 1.0 * (either == 0)[:, clauses.openings],
        }
        # What all the statements share belongs to the question.
        stem_weights = weights * (in_stem | (lacking == 0))
        gathered = stem_weights @ self._near * clauses.standing
        self._focus = _peaked(gathered, 6)
        self._trust = 1 - np.exp(-gathered.max() / _TELLING_STEM)
        self._context = _peaked(stem_weights @ self._reaches["around"] * clauses.standing, 1.5)
        # Where the stem's words have just been said: a statement on a subject follows the subject's name.
        self._under = _peaked(stem_weights @ _within(back, _MIDDLE) * clauses.standing, 2)
        self._opened = _peaked(stem_weights @ self._reaches["in the opening"] * clauses.standing, 2)
        self._blanks = Blanks(
            clauses.text, np.repeat(clauses.standing * (0.6 + 0.4 * self._context), clauses.lengths), self._worth
        )
        distinctive = in_statement * weights * lacking
        self._distinctive = distinctive * np.where(in_stem, _ECHO, 1) / (distinctive.sum(axis=1, keepdims=True) + _TINY)

    @property
    def stem_place(self) -> Place:
        return self._clauses.place(int(self._focus.argmax()), 1)

    def backing(self, index: int) -> Backing:
        phrases, standing = self._statements[index], self._clauses.standing
        length = len("".join(phrases))
        total = self._total(phrases)
        telling = 1 - np.exp(-total / _TELLING_STATEMENT)
        aligned = self._clauses.align(phrases, self._worth) / total
        in_context, verbatim = aligned**4 * self._context, aligned**14 * standing * telling
        presence = self._distinctive[index] @ self._near
        # The likeliest source of the statement, whether it is quoted truly or not.
        source = int(np.argmax(aligned * standing * (1 + self._context)))
        measures = self._nearness(index) | {
            "in context": in_context.max(),
            "verbatim": verbatim.max(),
            "own words under opening": (presence**2 * self._opened).max(),
            "own words under the stem": (presence**2 * self._under).max(),
            "own words at the stem": (presence * self._focus).max() * self._trust,
            "at the stem": (aligned**4 * np.sqrt(self._focus)).max(),
            "aligned": aligned[source],
            "source in context": self._context[source],
            "own words in context": (presence**2 * self._context).max(),
            "telling": telling,
        }
        measures |= self._splices(phrases, aligned[source], telling)
        measures |= self._blanks.measures("".join(phrases))
        said = contradictions("".join(phrases), self._clauses.around(source, round(1.5 * length)))
        measures |= {name: value * aligned[source] for name, value in said.items()}
        best = int(np.argmax(presence * self._focus + in_context + verbatim))
        return Backing({name: float(value) for name, value in measures.items()}, self._clauses.place(best, length))

    def _nearness(self, index: int) -> dict[str, float]:
        """How much of what sets the statement apart stands within each reach of the stem's words."""
        focus = self._trust * self._focus / self._focus.sum()
        return {name: self._distinctive[index] @ (reach @ focus) for name, reach in self._reaches.items()}

    def _splices(self, phrases: Sequence[str], as_a_whole: float, telling: float) -> dict[str, float]:
        """A false statement is often true phrases from different places, or has one phrase from nowhere."""
        each = [self._clauses.align([phrase], self._worth) / self._total([phrase]) for phrase in phrases]
        apart = sum(found.max() * self._total([phrase]) for found, phrase in zip(each, phrases, strict=True))
        in_context = [(found**2 * self._context).max() for found in each] or [0.0]
        return {
            "spliced": 3 * telling * max(apart / self._total(phrases) - as_a_whole, 0) * apart / self._total(phrases),
            "weakest phrase": min(in_context),
            "phrases in context": float(np.mean(in_context)),
        }

    def _total(self, phrases: Sequence[str]) -> float:
        return max(sum(self._worth[character] for phrase in phrases for character in phrase), 1)


def _within(distances: Floats, reach: float) -> Floats:
    return 1 / (1 + (distances / reach) ** 2)


def _peaked(values: Floats, sharpness: float) -> Floats:
    peaked: Floats = ((values + _TINY) / (values.max() + _TINY)) ** sharpness
    return peaked
