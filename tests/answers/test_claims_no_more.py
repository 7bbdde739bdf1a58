"""Where a tool cannot be sure, it says less."""

import pytest

from ragcore.agent.gates.unquoted import say_unquoted
from ragcore.answers.draft import Claim, Draft, Quote
from ragcore.answers.excerpts import Page
from ragcore.knowledge.cases.citing import Clause
from ragcore.knowledge.cases.matching import _is_a_namesake
from ragcore.lexicon.findings import read_findings
from ragcore.question.understand import understand


def said(answer):
    return "\n".join(block.text for block in answer.blocks)


@pytest.mark.parametrize(
    ("question", "lacking"),
    [("桂枝汤里为什么不用黄连", "“黄连”"), ("柯韵伯怎么看桂枝汤", "“柯琴”"), ("张仲景的桂枝汤为什么要喝粥", "")],
)
def test_what_no_quotation_has_is_named(sampler, question, lacking):
    with sampler.open() as snapshot:
        passage = next(snapshot.containing("啜热稀粥"))
        draft = Draft((Claim((Quote(passage, passage.text),)),))
        told = say_unquoted(draft, understand(question, snapshot))
    assert told == (f"下面的引文里没有找到{lacking}。" if lacking else "")


def test_overlapping_quotations_become_one(sampler):
    with sampler.open() as snapshot:
        passage = next(snapshot.containing("啜热稀粥"))
    page = Page()
    for start in (0, 20):
        page.add("", Quote(passage, passage.text[start : start + 40]), always=True)
    assert [quote.text for quote in page.quotes] == [passage.text[:60]]


@pytest.mark.parametrize(
    ("question", "true", "false"),
    [
        ("有没有真寒假热的古代医案？", "医案", "探病之法"),
        ("柯琴如何解释厥阴病提纲？", "不能确定", "没有找到柯琴"),
        ("如何理解“阳气者，烦劳则张”？", "李中梓的注解，以及李杲", "吴谦的注解"),
        ("《温病条辨》有哪几个承气汤？", "可能不全", "一类的有"),
        ("伤寒阳脉涩阴脉弦腹中急痛，服小建中汤不差者用什么？", "小柴胡汤", "脉细"),
        ("猪苓汤与黄连阿胶汤如何鉴别？", "白芍、鸡子黄", "白芍、鸡蛋"),
        ("男，52岁，头痛在巅顶，干呕吐涎沫，手足不温，舌淡苔白滑，脉沉弦，用何方？", "吴茱萸汤", "干姜人参半夏丸"),
        ("女，40岁，带下色白量多清稀，倦怠便溏，舌淡苔白脉缓，请辨证选方", "完带汤", "胎寒"),
        ("《脾胃论》共有几卷？", "3 卷", "另见"),
        ("骨碎补如何炮制？", "铜刀", "久泄"),
        ("栀子豉汤的禁例是什么？", "旧微溏", "妄投补剂"),
        ("膈下逐瘀汤的组成和剂量", "积聚一症", "通窍活血汤"),
        ("请背诵十九畏歌", "没有找到“十九畏”", "甘草反大戟"),
        ("《温病条辨》白虎汤四禁是什么？", "不可与也", "温病禁"),
    ],
)
def test_an_answer_says_what_is_true(full, question, true, false):
    text = said(full.ask(question))
    assert true in text
    assert false not in text


def test_two_members_in_one_clause_are_quoted_once(full):
    assert said(full.ask("阴阳毒的症状和治法是什么？")).count("阳毒之为病") == 1


def test_a_man_copied_twice_is_quoted_once(full):
    assert said(full.ask("柯琴如何解释厥阴病提纲？")).count("是少阳使然也") == 1


def test_a_formula_that_only_shares_the_name_is_not_quoted(full):
    with full.open() as snapshot:

        def is_a_namesake(formula, words):
            passage = next(p for p in snapshot.containing(words) if formula in p.address)
            return _is_a_namesake(Clause(passage, passage.text, read_findings(passage.text), formula), snapshot)

        assert is_a_namesake("交泰丸", "升阳气泻阴火")
        assert not is_a_namesake("膈下逐瘀汤", "灵脂二钱")
