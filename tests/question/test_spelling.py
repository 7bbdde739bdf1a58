import json
from pathlib import Path

import pytest

from ragcore.question.spelling import respell


@pytest.fixture
def respelled(sampler):
    with sampler.open() as snapshot:
        yield lambda question: respell(question, snapshot)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("咳漱怎么治", "咳嗽怎么治"),
        ("黄氏的功效", "黄芪的功效"),
        ("貴枝湯的組成", "桂枝汤的組成"),
        ("六位地黄丸治什么", "六味地黄丸治什么"),
        ("当贵有什么功效", "当归有什么功效"),
        ("ST36穴在哪", "足三里穴在哪"),
        ("guì zhī tāng的组成", "桂枝汤的组成"),
        ("Where is LI-4?", "合谷穴的位置在哪里"),
        ("CV24", "承浆穴有什么功效"),
        ("Shanghan Lun clause 12", "《伤寒论》第12条"),
        ("how do I treat insomnia", "失眠怎么治"),
        ("headache but no fever", "头痛，没有发烧怎么治"),
    ],
)
def test_a_question_is_respelled(respelled, typed, read):
    assert respelled(typed).text == read


@pytest.mark.parametrize(
    "question",
    ["黄氏曰这句话出自哪里", "两只眼睛通红怎么办", "人身有多少经脉", "白纸能入药吗", "我做了CT，B12偏低", "ST99在哪"],
)
def test_a_question_that_is_right_is_left_alone(respelled, question):
    assert (respelled(question).text, respelled(question).changes) == (question, ())


def test_no_development_question_on_the_books_is_changed(respelled):
    files = (Path(__file__).parents[2] / "eval" / "dev" / f"{name}.jsonl" for name in ("lay", "study", "tasks"))
    questions = [json.loads(line)["question"] for file in files for line in file.read_text("utf-8").splitlines()]
    assert len(questions) > 300
    assert [question for question in questions if respelled(question).changes] == []


def test_the_answer_says_how_the_question_was_read(sampler):
    answer = sampler.ask("贵枝汤的组成")
    assert answer.text.startswith("已把“贵枝汤”理解为“桂枝汤”")
    assert answer.citations[0].passage.book.title == "伤寒论"


def test_an_english_question_is_answered_under_an_english_line_that_names_what_was_not_understood(sampler):
    answer = sampler.ask("ingredients of gui zhi tang for astronauts")
    first = answer.text.splitlines()[0]
    assert first.startswith("Read as 桂枝汤的组成") and "astronauts" in first
    assert answer.citations and answer.fit == "partial"


def test_an_english_question_with_no_name_is_told_what_would_work(sampler):
    answer = sampler.ask("what is the capital of Peru")
    assert answer.status == "abstained" and "gui zhi tang" in answer.text
