"""Everyday complaints: advice for home, and nothing from the books that is out of proportion."""

import pytest

from ragcore.lexicon import lexicon
from ragcore.lexicon.home_care import home_care

LABEL = "由模型整理，不是古籍的话"


def quoted(answer):
    return "".join(citation.quote for citation in answer.citations)


def test_all_advice_is_whole_and_for_a_complaint_of_the_lexicon():
    assert set(home_care()) - {concept.name for concept in lexicon().complaints} == set()
    assert all(care.at_home and care.see_a_doctor for care in home_care().values())


def test_advice_follows_the_summary(sampler):
    answer = sampler.ask("我头痛怎么办")
    summary, advice = [block.text for block in answer.blocks if block.kind == "text"]
    assert summary == answer.summary
    assert LABEL in advice and home_care()["头痛"].see_a_doctor in advice


@pytest.mark.parametrize("question", ["《伤寒论》里头痛怎么治", "我突然头痛得要炸开，还吐了", "我怀孕了，头痛怎么办"])
def test_no_general_advice_for_a_scholar_a_red_flag_or_a_pregnancy(sampler, question):
    assert LABEL not in sampler.ask(question).text


def test_drinking_is_warned_of_poisoning_and_gets_no_formula_by_a_nickname(full):
    answer = full.ask("酒喝多了怎么解酒")
    assert "酒精中毒" in answer.text and "侧卧" in answer.text
    assert "白虎汤" not in answer.summary


@pytest.mark.parametrize("question", ["晚上腿老抽筋怎么办", "小孩尿床怎么办"])
def test_a_mild_complaint_gets_nothing_of_a_grave_illness(full, question):
    answer = full.ask(question)
    assert answer.citations and LABEL in answer.text
    assert [word for word in ("霍乱", "回阳", "附子", "难救", "欲死") if word in quoted(answer)] == []


def test_formulas_of_another_illness_are_no_direct_answer(full):
    answer = full.ask("我想减肥怎么办")
    assert answer.fit != "direct" and "导痰汤" not in answer.summary


def test_a_pattern_is_not_named_for_a_finding_that_was_not_told(full):
    tired = "总觉得累，不想说话，动一动就出汗"
    answer = full.ask(tired)
    assert answer.matches[0]["formula"] == "补中益气汤" and "发热" not in answer.summary
    assert "气虚发热" in full.ask(f"{tired}，一劳累就发低烧").summary


def test_a_complaint_told_with_no_question_gets_advice(full):
    assert LABEL in full.ask("胃里反酸烧心").text
