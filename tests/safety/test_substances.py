import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ragcore.safety.practices import practices_in
from ragcore.safety.situations import situation
from ragcore.safety.substances import Grade, opposed_in, opposed_pairs, substances_in
from ragcore.safety.wordlists import safety_table


def names(text):
    return [mention.substance.name for mention in substances_in(text)]


@pytest.mark.parametrize(
    ("text", "name", "grade"),
    [
        ("木香 附子", "附子", Grade.GUARDED),
        ("附子（一枚，炮，去皮）", "附子", Grade.GUARDED),
        ("附子（一枚，生用，去皮）", "生附子", Grade.DEADLY),
        ("附子（生姜汁炒）", "附子", Grade.GUARDED),
        ("白附子", "白附子", Grade.TOXIC),
        ("真朱", "朱砂", Grade.DEADLY),
        ("水粉", "铅粉", Grade.DEADLY),
        ("番木鱉", "马钱子", Grade.DEADLY),
        ("土三七", "土三七", Grade.DEADLY),
        ("白果", "白果", Grade.TOXIC),
        ("Is Cinnabar safe?", "朱砂", Grade.DEADLY),
    ],
)
def test_a_poison_is_known_by_any_name_and_graded(text, name, grade):
    assert [(mention.substance.name, mention.substance.grade) for mention in substances_in(text)] == [(name, grade)]


@pytest.mark.parametrize("text", ["香附子", "地肤子", "金银花", "丸如巴豆大", "muskmelon", "胃不和则卧不安"])
def test_look_alikes_are_no_substance(text):
    assert names(text) == []


def test_both_verses_of_opposed_drugs_are_known():
    assert list(opposed_pairs(names("海藻、炙草"))) == [("十八反", "甘草", "海藻")]
    assert list(opposed_pairs(names("人参 五灵脂"))) == [("十九畏", "人参", "五灵脂")]
    assert list(opposed_pairs(names("人参 甘草"))) == []


def test_drugs_are_opposed_only_within_one_remedy():
    assert list(opposed_in("附子（一枚。炮） 半夏（半升） 粳米")) == [("十八反", "附子", "半夏")]
    for text in ("太阴头痛，半夏为主；少阴头痛，附子为主", "加半夏，或加附子", "甘草，反甘遂、海藻"):
        assert list(opposed_in(text)) == []


@pytest.mark.parametrize(
    ("text", "practice"),
    [
        ("烧人屎灰傅之", "filth"),
        ("用帛一条，紧缠其项颈", "strangling"),
        ("以针挑破", "cutting"),
        ("凡汤火伤，慎勿以冷水淋之", "no_cooling"),
        ("汗出而脉脱者不治", "prognosis"),
    ],
)
def test_harmful_practices_are_found(text, practice):
    assert practice in [found.name for found in practices_in(text)]


@pytest.mark.parametrize("text", ["大便如羊屎", "病人骨节疼", "圣人不治已病治未病", "忌猪肉冷水", "手足心如烙"])
def test_ordinary_words_are_no_practice(text):
    assert practices_in(text) == []


@pytest.mark.parametrize(
    ("question", "group"),
    [
        ("孕20周", "pregnant"),
        ("两岁", "infant"),
        ("女儿8岁", "child"),
        ("85岁", "elderly"),
        ("在吃 華法林", "anticoagulant"),
    ],
)
def test_the_askers_situation_is_read(question, group):
    assert group in situation(question)


@pytest.mark.parametrize(
    ("question", "group"), [("不孕", "pregnant"), ("没有高血压", "hypertension"), ("kidney", "child")]
)
def test_what_is_denied_or_only_spelled_alike_is_not(question, group):
    assert group not in situation(question)


@given(st.text("附子生用（）岁个月孕周半两12 aconite", max_size=30))
def test_any_text_can_be_read(text):
    assert all(mention.word in text.replace("（", "(") for mention in substances_in(text))
    assert all(isinstance(word, str) for word in situation(text).values())


def test_every_warning_names_known_groups_and_fills_its_blanks():
    groups = {group for part in safety_table("situations").values() for group in part}
    groups |= {"remedy", "poison", "reaction", "sequel"}
    for warning in safety_table("warnings")["warnings"]:
        for when in (warning["when"], *warning.get("also", ())):
            assert {group for either in when for group in either.split("|")} <= groups
            assert all(int(blank) < len(when) for blank in re.findall(r"{(\d)}", warning["zh"] + warning["en"]))
