import pytest

from ragcore.lexicon import read_table
from ragcore.safety.notes import hazard, safety_notes


def notes(*shown, pregnant=False):
    found = safety_notes(shown, pregnant=pregnant)
    assert len({note.kind for note in found}) == len(found)
    return {note.kind: note.text for note in found}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("附子", "附子含乌头碱"),
        ("木香 附子", "附子含乌头碱"),
        ("丹砂", "朱砂含汞"),
        ("番木鱉", "马钱子"),
        ("宜四逆汤", "四逆汤中的生附子"),
        ("腎氣丸主之", "肾气丸中的附子"),
        ("朱砂安神丸", "朱砂含汞"),
        ("龙胆泻肝汤", "木通"),
    ],
)
def test_poisons_are_named(text, named):
    assert named in notes(text)["toxic_herb"]


@pytest.mark.parametrize("text", ["香附子", "地肤子", "四逆散", "知柏八味丸", "胃不和则卧不安", "刺入三分", "一两日"])
def test_look_alikes_get_no_note(text):
    assert notes(text) == {}
    assert hazard(text) == 0


@pytest.mark.parametrize("text", ["白附子", "当归四逆汤"])
def test_a_longer_name_is_its_own_drug(text):
    assert "乌头碱" not in notes(text)["toxic_herb"]


def test_pregnancy_needs_both_a_pregnancy_and_a_drug_or_point():
    assert "桃仁" in notes("桃仁", pregnant=True)["pregnancy"]
    assert "合谷" in notes("妊娠", "合谷")["pregnancy"]
    assert notes("桃仁") == notes("不孕，桃仁") == notes("白术", pregnant=True) == {}


def test_incompatible_drugs_must_share_a_quotation():
    assert "甘草与海藻" in notes("海藻、炙草")["incompatible"]
    assert notes("海藻", "甘草") == {}


def test_animals_and_measures():
    assert "犀角" in notes("清营汤")["protected_animal"]
    assert set(notes("桂枝三兩", "芍药三两")) == {"old_measures"}


@pytest.mark.parametrize(
    ("text", "level"), [("水銀一两", 1), ("咒曰", 1), ("烧人屎", 1), ("炮附子", 0.3), ("病人骨节疼", 0)]
)
def test_hazard(text, level):
    assert hazard(text) == level


def test_names_and_formulas_belong_to_classified_substances():
    table = read_table("safety.toml")
    parts = ("poisons", "pregnancy", "animals", "hazard", "incompatible")
    classified = " ".join([*table["incompatible"], *(names for part in parts for names in table[part].values())])
    assert {*table["names"], *table["formulas"]} <= set(classified.split())
