"""Gathering candidates: by classical terms, by the question's own characters, and by meaning."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from ..books import Book, Passage
from ..question.intent import Intent, Kind, Topic
from ..store import Snapshot
from ..store.words import HEADING, TEXT
from ..text import bigrams, key

_HEADING_ENDINGS = ("", "论治", "候", "论", "证", "症", "总括", "门")
# Words that the passages which answer each kind of question are apt to have.
_CUES = {
    Kind.RATIONALE: "为君 故以 故用 方中",
    Kind.MODIFICATION: "本方 者加 若",
    Kind.CAUTION: "不可 忌 禁 不宜",
    Kind.COMMENTARY: "按 误 不知",
    Kind.CASE_RECORD: "治一 而愈 年",
    Kind.NEXT_STEP: "主之 不解",
}
# The rarest this many characters and pairs stand for a long question.
_MOST_GRAMS = 96
# How many each search of the supplementary books brings.
_SUPPLEMENTARY = 12
_IN_A_HEADING = 0.4


def recall(intent: Intent, snapshot: Snapshot, breadth: int = 1) -> list[Passage]:
    """Hundreds of supplementary books would crowd the standard ones out of any list, so they have their own."""
    books = intent.books or [stored.book for stored in snapshot.books]
    standard = tuple(book for book in books if not book.supplementary)
    if len(standard) in (0, len(books)):
        rows = _in_full(intent, snapshot, breadth)
    else:
        rows = _in_full(replace(intent, books=standard if intent.books else ()), snapshot.standard, breadth)
        rows += _supplementary(intent, [book for book in books if book.supplementary], snapshot, breadth)
    return snapshot.passages(dict.fromkeys(rows))


def _supplementary(intent: Intent, others: Sequence[Book], snapshot: Snapshot, breadth: int) -> list[int]:
    # A single character is in so many passages that scoring it would take longer than all the rest.
    pairs = {(field, gram): weight for (field, gram), weight in _gram_weights(intent, snapshot).items() if gram[1:]}
    words, books, limit = snapshot.words, snapshot.numbers(intent.books), _SUPPLEMENTARY * breadth
    rows = words.ranked(pairs, books, limit) + _nearest(intent, others, snapshot, limit // 2)
    for topic in intent.topics[:2]:
        rows += words.ranked(_topic_weights(replace(topic, terms=topic.terms[:4])), books, limit)
        if topic.kind == "saying":
            rows += (passage.row for passage in islice(snapshot.containing(topic.terms[0], intent.books), 3))
    return rows


def _in_full(intent: Intent, snapshot: Snapshot, breadth: int) -> list[int]:
    words, books = snapshot.words, snapshot.numbers(intent.books)
    # Later books repeat the canon so often that it would be crowded out of a single list.
    canon = [] if intent.books else [stored.rows.start for stored in snapshot.books if stored.book.is_canon]
    rows: list[int] = []

    def gather(weights: dict[tuple[str, str], float], limit: int, from_canon: int) -> None:
        rows.extend(words.ranked(weights, books, limit * breadth))
        if canon:
            rows.extend(words.ranked(weights, canon, from_canon * breadth))

    grams = _gram_weights(intent, snapshot)
    for topic in intent.topics:
        limit = 26 if topic is intent.topics[0] and topic.kind == "complaint" else 14
        gather(_topic_weights(topic), limit, limit // 2)
        if topic.kind == "complaint":
            rows += _openings(topic, intent, snapshot)
    if intent.topics:
        # Passages on the topic that also share the rest of the question.
        rows.extend(words.ranked({**grams, **_topic_weights(intent.topics[0], 3)}, books, 12 * breadth))
        if cues := _CUES.get(intent.kind):
            asked = {(TEXT, cue): 0.7 for cue in cues.split()}
            rows.extend(words.ranked({**asked, **grams, **_topic_weights(intent.topics[0], 3)}, books, 16 * breadth))
        if intent.topics[0].kind in ("saying", "doctrine") or intent.kind == Kind.COMPARISON:
            # The earliest books to use the words, however many later ones outscore them.
            terms = (term for topic in intent.topics for term in topic.terms[:4])
            rows += (p.row for term in terms for p in islice(snapshot.containing(term, intent.books), 3))
    headed = grams | {(HEADING, gram): _IN_A_HEADING for _, gram in grams if gram[1:]}
    if intent.is_statement or not intent.topics or intent.kind in _CUES:
        gather(headed, 24, 16)
    else:
        gather(headed, 14, 6)
    return rows + _nearest(intent, intent.books, snapshot, 28 * breadth)


def _openings(topic: Topic, intent: Intent, snapshot: Snapshot) -> list[int]:
    """The first passages of the sections given to a complaint, which sum it up but seldom repeat its name."""
    sections = snapshot.sections_about(term + ending for term in topic.terms[:4] for ending in _HEADING_ENDINGS)
    own = [section for section in sections if not intent.books or section.book in intent.books]
    rows = [row for section in sorted(own, key=lambda section: -len(section.rows))[:8] for row in section.rows[:2]]
    # Some books give the complaint a chapter, with a section on its patterns and one on its treatment.
    within = {(HEADING, term): 1.0 for term in topic.terms[:2]} | {(HEADING, "论治"): 0.6, (HEADING, "论证"): 0.6}
    return rows + snapshot.words.ranked(within | {(TEXT, "主之"): 0.2}, snapshot.numbers(intent.books), 6)


def _topic_weights(topic: Topic, boost: float = 1) -> dict[tuple[str, str], float]:
    if topic.kind == "saying":
        return {(TEXT, pair): boost for pair in bigrams(topic.terms[0])}
    # Of two passages on a complaint, the one that prescribes is the more use.
    weights = {(TEXT, "主之"): 0.15 * boost} if topic.kind == "complaint" else {}
    for rank, term in enumerate(topic.terms[:16]):
        # A long term is scored as the sum of its pairs.
        weight = boost * 0.9**rank / max(len(term) - 1, 1) ** 0.8
        weights[HEADING, term] = weight * 0.6
        if len(term) > 1 or topic.kind == "term":
            weights[TEXT, term] = weight
    return weights


def _gram_weights(intent: Intent, snapshot: Snapshot) -> dict[tuple[str, str], float]:
    phrases = (key(intent.question),) if intent.is_statement else (*intent.phrases, *intent.classical_phrases)
    grams = list(dict.fromkeys(gram for phrase in phrases for gram in (*phrase, *bigrams(phrase))))
    if len(grams) > _MOST_GRAMS:
        counts = {gram: count for gram in grams if (count := snapshot.words.frequency(gram))}
        grams = sorted(counts, key=counts.__getitem__)[:_MOST_GRAMS]
    return {(TEXT, gram): 1 / len(gram) for gram in grams}


def _nearest(intent: Intent, books: Sequence[Book], snapshot: Snapshot, limit: int) -> list[int]:
    text = intent.respelled.text if intent.respelled.is_english else intent.question
    return snapshot.nearest(snapshot.indexes.embedder.embed_query(text), books, limit)
