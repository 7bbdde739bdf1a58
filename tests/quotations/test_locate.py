import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragcore.quotations.locate import ELISION_CHARS, locate
from ragcore.text import key

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)
prose = st.text("阴阳寒热虚实表里，。", min_size=1, max_size=40)


def found(quote, text):
    spans = locate(quote, text)
    return spans and [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("quote", "text", "expected"),
    [
        ("胃不和则卧不安。", "下经曰：胃不和，则卧不安，此之谓也。", ["胃不和，则卧不安"]),
        ("胸胁苦满 或咳", "胸脇苦滿，或欬者", ["胸脇苦滿，或欬"]),
        ("太阳病……名为中风", "太阳病，发热汗出者，名为中风。", ["太阳病", "名为中风"]),
        ("太阳病...汗出⋯中风", "太阳病，发热汗出者，名为中风。", ["太阳病", "汗出", "中风"]),
        ("……发热汗出……", "太阳病，发热汗出者", ["发热汗出"]),
        ("手足寒，脉细", "手足寒（一作冷），脉细", ["手足寒（一作冷），脉细"]),
        (
            "手足寒（一作冷），腹胀脉细",
            "手足寒（一作冷），腹胀（别本作满），脉细",
            ["手足寒（一作冷），腹胀（别本作满），脉细"],
        ),
        ("可发汗", "不可发汗。脉浮者，可发汗。", ["可发汗"]),
        ("为利", "莫不为利", ["为利"]),
        ("每次1.5克", "每次1.5克", ["每次1.5克"]),
    ],
)
def test_stands(quote, text, expected):
    assert found(quote, text) == expected


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("胃不和则睡不安", "胃不和则卧不安"),
        ("胃不和卧不安", "胃不和则卧不安"),
        ("胃不和则卧而不安", "胃不和则卧不安"),
        ("……，", "胃不和……，"),
        ("中风……太阳病", "太阳病，名为中风"),
        ("太……风", "太阳病，名为中风"),
        ("咽喉干燥者……可发汗", "咽喉干燥者，不可发汗"),
        ("咽喉……发汗", "咽喉干燥者，不可发汗"),
        ("脉浮不……发汗", "脉浮不可下，宜发汗"),
        ("可发汗", "咽喉干燥者，不可发汗"),
        ("桂枝芍药三两", "桂枝（一两） 芍药（三两）"),
        ("附子一枚甘草", "附子一枚（炮） 甘草"),
        ("手足寒（一作热）", "手足寒（一作冷）"),
        ("每次15克", "每次1.5克"),
        ("太阳病……中风", "太阳病" + "热" * (ELISION_CHARS + 1) + "中风"),
    ],
)
def test_does_not_stand(quote, text):
    assert locate(quote, text) is None


def test_a_fragment_is_taken_where_the_next_one_is_near():
    text = "太阳病" + "热" * (ELISION_CHARS + 1) + "太阳病，名为中风"
    assert locate("太阳病……中风", text) == [(len(text) - 8, len(text) - 5), (len(text) - 2, len(text))]


@quick
@given(prose, prose, prose)
def test_any_part_of_a_text_stands_in_it(before, quote, after):
    assert [key(words) for words in found(quote, before + quote + after) or [""]] == [key(quote)]


@quick
@given(prose, st.integers(0, 40))
def test_one_foreign_character_is_enough_to_fail(text, at):
    assert locate(text[:at] + "燥" + text[at:], text) is None


@quick
@given(st.text("阴阳不（）…，", max_size=10), st.text("阴阳不（）…，", max_size=30))
def test_spans_are_in_order(quote, text):
    edges = [edge for span in locate(quote, text) or [] for edge in span]
    assert edges == sorted(edges)


def test_an_elision_may_not_pass_over_the_negated_words_to_a_later_copy():
    assert locate("汗出恶风者……服之", "若脉微弱，汗出恶风者，不可服之，服之则厥逆。") is None


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("大枣……二枚", "大枣（十二枚）"),
        ("二枚擘", "大枣十二枚，擘"),
        ("甘草一两", "甘草一两半"),
        ("桂枝……二两", "桂枝三两，甘草二两"),
        ("发汗后……桂枝汤", "发汗后，不可更行桂枝汤"),
        ("可发汗", "咽喉干燥者不\n可发汗"),
        ("附子36克", "附子3~~6克"),
    ],
)
def test_no_cut_changes_a_number_or_loses_a_negation(quote, text):
    assert locate(quote, text) is None
