"""Raw measures of how each candidate sentence bears on a question. What each is worth, the scorer has learned."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any, get_args

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from ..books import Passage
from ..books.model import UNKNOWN_YEAR, Genre
from ..lexicon.matcher import Terms
from ..question.intent import Intent, Kind, Topic
from ..regex import regex
from ..store import Snapshot
from ..text import bigrams, key
from .headings import heading_fit, heading_key, is_for_others, is_in_other_setting, term_weight
from .sentences import Floats, Indices, Sentences

# By group and name: a value for each sentence, or one for them all.
Features = dict[str, Any]

_RAREST, _MOST_GRAMS = 8.0, 160
_MOST_LOOKED_UP, _FAMOUS_CHARS, _MOST_FAMOUS = 20, 9, 12
_FORMS = {
    "prescribes": regex("主之|[宜用服与].{1,8}?[汤丸散饮丹]|治法|法当"),
    "explains": regex("由|所致|所生|故令|故[^曰]|盖|乃|者.{2,20}?也"),
    "defines": regex("名曰|名为|谓之|是谓|此为|之为病|之状"),
    "doses": regex("[一二三四五六半][两钱分枚]"),
    "refers": regex("见.{0,3}[卷门条]|方见|俱见|见[前上]"),
    "tells a case": regex("一[人妇男儿女]|年.{1,3}岁"),
}
# How the books say what each kind of question asks for.
_WORDING = {
    Kind.RATIONALE: "[为之][君臣佐使]|故[以用]|之[辛甘苦酸咸]|所以|[用加].{1,4}者|妙在|取其|方中",
    Kind.MODIFICATION: "[者若].{0,9}?[加去]|本方[加去除合]|名.{2,7}?[汤丸散]|[加去].{1,7}?汤主之",
    Kind.CAUTION: "[忌禁勿]|不[可宜得中][服用与下汗攻发吐灸过]|非所宜|慎",
    Kind.COMMENTARY: "按|[误谬]|非也|不知|盖|此言|者.{2,20}?也|当[作是]",
    Kind.CASE_RECORD: "一[人妇男儿女少老媪叟]|年.{1,3}[岁旬余]|[予余愚][尝曾]?[治诊]|而[愈安]|[全痊遂]愈",
    Kind.COMPARISON: "名[曰为]|谓之|此为|者.{2,20}?也|不同|[异辨别]|主之",
    Kind.NEXT_STEP: "不[差瘥解止愈]|[服与].{2,7}?汤[已后]?|主之|[更复][与作]",
    Kind.CLOSED_SET: "[一二三四五六][曰者]|有[三四五六七八九]|[三四五六七八九]种",
    Kind.POINTS: "[针灸刺穴]|主之",
}
# These are also given as their distance from the best candidate's.
_COMPARED = (
    *("meaning", "order", "words near", "words in passage", "pairs near", "terms in passage", "echoed"),
    *("rest near", "rest in passage"),
)


def measure(
    intent: Intent, sentences: Sentences, snapshot: Snapshot, named: Collection[int]
) -> tuple[Features, Indices]:
    """The features, and for each sentence how many after it make the run that is nearest in meaning."""
    meaning, extras = _meaning(intent, sentences)
    groups = {
        "resemblance": meaning,
        "words": _words(intent, sentences, snapshot),
        "topic": _topics(intent.topics, sentences),
        "form": _form(sentences) | _as_asked(intent, sentences),
        "source": _source(intent, sentences, named),
        "question": _question(intent),
    }
    promise = meaning["meaning"] + groups["words"]["words"] + groups["topic"]["term"]
    groups["form"]["quoted elsewhere"] = _fame(sentences, promise, snapshot)
    features = {f"{group}: {name}": values for group, own in groups.items() for name, values in own.items()}
    compared = {name: values for name, values in features.items() if name.partition(": ")[2] in _COMPARED}
    return features | {f"{name}, against the best": values - values.max() for name, values in compared.items()}, extras


def _meaning(intent: Intent, sentences: Sentences) -> tuple[Features, Indices]:
    text = intent.question if intent.is_statement else " ".join(intent.classical_phrases or intent.phrases)
    cosines, wanted = sentences.cosines(text), key(text)
    extras = cosines.argmax(axis=0)
    windows = ["".join(sentences.keys[at : at + extra + 1]) for at, extra in enumerate(extras.tolist())]
    shared = process.cdist([wanted], windows, scorer=LCSseq.similarity)[0].astype(np.float32)
    best, order = cosines.max(axis=0), shared / max(len(wanted), 1)
    return {
        "meaning": best,
        "meaning alone": cosines[0],
        "meaning before": sentences.shifted(best, -1),
        "meaning in passage": sentences.best_of_passage(best),
        "order": order,
        "order in passage": sentences.best_of_passage(order),
        "tightness": shared / np.array(list(map(len, windows))),
        "characters in order": np.log1p(shared) / 2,
    }, extras


def _words(intent: Intent, sentences: Sentences, snapshot: Snapshot) -> Features:
    """The share of the question's own characters and pairs that stand in, near and above each sentence."""
    phrases = (*intent.phrases, *intent.classical_phrases)
    grams = list(dict.fromkeys(gram for phrase in phrases for gram in (*phrase, *bigrams(phrase))))[:_MOST_GRAMS]
    rarities = np.array([min(snapshot.words.rarity(gram), _RAREST) for gram in grams], np.float32)
    held = sentences.holding(grams)
    before, after = sentences.shifted(held, -1), sentences.shifted(held, 1)
    headings = [heading_key(passage.section) + passage.entry for passage in sentences.passages]
    headed = np.array([[gram in heading for gram in grams] for heading in headings], np.float32)[sentences.owner]
    whole = np.maximum(sentences.best_of_passage(held), headed)
    places = {"": held, " before": before, " near": np.maximum(np.maximum(held, before), after)}
    places |= {" in heading": headed, " in passage": whole}
    features: Features = {}
    for name, size in (("words", 1), ("pairs", 2)):
        weights = rarities * np.array([len(gram) == size for gram in grams])
        features |= {name + place: holds @ weights / (weights.sum() + 1) for place, holds in places.items()}
    # What the question says besides its subject's name tells which of the subject's many passages is wanted.
    subject = "".join(key(topic.said) for topic in intent.topics[:1] if topic.kind != "saying")
    rest = rarities * np.array([gram not in subject for gram in grams])
    features |= {f"rest{place}": holds @ rest / (rest.sum() + 1) for place, holds in places.items()}
    # A word that nearly every candidate has tells them apart no better than one that none has.
    telling = rarities * -np.log(whole.mean(axis=0) + 0.02).clip(max=0) / 40
    return features | {"telling words": np.log1p(held @ telling), "telling words in passage": np.log1p(whole @ telling)}


def _topics(topics: Sequence[Topic], sentences: Sentences) -> Features:
    found = [_mentions(topic, sentences) for topic in topics[:4]] or [np.zeros(len(sentences), np.float32)]
    chief, others = found[0], np.max([found[0] * 0, *found[1:]], axis=0)
    terms = topics[0].terms if topics else ()
    of_passage = _of_passage(sentences)
    return {
        "term": chief.clip(max=1),
        "terms": np.log1p(chief),
        "term before": sentences.shifted(chief, -1).clip(max=1),
        "term after": sentences.shifted(chief, 1).clip(max=1),
        "terms in passage": np.log1p(np.add.reduceat(chief, sentences.firsts))[sentences.owner],
        "opens with term": np.array([bare.startswith(terms, int(bare[0] in "夫凡治")) for bare in sentences.keys]),
        "other topic": others.clip(max=1),
        "other topic in passage": sentences.best_of_passage(others).clip(max=1),
        "heading": of_passage(lambda passage: heading_fit(terms, passage.section)),
        "entry": of_passage(lambda passage: passage.entry in terms),
    }


def _mentions(topic: Topic, sentences: Sentences) -> Floats:
    if topic.kind == "saying":
        # People misremember a character or two, and a saying may run over a full stop.
        pairs = ["".join(sentences.keys[at : at + 2]).ljust(len(topic.terms[0])) for at in range(len(sentences))]
        close = process.cdist(topic.terms[:1], pairs, scorer=fuzz.partial_ratio, score_cutoff=70)[0] / 100
        begins = sentences.holding(bigrams(topic.terms[0])[:3]).max(axis=1, initial=0)
        likeness: Floats = close**3 * begins
        return likeness
    weights = {term: term_weight(rank) for rank, term in enumerate(topic.terms) if term[1:] or topic.kind == "term"}
    mentions = np.zeros(len(sentences), np.float32)
    for term in Terms(weights).find(sentences.text):
        mentions[sentences.sentence_at[term.start]] += term.meaning
    return mentions


def _form(sentences: Sentences) -> Features:
    features: Features = {}
    for name, pattern in _FORMS.items():
        starts = [match.start() for match in pattern.finditer(sentences.text)]
        features[name] = np.bincount(sentences.sentence_at[starts], minlength=len(sentences)).clip(max=2) / 2
    ends = zip(sentences.owner.tolist(), sentences.spans, strict=True)
    asks = np.array([sentences.passages[owner].text[end - 1] in "？?" for owner, (_, end) in ends], np.float32)
    echoed, borrowed = sentences.echoes()
    return features | {
        "asks": asks,
        "replies": sentences.shifted(asks, -1),
        "length": np.log(sentences.lengths) / 3,
        "place": np.log1p(np.arange(len(sentences)) - sentences.firsts[sentences.owner]) / 2,
        "echoed": echoed,
        "borrowed": borrowed,
    }


def _as_asked(intent: Intent, sentences: Sentences) -> Features:
    starts = [match.start() for match in re.finditer(_WORDING.get(intent.kind, "(?!)"), sentences.text)]
    count = np.bincount(sentences.sentence_at[starts], minlength=len(sentences)).astype(np.float32)
    return {
        "as asked": count.clip(max=2) / 2,
        "as asked before": sentences.shifted(count, -1).clip(max=2) / 2,
        "as asked in passage": np.log1p(np.add.reduceat(count, sentences.firsts))[sentences.owner] / 2,
    }


def _fame(sentences: Sentences, promise: Floats, snapshot: Snapshot) -> Floats:
    """How often the library repeats the most promising sentences of the canon: a sign of the classic statement."""
    fame = np.zeros(len(sentences), np.float32)
    is_canon = np.array([passage.book.is_canon for passage in sentences.passages])[sentences.owner]
    for at in np.argsort(-promise * is_canon)[: min(_MOST_LOOKED_UP, is_canon.sum())].tolist():
        if len(words := sentences.keys[at][-_FAMOUS_CHARS:]) >= _FAMOUS_CHARS - 3:
            fame[at] = min(snapshot.words.count_holding(words, snapshot.standard.numbers(())), _MOST_FAMOUS)
    return (np.log1p(fame) / 2).astype(np.float32)


def _source(intent: Intent, sentences: Sentences, named: Collection[int]) -> Features:
    of_passage = _of_passage(sentences)
    told = "".join([*(term for topic in intent.topics[:1] for term in topic.terms), *intent.phrases])
    genres = np.array([passage.book.genre for passage in sentences.passages])[sentences.owner]
    return {genre: genres == genre for genre in get_args(Genre)} | {
        "canon": of_passage(lambda passage: passage.book.is_canon),
        # A book of unknown date is most likely the user's own, and no worse for it.
        "age": of_passage(lambda p: 0.5 if p.book.year == UNKNOWN_YEAR else (2000 - max(p.book.year, 0)) / 2000),
        "numbered": of_passage(lambda passage: passage.clause is not None),
        "opens entry": of_passage(lambda passage: bool(passage.entry)),
        "front matter": of_passage(lambda passage: passage.front_matter),
        "damaged": of_passage(lambda passage: passage.damaged),
        "named": of_passage(lambda passage: passage.row in named),
        "in named chapter": of_passage(lambda passage: any(passage.row in s.rows for s in intent.sections)),
        "for others": of_passage(lambda passage: is_for_others(intent, told, passage)),
        "other setting": of_passage(lambda passage: is_in_other_setting(told, passage)),
    }


def _question(intent: Intent) -> Features:
    topic = intent.topics[0] if intent.topics else None
    return {f"about a {kind}": bool(topic and topic.kind == kind) for kind in ("complaint", "doctrine", "saying")} | {
        "about a remedy": bool(topic and topic.is_remedy),
        "topic's likeness": topic.likeness if topic else 0,
        "topic named": bool(topic and topic.said),
        "topic's share": len(topic.said) / max(len("".join(intent.phrases)), len(topic.said), 1) if topic else 0,
        "asks a cure": intent.kind in (Kind.TREATMENT, Kind.CASE, Kind.NEXT_STEP),
        "asks a cause": intent.kind == Kind.CAUSE,
        "asks a reason": intent.kind in (Kind.RATIONALE, Kind.COMMENTARY),
        "asks a story": intent.kind == Kind.CASE_RECORD,
        "asks a rule": intent.kind in (Kind.CAUTION, Kind.MODIFICATION, Kind.NEXT_STEP),
        "asks for study": intent.kind in _WORDING,
        "is a statement": intent.is_statement,
        "names a book": bool(intent.books),
        "question's length": np.log1p(len("".join(intent.phrases))) / 3,
    }


def _of_passage(sentences: Sentences) -> Callable[[Callable[[Passage], float]], Floats]:
    return lambda measure: np.array(list(map(measure, sentences.passages)), np.float32)[sentences.owner]
