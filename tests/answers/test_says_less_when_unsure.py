"""A label, a note or a count that may be false is left out."""

import pytest

from ragcore.safety.practices import to_correct


def said(answer):
    return "\n".join([answer.summary, *(b.text for b in answer.blocks), *(note.text for note in answer.notes)])


@pytest.mark.parametrize(
    ("text", "is_corrected"),
    [
        ("少阴病，吐利躁烦，四逆者死。", True),
        ("汗出而脉脱者不治", True),
        ("刺中五脏胆皆死", False),
        ("脉浮大者，不可下，下之则死。", False),
        ("腹痛呕吐，巴豆过多者死。", False),
        ("阴虚则病，阴绝则死。", False),
        ("得守者生，失守者死。", False),
    ],
)
def test_only_a_prognosis_is_called_out_of_date(text, is_corrected):
    assert any(practice.name == "prognosis" for practice in to_correct(text)) == is_corrected


def test_a_classical_disease_gets_no_home_care_for_another(full):
    assert "在家：" not in said(full.ask("湿温有哪些治疗禁忌"))
    assert "在家：" in said(full.ask("头疼怎么治"))
    assert "在家：" in said(full.ask("腹泻怎么治"))
    assert "凉水擦身" not in said(full.ask("湿温怎么办"))


def test_the_rest_of_a_clause_is_no_comment(full):
    quotes = [c.quote for c in full.ask("尤在泾怎样注解狐惑").citations if c.passage.book.title == "金匮要略心典"]
    assert any("虫病" in quote for quote in quotes)
    assert not any(quote.startswith("蚀于上部") for quote in quotes)


def test_a_note_in_prose_is_not_a_formulas_verse(full):
    assert "歌诀见" not in said(full.ask("达原饮的歌诀"))


def test_a_formula_is_not_quoted_where_it_failed(full):
    answer = full.ask("老人五更泄泻，腰酸肢冷，不思饮食，脉沉迟，用什么方")
    assert "四神丸" in answer.summary
    assert not any("不效" in citation.quote for citation in answer.citations)


def test_signs_said_to_be_in_a_quotation_are_there(full):
    text = said(full.ask("男，60岁，心下有痰饮，胸胁支满，起则头眩，脉沉紧，辨证用方"))
    assert "原文另有：振水音" not in text
    assert "原文另有：口渴、呕吐" in text


@pytest.mark.parametrize("question", ["血证论主要讲什么", "《血證論》这本书讲的是什么？"])
def test_what_a_book_is_about(full, question):
    assert "论各种出血的专书" in full.ask(question).summary


def test_volumes_are_not_counted_where_a_heading_is_lost(full):
    summary = full.ask("医学心悟有几卷").summary
    assert "卷一到卷六" in summary
    assert "5 卷" not in summary


def test_an_absent_book_is_named_and_a_failed_treatment_is_not(full):
    text = said(full.ask("名医类案中治呃逆的案例"))
    assert "书库里没有《名医类案》" in text
    assert "处治：医用" not in text


def test_a_treatment_line_does_not_read_as_a_denial(full):
    text = said(full.ask("张锡纯治大气下陷的验案"))
    assert "处治：非" not in text
    assert "处治：仿用升陷汤" in text


def test_a_lost_character_is_no_missing_drug(full):
    text = said(full.ask("大黄䗪虫丸的组成和剂量"))
    assert "无此药" not in text
    assert "作二两" in text
