"""Whether a sentence, or the passage around it, names what the question is about."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process

from ...lexicon.matcher import Terms
from ...question.intent import Topic
from ...text import bigrams
from ..headings import heading_fit, term_weight
from ..sentences import Features, Floats, Sentences


def subject(topics: Sequence[Topic], sentences: Sentences) -> Features:
    found = [_mentions(topic, sentences) for topic in topics[:4]] or [np.zeros(len(sentences), np.float32)]
    chief, others = found[0], np.max([found[0] * 0, *found[1:]], axis=0)
    terms = topics[0].terms if topics else ()
    return {
        "term": chief.clip(max=1),
        "terms": np.log1p(chief),
        "term before": sentences.shifted(chief, -1).clip(max=1),
        "term after": sentences.shifted(chief, 1).clip(max=1),
        "terms in passage": np.log1p(np.add.reduceat(chief, sentences.firsts))[sentences.owner],
        "opens with term": np.array([bare.startswith(terms, int(bare[0] in "夫凡治")) for bare in sentences.keys]),
        "other topic": others.clip(max=1),
        "other topic in passage": sentences.best_of_passage(others).clip(max=1),
        "every topic in passage": np.min([sentences.best_of_passage(own) for own in found], axis=0).clip(max=1),
        "heading": sentences.of_passage(lambda passage: heading_fit(terms, passage.section)),
        "entry": sentences.of_passage(lambda passage: passage.entry in terms),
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
