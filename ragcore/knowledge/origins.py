"""What the books themselves say of a subject's past: when it was first known, and what it used to be called."""

from collections.abc import Iterable, Sequence
from itertools import islice

from ..books import Book, Passage
from ..question.intent import Topic
from ..regex import regex
from ..store import Snapshot
from ..store.words import HEADING, TEXT
from ..text import bigrams, fold
from .stretches import Stretch, Wanted, joined, sentences_of, whole

_LOOKS_BACK = regex(
    "古[方人书今时者所无名谓称]|昔人|前[代人]|后[世人]|近[世时代方]|今[人之医]|始[有用出创见于入分传名自]|[始起出]自"
    "|[本旧改更]名|改为|避讳|[汉晋唐宋元明](?:时|末|初|以[前后来])|未[有见载]|不载|罕[闻用]|稀用|故[名有]|因[名呼]|遂[名呼]"
    "|呼为|其名|[法种]出"
)
_SEARCHED_FOR = ("古方", "古人", "古无", "古谓", "古名", "后世", "近世", "今人", "本名")
_MOST_READ, _ROOM, _MOST_SHOWN, _LEAST_WORTH = 30, 110, 2, 1.0
# Of its own entry or section a sentence need not name the subject; elsewhere it must, and counts for less.
_ELSEWHERE = 0.5


def origin_remarks(
    topic: Topic, wanted: Wanted, entries: Iterable[Passage], snapshot: Snapshot, books: Sequence[Book] = ()
) -> list[Stretch]:
    """The best first. `entries` are the passages that are about the subject, if it is a remedy."""
    terms = [term for term in topic.terms[:3] if len(term) > 1] or list(topic.terms[:1])
    own = {passage.row: passage for passage in entries}
    weights = {(TEXT, words): 0.5 for word in wanted.words for words in bigrams(word)}
    weights |= {(TEXT, words): 0.5 for words in _SEARCHED_FOR}
    weights |= {(field, term): 3.0 for term in terms for field in (TEXT, HEADING)}
    others = snapshot.passages(snapshot.words.ranked(weights, snapshot.numbers(books), _MOST_READ))
    weighed = []
    for passage in (own | {passage.row: passage for passage in others}).values():
        if passage.book.is_canon or not _LOOKS_BACK.search(passage.key):
            continue
        is_its_own = passage.row in own or any(term in fold(passage.heading) for term in terms)
        sentences = list(sentences_of([whole(passage)]))
        for number, sentence in enumerate(sentences):
            run = _run(sentences[number:])
            names = any(term in sentence.key for term in terms)
            if _LOOKS_BACK.search(fold(sentence.text)) and (is_its_own or names):
                cues = min(len(set(_LOOKS_BACK.findall(fold(run.text)))), 3)
                worth = 0.4 * cues + 3 * wanted.share(run.key) + 0.4 * names - _ELSEWHERE * (not is_its_own)
                weighed.append((worth, run))
    chosen: list[Stretch] = []
    for worth, run in sorted(weighed, key=lambda pair: -pair[0]):
        if worth >= _LEAST_WORTH and len(chosen) < _MOST_SHOWN and not any(map(run.overlaps, chosen)):
            chosen.append(run)
    return chosen


def _run(sentences: Sequence[Stretch]) -> Stretch:
    """The first sentence, and those after it in its paragraph that fit."""
    first, kept = sentences[0], 1
    for sentence in sentences[1:]:
        if sentence.end - first.start > _ROOM or "\n" in first.passage.text[first.start : sentence.start]:
            break
        kept += 1
    return joined(sentences[:kept])[0]


def _is_preface(passage: Passage) -> bool:
    return passage.front_matter or passage.heading.endswith(("序", "论集"))


def first_use(
    word: str, snapshot: Snapshot, books: Sequence[Book] = (), *, of_a_preface: bool = False
) -> Stretch | None:
    """The first sentence that has the word, and not only its characters on both sides of a comma."""
    passages = (p for p in islice(snapshot.containing(word, books), 2 * _MOST_READ) if _is_preface(p) == of_a_preface)
    return next((s for s in sentences_of(map(whole, passages)) if word in fold(s.text)), None)
