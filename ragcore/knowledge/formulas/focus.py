"""The particular thing that is asked of a formula: a drug in it, a symptom, a kind of person."""

from collections.abc import Sequence

from msgspec import Struct

from ...lexicon.findings import read_findings
from ...question.drugs import asked_drugs
from ...question.intent import Intent
from ...regex import regex
from ...text import bigrams, key
from .texts import Piece

# The words of the asking itself.
_ASKING = set(
    "的了是有在和与或及也就都还会能要该可以不没么怎什哪些为何如果这那人们我他给让吃喝服用治疗加减去改变化味药方汤丸散证症见兼"
    "原时候情况样种类主禁忌例宜适合应注意作功效经常里中上后前出现病者患使说问请想看一点多少好对吗呢"
)
_KIND_OF_PERSON = regex(r"([^\W什哪啥怎]{2,6})的人")
_PREGNANCY = ("孕", "妊", "胎")
# What a shared finding or term, and a shared pair of characters, are worth beside one shared character.
_FINDING, _PAIR = 4, 2


class Focus(Struct, frozen=True):
    herbs: tuple[str, ...]
    findings: frozenset[str]
    terms: tuple[str, ...]
    # Its own words, without those of the asking.
    words: tuple[str, ...]
    # As the asker put it; empty if nothing in particular is asked.
    label: str

    def fit(self, piece: Piece) -> int:
        text = key(piece.text)
        shared = len(self.findings & set(read_findings(piece.text).present)) if self.findings else 0
        pairs = {pair for word in self.words for pair in bigrams(word)}
        exact = shared + any(term in text for term in self.terms)
        return (
            _FINDING * exact + _PAIR * sum(pair in text for pair in pairs) + len(set("".join(self.words)) & set(text))
        )

    def answers(self, piece: Piece) -> bool:
        return self.fit(piece) >= _FINDING

    def first(self, pieces: Sequence[Piece]) -> list[Piece]:
        """The same pieces, those that bear on it most before the rest."""
        return sorted(pieces, key=lambda piece: -self.fit(piece)) if self.words or self.terms else list(pieces)


def focus_of(about: str, name: str, intent: Intent) -> Focus:
    """`about` may be the whole question. The lexicon's words for its complaints are taken from `intent`."""
    drugs, rest = asked_drugs(about, [name]), key(about).replace(key(name), ",")
    topics = [topic for topic in intent.topics if topic.kind == "complaint" and topic.said and key(topic.said) in rest]
    terms = [term for topic in topics for term in topic.terms]
    # Here 能吃 asks what may be taken, and tells of no appetite.
    findings = read_findings(rest.replace("不能吃", ",").replace("能吃", ",")).present
    phrases = (
        [phrase.replace(key(name), " ") for phrase in intent.classical_phrases] if about == intent.question else [rest]
    )
    words = "".join(" " if character in _ASKING else character for character in " ".join(phrases)).split()
    if "pregnant" in intent.who:
        return Focus((), frozenset(), _PREGNANCY, (), "孕妇")
    label = "、".join(dict.fromkeys(topic.said for topic in topics) or findings)
    if not label and (person := _KIND_OF_PERSON.match(rest)):
        label, terms = person[1], [person[1]]
    return Focus((*drugs.wanted, *drugs.unwanted), frozenset(findings), tuple(terms), tuple(words), label)
