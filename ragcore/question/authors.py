"""Whose words a question wants, and which of the men and books that it names are only talked about."""

from msgspec.structs import replace

from ..books import Book
from ..lexicon.landmarks import history_names
from ..lexicon.physicians import CANON, Physician, names_in, usual_name
from ..regex import regex
from ..store import Snapshot
from ..text import fold, key
from .chapters import verses_named
from .intent import Kind, Topic
from .references import References
from .unknown import in_library
from .wording import Sentence

_JUDGES, _BESIDE = regex("[对看批评驳议赞称]|认为|同意|形容|纠正"), regex("[和与跟及、]")
# These may name the rhyme in which to look: 百症赋里半身不遂用哪两穴.
_IN_A_VERSE = (Kind.POINTS, Kind.TREATMENT, Kind.GENERAL, Kind.INDICATION)
# Years are approximate, so a book may quote a man who is dated a little after it.
LEEWAY = 20
# All that is left of "what is this book about" without the title.
OVERVIEW = regex(
    "(?:请问)?(?:这[本部]书|一书)?的?(?:主要|大致|大概)?"
    "(?:是?(?:讲|写|说|讲述|论述)的?[是了]?些?(?:什么|啥)(?:内容|的)?|内容(?:是什么|有哪些|简介)?|简介|是一?[本部]什么样?的?书)呢?$"
)


def judged_in(question: str) -> list[Physician]:
    """The earlier physicians of whom the question asks what the first one thinks."""
    text = fold(question)
    if len(names := names_in(text)) < 2 or not _judges(text[names[0].end : names[1].start]):
        return []
    first, *others = names
    return list(dict.fromkeys(name.meaning for name in others if CANON < name.meaning.year < first.meaning.year))


def where_to_look(
    sentence: Sentence, kind: Kind, topics: list[Topic], references: References, snapshot: Snapshot
) -> tuple[Kind, list[Topic], References]:
    """The kind, topics and references once each name is known to be a place to look or a thing asked about."""
    books, topics = _books_and_topics(sentence.question, kind, topics, references)
    sections = references.sections or (verses_named(sentence.text, snapshot) if kind in _IN_A_VERSE else [])
    missing = references.missing
    if kind == Kind.TREATMENT and sections and sections[0].book.genre == "acupuncture":
        kind = Kind.POINTS
    if kind == Kind.CASE_RECORD and books and all(book.is_canon for book in books):
        # The canon tells no cases.
        kind = Kind.TREATMENT
    if books and not (sections or references.clauses) and OVERVIEW.fullmatch(key(references.rest)):
        kind, topics = Kind.BOOK, []
    is_of_a_title = missing or any(key(book.title) in key(sentence.question) for book in books)
    if kind == Kind.HISTORY and is_of_a_title and not has_a_history(sentence.text, topics):
        kind = Kind.BOOK
    if kind == Kind.BOOK and missing and in_library(title := key(missing[0]), snapshot):
        # A book that the library lacks may be described in one that it has.
        books, missing, topics = [], [], [Topic("term", missing[0], (title,), said=missing[0])]
    return kind, topics, replace(references, books=books, sections=sections, missing=missing)


def _books_and_topics(
    question: str, kind: Kind, topics: list[Topic], references: References
) -> tuple[list[Book], list[Topic]]:
    """The named books that may hold the answer, and the topics with whoever is only a name in them."""
    text, books = fold(question), references.books
    if references.clauses or references.sections or not books:
        return books, topics
    if kind == Kind.HISTORY and has_a_history(references.rest, topics):
        # 从内经到景岳 gives landmarks, and no bounds.
        return [], topics
    speaker = next(iter(names_in(text)), None)
    if not speaker or speaker.meaning.year <= CANON or kind in (Kind.BOOK, Kind.COMPARISON, Kind.VARIANTS):
        return books, topics
    man, judged = speaker.meaning, judged_in(question)
    is_only_quoted = not any(start <= speaker.start < end for start, end in references.titles)
    later = [start for start, _ in sorted(references.titles) if start >= speaker.end]
    if judged or is_only_quoted or (later and _judges(text[speaker.end : later[0]])):
        # No book that is older than he is has his words.
        books = [book for book in books if book.year > man.year - LEEWAY or usual_name(book.author) == man.name]
    discussed = [b for b in references.books if b not in books and not b.is_canon and key(b.title) in key(question)]
    if not (judged or discussed):
        return books, topics
    # Books use a man's shortest name (丹溪), and a subject that was only guessed from 批评 is none.
    named = [Topic("term", other.name, tuple(sorted(other.names, key=len)), said=other.name) for other in judged[:2]]
    named += [Topic("term", book.title, (key(book.title),), said=book.title) for book in discussed]
    return books, [*(topic for topic in topics if topic.said), *named]


def names_a_later_man(text: str) -> bool:
    """By his usual name or a long one, since a short one may be a common word (元素, 大明)."""
    named = ((name.meaning, text[name.start : name.end]) for name in names_in(text))
    return any(man.year > CANON and (len(name) > 2 or name == man.names[0]) for man, name in named)


def has_a_history(rest: str, topics: list[Topic]) -> bool:
    """Whether a question names something besides its books and men."""
    return any(topic.said for topic in topics) or any(name in rest for name in history_names() if len(name) > 1)


def _judges(between: str) -> bool:
    return bool(_JUDGES.search(key(between))) and not _BESIDE.match(between)
