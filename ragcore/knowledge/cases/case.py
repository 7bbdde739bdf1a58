"""A case: what was told of someone who is ill, and how it compares with another set of findings."""

from functools import cached_property

from msgspec import Struct

from ...lexicon import lexicon
from ...lexicon.findings import Findings, read_findings
from ...lexicon.vocabulary import vocabulary
from ...question.intent import Topic
from ...regex import regex
from ...text import fold, key
from .guessing import with_guesses
from .profiles import Numbers, profiles

_MOST_SIGNS_OF_ONE_COMPLAINT = 5
_FEWEST_OF_A_PATTERN, _CHARS_A_SIGN = 3, 6
_A_MAN = regex(r"\W*(?:患者|病人)?\W*男(?:\W|\d)")
_SIZED_FORMULA = regex(r"(?<=[服用与與投予宜属，,])[大小](?=(?![便腹])\w{2,5}[汤湯丸散])")


def without_formula_sizes(text: str) -> str:
    """In 脉弦，服小建中汤 the 小 is no pulse."""
    return _SIZED_FORMULA.sub("", text)


class Case(Struct, frozen=True, dict=True):
    text: str
    # The complaints that the lexicon sees in it.
    complaints: tuple[Topic, ...] = ()

    @cached_property
    def findings(self) -> Findings:
        return with_guesses(without_formula_sizes(self.text))

    @cached_property
    def present(self) -> set[str]:
        return vocabulary().with_kinds(self.findings.present)

    @property
    def is_of_a_man(self) -> bool:
        return "女性" not in self.present and ("男性" in self.present or bool(_A_MAN.match(fold(self.text))))

    @cached_property
    def row(self) -> Numbers:
        return profiles().row(self.present)

    @cached_property
    def ruled_out(self) -> set[str]:
        """What was denied, and the opposites of what is present."""
        opposites = {opposite for name in self.present for opposite in vocabulary().opposites(name)}
        return (opposites | set(self.findings.denied)) - self.present

    @cached_property
    def heat(self) -> float:
        """Above 0 if its findings speak for heat, and below if for cold."""
        return float(self.row @ profiles().heat)

    @cached_property
    def tells_one_complaint(self) -> bool:
        """Whether its few signs, but for one, are only how people describe its chief complaint."""
        signs, names = self.findings.signs, [topic.name for topic in self.complaints[:1]]
        if not names or len(signs) > _MOST_SIGNS_OF_ONE_COMPLAINT:
            return False
        told = (f"{c.name}\n{c.examples}" for c in lexicon().complaints if c.name in names)
        usual = vocabulary().with_kinds(read_findings("".join(told).replace("\n", "。")).present)
        return len(set(signs) - usual) <= 1

    @property
    def is_list_of_signs(self) -> bool:
        """Several complaints and little else (心慌健忘睡不好): the asker wants their meaning together."""
        signs, named = len(self.findings.signs), sum(bool(topic.said) for topic in self.complaints)
        if signs < _FEWEST_OF_A_PATTERN or len(key(self.text)) > _CHARS_A_SIGN * signs:
            return False
        return named > 1 or (named == 1 and not self.tells_one_complaint)

    def shared(self, other: Findings) -> list[str]:
        """Its own findings that the other has too, or else a broader kind of them: 盗汗 gives 汗出."""
        both = self.present & vocabulary().with_kinds(other.present) - {"女性", "男性"}
        ordered = [*self.findings.present, *sorted(both)]
        return Findings(tuple(name for name in dict.fromkeys(ordered) if name in both)).narrowest

    def lacking(self, other: Findings) -> list[str]:
        """The other's signs of which it says nothing."""
        return [name for name in other.signs if name not in self.present and name not in self.ruled_out]

    def opposed(self, other: Findings) -> list[str]:
        """The other's findings that speak against it; a denied one as 无口渴."""
        known, theirs = vocabulary(), vocabulary().with_kinds(other.present)
        # A picture that allows both (有汗或无汗) is opposed to neither.
        against = [
            name
            for name in other.narrowest
            if any(not known.opposites(kind) & theirs for kind in known.with_kinds([name]) & self.ruled_out)
        ]
        return against + [f"无{name}" for name in other.denied if name in self.present]

    def likeness(self, other: Findings) -> tuple[float, float]:
        """The share of itself that the other has, and of the other that it has. Telling findings count for more."""
        theirs, weight = vocabulary().with_kinds(other.present), profiles().weight
        shared = weight(self.present & theirs)
        return (shared / weight(self.present), shared / weight(theirs)) if shared else (0.0, 0.0)
