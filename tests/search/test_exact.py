import pytest

from ragcore import Library

FIRST, SECOND = "山有青岚其木必荣，" * 20 + "故夜半咳逆。", "青岚汤主之，" + "水有白石其流必清，" * 20 + "用3~6克。"


@pytest.fixture
def library(write):
    text = f"## 补阳青岚汤\n\n### 论\n\n{FIRST}\n\n{SECOND}\n\n### 方\n\n此方治夜咳。\n\n## 白石\n\n青岚所聚。"
    Library().ingest(write("甲.md", text))
    return Library()


def test_a_heading_is_found_once(library):
    found = library.occurrences("補陽青嵐湯")
    assert [passage.text for passage in found.passages] == [f"补阳青岚汤\n{FIRST}"]
    assert list(found.counts.values()) == [1]


def test_a_phrase_is_found_wherever_passages_divide_it(library):
    whole = FIRST + SECOND
    for before, after in [(2, 4), (7, 2), (3, 30), (30, 1), (25, 25)]:
        found = library.occurrences(whole[len(FIRST) - before : len(FIRST) + after])
        assert [passage.text for passage in found.passages] == [f"{FIRST}\n{SECOND}"], (before, after)


def test_a_phrase_neither_crosses_a_heading_nor_joins_two_numbers(library):
    assert not library.occurrences("治夜咳青岚所聚").passages
    assert not library.occurrences("用36克").passages
    assert library.occurrences("用3-6克").passages


def test_headings_follow_a_book_that_is_read_again(library, write):
    for heading in ("朝雾论", "夕霞论"):
        library.ingest(write("山居录.md", f"# 山居录\n\n## {heading}\n\n此篇论山中之气，凡人感之则病。\n"))
        assert [name for name in ("朝雾论", "夕霞论") if library.occurrences(name).passages] == [heading]
