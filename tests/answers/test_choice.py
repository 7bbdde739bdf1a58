"""Multiple-choice questions, written for these tests, on the sampler."""

import pytest

from ragcore.knowledge.choice.contrasts import contradictions
from ragcore.question.book_words import in_book_words
from ragcore.question.options import asks_for_the_wrong_one, parse_options
from ragcore.question.statements import statements_of
from ragcore.text import key

SLEEPLESS = "少阴病，心中烦，不得卧，宜用哪首方？A.真武汤 B.黄连阿胶汤 C.四逆汤 D.桂枝汤"


@pytest.mark.parametrize(
    "question",
    [
        "久坐伤什么？\nA. 血\nB. 气\nC. 肉",
        "久坐伤什么？A.血B.气C.肉",
        "久坐伤什么？(A)血 (B)气 (C)肉",
        "久坐伤什么？（Ａ）血（Ｂ）气（Ｃ）肉。",
        "久坐伤什么？Ａ、血；Ｂ、气；Ｃ、肉",
        "久坐伤什么？ a) 血 b) 气 c) 肉",
        "久坐伤什么？ A 血 B 气 C 肉",
        "久坐伤什么？\nA．血\nB．气\nC．肉\n请问选哪个",
    ],
)
def test_options_are_read_however_they_are_labelled(question):
    exam = parse_options(question)
    assert exam.stem == "久坐伤什么？"
    assert [(option.letter, option.text) for option in exam.options] == [("A", "血"), ("B", "气"), ("C", "肉")]


def test_letters_in_the_stem_and_in_options_are_no_labels():
    exam = parse_options("缺维生素A、夜盲，古称\nA. 雀目\nB. 缺维生素C的青盲\nC. 目翳")
    assert exam.stem == "缺维生素A、夜盲，古称"
    assert [option.text for option in exam.options] == ["雀目", "缺维生素C的青盲", "目翳"]


@pytest.mark.parametrize(
    "question",
    [
        "维生素A和B超有什么关系",
        "维生素A、B、C都缺怎么办",
        "缺维生素A、维生素B、维生素C、钙，中医怎么看",
        "吃了维生素 A 和维生素 B 还有维生素 C 还是失眠",
        "我是A型血，做了B超和CT，失眠怎么治",
        "Is a cold a bad thing, e.g. for a child?",
        "A.血 B.气 C.肉",
    ],
)
def test_an_ordinary_question_has_no_options(question):
    assert parse_options(question) is None


@pytest.mark.parametrize(
    ("stem", "wrong"),
    [
        ("有关五劳，下列何者錯誤？", True),
        ("下列哪味药不是桂枝汤的组成", True),
        ("五劳所伤不包括", True),
        ("桂枝汤中没有的药是（ ）", True),
        ("太阳病误下，不得卧，下列何者正确？", False),
        ("「胃不和则卧不安」出自哪一篇？", False),
    ],
)
def test_whether_the_wrong_option_is_wanted(stem, wrong):
    assert asks_for_the_wrong_one(stem) is wrong


@pytest.mark.parametrize(
    ("question", "choice", "deciding"),
    [
        (SLEEPLESS, "B", "心中烦，不得卧，黄连阿胶汤主之"),
        (
            "依《素問．靈蘭秘典論》，何者為「將軍之官，謀慮出焉」？\nA. 心\nB. 膀胱\nC. 三焦\nD. 肝",
            "D",
            "肝者，将军之官",
        ),
        (
            "依《素问》，下列何者正确？(A)久视伤骨，久卧伤筋(B)久立伤血，久行伤肉(C)久坐伤肉，久立伤骨",
            "C",
            "久坐伤肉，久立伤骨",
        ),
        (
            "依《素问·灵兰秘典论》，下列何者错误？A.心者君主之官 B.肺者相傅之官 C.肝者中正之官 D.膀胱者州都之官",
            "C",
            "肝者，将军之官",
        ),
    ],
)
def test_the_deciding_passage_is_shown(sampler, question, choice, deciding):
    answer = sampler.ask(question)
    assert (answer.status, answer.choice, answer.support) == ("answered", choice, "full")
    assert any(key(deciding) in key(citation.quote) for citation in answer.citations)
    assert all(citation.quote in citation.passage.text for citation in answer.citations)
    assert "searchClassicChunks" in [step.get("tool") for step in answer.trace]


def test_options_that_are_equally_borne_out_are_left_undecided(sampler):
    answer = sampler.ask("依《素问》，下列何者正确？A.心者君主之官 B.肺者相傅之官 C.肝者将军之官")
    assert (answer.status, answer.choice, answer.fit) == ("answered", None, "related")
    assert "不足以判定" in answer.text
    assert "君主之官" in answer.citations[0].quote


def test_a_chosen_book_shuts_out_the_others(sampler):
    answer = sampler.ask(SLEEPLESS, books=["金匮要略"])
    assert {citation.passage.book.title for citation in answer.citations} <= {"金匮要略"}


@pytest.mark.parametrize(
    "question",
    [
        "法国的首都是？A.巴黎 B.伦敦 C.柏林 D.罗马",
        "水的沸点是 A.一百度 B.九十度 C.八十度",
        "Which is a prime? A. 4 B. 6 C. 7",
        "依《青囊补遗》，久坐伤什么？A.血 B.气 C.肉",
    ],
)
def test_a_question_beyond_the_books_is_declined(sampler, question):
    answer = sampler.ask(question)
    assert (answer.status, answer.choice) == ("abstained", None)


def test_a_vignette_is_no_emergency_but_ones_own_father_is(sampler):
    options = "A.中风 B.历节 C.血痹"
    assert sampler.ask(f"患者突然昏倒，口眼歪斜，属于 {options}").status != "emergency"
    assert sampler.ask(f"我爸突然昏倒，口眼歪斜，是不是 {options}").status == "emergency"


ITEMS = "①久视伤血 ②久卧伤骨 ③久坐伤肉 ④久立伤气"


@pytest.mark.parametrize(
    ("question", "choice"),
    [
        (f"依《素问》，下列何者正确？{ITEMS}\nA. ①②\nB. ①③\nC. ②④\nD. ③④", "B"),
        (f"依《素问》，下列何者错误？{ITEMS} A.仅①② B.仅①③ C.仅②④ D.①②③④", "C"),
        ("下列哪味药不是桂枝汤的组成？A.芍药 B.生姜 C.麻黄 D.大枣", "C"),
        ("下列哪首方的组成含有附子？A.桂枝汤 B.麻黄汤 C.真武汤 D.小柴胡汤", "C"),
    ],
)
def test_items_and_recipes_decide(full, question, choice):
    answer = full.ask(question)
    assert (answer.choice, answer.fit) == (choice, "direct")


def test_an_option_stands_for_every_set_of_items_that_makes_it_right():
    exam = parse_options("下列正确的有几项？①甲 ②乙 ③丙 A. 1 B. 两项 C. ①③")
    statements = statements_of(exam.stem, exam.options)
    assert statements.texts == ("甲", "乙", "丙")
    assert statements.meanings == (({0}, {1}, {2}), ({0, 1}, {0, 2}, {1, 2}), ({0, 2},))


@pytest.mark.parametrize(("last", "picked"), [("以上都是", {0, 1}), ("以上皆非", set())])
def test_all_or_none_of_the_above_is_no_statement(last, picked):
    exam = parse_options(f"久坐伤什么？A.血 B.气 C.{last}")
    statements = statements_of(exam.stem, exam.options)
    assert (statements.texts, statements.meanings[-1]) == (("血", "气"), (picked,))


@pytest.mark.parametrize(
    ("statement", "found"),
    [("阳虚则外寒", []), ("阳虚则外热", ["opposite"]), ("阳虚则不外寒", ["denial"])],
)
def test_a_changed_word_contradicts_the_source(statement, found):
    assert [name for name, value in contradictions(statement, "经言阳虚则外寒阴虚").items() if value] == found


def test_figures_and_channels_are_put_in_the_books_words():
    assert in_book_words("35 歲").split() == ["三十五", "岁", "五七"]
    assert "足阳明" in in_book_words("胃經")


@pytest.mark.parametrize(
    "question",
    [
        "依《素问》，久坐伤什么？A.1 B.2 C.100",
        "依《素问》，久坐伤肉有几项正确？①久坐伤肉 ② A.①② B.① C.②",
        "依《素问》，久坐伤肉有几项正确？①久坐伤肉 ②久立伤骨 A.9 B.0 C.⑨",
        "依《素问》，久坐伤什么？(A)肉 (B)以上都是",
    ],
)
def test_a_malformed_question_still_gets_an_answer(sampler, question):
    assert sampler.ask(question).status in ("answered", "abstained")


def test_options_are_weighed_though_a_fact_tool_knows_the_stem(sampler):
    answer = sampler.ask("依《素问》，冬季养生应当如何？ A.夜卧早起 B.早卧晚起 C.早卧早起 D.无厌于日")
    assert "seasonAdvice" not in [step.get("tool") for step in answer.to_json()["trace"]]
