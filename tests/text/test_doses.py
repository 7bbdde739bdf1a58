import pytest
from hypothesis import given
from hypothesis import strategies as st

from ragcore.text import fold
from ragcore.text.doses import amount, doses, same_dose, weight
from ragcore.text.formula_names import formula_spans, is_formula_name, name_key, name_stem


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("芍药三两半夏半升", ["三两", "半升"]),
        ("乾薑（一兩半）", ["一两半"]),
        ("甘草一两百合七枚五味子半升", ["一两", "七枚", "半升"]),
        ("桂枝一两十六铢，煮取一升二合", ["一两十六铢", "一升二合"]),
        ("竹叶（二把）远志钱半", ["二把", "钱半"]),
        ("附子30公克，细辛３ｇ，黄芪15~30 g", ["30公克", "3g", "15~30 g"]),
        ("各等分，麝香少许", ["等分", "少许"]),
        ("这个方子十分有效，一分为二", []),
    ],
)
def test_doses_are_read_whole_and_no_further(text, found):
    assert [dose.text for dose in doses(text)] == found


@pytest.mark.parametrize("pair", [("半斤", "八两"), ("钱半", "一钱五分"), ("30g", "三十克"), ("十二枚", "12个")])
def test_spellings_of_one_dose_are_the_same(pair):
    assert same_dose(*pair)


@pytest.mark.parametrize("pair", [("十二枚", "二十枚"), ("三两", "三两半"), ("二三钱", "三钱"), ("一升", "一斤")])
def test_other_doses_differ(pair):
    assert not same_dose(*pair)


@given(st.text("一二十百两半钱分枚克g19.~、 夏零各拾", max_size=30))
def test_every_dose_stands_where_it_says_and_can_be_valued(text):
    for dose in doses(text):
        assert fold(text)[dose.start : dose.end] == dose.text
        assert same_dose(dose.text, dose.text)
        assert weight(dose.text) is None or amount(dose.text)


def test_formulas_are_found_in_running_text():
    text = "脉浮者，宜桂枝湯，不差，与小柴胡汤。渴者白虎加人参汤主之，姜汤下，水煎。"
    assert [fold(text)[a:b] for a, b in formula_spans(text)] == ["桂枝汤", "小柴胡汤", "白虎加人参汤"]


def test_names_have_one_spelling():
    assert name_key("黃耆建中湯方") == "黄芪建中汤"
    assert name_stem("理中圓") == name_stem("理中汤")
    assert is_formula_name("大定风珠", rare=True)
    assert not is_formula_name("炼蜜为丸")
