"""Results as the JSON objects of docs/cli.md. The command line and the MCP server both use these."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

from .text import is_traditional, simplify

if TYPE_CHECKING:
    from .books import Passage
    from .ingest import IngestReport
    from .knowledge.explain import Explained
    from .knowledge.plain import Plain
    from .knowledge.show import Opened
    from .quotations.verdict import Verdict
    from .search.exact import Occurrences
    from .search.pipeline import Found
    from .store import StoredBook

Json = dict[str, Any]


def passage_json(passage: Passage, asked: str, uncorrected: bool = False) -> Json:
    """In the script of what was `asked`, where the book allows."""
    convert = simplify if passage.book.traditional and not is_traditional(asked) else str
    return {
        "id": passage.id,
        "book": passage.book.title,
        "edition": passage.book.edition,
        "section": convert(passage.heading),
        "clause": passage.clause,
        "page": passage.page,
        "address": convert(passage.address),
        "text": convert((uncorrected and passage.uncorrected) or passage.text),
        "corrected": passage.uncorrected is not None and not uncorrected,
        "damaged": passage.damaged,
    }


def search_json(found: Found, explain: bool = False) -> Json:
    intent = found.intent
    passages = [
        passage_json(hit.passage, intent.question)
        | {"score": round(hit.score, 3), "also_in": [{"id": p.id, "book": p.book.title} for p in hit.also_in]}
        | ({"explain": {name: round(part, 3) for name, part in hit.parts.items() if part}} if explain else {})
        for hit in found.hits
    ]
    terms = [term for topic in intent.topics for term in topic.terms]
    return {"question": intent.question, "terms": terms, "passages": passages} | (
        {"rewritten": intent.describe()} if explain else {}
    )


def occurrences_json(phrase: str, found: Occurrences) -> Json:
    return {
        "question": phrase,
        "total": sum(found.counts.values()),
        "counts": [{"book": book.title, "edition": book.edition, "count": n} for book, n in found.counts.items()],
        "passages": [passage_json(passage, phrase) | {"score": 1.0} for passage in found.passages],
    }


def opened_json(opened: Opened, uncorrected: bool = False, plain: bool = False) -> Json:
    def one(passage: Passage) -> Json:
        shown = passage_json(passage, opened.name, uncorrected)
        return shown | _in_plain_words(shown["text"]) if plain else shown

    convert = str if is_traditional(opened.name) else simplify
    return {
        "name": opened.name,
        "status": opened.status,
        "kind": opened.kind or None,
        "passages": [
            one(p) | ({"commentary": list(map(one, opened.commentary[p.id]))} if p.id in opened.commentary else {})
            for p in opened.passages
        ],
        "contents": [
            {"book": section.book.title, "section": convert("·".join(section.path)), "passages": len(section.rows)}
            for section in opened.contents
        ],
        "also_in": [{"id": passage.id, "book": passage.book.title} for passage in opened.also_in],
        "candidates": [{"id": choice.id, "label": choice.label} for choice in opened.candidates],
        "notes": [asdict(note) for note in opened.notes],
        "message": opened.message,
    }


def _in_plain_words(text: str) -> Json:
    from .knowledge.plain import plain_of
    from .lexicon.glossary import glosses_in

    return _plain_json(plain_of(text)) | {"glosses": [gloss.to_json() for gloss in glosses_in(text)]}


def _plain_json(found: list[Plain]) -> Json:
    return {"plain": "\n".join(plain.with_note for plain in found) or None, "plain_lines": list(map(str, found))}


def explained_json(asked: str, explained: Explained) -> Json:
    convert = str if is_traditional(asked) else simplify
    return {
        "question": asked,
        "status": "found" if explained else "not_found",
        "kind": explained.kind,
        "text": convert(explained.text),
        **_plain_json(explained.plain),
        "glosses": [gloss._replace(term=convert(gloss.term)).to_json() for gloss in explained.glosses],
        "sources": [passage_json(source.quoted, asked) | {"exact": source.exact} for source in explained.sources],
        "notes": [asdict(note) for note in explained.notes],
        "message": explained.message
        or ("" if explained else "没有可解释的：词表里没有这些字词，也没有现成的白话。可用 tcm search 查找原文。"),
    }


def verdicts_json(verdicts: list[Verdict]) -> Json:
    return {"quotes": [verdict.to_json() for verdict in verdicts]}


def ingest_json(report: IngestReport) -> Json:
    return {**asdict(report), "failed": [asdict(failure) for failure in report.failed]}


def books_json(books: list[StoredBook]) -> Json:
    from .books.model import UNKNOWN_YEAR
    from .books.works import other_titles

    shown = ("title", "author", "dynasty", "edition", "origin", "source", "licence", "work", "genre", "doubtful")
    return {
        "books": [
            {"id": stored.id}
            | {name: getattr(stored.book, name) for name in shown}
            | {"year": None if stored.book.year == UNKNOWN_YEAR else stored.book.year, "witness": stored.is_witness}
            | {"comments_on": stored.book.comments_on.split(), "other_titles": other_titles(stored.book)}
            | {"passages": len(stored.rows), "characters": stored.characters, "copies": list(stored.copies)}
            for stored in books
        ]
    }
