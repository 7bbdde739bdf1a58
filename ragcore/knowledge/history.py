"""What each period says of a disease or a doctrine, and what is new in it."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from ..books import Book, Passage
from ..books.formulas import is_ingredients
from ..lexicon.landmarks import Milestone, milestones
from ..lexicon.physicians import physician
from ..question.intent import Topic
from ..regex import regex
from ..search.headings import heading_fit
from ..store import Snapshot
from ..store.words import HEADING, TEXT
from ..text import fold, key
from .origins import first_use
from .periods import books_by_period, period_of
from .stretches import Stretch, Wanted, sentences_of, size, whole

_WEIGHED, _MOST_STAGES = 24, 8
_NAME, _SHORT, _GIST, _LONGEST = 7, 28, 90, 160
# The worth below which a sentence only mentions the subject, and above which it discusses it.
_IN_PASSING, _DISCUSSES, _OPENS_A_SECTION = 0.5, 1.5, 2.2
# These books speak of a disease mostly to list what cures it.
_OFF_GENRE = {"herbal": 0.9, "acupuncture": 0.6, "commentary": 0.5, "cases": 0.3}
_NO_TEACHING = regex("经义|脉候|[医脉]案|治验|列方|备用方")
_ACCOUNT = regex("(?:[由因属主]|责之|不外|皆是)[^。;]{1,24}")
_DEFINES = regex("者.*也|名[曰为]|谓之|古[人谓名称]|即今")
_ACCOUNTS = regex("[由因属主]|所致|责之|皆是|不外|非")
_BORROWS = regex("(?:经|论|仲景|金匮|丹溪|东垣)[曰云]|方见|详见|主之|方歌")
_RHYMES = regex(r"\w{7}, ?\w{7}, ?\w{7}")
_CAUSES = ("风", "寒", "暑", "湿", "燥", "火", "热", "痰", "瘀", "郁", "虚", "肝", "心", "脾", "肺", "肾", "胃")


class Stage(Struct, frozen=True):
    """A dated statement. Its stretches run on beyond it, for the layout to cut."""

    stretches: list[Stretch]
    change: str = ""
    # Whose words they are, and when, if the book quotes an earlier man.
    speaker: str = ""
    spoken: int | None = None
    # How many characters must be shown to reach the words that make it a turning point.
    least: int = 0

    @property
    def book(self) -> Book:
        return self.stretches[0].book

    @property
    def year(self) -> int:
        return self.book.year if self.spoken is None else self.spoken


def stages_of(topic: Topic, wanted: Wanted, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Stage]:
    """The known turning points that the library has; for the other periods, their books' own openings on it."""
    stages = turning_points(topic, snapshot, books)
    known = bool(stages)
    covered, periods = {period_of(stage.year) for stage in stages}, books_by_period(snapshot, books)
    spare: list[tuple[float, Stage]] = []
    for period, own in periods.items():
        best = _statements(topic, wanted, snapshot, own)
        if period in covered:
            spare += [(worth, stage) for worth, stage in best if all(stage.book != other.book for other in stages)]
        else:
            # Only a real discussion is worth a place beside the turning points, or a second place in its period.
            stages += [stage for worth, stage in best[:1] if worth > (_DISCUSSES if known else _IN_PASSING)]
            stages += [stage for worth, stage in best[1:2] if worth > _DISCUSSES and not known]
    # Where there is room, the books that open a section of their own on it.
    spare = sorted((pair for pair in spare if pair[0] > _OPENS_A_SECTION), key=lambda pair: -pair[0])
    stages += [stage for _, stage in spare[: max(_MOST_STAGES - len(stages), 0)]]
    firsts = {term: use for term in topic.terms[:4] if 1 < len(term) < 5 and (use := first_use(term, snapshot, books))}
    use = None if known else firsts.get(key(topic.said))
    if use and all(use.book.year < stage.year for stage in stages):
        stages.append(Stage([use], f"书库中“{topic.said}”最早见于此"))
    stages.sort(key=lambda stage: stage.year)
    return [_with_change(stage, stages[:number], topic, firsts) for number, stage in enumerate(stages)]


def turning_points(topic: Topic, snapshot: Snapshot, books: Sequence[Book] = ()) -> list[Stage]:
    known = milestones([key(topic.said), key(topic.name), *topic.terms[:2]])
    return [stage for milestone in known for stage in _milestone(milestone, snapshot, books)]


def with_turning_points(stages: Sequence[Stage], known: Sequence[Stage]) -> list[Stage]:
    """A remedy's stages, less those that a turning point says better."""
    own = [s for s in stages if not any(part.overlaps(k.stretches[0]) for part in s.stretches for k in known)]
    covered = {period_of(stage.year) for stage in known}
    own = [stage for stage in own if not (stage.speaker and period_of(stage.year) in covered)]
    return sorted([*own, *known], key=lambda stage: stage.year)


def _milestone(milestone: Milestone, snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Stage]:
    own = [book for book in books or (stored.book for stored in snapshot.books) if book.work == milestone.work]
    passages = (p for p in snapshot.containing(milestone.words, own)) if own else iter(())
    for passage in sorted(passages, key=lambda passage: passage.front_matter)[:1]:
        sentences, before = list(sentences_of([whole(passage)])), passage.key.index(key(milestone.words))
        lead: list[Stretch] = []
        while before >= len(sentences[0].key):
            lead = [sentences.pop(0)]
            before -= len(lead[0].key)
        # A short sentence just before it, as a rule, names the subject.
        is_signed = "曰" in sentences[0].key[:_NAME]
        sentences[:0] = [s for s in lead if len(s.key) < _SHORT and s.end == sentences[0].start and not is_signed]
        quoted, paragraph = physician(milestone.speaker), _paragraph(sentences)
        reach = next((n for n in range(1, 4) if key(milestone.words) in "".join(s.key for s in sentences[:n])), 1)
        yield Stage(
            paragraph, milestone.change, milestone.speaker, quoted.year if quoted else None, size(sentences[:reach])
        )


def _paragraph(sentences: Sequence[Stretch]) -> list[Stretch]:
    """As far as the end of the first one's line, unless that is very near."""
    first = sentences[0]
    end = first.passage.text.find("\n", first.end + 8)
    return [Stretch(first.passage, first.start, len(first.passage.text) if end < 0 else end)]


def _statements(topic: Topic, wanted: Wanted, snapshot: Snapshot, books: Sequence[Book]) -> list[tuple[float, Stage]]:
    """Each book's most telling sentence with its worth, the best first."""
    terms = topic.terms[:5]
    weights = {(field, t): boost / (1 + n) for n, t in enumerate(terms) for field, boost in ((TEXT, 1), (HEADING, 3))}
    passages = snapshot.passages(snapshot.words.ranked(weights, snapshot.numbers(books), _WEIGHED))
    # A book states its view where its section on the subject opens, which a search for words is apt to miss.
    opens = [
        s.rows.start
        for s in snapshot.sections_about(t + end for t in terms for end in ("", "候", "论", "论治"))
        if s.book in books
    ]
    passages += snapshot.passages(opens[:_WEIGHED])
    best: dict[Book, tuple[float, Stage]] = {}
    for worth, stage in sorted(
        (pair for p in passages for pair in _weighed(p, terms, wanted)), key=lambda pair: -pair[0]
    ):
        best.setdefault(stage.book, (worth, stage))
    return list(best.values())


def _weighed(passage: Passage, terms: tuple[str, ...], wanted: Wanted) -> Iterator[tuple[float, Stage]]:
    if passage.front_matter or passage.book.genre == "verse" or _NO_TEACHING.search(key(passage.heading)):
        return
    place = heading_fit(terms, passage.section) * (1.5 if passage.entry else 1) - _OFF_GENRE.get(passage.book.genre, 0)
    sentences = list(sentences_of([whole(passage)]))
    for number, sentence in enumerate(sentences):
        bare, folded = sentence.key, fold(sentence.text)
        ranks = [rank for rank, term in enumerate(terms) if term in (folded if len(term) < 4 else bare)]
        if ranks and 7 < len(bare) < _LONGEST and not is_ingredients(sentence.text):
            says = 0.6 * bool(_DEFINES.search(bare)) + 0.5 * bool(_ACCOUNTS.search(bare))
            leads = 0.4 * (bare.find(terms[ranks[0]]) < 4) + 0.3 * (number == 0)
            weak = (
                0.8 * bool(_BORROWS.search(bare) or _RHYMES.match(folded))
                + 0.6 * bare.startswith(("治", "一", "主", "又方"))
                + 0.4 * (len(bare) > 110)
            )
            yield (
                place + says + leads + wanted.share(bare) - weak - 0.15 * ranks[0],
                Stage(_paragraph(sentences[number:])),
            )


def _with_change(stage: Stage, earlier: Sequence[Stage], topic: Topic, firsts: Mapping[str, Stretch]) -> Stage:
    """Where no turning point is known, what can be seen: a new name, a section of its own, a new cause."""
    if stage.change:
        return stage
    said, before = stage.stretches[0].key[:_GIST], "".join(s.stretches[0].key[:_GIST] for s in earlier)
    names = [term for term, use in firsts.items() if term in said and use.book == stage.book]
    account = "".join(_ACCOUNT.findall(fold(stage.stretches[0].text[:_GIST])))
    causes = [cause for cause in _CAUSES if cause in account and cause not in before and cause not in topic.terms[0]]
    has_section = [heading_fit(topic.terms, s.stretches[0].passage.section) > 0.6 for s in (*earlier, stage)]
    changes = [
        f"书库中首见“{names[0]}”之名" if names else "",
        "有专篇" * (has_section[-1] and not any(has_section[:-1])),
    ]
    changes.append(f"论病因，说到{'、'.join(causes[:4])}" if causes else "")
    return Stage(stage.stretches, "；".join(filter(None, changes)))
