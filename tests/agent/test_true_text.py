"""What a model says truly reaches the reader, once."""

import pytest
from msgspec.structs import replace

from ragcore import Library
from ragcore.agent.gates import support
from ragcore.answers.draft import Claim, Quote
from ragcore.question.understand import understand
from ragcore.settings import ModelChoice
from tests.scripted import says

CLAUSE = "虚劳虚烦不得眠"


@pytest.fixture
def roomy(sampler, server):
    return Library(model=ModelChoice(context=16_000))


def test_a_quotation_that_two_statements_share_is_printed_once(roomy, server):
    def answer(request):
        first, other, last = says(("书中用酸枣仁汤。", CLAUSE), ("另有一条。", "心中烦"), ("见于虚劳。", CLAUSE))(
            request
        )["claims"]
        return {"claims": [first, last | {"quotes": last["quotes"] + other["quotes"]}], "facts": []}

    server.script(answer=answer)
    text = roomy.ask("失眠心烦，不得眠，不得卧，古书用什么方").text
    assert text.count(CLAUSE) == 1 and "见于虚劳。[1]" in text


def test_a_repaired_summary_brings_its_quotation_and_reaches_the_judge(roomy, server):
    summary = "书中也用黄连阿胶汤。"
    repairs = []

    def answer(request):
        repairs.append(says((summary, "心中烦，不得卧，黄连阿胶汤主之"))(request))
        return says(("书中用酸枣仁汤。", CLAUSE), summary=summary)(request)

    server.script(answer=answer, repair=lambda _: repairs[0])
    found = roomy.ask("失眠心烦，不得眠，不得卧，古书用什么方")
    assert [request.stage for request in server.requests[-2:]] == ["repair", "support"]
    assert found.summary == summary and summary in server.requests[-1].text
    assert any("黄连阿胶汤" in citation.quote for citation in found.citations)


def test_a_choice_is_said_once_and_its_question_is_sent_once(roomy, server):
    stem = "《金匮要略》治虚劳虚烦不得眠用何方？"
    server.script(answer=says(("书中用酸枣仁汤。", CLAUSE), summary="選A。书中用酸枣仁汤。", choice="A"))
    assert roomy.ask(f"{stem}\nA. 酸枣仁汤\nB. 麻黄汤").summary == "选 A。书中用酸枣仁汤。"
    assert server.requests[-1].text.count(stem) == 1


def test_an_english_answer_has_no_chinese_advice(roomy, server):
    server.script(answer=says(("The book uses Suanzaoren Tang (酸枣仁汤).", CLAUSE)))
    answer = roomy.ask("I have insomnia, what can I do?")
    assert answer.mode == "model" and "在家" not in answer.text


@pytest.mark.parametrize(
    ("passage", "statement", "question"),
    [
        ("大黄非不可用，但须审其虚实。", "作者认为大黄可以用，但要辨明虚实。", "大黄"),
        ("黄连用吴茱同炒。", "书中的黄连用吴茱萸炒过。", "黄连"),
        ("夜不食姜者，夜主阖而姜主辟也。", "夜间主闭合，姜主开散。", "生姜"),
        ("夜不食姜者，夜主阖而姜主辟也。", "这段话没有把姜比作砒霜。", "晚上吃姜赛砒霜吗"),
    ],
)
def test_a_true_statement_passes(sampler, passage, statement, question):
    with sampler.open() as snapshot:
        cited = replace(next(snapshot.containing(CLAUSE)), text=passage)
        claim = Claim((Quote(cited, passage),), statement, by_model=True)
        assert support.faults(claim, [cited.row], snapshot, understand(question, snapshot)) == []
