from collections import Counter

from ragcore.encoders.static import builtin
from ragcore.lexicon import Wording, lexicon, parse_cues
from ragcore.question.unknown import in_library
from ragcore.text import key


def test_there_are_at_least_500_complaints_each_once_and_complete():
    complaints = lexicon().complaints
    assert len(complaints) >= 500
    assert [name for name, count in Counter(c.name for c in complaints).items() if count > 1] == []
    assert [c.name for c in complaints if not (c.terms and c.gloss and c.examples and c.cues)] == []
    assert {c.who for c in complaints} <= {"", *lexicon().who}


def test_the_encoder_was_trained_on_nearly_all_of_the_lexicon():
    concepts = [*lexicon().complaints, *lexicon().doctrines]
    assert sum(not builtin().knows(concept.label) for concept in concepts) < 50


def test_every_classical_term_occurs_in_the_library(full):
    known = lexicon()
    with full.open() as snapshot:
        headings = " ".join(key("".join(s.path)) for book in snapshot.books for s in snapshot.sections(book.book))

        def occurs(term):
            return term in headings or in_library(term, snapshot)

        assert [(c.name, t) for c in (*known.complaints, *known.doctrines) for t in c.terms if not occurs(t)] == []
        assert [c.name for c in (*known.herbs, *known.formulas, *known.points) if not any(map(occurs, c.terms))] == []


def test_every_short_title_stands_for_books_of_the_library(full):
    titles = {key(stored.book.title) for stored in full.books()}
    assert {title for named in lexicon().book_names.values() for title in named} <= titles


def test_a_cue_needs_every_group_near_and_undenied():
    (cue,) = parse_cues("膝盖/膝+疼/酸")
    assert Wording("上楼膝蓋就痛").match(cue)
    assert not Wording("膝盖不疼").match(cue)
    assert not Wording("膝盖" + "很好" * 20 + "头疼").match(cue)
