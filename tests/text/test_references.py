import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragcore.text.references import chapter_core, cores_meant, places


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("第96条", [("clause", (96,))]),
        ("第九十六條", [("clause", (96,))]),
        ("９６条", [("clause", (96,))]),
        ("第12至14条、第20条", [("clause", (12, 13, 14)), ("clause", (20,))]),
        ("七十七难", [("clause", (77,))]),
        ("卷之三第五篇", [("volume", (3,)), ("chapter", (5,))]),
        ("卷上", [("volume", (-1,))]),
        ("上卷", [("volume", (-1,))]),
        ("逆调论篇第三十四", [("chapter", (34,))]),
        ("第一条腿疼", []),
        ("两条", []),
        ("第一难受", []),
        ("八十一难经", []),
        ("共八十一篇，三十卷", []),
    ],
)
def test_numbered_places(text, found):
    assert [(place.kind, place.numbers) for place in places(text)] == found


@pytest.mark.parametrize(
    ("full", "short"),
    [("辨太陽病脈證並治上", "太阳病上篇"), ("逆调论篇第三十四", "逆调"), ("血痹虚劳病脉证并治第六", "血痹虚劳篇")],
)
def test_a_chapter_has_one_core_however_it_is_written(full, short):
    assert chapter_core(full) == chapter_core(short) != ""


def test_a_short_name_means_every_chapter_that_it_begins():
    assert cores_meant("太阳", {"太阳上", "太阳中", "阳明"}) == {"太阳上", "太阳中"}


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text("第卷条难篇一二十万两上下12-、至 ", max_size=30))
def test_any_text_gives_places_inside_it(text):
    assert all(0 <= place.span[0] < place.span[1] <= len(text) and place.numbers for place in places(text))
