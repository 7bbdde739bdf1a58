"""Finding case records by physician, complaint, formula, or the story that they tell."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ..books import Book, Passage
from ..encoders.static import builtin, unit
from ..extract.case_records import CaseRecord, record_from, row_term
from ..extract.running import Running
from ..question.intent import Topic
from ..regex import regex
from ..store import Snapshot
from ..store.words import HEADING, TEXT
from ..text import Span, bigrams, fold, key
from .stretches import Stretch, Wanted, placed, sentences_of, whole

_SEARCHED_PASSAGES, _MOST_WEIGHED, _TRIED_UNMARKED = 250, 300, 10
_TELLS_THE_STORY, _MEANING, _FILED_UNDER = 0.22, 5.0, 0.4
# A record that is this long can be read at a glance; and how much of a record counts as the complaint it opens with.
_HANDY_CHARS, _COMPLAINT_CHARS = 320, 45

_HAS_A_PATIENT = regex("[予余愚珍].{0,3}[治诊年病]|一[人妇男儿女少老媪叟]|年.{1,3}[岁旬余]|[予余愚]族|[而乃遂即][愈瘥]")
# A record begins neither as an argument does, nor with its treatment.
_NO_OPENING = ("或问", "问", "按", "盖", "凡", "夫", "遂", "乃", "投以")
# A surname alone does not say which physician it is, but it does say that he is not the author.
_ANOTHERS = regex(r"又?(\w氏)[尝曾]?治")
_PATIENTS = {
    "老[头翁人汉]|大爷": "叟 翁",
    "老[妇太]": "媪 老妇",
    "小孩|孩子|男孩|儿童": "小儿 童",
    "女孩|少女|姑娘": "室女 幼女",
    "妇女|女[人性子]": "妇人",
    "自己": "予年 愚年",
    "老年|年老": "高年 老年",
}


class Case(Struct, frozen=True):
    record: CaseRecord
    stretches: list[Stretch]
    # Whether it is about all of the topics, and how much of the question's other words it has.
    on_topic: bool
    share: float
    score: float

    def part(self, span: Span) -> str:
        return "\n".join(stretch.text for stretch in self.stretches)[slice(*span)]


def find_cases(
    topics: Sequence[Topic], wanted: Wanted, snapshot: Snapshot, books: Sequence[Book] = (), physician: str = ""
) -> list[Case]:
    """The best first. With a `physician`, his cases in whichever book."""
    story = {(TEXT, pair): 1.0 for word in wanted.words for pair in bigrams(word)}
    weights = story | {(field, term): 3.0 for topic in topics for term in topic.terms[:6] for field in (TEXT, HEADING)}
    # An illness of one character (痹) has no pair, and is found by the chapter that it heads.
    weights |= {(HEADING, word): 3.0 for word in wanted.words if len(word) == 1 and not topics}
    told = snapshot.words.ranked(story, snapshot.numbers(books), _SEARCHED_PASSAGES // 5)
    rows = told + snapshot.words.ranked(weights, snapshot.numbers(books), _SEARCHED_PASSAGES)
    # Most passages on a complaint tell no case, so the casebooks are searched apart as well.
    if not books and (casebooks := [stored.book for stored in snapshot.books if stored.book.genre == "cases"]):
        rows += snapshot.words.ranked(weights, snapshot.numbers(casebooks), _SEARCHED_PASSAGES // 5)
    terms = [*map(row_term, rows), *(term for topic in topics if topic.kind == "formula" for term in topic.terms)]
    records = snapshot.facts(CaseRecord, terms, books)
    covered = {piece.row for record in records for piece in record.pieces}
    tried = dict.fromkeys([*told[:_TRIED_UNMARKED], *rows[len(told) :][: _TRIED_UNMARKED // 2]])
    # A story that is told by its remedy alone has no other words to be known by.
    telling = Wanted([*wanted.words, *(topic.terms[0] for topic in topics if topic.is_remedy)], snapshot)
    records += _unmarked(snapshot.passages(row for row in tried if row not in covered), telling, snapshot)
    if physician:
        records = [record for record in records if record.physician == physician]
    if not records and not topics:
        records = snapshot.facts(CaseRecord, [physician]) if physician else []
        records = records or [r for book in books for r in snapshot.facts_in(CaseRecord, snapshot.stored(book).rows)]
    order = {row: rank for rank, row in reversed(list(enumerate(rows)))}
    records.sort(key=lambda record: min(order.get(piece.row, len(rows)) for piece in record.pieces))
    records = records[:_MOST_WEIGHED]
    passages = snapshot.passages({piece.row for record in records for piece in record.pieces})
    cases = [_weighed(record, placed(record.pieces, passages), topics, wanted) for record in records]
    cases = [case for case in cases if physician in ("", case.record.physician)]
    return sorted(cases, key=lambda case: -case.score)


def by_story(cases: Sequence[Case], story: str) -> list[Case]:
    """A story in today's words shares few characters with its record, so its meaning is weighed too."""
    if not cases:
        return []
    encoder = builtin()
    openings = ["".join(stretch.key for stretch in case.stretches)[:_HANDY_CHARS] for case in cases]
    cosines = (unit(encoder.sum_characters(openings)) @ unit(encoder.encode([story])[0])).tolist()
    weighed = (replace(c, score=c.score + _MEANING * cosine) for c, cosine in zip(cases, cosines, strict=True))
    return sorted(weighed, key=lambda case: -case.score)


def _unmarked(passages: Sequence[Passage], wanted: Wanted, snapshot: Snapshot) -> Iterator[CaseRecord]:
    """Where a passage tells much of the story, the record begins at the first sentence that tells any of it."""
    for passage in passages:
        sentences = list(sentences_of([whole(passage)]))
        shares = [wanted.share(sentence.key) for sentence in sentences]
        if wanted.share(passage.key) >= _TELLS_THE_STORY and _HAS_A_PATIENT.search(passage.key):
            first = next(s for s, share in zip(sentences, shares, strict=True) if share >= max(shares) / 2)
            if first.key.startswith(_NO_OPENING):
                continue
            running = Running([p for p in snapshot.around(passage, 0, 3) if p.section == passage.section])
            record = record_from(running, first.start)
            # An essay too speaks of patients and remedies. With no usual opening, only its ending shows a case.
            if record and record.outcome[1]:
                yield record


def _weighed(record: CaseRecord, stretches: list[Stretch], topics: Sequence[Topic], wanted: Wanted) -> Case:
    text, heading = "".join(stretch.key for stretch in stretches), key("".join(stretches[0].passage.section[-2:]))
    folded = fold("".join(stretch.text for stretch in stretches))
    if (told := _ANOTHERS.match(text)) and told[1][0] != record.physician[:1]:
        record = replace(record, physician=told[1])
    fits = [_fit(topic, record, folded, heading) for topic in topics]
    share = wanted.share(text + heading)
    # A long record has more of any words by chance.
    bulk = max(len(text) / _HANDY_CHARS - 1, 0)
    complete = 0.1 * (record.outcome[1] > 0) + 0.15 * (record.findings[1] > 18)
    score = (
        sum(fits) / max(len(fits), 1)
        + 2 * (share + wanted.share(text[: 2 * _COMPLAINT_CHARS]))
        + complete
        - min(0.08 * bulk, 0.3)
    )
    # A book files a case under its chief disease, which the lexicon may not know.
    is_filed = wanted.share(heading) >= _FILED_UNDER
    return Case(record, stretches, all(fits), share, score + is_filed)


def _fit(topic: Topic, record: CaseRecord, text: str, heading: str) -> float:
    terms = [term for term in topic.terms if len(term) > 1]
    named = any(term in text for term in terms)
    if topic.is_remedy:
        given = any(f"{verb}{term}" in text for term in terms for verb in "以用与服拟")
        return 0.6 * named + 0.4 * given or 0.5 * any(term in record.formulas or term in heading for term in terms)
    chief = any(term in text[:_COMPLAINT_CHARS] for term in terms[:4])
    is_filed = any(term in heading for term in (*terms, *topic.terms[:2]))
    # A section may also tell what else its formulas have cured.
    is_hinted = any(character in text for term in topic.terms[:2] for character in term)
    return 0.3 * named + 0.4 * chief + is_filed * (0.6 if is_hinted else 0.2)


def as_the_books_say(question: str) -> list[str]:
    """The words in which a record would give the patient whom a question describes: 七十多岁的老头 is 七旬, 叟."""
    text = fold(question)
    decades = re.findall("([二三四五六七八九])十[多几来余]?岁", text)
    ages = [word for decade in decades for word in (f"{decade}旬", f"{decade}十余")]
    return [*ages, *(word for today, words in _PATIENTS.items() if re.search(today, text) for word in words.split())]
