"""An answer is about the very thing named, all of it, and is not cut short."""

import pytest
from msgspec.structs import replace

from ragcore.answers.broken_lines import with_sentences_finished
from ragcore.answers.draft import Claim, Draft, Quote
from ragcore.extract.recipes.tidying import tidied
from ragcore.lexicon.findings import read_findings
from ragcore.question.lists import asks_for_namesakes, illness_listed_for
from ragcore.safety.hidden import formula_drugs
from ragcore.safety.practices import practices_in

ESSAY = "# 试写医话\n## 论汗\n其人素来津液不足，脉又浮弦而细者，断乎不可发汗，汗之则渴。此人所易忽也。\n"


def quoted(answer):
    return "".join(citation.quote for citation in answer.citations).replace("\n", "")


@pytest.mark.parametrize(
    ("read", "name"), [("蜜丸", ""), ("属生姜泻心汤", "生姜泻心汤"), ("早服琼玉膏", "琼玉膏"), ("蜜煎", "蜜煎")]
)
def test_a_name_is_neither_a_form_nor_a_verb(read, name):
    assert tidied(read, frozenset()) == name


def test_the_last_drug_added_names_no_formula(full):
    with full.open() as snapshot:
        assert "丹皮汤" not in formula_drugs("银翘散去豆豉，加细生地、大青叶、元参、丹皮汤主之。", snapshot)


@pytest.mark.parametrize("part", ["其人素来津液不足，脉又浮弦而细者，断乎不", "可发汗，汗之则渴。"])
def test_a_quotation_crosses_a_line_broken_in_mid_sentence(sampler, write, part):
    sampler.ingest(write("试写医话.txt", ESSAY))
    with sampler.open() as snapshot:
        passage = next(snapshot.containing("汗之则渴"))
        passage = replace(passage, text=passage.text.replace("断乎不", "断乎不\n"))
        (quote,) = with_sentences_finished(Draft((Claim((Quote(passage, part),)),)), snapshot).quotes
    assert quote.text.replace("\n", "") == "其人素来津液不足，脉又浮弦而细者，断乎不可发汗，汗之则渴。"
    assert quote.text in passage.text


@pytest.mark.parametrize(
    ("question", "illness"),
    [
        ("治療黃疸的經方有哪些？", "黄疸"),
        ("金匮里哪些方治呕吐", "呕吐"),
        ("伤寒论治心悸用了哪些方", "心悸"),
        ("黄疸怎么治", ""),
    ],
)
def test_the_illness_of_a_list_is_read(question, illness):
    assert illness_listed_for(question) == illness


def test_a_list_of_namesakes_is_told_from_a_question_about_one():
    assert asks_for_namesakes("泻心汤有几种", "泻心汤")
    assert not asks_for_namesakes("泻心汤有哪些禁忌", "泻心汤")


@pytest.mark.parametrize(
    ("question", "told"),
    [
        ("治疗黄疸的经方有哪些", "茵陈蒿汤 栀子大黄汤 茵陈五苓散"),
        ("温病条辨中有哪几个承气汤", "宣白承气汤 护胃承气汤"),
        ("七方十剂分别是什么", "七方 十剂"),
        ("浮脉沉脉迟脉有何区别", "浮脉、沉脉、迟脉"),
        ("“无痰不作眩”是谁提出的", "朱震亨 略有不同"),
        ("“阳常有余，阴常不足”是谁提出的", "朱震亨"),
        ("柯琴如何解释桂枝汤", "没有找到柯琴"),
    ],
)
def test_all_that_was_asked_is_answered(full, question, told):
    text = full.ask(question).text
    assert [words for words in told.split() if words not in text] == []


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("成无己怎样注解半夏泻心汤", "半夏之辛"),
        ("当归头、身、尾功效有何不同", "破血"),
        ("芤脉的脉象和主病", "寸芤积血"),
        ("叶天士治痹的医案", "痹痛"),
        ("白虎汤的禁忌有哪些", "细者，不可与也"),
        ("少阳病为什么不可发汗", "少阳不可发汗"),
    ],
)
def test_the_words_that_answer_are_quoted(full, question, words):
    assert words in quoted(full.ask(question))


@pytest.mark.parametrize(
    ("question", "false"),
    [
        ("十九畏歌诀全文", "二十九难"),
        ("血府逐瘀汤出自哪本书", "余初时对症用方"),
        ("大陷胸汤和小陷胸汤怎么鉴别", "脉弱"),
        ("六味地黄丸的源流", "未见泽泻"),
        ("尤在泾如何解释肾气丸", "薯蓣最多"),
        ("程知对白虎汤的看法", "论别的方"),
    ],
)
def test_nothing_else_is_passed_off_as_it(full, question, false):
    assert false not in full.ask(question).text


@pytest.mark.parametrize("question", ["我拉肚子怎么办", "我产后恶露不尽怎么办", "我眼睛发黄怎么办"])
def test_the_opening_names_only_books_that_are_shown(full, question):
    answer = full.ask(question)
    opening = next(block.text for block in answer.blocks if block.kind == "text")
    shown = {answer.citations[block.n - 1].passage.book for block in answer.blocks if block.n and not block.aside}
    assert shown
    assert not [c for c in answer.citations if c.passage.book not in shown and f"《{c.passage.book.title}》" in opening]


def test_a_maxim_foretells_no_death():
    assert not practices_in("气盛则强，虚则衰，逆则病，绝则死矣。")
    assert practices_in("下利，脉绝不还者死。")


def test_a_white_coating_is_no_pale_tongue():
    assert read_findings("舌上白胎者").present == ("苔白",)
