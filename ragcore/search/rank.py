"""Ordering passages: how squarely each is on the topic, how close its wording is, and how good a source it is."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from rapidfuzz import fuzz, process

from ..books import Book, Passage
from ..books.headings import subject
from ..books.model import CANON_YEAR, UNKNOWN_YEAR
from ..question.intent import Intent, Kind, Topic
from ..store import Snapshot
from ..text import Span, bigrams, fold, key
from .similarity import Resemblance, resemblances

Reranker = Callable[[str, Sequence[str]], Sequence[float]]

_HEADING_PADDING = re.compile(r"^(?:治|论|辨|诸)|(?:论治|证治|门|候|论|总括|病脉证并治|病脉证治|证|症|病|方)+$")
_GROUP_HEADINGS = {
    "child": re.compile("小儿|幼科|少小|婴|痘|初生"),
    "pregnant": re.compile("妊娠|胎前|胎孕"),
    "postpartum": re.compile("产后"),
    "woman": re.compile("妇人|妇科|女科"),
}
# Under these, a symptom is discussed only as part of a fever, a bleeding, a sore or an injury.
_SETTINGS = re.compile(
    "伤寒|[太少厥]阴|[太少]阳|阳明|痘|疹门|霍乱|温病|时气|热病|[瘟温]疫|血证|外科钤|解散|伤损|内治杂证"
)
_CODE = re.compile("[a-z0-9]+")
_CASE_RECORDS = re.compile("医案|脉案|治验|新案")
_CROSS_REFERENCE = re.compile(r"见.{0,3}[卷门条]|方见|俱见|见前|见上")
# Above this resemblance a passage is the very sentence that was typed, put into modern words.
_SAME_SENTENCE = 0.32
_CLOSELY_READ = 36
_AGE = ((CANON_YEAR, 1.0), (700, 0.4), (1400, 0.3), (1644, 0.15), (UNKNOWN_YEAR - 1, 0.0), (UNKNOWN_YEAR, 0.5))


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    # What the score is made of, by name.
    parts: dict[str, float] = field(default_factory=dict)
    # How well it fits each of the intent's topics, from 0 (not at all) to about 1.
    fits: tuple[float, ...] = ()
    # The share of the question's own words that it has, by rarity.
    coverage: float = 0.0
    # Whether the question named it outright.
    named: bool = False
    resemblance: Resemblance | None = None
    # Later passages that repeat it.
    also_in: tuple[Passage, ...] = ()

    @property
    def score(self) -> float:
        return sum(self.parts.values())

    @property
    def span(self) -> Span:
        return self.resemblance.span if self.resemblance else (0, len(self.passage.text))


def closeness(hit: Hit) -> float:
    # With no word in common, a likeness in meaning alone is too often chance.
    found = hit.resemblance if hit.coverage else None
    return 0.4 * hit.coverage + 0.6 * (0.65 * found.meaning + 0.35 * found.order) if found else 0.4 * hit.coverage


def age(book: Book) -> float:
    return next(weight for year, weight in _AGE if book.year <= year)


def term_weight(rank: int) -> float:
    return max(1 - 0.07 * rank, 0.55)


def first_pass(
    intent: Intent, passages: Sequence[Passage], snapshot: Snapshot, named: Collection[int] = ()
) -> list[Hit]:
    """Scores whole passages, which is quick."""
    grams = {gram for phrase in intent.classical_phrases or intent.phrases for gram in (*phrase, *bigrams(phrase))}
    # A letter or a digit alone says nothing; a code such as QL07 counts whole.
    codes = {code for phrase in intent.phrases for code in _CODE.findall(phrase)}
    rarities = {gram: min(snapshot.words.rarity(gram), 8) / len(gram) for gram in grams if not _CODE.search(gram)}
    rarities |= dict.fromkeys(codes, 8.0)
    total = sum(rarities.values()) or 1
    # The characters of 失眠 say nothing that its classical names do not say better.
    only_named = bool(intent.topics) and "".join(intent.phrases) == key(intent.topics[0].said)
    hits = []
    for passage in passages:
        fits = tuple(topic_fit(topic, passage) for topic in intent.topics)
        searched = passage.key + _heading_key(passage.section)
        coverage = sum(rarity for gram, rarity in rarities.items() if gram in searched) / total
        weighed = [fit * (1 if index == 0 or intent.kind == Kind.COMPARISON else 0.8) for index, fit in enumerate(fits)]
        parts = {
            "topic": 0.75 * max(weighed, default=0) + 0.25 * sum(weighed),
            "words": (0.2 if only_named else 0.6) * coverage,
            "age": 0.12 * age(passage.book),
            "named": 0.6 * any(passage.row in section.rows for section in intent.sections),
            "source": -_weakness(intent, passage),
        }
        hits.append(Hit(passage, parts, fits, coverage, passage.row in named))
    return sorted(hits, key=lambda hit: -hit.score)


def rerank(intent: Intent, hits: Sequence[Hit], reranker: Reranker | None = None) -> list[Hit]:
    """Adds what only a sentence-by-sentence look can tell, and folds repeats into their earliest source."""
    text = intent.question if intent.is_statement else " ".join(intent.classical_phrases or intent.phrases)
    threshold = _SAME_SENTENCE if intent.is_statement else _SAME_SENTENCE + 0.1
    # A few characters resemble a great many sentences by chance.
    trust = min(max(len(key(text)) - 5, 0) / 10, 1)
    # With a topic to go by, the first pass is good enough to say which passages deserve the closer look.
    depth = len(hits) if intent.is_statement or not intent.topics or intent.options else _CLOSELY_READ
    read = [hit for index, hit in enumerate(hits) if index < depth or hit.coverage > hits[0].coverage]
    rows = {hit.passage.row for hit in read}
    scored = [hit for hit in hits if hit.passage.row not in rows]
    for hit, found in zip(read, resemblances(text, [hit.passage for hit in read]), strict=True):
        same = max(found.score + 0.12 * age(hit.passage.book) - threshold, 0)
        parts = hit.parts | {
            "resemblance": 1.2 * (0.25 + 0.75 * trust if intent.topics else 1) * found.score,
            "same_sentence": 18 * trust * same,
        }
        scored.append(replace(hit, parts=parts, resemblance=found))
    scored.sort(key=lambda hit: -hit.score)
    if reranker and scored:
        scored[:30] = _with_reranker(intent, scored[:30], reranker)
    # Options differ by a character or two, and so may the passages that tell them apart.
    return scored if intent.options else _fold_repeats(scored)


def mentions(topic: Topic, folded: str) -> list[tuple[float, int]]:
    """The weight and place of each of the topic's terms in a folded text."""
    found, bare = [], ""
    for rank, term in enumerate(topic.terms):
        place = folded.find(term) if len(term) > 1 or topic.kind == "term" else -1
        # A short term that runs across a comma is an accident; a phrase may well have one inside.
        if place < 0 and len(term) > 3:
            place = (bare := bare or key(folded)).find(term)
        if place >= 0:
            found.append((term_weight(rank), place))
    return found


def topic_fit(topic: Topic, passage: Passage) -> float:
    if topic.kind == "saying":
        return saying_fit(topic.terms[0], passage)
    if topic.is_remedy and passage.entry in topic.terms:
        return 1.2
    count = sum(passage.key.count(term) for term in topic.terms if len(term) > 1 or topic.kind == "term")
    found = mentions(topic, fold(passage.text)) if count else []
    if topic.kind == "doctrine":
        return min(0.45 + 0.25 * sum(weight for weight, _ in found), 1.1) + 0.4 * age(passage.book) if found else 0
    heading = heading_fit(topic.terms, passage.section)
    if not found:
        return 0.6 * heading
    # A passage about something names it early and often; a passing mention does neither.
    earliness = max(weight * (1 - min(place, 140) / 280) for weight, place in found)
    return 0.12 + 0.5 * heading + 0.4 * earliness + 0.05 * min(count, 4)


def saying_fit(saying: str, passage: Passage) -> float:
    if saying in passage.key:
        return 1.3 + 0.5 * age(passage.book)
    # People misremember a character or two.
    close = fuzz.partial_ratio(saying, passage.key, score_cutoff=70) / 100 if len(passage.key) >= len(saying) else 0
    return 2.6 * (close - 0.5) + 0.5 * age(passage.book) if close and len(saying) > 4 else 0


@lru_cache(maxsize=4096)
def heading_fit(terms: tuple[str, ...], section: tuple[str, ...]) -> float:
    """1 for a section on this very subject, less for one that shares its heading with other subjects."""
    best = 0.0
    for depth, heading in enumerate(reversed(section[-2:])):
        title = subject(heading)
        core = _HEADING_PADDING.sub("", title) or title
        for rank, term in enumerate(terms):
            if term in title and (len(term) > 1 or term == core):
                share = min(len(term) / len(core), 1)
                best = max(best, term_weight(rank) * (0.35 + 0.65 * share) * (0.9 if depth else 1))
    return best


def _weakness(intent: Intent, passage: Passage) -> float:
    place = _heading_key((passage.book.title, *passage.section))
    weakness = 0.6 * passage.front_matter + 0.12 * passage.damaged + 0.15 * (len(passage.key) < 12)
    weakness += 0.08 * min(len(_CROSS_REFERENCE.findall(passage.text)), 4) + 0.3 * bool(_CASE_RECORDS.search(place))
    if intent.topics and intent.topics[0].kind == "complaint":
        topic = intent.topics[0]
        who = intent.who | ({"woman"} if intent.who & {"pregnant", "postpartum"} else set())
        told = "".join([*topic.terms, *intent.phrases])
        if not intent.books and not _SETTINGS.search(topic.terms[0]):
            weakness += 0.2 * any(setting.removesuffix("证") not in told for setting in _SETTINGS.findall(place))
        for group, pattern in _GROUP_HEADINGS.items():
            if pattern.search(place) and not any(map(pattern.search, topic.terms)):
                weakness += -0.05 if group in who else 0.12 if group == "woman" else 0.25
    return weakness


def _with_reranker(intent: Intent, hits: list[Hit], reranker: Reranker) -> list[Hit]:
    terms = [term for topic in intent.topics for term in topic.terms[:3]]
    scores = list(map(float, reranker(" ".join([intent.question, *terms]), [hit.passage.text for hit in hits])))
    low, spread = min(scores), (max(scores) - min(scores)) or 1
    rescored = (replace(h, parts=h.parts | {"reranker": (s - low) / spread}) for h, s in zip(hits, scores, strict=True))
    return sorted(rescored, key=lambda hit: -hit.score)


def _fold_repeats(hits: list[Hit]) -> list[Hit]:
    kept: list[Hit] = []
    wordings: list[str] = []
    for hit in hits:
        # An entry repeats another only as a whole; any other passage, in the sentences that it was found for.
        wording = hit.passage.key if hit.passage.entry or not hit.resemblance else hit.resemblance.key
        twin = len(wording) >= 10 and process.extractOne(wording, wordings[:25], scorer=fuzz.ratio, score_cutoff=82)
        first = kept[twin[2]] if twin else hit
        is_earlier = hit.passage.book.year < first.passage.book.year and hit.passage.damaged <= first.passage.damaged
        if not twin or not _may_fold(hit, first) or (hit.named and not is_earlier):
            kept.append(hit)
            wordings.append(wording)
        elif is_earlier:
            lift = {"earliest": first.score - hit.score}
            kept[twin[2]] = replace(hit, parts=hit.parts | lift, also_in=(first.passage, *first.also_in))
            # What the question named stays in the list, since the answer may need that very passage.
            kept += [first] * first.named
            wordings += [""] * first.named
        else:
            kept[twin[2]] = replace(first, also_in=(*first.also_in, hit.passage))
    return kept


def _may_fold(one: Hit, other: Hit) -> bool:
    return one.passage.book is not other.passage.book and list(map(bool, one.fits)) == list(map(bool, other.fits))


@lru_cache(maxsize=4096)
def _heading_key(section: tuple[str, ...]) -> str:
    return key("".join(section))
