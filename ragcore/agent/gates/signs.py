"""Raw signs of whether a draft answers its question. What each is worth, scripts/ranking/usefulness.py has learned."""

from collections.abc import Sequence
from math import log, log1p

from ...answers.draft import Draft
from ...knowledge.stretches import Wanted
from ...question.intent import Intent
from ...question.own_words import own_words
from ...search.features.setting import question
from ...search.rank import Hit, shares
from ...store import Snapshot
from ...text import key
from ..belief import belief_in

# Of the best passage.
_MEASURES = ("meaning", "as typed", "like words near", "words near", "pairs near", "rest near", "term", "canon")
_BEST_SCORE = 12


def beyond_the_subject(intent: Intent) -> list[str]:
    """What the question says besides the name of its subject."""
    return [word for word in own_words(intent, [t for t in intent.topics[:1] if t.said]) if len(word) > 1]


def signs(draft: Draft, intent: Intent, hits: Sequence[Hit], snapshot: Snapshot, of_facts: bool) -> dict[str, float]:
    """`hits` are empty if there was no search."""
    texts = [key(quote.about + quote.text) for quote in draft.quotes]
    asked, rest = Wanted(intent.classical_phrases, snapshot), Wanted(beyond_the_subject(intent), snapshot)
    every, belief = shares(hits), belief_in(draft.quotes, hits)
    named = [any(term in text for term in topic.terms for text in texts) for topic in intent.topics]
    return question(intent) | {
        "of facts": of_facts,
        "claims to be direct": draft.fit == "direct",
        "claims to be related": draft.fit == "related",
        "final": draft.is_final,
        "has a table": bool(draft.table),
        "has gaps": bool(draft.gaps),
        "everyday": bool(intent.everyday or intent.notions),
        "quotations": log1p(len(texts)),
        "length": log1p(sum(map(len, texts))) / 3,
        "topics quoted": sum(named) / max(len(named), 1),
        "words quoted": asked.share(" ".join(texts)),
        "words in one": max(map(asked.share, texts), default=0),
        "says more": log1p(len("".join(rest.words))),
        "rest quoted": rest.share(" ".join(texts)),
        "rest in one": max(map(rest.share, texts), default=0),
        "searched": bool(hits),
        "belief": belief,
        "doubt": -log(1.01 - belief) / 2,
        "belief in the first": belief_in(draft.quotes[:1], hits),
        "best share": max(every, default=0),
        "best score": min(hits[0].score, _BEST_SCORE) / 4 if hits else 0,
        "spread": -sum(share * log(share) for share in every if share),
        **{f"best: {name}": hits[0].feature(name) if hits else 0 for name in _MEASURES},
    }
