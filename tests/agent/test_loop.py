import pytest

from ragcore import UsageError
from ragcore.agent.context import Context
from ragcore.agent.registry import TOOLS, call_tool, tool
from ragcore.question.understand import understand


def tools_of(answer):
    return [entry["tool"] for entry in answer.trace if "tool" in entry]


def test_a_question_passes_the_three_gates(sampler):
    answer = sampler.ask("上古的人为什么长寿")
    assert tools_of(answer) == ["searchClassicChunks", "rerank", "judgeNeedMoreEvidence"]
    assert [entry["gate"] for entry in answer.trace if "gate" in entry] == ["needRetrieval", "relevance", "support"]
    assert all(isinstance(entry["ms"], int) for entry in answer.trace)
    assert (answer.support, answer.fit) == ("full", "direct")
    assert "食饮有节" in answer.citations[0].quote


def test_facts_answer_without_a_search(sampler):
    answer = sampler.ask("桂枝汤的组成")
    assert (tools_of(answer), answer.recipes[0]["name"]) == (["formulaInfo", "judgeNeedMoreEvidence"], "桂枝汤")


def test_a_compound_question_is_split_and_each_part_answered(sampler):
    answer = sampler.ask("桂枝汤的组成是什么？麻黄汤治什么？")
    assert tools_of(answer) == ["rewriteQuery", *["formulaInfo", "judgeNeedMoreEvidence"] * 2]
    assert "芍药" in answer.citations[0].quote
    assert any("麻黄汤主之" in citation.quote for citation in answer.citations)


def test_a_follow_up_stays_with_its_own_question(sampler):
    with sampler.open() as snapshot:
        parts = understand("大承气汤怎么煎？哪个先下？桂枝汤的组成", snapshot).parts
        assert parts == ("大承气汤怎么煎？哪个先下", "桂枝汤的组成")
        assert not understand("我头晕是怎么回事？还有点耳鸣", snapshot).parts


def test_a_part_with_no_answer_is_named(sampler):
    answer = sampler.ask("桂枝汤的组成是什么？八珍汤治什么？")
    assert answer.fit == "partial"
    assert "八珍汤" in answer.summary.partition("没有找到")[2]


def test_a_side_of_a_comparison_that_the_first_search_missed_is_searched_for(sampler, write):
    chapters = [f"## 论{n}\n青痹者，其痛在肩，遇风则甚，青痹之状，{n}日乃已。" for n in "一二三"]
    sampler.ingest(write("痹论.md", "\n".join(["# 痹论", *chapters, "## 杂记\n腰重如带石，名曰赤痹。"])))
    answer = sampler.ask("青痹和赤痹有什么区别")
    assert all(any(side in citation.quote for citation in answer.citations) for side in ("青痹", "赤痹"))


def test_an_answer_that_only_comes_near_says_so(sampler):
    answer = sampler.ask("吃了阿莫西林以后咳嗽还是不好，怎么办")
    assert answer.fit != "direct"
    assert "现代" in answer.text


def test_a_step_limit_below_one_is_refused(sampler):
    with pytest.raises(UsageError, match="max_steps"):
        sampler.ask("失眠怎么治", max_steps=-1)


def test_too_little_evidence_brings_another_search(sampler):
    answer = sampler.ask("灵枢里“邪之所凑”的下一句是什么")
    searches = [entry["arguments"] for entry in answer.trace if entry.get("tool") == "searchClassicChunks"]
    assert [arguments.get("book") for arguments in searches] == [None, "全部"]


def test_no_search_goes_beyond_the_books_chosen(sampler):
    assert sampler.ask("“邪之所凑”的下一句是什么", books=["灵枢"]).status == "abstained"


def test_at_the_step_limit_it_answers_from_what_it_has(sampler):
    answer = sampler.ask("失眠怎么治", max_steps=1)
    assert (answer.status, {entry["step"] for entry in answer.trace if "step" in entry}) == ("answered", {1})


@pytest.mark.parametrize(("question", "status"), [("1+1=?", "direct"), ("我爸突然嘴歪了，半边身子动不了", "emergency")])
def test_some_questions_never_open_the_library(home, question, status):
    from ragcore import Library

    answer = Library().ask(question)
    assert (answer.status, tools_of(answer), answer.support, home.exists()) == (status, [], None, False)


@pytest.fixture
def context(sampler):
    with sampler.open() as snapshot:
        yield Context(snapshot, understand("失眠怎么治", snapshot))


@pytest.mark.parametrize(
    ("name", "arguments", "advice"),
    [
        ("search", "{}", "searchClassicChunks"),
        ("searchClassicChunks", '{"query": ', "query"),
        ("searchClassicChunks", "[]", "query"),
        ("searchClassicChunks", {"query": "不寐", "book": "伤汉论"}, "伤寒论"),
        ("searchClassicChunks", {"query": "？"}, "请给出"),
        ("rerank", "", "searchClassicChunks"),
    ],
)
def test_a_bad_call_returns_advice(context, name, arguments, advice):
    assert advice in call_tool(context, name, arguments)


def test_a_new_tool_is_one_function(context, monkeypatch):
    monkeypatch.setattr("ragcore.agent.registry.TOOLS", registry := dict(TOOLS))

    @tool("countBooks")
    def count_books(context: Context, dynasty: str) -> str:
        """数一数某个朝代的书。"""
        return str(sum(stored.book.dynasty == dynasty for stored in context.snapshot.books))

    assert registry["countBooks"].schema["required"] == ["dynasty"]
    assert call_tool(context, "countBooks", '{"dynasty": "清"}') == "2"
