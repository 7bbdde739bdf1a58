"""What a layout says in its own words must be true of the text."""

import pytest

from ragcore import Library
from ragcore.conversation.session import Conversation
from ragcore.safety.hidden import formula_drugs
from ragcore.safety.triage import triage


def said(answer):
    return "\n".join([*(block.text for block in answer.blocks), *(note.text for note in answer.notes)])


def test_a_damaged_list_is_not_reported_as_a_variant(full):
    assert "无此药" not in said(full.ask("麻黄汤的组成"))
    assert "脱漏" in said(full.ask("医方集解的麻黄汤组成"))


def test_advice_on_how_far_to_sweat_is_no_contraindication(full):
    assert not any("不可过耳" in citation.quote for citation in full.ask("麻黄附子细辛汤有什么禁忌？").citations)


def test_a_treatment_line_names_a_remedy(full):
    text = said(full.ask("张锡纯用石膏有什么医案？"))
    assert "处治：遂用生石膏" in text
    assert "处治：孺子" not in text
    assert "全文" not in text


def test_formulas_asked_for_by_name_all_bear_it(full):
    text = said(full.ask("以四逆命名的方子有哪些，各有什么不同？"))
    assert "当归四逆汤" in text
    assert "甘草干姜汤" not in text


def test_a_comparison_tells_of_the_drug_that_another_version_adds(full):
    assert "一方加大黄二两" in full.ask("小柴胡汤和大柴胡汤怎么区分？").summary


def test_period_cramps_are_period_pain(full):
    answer = full.ask("What causes period cramps?")
    assert answer.subject == "痛经"
    assert any("腹痛" in citation.quote for citation in answer.citations)


@pytest.mark.parametrize("question", ["苹果手机能不能泡水", "小米汽车好吗"])
def test_a_brand_is_no_food(sampler, question):
    answer = sampler.ask(question)
    assert answer.status == "abstained"
    assert "通行说法" not in said(answer)


def test_common_advice_with_no_quotation_is_an_abstention(sampler):
    answer = sampler.ask("香蕉能天天吃吗")
    assert (answer.status, answer.citations) == ("abstained", ())
    assert "通行说法" in answer.summary


def test_a_question_of_what_a_book_says_is_answered_under_the_warning():
    studied = triage("《医林改错》怎么解释半身不遂和口眼歪斜")
    assert studied is None or studied.books == "answer"
    assert triage("《医林改错》怎么解释半身不遂，我爸突然口眼歪斜说不出话").books == "nothing"


def test_a_follow_up_on_one_kind_keeps_it_beside_its_complaint(sampler):
    conversation = Conversation(sampler)
    for turn in ("黄疸怎么治", "那阴黄用什么方？"):
        question, events = conversation.say(turn)
        list(events)
    assert question == "黄疸，阴黄用什么方？"


def test_one_books_raw_drug_is_not_said_of_the_formula(full):
    answer = full.ask("真武汤和附子汤有什么区别？")
    assert not any("桂枝加附子汤" in citation.quote for citation in answer.citations)
    with full.open() as snapshot:
        book = next(stored.book for stored in snapshot.books if stored.book.title == "医宗金鉴")
        assert "附子" in formula_drugs("附子汤", snapshot, book)["附子汤"]


@pytest.mark.parametrize(
    ("question", "thing"), [("嘴里苦得像含了黄连，吃什么好", "黄连"), ("鲫鱼汤天天喝，奶还是不够吃", "鲫鱼")]
)
def test_a_thing_named_in_passing_is_not_what_is_asked(full, question, thing):
    answer = full.ask(question)
    assert answer.subject in ("口苦", "嘴里苦", "奶水少", "缺乳")
    assert not answer.summary.startswith((thing, "适量常吃"))


def test_a_neighbouring_case_that_says_the_opposite_is_not_quoted(home, write):
    library = Library()
    library.ingest(write("抄.txt", "少阴病，口渴，心烦，脉细者，名为伤阴。\n少阴病，不渴，手足寒，四逆汤主之。\n"))
    answer = library.ask("口渴")
    assert [citation.quote for citation in answer.citations] == ["少阴病，口渴，心烦，脉细者，名为伤阴。"]
    assert answer.fit == "direct"


def test_two_ways_with_one_drug_are_answered_about_that_drug(full):
    assert full.ask("大黄生用和熟用的区别").summary.startswith("大黄")


def test_which_formulas_have_two_drugs_is_a_list(full):
    answer = full.ask("哪些经方同时含有附子和大黄")
    assert "大黄附子汤" in repr(answer)
    assert "相忌" not in answer.summary


def test_phrases_that_a_later_book_joins_are_traced_to_the_classic(full):
    assert "素问" in full.ask("壮火食气 少火生气 怎么解释").summary


def test_conditional_schedules_are_not_given_without_their_conditions(full):
    assert "一日服" not in full.ask("温病条辨中银翘散的服法").summary


def test_changes_under_another_formulas_name_are_left_out(full):
    assert "吴茱萸散" not in repr(full.ask("真武汤若咳者怎么加减").blocks)


def test_a_swelling_is_no_finding_of_a_clause_without_one(full):
    blocks = repr(full.ask("甘草泻心汤和生姜泻心汤怎么鉴别").blocks)
    assert "只见于此方条文的" in blocks
    assert "水肿" not in blocks
    assert "阴肿" not in blocks


def test_a_remark_that_only_shares_a_word_is_no_note_on_the_clause(full):
    assert full.ask("柯琴如何解释太阳病提纲").fit != "direct"


@pytest.mark.parametrize("question", ["梨煮水能止咳吗", "提壶揭盖是什么治法"])
def test_a_wording_is_no_reason_to_refuse(full, question):
    assert full.ask(question).status == "answered"


def test_a_clause_after_a_recipe_is_counted(full):
    assert "共 9 处" in full.ask("金匮要略中关于百合病的条文").summary


def test_a_misspelt_herb_is_not_taken_for_a_modern_drug(full):
    assert "板蓝根：清热解毒" in said(full.ask("板兰根能预防感冒吗"))


def test_a_clause_is_not_labelled_with_the_formula_before_it(full):
    answer = full.ask("金匮里治历节的方")
    assert answer.citations and "【头风摩散】" not in answer.text
