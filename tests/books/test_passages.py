from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragcore.books import Book, Paragraph
from ragcore.books.passages import USUAL_CHARS, WHOLE_CHARS, cut

BOOK = Book("青岚集", "初刻", "青岚集.txt", "user", "")
SEEDED = settings(derandomize=True, deadline=None, max_examples=80, database=None)
FORMULA = ["青岚汤方", "桂枝三两 芍药三两 甘草二两 生姜三两", "上四味，以水七升，煮取三升，去滓，温服一升。"]
PROSE = "夫咳者，肺之病也，五脏六腑皆能令人咳。"

pieces = st.sampled_from([*FORMULA, PROSE, PROSE * 9, "咳" * 150, *"，。；（）“”！ a1.𧏾"])
texts = st.lists(pieces, min_size=1, max_size=8).map(lambda parts: " ".join("".join(parts).split())).filter(bool)
paragraphs = st.builds(
    Paragraph,
    section=st.sampled_from([(), ("卷一",), ("卷一", "青岚汤"), ("序",)]),
    text=texts,
    clause=st.sampled_from([None, None, 1, 2]),
    lead=st.sampled_from([None, None, None, "", "青岚汤"]),
)
books = st.lists(paragraphs, min_size=1, max_size=12)


def by_place(items):
    runs = groupby(items, lambda item: (item.section, item.clause))
    return [(place, "".join("".join(item.text.split()) for item in run)) for place, run in runs]


@SEEDED
@given(books)
def test_all_text_stays_in_order_under_its_own_section_and_clause(book):
    passages = cut(BOOK, book)
    assert by_place(passages) == by_place(book)
    assert all(passage.text.strip() and len(passage.text) <= 2 * WHOLE_CHARS for passage in passages)
    assert len({passage.id for passage in passages}) == len(passages)


@SEEDED
@given(books, texts)
def test_ids_survive_a_new_chapter_and_a_new_erratum(book, text):
    ids = [passage.id for passage in cut(BOOK, book)]
    later = cut(BOOK, [Paragraph(("新增",), text), *book], lambda text: text.replace("咳", "嗽"))
    assert [passage.id for passage in later[-len(ids) :]] == ids


def test_ids_are_the_same_in_every_release():
    assert cut(BOOK, [Paragraph(("卷一",), PROSE)])[0].id == "trc3lnjh2j"


@SEEDED
@given(st.lists(st.integers(1, WHOLE_CHARS // len(PROSE)), min_size=1, max_size=6))
def test_a_clause_is_one_passage(lengths):
    clauses = [Paragraph(("卷一",), PROSE * length, number) for number, length in enumerate(lengths, 1)]
    assert [(p.clause, p.text) for p in cut(BOOK, clauses)] == [(clause.clause, clause.text) for clause in clauses]


@SEEDED
@given(st.integers(1, 30), st.integers(1, 30))
def test_a_formula_stays_whole_wherever_it_falls(before, after):
    passages = cut(BOOK, [Paragraph(("卷一",), text) for text in (PROSE * before, *FORMULA, PROSE * after)])
    assert [passage.entry for passage in passages if "\n".join(FORMULA) in passage.text] == ["青岚汤"]


@pytest.mark.parametrize("text", ["咳" * 20_000, "咳嗽，" * 7000, PROSE * 1000, "（" * 20_000], ids=range(4))
def test_an_endless_line_is_divided(text):
    passages = cut(BOOK, [Paragraph((), text)])
    assert "".join(passage.text for passage in passages) == text
    assert max(len(passage.text) for passage in passages) <= 2 * USUAL_CHARS


def test_prefaces_are_marked_and_difficulties_numbered():
    passages = cut(
        BOOK, [Paragraph(section, PROSE) for section in [("自序",), ("二十二难",), ("卷一", "草部", "由跋")]]
    )
    assert [(p.front_matter, p.clause) for p in passages] == [(True, None), (False, 22), (False, None)]


def test_a_long_unpunctuated_text_is_cut_neither_after_a_negation_nor_in_a_number():
    book = Book("青岚集", "a.txt", "a.txt", "user", "")
    for lead in range(210, 222):
        for words in ("不可發汗", "用4.5克", "用十二枚"):
            pieces = [passage.text for passage in cut(book, [Paragraph((), "脈" * lead + words + "浮" * 200)])]
            assert len(pieces) > 1 and any(words.removeprefix("用")[:3] in piece for piece in pieces)
