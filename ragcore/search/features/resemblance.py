"""How much of the question a sentence says: in the same words, or in words of like meaning."""

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import LCSseq

from ...encoders.static import builtin, unit
from ...question.intent import Intent
from ...store import Snapshot
from ...text import bigrams, key
from ..headings import heading_key
from ..sentences import Features, Floats, Indices, Sentences

_RAREST, _MOST_GRAMS, _MOST_TOKENS = 8.0, 160, 48
# Cosines: below the first, two words are unrelated; from the second, they say the same.
_UNRELATED, _SAME = 0.15, 0.6


def meaning(intent: Intent, sentences: Sentences) -> tuple[Features, Indices]:
    text = intent.question if intent.is_statement else " ".join(intent.classical_phrases or intent.phrases)
    (cosines, as_typed), wanted = sentences.cosines([text, intent.question]), key(text)
    extras = cosines.argmax(axis=0)
    windows = ["".join(sentences.keys[at : at + extra + 1]) for at, extra in enumerate(extras.tolist())]
    shared = process.cdist([wanted], windows, scorer=LCSseq.similarity)[0].astype(np.float32)
    best, order = cosines.max(axis=0), shared / max(len(wanted), 1)
    return {
        "meaning": best,
        "meaning alone": cosines[0],
        "meaning before": sentences.shifted(best, -1),
        "meaning in passage": sentences.best_of_passage(best),
        "as typed": as_typed.max(axis=0),
        "as typed, alone": as_typed[0],
        "as typed, in passage": sentences.best_of_passage(as_typed.max(axis=0)),
        "order": order,
        "order in passage": sentences.best_of_passage(order),
        "tightness": shared / np.array(list(map(len, windows))),
        "characters in order": np.log1p(shared) / 2,
    }, extras


def like_words(intent: Intent, sentences: Sentences) -> Features:
    """The share of the question's words that have a like word (屁股, 尻) in and near each sentence."""
    encoder = builtin()
    vectors = encoder.rows(list(dict.fromkeys(encoder.tokens([intent.question])[0]))[:_MOST_TOKENS] or [0])
    # The encoder has learned to give long vectors to the words that matter.
    weights = np.square(vectors).sum(axis=1) + 1e-9
    cosines = sentences.nearest_words(unit(vectors))
    held = ((cosines - _UNRELATED) / (_SAME - _UNRELATED)).clip(0, 1)
    places = _places(held, sentences)
    telling = weights * -np.log(places[" in passage"].mean(axis=0) + 0.02).clip(max=0)
    shares = {"like words": weights / weights.sum(), "telling like words": telling / (telling.sum() + 1e-9)}
    return {name + place: holds @ share for name, share in shares.items() for place, holds in places.items()}


def _places(held: Floats, sentences: Sentences) -> dict[str, Floats]:
    before, after = sentences.shifted(held, -1), sentences.shifted(held, 1)
    so_far = np.maximum(held, before)
    so_far = np.maximum(so_far, sentences.shifted(so_far, -2))
    near = np.maximum(np.maximum(held, before), after)
    whole = sentences.best_of_passage(held)
    return {"": held, " before": before, " so far": so_far, " near": near, " in passage": whole}


def words(intent: Intent, sentences: Sentences, snapshot: Snapshot) -> Features:
    """The share of the question's own characters and pairs that stand in, near and above each sentence."""
    phrases = (*intent.phrases, *intent.classical_phrases)
    grams = list(dict.fromkeys(gram for phrase in phrases for gram in (*phrase, *bigrams(phrase))))[:_MOST_GRAMS]
    rarities = np.array([min(snapshot.words.rarity(gram), _RAREST) for gram in grams], np.float32)
    held = sentences.holding(grams)
    headings = [heading_key(passage.section) + passage.entry for passage in sentences.passages]
    headed = np.array([[gram in heading for gram in grams] for heading in headings], np.float32)[sentences.owner]
    whole = np.maximum(sentences.best_of_passage(held), headed)
    places = _places(held, sentences) | {" in heading": headed, " in passage": whole}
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
