"""The catalog of works, and what a book that it does not know shows of itself."""

from collections import Counter
from typing import get_args

import pytest

from ragcore import Library
from ragcore.books.catalog import read_catalog, rest_of_collection
from ragcore.books.collection import pinned_files, table_rows
from ragcore.books.dynasties import latest_year
from ragcore.books.model import GENRE_NAMES, UNKNOWN_YEAR, Genre
from ragcore.books.works import work_named, works, works_file
from ragcore.paths import packaged_corpus
from ragcore.text import key


def test_every_row_is_sound():
    rows = table_rows(works_file())
    names = Counter(key(name) for title, others, *_ in rows for name in (title, *others.split()))
    assert [name for name, count in names.items() if count > 1] == []
    assert {mark for *_, marks in rows for mark in marks.split()} == {"-", "default", "doubtful", "copyright"}
    assert set(GENRE_NAMES) == set(get_args(Genre))
    for work in works().values():
        assert work.genre in GENRE_NAMES and work.author
        assert all(work_named(other).title == other for other in f"{work.comments_on} {work.contained_in}".split())
        assert work.year <= latest_year(work.dynasty) + 20, work.title
        assert work.is_doubtful or work.is_default or not work.author.startswith("旧题"), work.title


def test_the_catalogs_agree():
    default = read_catalog(packaged_corpus())
    assert {(w.title, w.year) for w in works().values() if w.is_default} == {
        (b.title, b.year) for b in default.listings
    }
    assert all(work_named(file.title).title == file.title for file in pinned_files().values())
    rest = {listing.title for listing in rest_of_collection(default).listings}
    assert {"外台秘要", "华佗神方", "素问"} <= rest and not {"思考中医", "本草纲目"} & rest
    assert max(work_named(title).year for title in rest) < 1940


def only_book(path):
    library = Library()
    library.ingest(path)
    (stored,) = library.books()
    return stored.book


def test_a_known_work_is_dated_by_the_catalog_and_not_by_its_header(write):
    book = only_book(
        write("103-华佗神方.txt", "<篇名>华佗神方\n书名：华佗神方\n朝代：汉\n<篇名>头痛\n属性：治头痛，用川芎。\n")
    )
    assert (book.year, book.doubtful, book.is_canon, book.author) == (1920, True, False, "旧题华佗")


def test_a_namesake_of_another_time_is_another_book(write):
    book = only_book(write("集验方.md", "---\n作者: 青岚子\n朝代: 清\n---\n治头痛，用川芎。\n"))
    assert (book.author, book.year) == ("青岚子", 1911)


@pytest.mark.parametrize(
    ("text", "year"),
    [
        ("<篇名>青岚集\n书名：青岚集\n朝代：明\n年份：公元1582年\n<篇名>头痛\n属性：治头痛，用川芎。\n", 1582),
        ("# 青岚集\n## 序\n是为序。道光二十年庚子冬至日。\n## 头痛\n治头痛，用川芎。\n", 1850),
        ("---\n作者: 徐大椿\n---\n治头痛，用川芎。\n", 1767),
        ("# 青岚集\n## 头痛\n万历十年，一人头痛，用川芎。\n", UNKNOWN_YEAR),
    ],
)
def test_an_unknown_book_is_dated_by_its_header_preface_or_author(write, text, year):
    assert only_book(write("青岚集.txt" if "<篇名>" in text else "青岚集.md", text)).year == year


def test_a_book_that_sets_out_a_classic_comments_on_it(write):
    lines = (packaged_corpus() / "sampler" / "伤寒论.md").read_text("utf-8").splitlines()
    clauses = [line.partition(". ")[2] for line in lines if line[:1].isdigit()][:20]
    book = only_book(write("青岚随笔.md", "".join(f"{clause}\n\n按：此条当细玩之。\n\n" for clause in clauses)))
    assert (book.genre, book.comments_on) == ("commentary", "伤寒论")
