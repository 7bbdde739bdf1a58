"""Questions of home life, through the whole library."""

import pytest

from ragcore.knowledge.formulas.cautions import is_no_warning
from ragcore.knowledge.remedies import accounts, remedy_named
from ragcore.knowledge.seasons import stretch_between
from ragcore.lexicon import read_table
from ragcore.lexicon.everyday import things
from ragcore.safety.practices import practices_in


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("咳嗽能吃梨吗", "要看情况"),
        ("咳嗽能吃梨嗎？", "要看情况"),
        ("风寒感冒能喝姜汤吗", "传统上是这样用的"),
        ("风热感冒能喝姜汤吗", "不宜"),
        ("孕妇能吃山楂吗", "不宜"),
        ("荷叶茶能减肥吗", "荷叶的传统用途见下"),
        ("尿毒症能吃苹果吗", "这种情况请先问医生"),
        ("板蓝根颗粒能预防流感吗", "没有可靠的证据"),
        ("熬中药用什么锅", "用砂锅"),
        ("湿气重吃什么食物好", "传统食疗"),
    ],
)
def test_the_answer_comes_first_and_says_who_wrote_it(sampler, question, opening):
    summary = sampler.ask(question).summary
    assert summary.startswith(opening)
    assert "模型整理" in summary


def test_a_question_about_a_book_gets_no_modern_note(sampler):
    assert "模型整理" not in sampler.ask("《神农本草经》说人参有什么好处").summary


def test_a_poisonous_food_is_warned_of_and_never_approved(sampler):
    answer = sampler.ask("发芽的土豆能吃吗")
    assert answer.blocks[0].kind == "warning"
    assert "可以适量吃" not in answer.text


def test_a_name_has_one_note():
    names = [name for thing in things() if thing.kind != "point" for name in thing.names]
    assert len(names) == len(set(names))


def test_a_denied_prohibition_is_no_caution():
    assert is_no_warning("此方乃天一生水之剂，无有不可用者。")
    assert not is_no_warning("不忌生冷，孕妇勿服。")


def test_anatomy_and_narrative_are_not_corrected():
    assert not practices_in("其上之骨，名曰天灵盖。")
    assert not practices_in("五绝，谓缢死、溺死、压死、魇死、产死也")
    assert practices_in("天灵盖（酥炙）一两")


def test_entries_keep_to_their_subject(full):
    with full.open() as snapshot:
        mutton = accounts(remedy_named("羊肉"), snapshot)
        assert mutton
        assert not any("羚羊（俗）" in account.passages[0].text for account in mutton)
        cautions = [c.text for account in accounts(remedy_named("枸杞"), snapshot) for c in account.cautions]
        assert not any("致伤元气" in text for text in cautions)


def test_every_stretch_that_a_custom_names_is_in_the_books(full):
    stretches = [ends for custom in read_table("everyday/customs.toml")["customs"] for ends in custom.get("quotes", ())]
    with full.open() as snapshot:
        assert [ends for ends in stretches if not stretch_between(*ends, snapshot)] == []


@pytest.mark.parametrize(
    "question", ["甘草的梢有什么用", "大黄为什么要后下", "吃了螃蟹以后浑身起疙瘩，痒得不行", "阴络伤的该针还是该灸"]
)
def test_a_note_is_not_given_for_what_it_does_not_answer(sampler, question):
    assert "everydayUse" not in [step.get("tool") for step in sampler.ask(question).trace]


def test_foods_are_followed_by_the_books_on_the_complaint(full):
    answer = full.ask("便秘吃什么水果好")
    assert answer.summary.startswith("传统食疗")
    assert any("大便" in citation.quote for citation in answer.citations)
