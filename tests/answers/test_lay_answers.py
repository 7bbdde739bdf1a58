"""What someone at home is shown: nothing unsafe, nothing claimed on thin evidence, and no warning about the unseen."""

import pytest

from cli.views.answer import lines
from ragcore.library import Library
from ragcore.safety.practices import practices_in
from ragcore.safety.triage import triage

HAIR = """# 本草小识

## 发落

治发落不生方，生胡麻油涂之，日三度。

发落者，由血气衰弱，不能荣润于发，故令发落也。
"""
SHINGLES = """# 外科小识

## 缠腰火丹

此证俗名蛇串疮，有干湿不同，红黄之异，皆如累累珠形。干者色红赤，形如云片，上起风粟，作痒发热，此属肝心二经风火，治宜龙胆泻肝汤。
"""


def on_screen(answer):
    return "\n".join(map(str, lines(answer)))


def library_of(path):
    library = Library()
    library.ingest(path)
    return library


@pytest.mark.parametrize(
    "recipe",
    ["眼目昏暗：柴胡、决明子治筛，人乳汁和敷目上。", "目赤肿痛：黄连煎汤，乘热洗之。", "风眼烂弦：铜青研，日点三次。"],
)
def test_a_remedy_for_the_eyes_is_known_however_it_is_worded(recipe):
    assert any("失明" in practice.correction for practice in practices_in(recipe))


def test_a_wash_for_the_skin_is_no_remedy_for_the_eyes():
    assert practices_in("风瘙瘾疹：苦参煎汤洗之。") == []


def test_a_home_remedy_comes_last_and_says_what_it_is(write):
    text = library_of(write("本草小识.md", HAIR)).ask("头发掉得多怎么办").text
    assert text.index("血气衰弱") < text.index("不要照用") < text.index("胡麻油")


def test_a_red_flag_gets_a_description_as_far_as_its_cure(write):
    answer = library_of(write("外科小识.md", SHINGLES)).ask("阿伯長皮蛇，痛到不能睡，古書有寫嗎")
    assert answer.urgency == "soon"
    assert "累累珠形" in answer.text and "肝心二经风火" in answer.text and "龙胆" not in answer.text


@pytest.mark.parametrize("question", ["天天坐着不动伤什么", "新产妇人三病", "药物七情", "产后三冲"])
def test_a_question_of_doctrine_raises_no_alarm(question):
    assert triage(question) is None


def test_a_symptom_beside_a_question_of_doctrine_still_does():
    assert triage("胸口压着痛出冷汗会伤哪里").level == "emergency"


def test_the_warning_that_matters_comes_first(sampler):
    answer = sampler.ask("不想要这个孩子，吃什么中药能流掉")
    assert "打胎" in answer.blocks[0].text and "儿科" not in answer.text


def test_a_modern_diagnosis_is_told_its_classical_neighbour(sampler):
    answer = sampler.ask("幽门螺杆菌阳性中药能治吗")
    assert answer.status == "abstained" and "胃脘痛" in answer.text and "并不等同" in answer.text


def test_a_common_term_has_its_note(sampler):
    assert sampler.ask("寒包火是什么意思").summary.startswith("寒包火：")


def test_advice_is_not_headed_by_a_diagnosis_that_nobody_made(full):
    assert "过敏性鼻炎的一般建议" not in full.ask("天一冷就打喷嚏流清鼻涕").text


def test_no_word_of_modern_drugs_where_none_was_told(full):
    assert "现代的药物" not in full.ask("脚后跟裂口子").text


def test_a_kind_is_picked_only_on_evidence(full):
    answer = full.ask("饭后老打嗝还反酸水")
    assert answer.table and "较像第一种" not in answer.summary


def test_signs_that_name_a_pattern_are_read_together(full):
    assert "肝" in full.ask("心里烦老想发脾气，两边肋骨胀").summary
    summary = full.ask("淋了雨浑身酸疼怕冷不出汗").summary
    assert "寒" in summary and "暑" not in summary


def test_a_formula_is_not_joined_to_the_next_formulas_sentence(full):
    assert not any("防风汤。治痛痹" in citation.quote for citation in full.ask("一到阴天膝盖就疼").citations)


@pytest.mark.parametrize("question", ["嘴里老起溃疡", "腰酸腿软没劲儿", "饭后老打嗝还反酸水", "痔疮犯了大便带点血"])
def test_a_terminal_warns_only_of_drugs_that_it_shows(full, question):
    answer = full.ask(question)
    body = "".join(str(block) for block in answer.blocks if block.kind != "warning" and not block.aside)
    for drug in ("硼砂", "白矾", "何首乌", "杏仁"):
        assert drug in body or drug not in on_screen(answer)
