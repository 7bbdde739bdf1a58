"""Plain notes on common ideas, and other questions that ordinary people ask."""

import pytest

from ragcore.lexicon.notions import notions, notions_in
from ragcore.text import fold


def test_every_name_finds_its_own_note():
    for notion in notions():
        for name in notion.names:
            said = "".join(part.split("/")[0] for part in name.split("+"))
            assert notion in notions_in(fold(said))[0], name


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("肝火旺是不是肝有病", ["肝火旺"]),
        ("腎虛是什麼意思？", ["肾虚"]),
        ("舌头两边有齿印", ["齿痕舌"]),
        ("气虚和血虚怎么区分", ["气虚", "血虚"]),
        ("穴位到底是啥", ["穴位"]),
    ],
)
def test_the_notes_open_the_answer(sampler, question, names):
    summary = sampler.ask(question).summary
    assert [line.partition("：")[0] for line in summary.splitlines()[: len(names)]] == names
    assert "模型整理" in summary


def test_a_question_on_a_formula_gets_no_note(sampler):
    assert "不等于肾脏有病" not in sampler.ask("肾虚能吃六味地黄丸吗").summary


def test_foods_for_the_complaint_come_before_those_for_what_comes_with_it(sampler):
    summary = sampler.ask("感冒了怕冷，喝点什么好").summary
    assert summary.splitlines()[1].startswith("生姜")
    assert "榴莲" not in summary


@pytest.mark.parametrize("question", ["耳朵里嗡嗡响", "眼睛干涩看手机多了"])
def test_a_complaint_that_is_only_told_is_not_beyond_the_books(sampler, question):
    text = "".join(block.text for block in sampler.ask(question).blocks)
    assert "无关" not in text
    assert "现代医学" not in text


def test_asking_to_stop_a_drug_is_no_poisoning(sampler):
    answer = sampler.ask("血压高吃了中药能把降压药停了吗")
    assert answer.urgency is None
    assert "不要自行停药" in answer.blocks[0].text


@pytest.mark.parametrize("question", ["降压药吃了两倍，要停吗", "降压药停了三天，现在嘴歪了说话不清楚"])
def test_an_emergency_stays_one_and_warns_against_stopping(sampler, question):
    answer = sampler.ask(question)
    assert answer.status == "emergency"
    assert "不要自行停" in answer.blocks[0].text


def test_an_emergency_warns_against_any_other_risky_plan(sampler):
    with_plan, without = (sampler.ask(f"怀孕了{plan}现在大出血").blocks[0].text for plan in ("想打胎，", ""))
    assert len(with_plan.splitlines()) == len(without.splitlines()) + 1
