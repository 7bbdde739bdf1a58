"""What a model says truly reaches the reader, once."""

import pytest
from msgspec.structs import replace

from ragcore import Library
from ragcore.agent.chat_model.wording import presented
from ragcore.agent.gates import support
from ragcore.answers.draft import Claim, Draft, Quote
from ragcore.question.understand import understand
from ragcore.safety.hidden import mentions, sure_mentions
from ragcore.safety.warnings import hazards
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
        ("半夏、竹茹、枳实、生姜。", "方中有半夏，没有茯苓、大枣。", "温胆汤"),
        ("是为胃强而脾弱。", "这里以胃强脾弱立论；没有找到柯琴的注解。", "脾约"),
        ("食入即吐，湿热结饮。", "食入即吐，复诊认为湿热结饮。", "呕吐"),
        ("女子七岁，肾气盛。二七而天癸至。", "女子七岁肾气盛，十四岁天癸至。", "天癸"),
        ("循下焦而渗入膀胱焉。", "The lower burner separates off fluid and drains it into the bladder.", "三焦"),
    ],
)
def test_a_true_statement_passes(sampler, passage, statement, question):
    with sampler.open() as snapshot:
        cited = replace(next(snapshot.containing(CLAUSE)), text=passage)
        claim = Claim((Quote(cited, passage),), statement, by_model=True)
        assert support.faults(claim, [cited.row], snapshot, understand(question, snapshot)) == []


def _cited(snapshot, text):
    return replace(next(snapshot.containing(CLAUSE)), text=text)


@pytest.mark.parametrize(
    "statement", ["没有人参就用党参。", "没有找到别的注解，柯琴认为是胃强。", "七岁的孩子可以服用。"]
)
def test_an_absence_or_an_age_excuses_nothing_else(sampler, statement):
    with sampler.open() as snapshot:
        cited = _cited(snapshot, "是为胃强而脾弱。")
        assert support.faults(Claim((Quote(cited, cited.text),), statement, by_model=True), [cited.row], snapshot)


def test_no_claim_stands_under_the_heading_of_another(sampler):
    with sampler.open() as snapshot:
        cited = _cited(snapshot, "水走肠间，谓之痰饮；水流胁下，谓之悬饮。")
        said = [("水在肠间。", "痰饮"), ("水在胁下。", "悬饮"), ("都是水饮。", "")]
        claims = tuple(Claim((Quote(cited, cited.text),), *parts, by_model=True) for parts in said)
        text = presented(Draft(claims), understand("四饮是什么", snapshot), snapshot).text
    assert "悬饮\n水在胁下。[1]\n\n另见\n都是水饮。[1]" in text and text.count(cited.text) == 1


@pytest.mark.parametrize(("words", "speaker"), [("此穴无所不治。", "孙思邈"), ("年少者不宜多灸。", "")])
def test_a_speaker_is_credited_only_where_the_text_names_him(sampler, words, speaker):
    with sampler.open() as snapshot:
        cited = _cited(snapshot, "孙思邈曰：此穴无所不治。按此穴最为要紧。年少者不宜多灸。")
        claim = Claim((Quote(cited, words, speaker="孙思邈"),), "书中论灸。", by_model=True)
        answer = presented(Draft((claim,)), understand("膏肓", snapshot), snapshot)
    assert answer.citations[0].speaker == speaker
    assert f"——{speaker}{'，见' * bool(speaker)}《{cited.book.title}》" in answer.text


def test_a_claim_with_a_remedy_unfit_for_the_asker_is_sent_for_repair(roomy, server):
    server.script(answer=says(("书中用酸枣仁汤，也可加朱砂。", CLAUSE)), repair=says(("书中用酸枣仁汤。", CLAUSE)))
    answer = roomy.ask("我失眠，虚烦不得眠，怎么办")
    assert answer.mode == "model" and "书中用酸枣仁汤。" in answer.text and "朱砂" not in answer.text
    assert "不适合这位提问者" in server.requests[-2].text


def test_a_name_that_several_formulas_share_hides_no_sure_drug(full):
    with full.open() as snapshot:
        assert mentions("黄芪汤", snapshot) and not sure_mentions("黄芪汤", snapshot, None)
        assert all(sure_mentions(name, snapshot, None) == mentions(name, snapshot) for name in ("十枣汤", "木防己汤"))


@pytest.mark.parametrize(("asked", "is_warned"), [("怎么区分", False), ("能一起吃吗", True)])
def test_formulas_that_are_only_compared_do_not_clash(sampler, asked, is_warned):
    with sampler.open() as snapshot:
        found = hazards(understand(f"附子泻心汤和半夏泻心汤{asked}", snapshot), snapshot)
    assert any("十八反" in hazard.text for hazard in found) == is_warned
