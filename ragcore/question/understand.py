"""Reading a question: what it asks, about what, and in which books."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from ..books import Book
from ..lexicon import lexicon
from ..store import Snapshot
from ..text import key, key_offsets, squeeze
from . import comparison, unknown
from .exam import exam_intent
from .intent import Intent, Kind, Topic
from .options import parse_options
from .references import References, find_references
from .remedies import formulas_in, remedy_topic
from .segment import Word
from .subjects import Match, likeliest, match_subjects
from .wording import Sentence, joined

_STRAY_SPACE = re.compile(r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])")
_QUOTED = re.compile(r"[“「『\"‘]([^“”「」『』\"‘’]{2,200})[”」』\"’]")
_HOW = re.compile(r"(?:怎么|如何|咋)(?!看|算|读|解读|用|吃|选|打|做|查|测)\w{1,2}\W*$")
_ABOUT_A_COMPLAINT = {Kind.TREATMENT, Kind.CAUSE, Kind.GENERAL}
# The kind of remedy that a kind of question must name, or else it is some other kind.
_NEEDS = {
    Kind.COMPOSITION: {"formula"},
    Kind.DIRECTIONS: {"formula"},
    Kind.LOCATION: {"point"},
    Kind.INDICATION: {"formula", "herb", "point"},
    Kind.CAUTION: {"formula", "herb", "point"},
}


def understand(question: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> Intent:
    """`books` are those chosen outside the question, and win over any that it names."""
    if exam := parse_options(question):
        return exam_intent(question, exam, snapshot, books)
    question = _STRAY_SPACE.sub("", squeeze(question))
    references = find_references(question, snapshot)
    text = references.rest
    sentence = Sentence(question, text, {Word(text[a:b], a): topic for a, b, topic in formulas_in(text, snapshot)})
    unlisted, invented = unknown.unlisted_names(sentence, snapshot)
    remedies = [*unlisted, *_remedies(sentence, any(book.genre == "herbal" for book in references.books))]
    matches = match_subjects(sentence)
    kind, topics = _kind_and_topics(sentence, references, remedies, matches, snapshot)
    if not topics and not _NEEDS.keys().isdisjoint(sentence.asks):
        invented += unknown.unknown_subject(sentence, snapshot)
    about_complaint = bool(topics) and topics[0].kind in ("complaint", "saying")
    classical = bool(references.books) or sentence.has("classical")
    return Intent(
        question=question,
        kind=kind,
        asks=frozenset(sentence.asks),
        topics=tuple(topics),
        phrases=tuple(key(stretch.text) for stretch in sentence.wide_stretches),
        classical_phrases=sentence.classical_phrases,
        books=tuple(books or references.books or dict.fromkeys(section.book for section in references.sections[:1])),
        sections=tuple(references.sections),
        clauses=references.clauses,
        who=sentence.who,
        missing_books=tuple(references.missing),
        # In the story of a complaint, such a word is only a soup.
        unknown_names=tuple(
            sentence.said(name) for name in invented if not about_complaint or _is_subject(name, sentence)
        ),
        foreign_words=tuple(map(sentence.said, _foreign_words(sentence, references, topics, snapshot))),
        classical=classical,
        topical=sentence.has("present"),
    )


def _is_subject(name: Word, sentence: Sentence) -> bool:
    return name.start == sentence.stretches[0].start and len(sentence.text) < 25


def _remedies(sentence: Sentence, of_a_herbal: bool) -> list[Topic]:
    """A name of one character (茶, 艾) counts only by itself, or in a question about a herbal."""
    known, found = (
        lexicon(),
        {word.start: replace(t, said=sentence.said(word)) for word, t in sentence.formulas.items()},
    )
    stretches = [stretch.text for stretch in sentence.stretches]
    for word in sentence.words:
        for concept in known.remedies_by_name.get(word.text, ()):
            by_itself = stretches == [word.text] and word.text not in known.subjects_by_name
            needled = sentence.text.startswith("穴", word.end) or (sentence.has("needling") and word.text in stretches)
            is_plain = len(word.text) > 1 and word.text not in known.words["everyday_points"]
            # 百合病 is a disease, and 带脉 a vessel before it is a point.
            is_plain &= not sentence.text.startswith("病", word.end)
            is_plain &= concept.kind != "point" or word.text not in known.subjects_by_name
            in_herbal = of_a_herbal and concept.kind == "herb" and any(word.text in stretch for stretch in stretches)
            if by_itself or is_plain or (needled and concept.kind == "point") or (in_herbal and len(stretches) == 1):
                found.setdefault(word.start, remedy_topic(concept, sentence.said(word)))
    return list({topic.name: topic for _, topic in sorted(found.items())}.values())


def _kind_and_topics(
    sentence: Sentence, references: References, remedies: list[Topic], matches: list[Match], snapshot: Snapshot
) -> tuple[Kind, list[Topic]]:
    if references.clauses:
        return Kind.CLAUSE, []
    if references.sections and sum(len(stretch.text) for stretch in sentence.stretches) < 2:
        return Kind.CHAPTER, []
    alike = [remedy for remedy in remedies if remedy.kind == remedies[0].kind][:3]
    each = Kind.COMPARISON in sentence.asks or "分别" in sentence.text or "各" in sentence.text
    if len(alike) > 1 and each:
        return Kind.COMPARISON, alike
    doctrines = sorted(
        (m for m in matches if m.word and m.concept.kind == "doctrine"), key=lambda m: (m.word and m.word.start) or 0
    )
    if each and len({match.word for match in doctrines}) == len(doctrines) == 2:
        return Kind.COMPARISON, [match.topic(sentence.question) for match in doctrines]
    if Kind.COMPARISON in sentence.asks and not remedies and (sides := comparison.sides(sentence, matches, snapshot)):
        return Kind.COMPARISON, sides
    named = {remedy.kind for remedy in remedies}
    kinds = (kind for kind in sentence.asks if kind != Kind.COMPARISON and (kind not in _NEEDS or named & _NEEDS[kind]))
    kind = next(kinds, Kind.GENERAL)
    sayings = _sayings(sentence, kind, snapshot)
    if kind == Kind.SOURCE and sayings:
        return kind, sayings
    subjects = [match.topic(sentence.question) for match in likeliest(matches, kind, beside_remedy=bool(remedies))]
    if subjects and subjects[0].kind == "complaint" and kind in _ABOUT_A_COMPLAINT:
        # A food or a drug in the story of a complaint (吃了生姜就烧心) is not what is being asked about.
        opening = sentence.stretches[0].text if sentence.stretches else ""
        leads = bool(remedies) and opening.startswith(key(remedies[0].said))
        if not leads and not ("formula" in named and len(sentence.text) < 25):
            return kind, [*sayings, *subjects]
    return kind, [*remedies[:4], *sayings, *subjects[:1]]


def _sayings(sentence: Sentence, kind: Kind, snapshot: Snapshot) -> list[Topic]:
    quoted = [Word(match[1], match.start(1)) for match in _QUOTED.finditer(sentence.text)]
    if not quoted and kind == Kind.SOURCE:
        # Unquoted, a saying is the longest run of words up to the question about it, if the books have part of it.
        asking = {*lexicon().words["interrogatives"], *chain(*lexicon().asks.values()), "是", "的", "这", "这是"}
        words = (word for word in sentence.words if word.text not in asking)
        for run in sorted(joined(words), key=lambda run: -len(run.text))[:1]:
            bare = key(run.text)[:40]
            known = [start for start in range(len(bare) - 3) if unknown.in_library(bare[start : start + 4], snapshot)]
            # A stray character or two may be a misquotation; more is the asker's own talk.
            first, last = (known[0], known[-1] + 4) if known else (0, 0)
            first, last = first * (first > 1), last if len(bare) - last > 3 else len(bare)
            offsets = key_offsets(run.text)
            if known:
                quoted = [Word(run.text[offsets[first] : offsets[last - 1] + 1], run.start + offsets[first])]
    saids = (sentence.said(word).strip("，,。 ") for word in quoted[:2])
    return [Topic("saying" if len(key(s)) > 3 else "term", s, (key(s),), said=s) for s in saids if len(key(s)) > 1]


def _foreign_words(sentence: Sentence, references: References, topics: list[Topic], snapshot: Snapshot) -> list[Word]:
    """The words that the question turns on and the books do not know."""
    classical = sentence.has("classical")
    kind = topics[0].kind if topics else None
    asks_cure = bool(_HOW.search(sentence.text)) or not {Kind.TREATMENT, Kind.CAUSE}.isdisjoint(sentence.asks)
    # To ask for a complaint's cure or cause is always answerable, whatever else is mentioned.
    if kind == "saying" or (kind == "complaint" and (classical or asks_cure) and not references.books):
        return []
    if references.books:
        return unknown.foreign_words(sentence, snapshot, only_where_asked=True, strict=kind in (None, "complaint"))
    # Any other question about a complaint, or whether a remedy goes with something, often turns on a modern thing.
    if kind == "complaint" and not unknown.ends_by_asking(sentence) and "," in sentence.text:
        return []
    suspect = kind in (None, "complaint") or Kind.CAUTION in sentence.asks
    where_asked = bool(kind) or classical
    return unknown.foreign_words(sentence, snapshot, only_where_asked=where_asked, strict=suspect and not classical)
