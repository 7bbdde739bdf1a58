"""Where a sentence stands, what the fact tools made of it, and what sort of question is being answered."""

from collections.abc import Collection
from typing import get_args

import numpy as np
from msgspec import Struct

from ...books.model import UNKNOWN_YEAR, Genre
from ...question.intent import Intent, Kind
from ...text import key
from ..headings import is_for_others, is_in_other_setting
from ..sentences import Features, Sentences

# The scorer never meets these.
_UNRANKED = (Kind.CLAUSE, Kind.CHAPTER, Kind.CHOICE)


class Known(Struct, frozen=True):
    """What was known before the search."""

    # The rows that the question names outright.
    named: Collection[int] = ()
    # What the fact tools quote, in their order: each row and text.
    quoted: tuple[tuple[int, str], ...] = ()
    # Whether they claim to answer the question.
    is_direct: bool = False


def facts(known: Known, sentences: Sentences) -> Features:
    places = {passage.row: at for at, passage in enumerate(sentences.passages)}
    quoted = np.zeros(len(sentences), np.float32)
    for order, (row, text) in reversed(list(enumerate(known.quoted))):
        words = key(text)
        for at in np.flatnonzero(sentences.owner == places.get(row)).tolist():
            if sentences.keys[at] in words or words in sentences.keys[at]:
                quoted[at] = 1 / (1 + order)
    is_quoted = (quoted > 0).astype(np.float32)
    return {
        "quoted": is_quoted,
        "quoted early": quoted,
        "quoted as direct": is_quoted * known.is_direct,
        "passage quoted": sentences.best_of_passage(is_quoted),
        "any quoted": bool(known.quoted),
    }


def source(intent: Intent, sentences: Sentences, named: Collection[int]) -> Features:
    of_passage = sentences.of_passage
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


def question(intent: Intent) -> Features:
    topic, telling = intent.topics[0] if intent.topics else None, len("".join(intent.phrases))
    subjects = {f"about a {kind}": bool(topic and topic.kind == kind) for kind in ("complaint", "doctrine", "saying")}
    kinds = {f"asks {kind}": intent.kind == kind for kind in Kind if kind not in _UNRANKED}
    return (subjects | kinds) | {
        "sure of the kind": intent.sureness,
        "about a remedy": bool(topic and topic.is_remedy),
        "topic's likeness": topic.likeness if topic else 0,
        "topic's odds": topic.odds if topic else 0,
        "topic named": bool(topic and topic.said),
        "topic's share": len(topic.said) / max(telling, len(topic.said), 1) if topic else 0,
        "several topics": len(intent.topics) > 1,
        "is a statement": intent.is_statement,
        "names a book": bool(intent.books),
        "speaks of the classics": intent.classical,
        "question's length": np.log1p(telling) / 3,
        "telling share": telling / max(len(key(intent.question)), telling, 1),
    }
