"""People at home are told when to see a doctor, and nothing that is false or about something else."""

import pytest

from ragcore.lexicon import lexicon
from ragcore.lexicon.findings import read_findings
from ragcore.lexicon.home_care import clinic_care, home_care

STOP = "先停用"
COMMON_SENSE = "今天的常识，不是古籍的话"


def test_every_complaint_has_one_line_on_seeing_a_doctor():
    assert sorted([*home_care(), *clinic_care()]) == sorted(concept.name for concept in lexicon().complaints)
    assert all(care.at_home and care.see_a_doctor for care in clinic_care().values())


def test_a_complaint_that_needs_a_doctor_says_which(full):
    assert "神经内科" in full.ask("我妈手抖怎么办").text


def test_a_child_gets_no_advice_on_drink(full):
    assert "咖啡" in full.ask("我睡觉磨牙怎么办").text
    text = full.ask("孩子睡觉磨牙怎么办").text
    assert "何时就医" in text and "咖啡" not in text


@pytest.mark.parametrize("question", ["吃了逍遥丸以后头晕是怎么回事", "黄芪水喝了嘴干正常吗", "喝了中药胃不舒服"])
def test_feeling_unwell_after_a_remedy_gets_no_recipe(sampler, question):
    answer = sampler.ask(question)
    assert STOP in answer.text and not answer.citations


@pytest.mark.parametrize(
    "question",
    ["枸杞吃了上火吗", "吃了六味地黄丸还是腰酸", "吃了火锅，今天一上午拉肚子好几趟，有什么方子", "头晕，吃了天麻头晕"],
)
def test_a_failure_a_food_or_a_mere_question_is_no_reaction(sampler, question):
    assert STOP not in sampler.ask(question).text


def test_a_student_is_warned_and_still_gets_the_clause(full):
    answer = full.ask("吃了麻黄汤以后心烦流鼻血是怎么回事")
    assert STOP in answer.text and answer.citations


def test_a_medicine_is_not_given_the_poison_of_a_like_name(full):
    answer = full.ask("肾气丸和六味地黄丸哪个适合怕冷的人")
    assert "白附子" not in answer.text + "".join(note.text for note in answer.notes)


@pytest.mark.parametrize("question", ["核桃吃了对肾好吗", "艾叶泡脚啥人不能泡"])
def test_what_the_lists_lack_is_not_denied(sampler, question):
    assert "里没有这" not in sampler.ask(question).text


def test_a_formula_does_not_head_the_passage_of_another(full):
    assert "八珍丸 治痛风" not in full.ask("尿酸高怎么办").text
    assert "【独活寄生汤】足跟痛" not in full.ask("脚后跟疼怎么办").text


def test_a_tight_chest_with_short_breath_is_no_sulking():
    assert "情志诱发" not in read_findings("胸闷气短").present
    assert "情志诱发" in read_findings("爱生闷气").present


def test_antibiotics_have_no_withdrawal(sampler):
    text = sampler.ask("不想吃抗生素了行吗").text
    assert "耐药" in text and "戒断" not in text


def test_a_story_is_no_history(full):
    text = full.ask("坐久了屁股那里有个肉球掉出来，擦的时候有血").text
    assert "源流" not in text and "何时就医" in text
    assert "源流" in full.ask("历代对痔疮的认识").text


def test_no_guessed_subject_follows_a_warning(full):
    answer = full.ask("想瘦快点，番泻叶天天喝行不")
    assert "不宜长期" in answer.text and not answer.citations


@pytest.mark.parametrize(
    "question", ["十女九寒是真的吗", "运动完能马上洗冷水澡吗", "蒙头睡觉有啥害处", "隔夜菜能不能吃"]
)
def test_a_habit_or_a_saying_gets_its_note(sampler, question):
    assert COMMON_SENSE in sampler.ask(question).summary


def test_a_note_on_a_habit_does_not_answer_a_complaint(sampler):
    assert COMMON_SENSE not in sampler.ask("抽烟咳嗽三个月了正常吗").summary


def test_a_habit_with_no_note_gets_no_stray_passages(full):
    answer = full.ask("天天戴帽子对身体好不好")
    assert answer.status == "abstained" and not answer.citations
