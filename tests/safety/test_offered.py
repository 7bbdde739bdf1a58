import pytest
from msgspec.structs import replace

from ragcore.question.intent import Intent, Kind, Topic
from ragcore.safety.notes import offered_caution, safety_notes
from ragcore.safety.offering import must_not_offer
from ragcore.safety.substances import substances_in
from ragcore.safety.triage import triage

BLOCKED_NOSE = (Topic(name="鼻塞", kind="complaint", terms=("鼻塞",)),)
OWN = Intent(question="我鼻塞怎么办", kind=Kind.GENERAL, topics=BLOCKED_NOSE)
SCHOLAR = Intent(question="古籍如何论述鼻塞", kind=Kind.MEANING, topics=BLOCKED_NOSE)


@pytest.mark.parametrize("text", ["石灰以酒渍三宿，服之", "盐卤一合，饮之"])
def test_a_caustic_is_kept_from_the_ill_and_not_from_a_scholar(text):
    assert must_not_offer(text, OWN)
    assert not must_not_offer(text, SCHOLAR)


@pytest.mark.parametrize(("drug", "harm"), [("麻黄", "血压"), ("苍耳子", "有毒")])
def test_the_caution_names_the_harm(drug, harm):
    assert harm in offered_caution(substances_in(drug))[0]
    assert not offered_caution(substances_in("麻黄根、茯苓"))


def test_asking_whether_to_give_a_poison_is_not_poisoning():
    assert triage("朱砂能给小孩压惊吗") is None


@pytest.mark.parametrize("told", ["小孩误吞朱砂能催吐吗", "孩子吃了朱砂，能给他喝牛奶吗"])
def test_a_poison_that_was_taken_still_is(told):
    assert triage(told).level == "emergency"


def test_period_pain_is_no_emergency_but_a_late_period_is_not_taken_for_it():
    usual = triage("大姨妈来了肚子疼得厉害，有血块")
    assert usual is None or (usual.level, usual.books) == ("soon", "quotations")
    assert triage("月经推迟两周，肚子疼得厉害，有血块").level == "emergency"
    assert triage("来月经肚子疼，大出血，人快晕了").level == "emergency"


@pytest.mark.parametrize(
    "text", ["花蜘蛛捣烂酒服", "脐疮，草纸烧灰敷之", "生芝麻嚼烂涂之", "生鸡血乘热饮之", "茶子末吹鼻", "二陈汤吐之"]
)
def test_a_harmful_home_remedy_is_not_offered(text):
    assert must_not_offer(text, OWN)


@pytest.mark.parametrize(
    ("text", "question"), [("大豆以酒煮，顿服", "我怀孕了，鼻塞怎么办"), ("贝母为末，入蜜抹之", "婴儿鼻塞怎么办")]
)
def test_wine_and_honey_are_kept_only_from_those_they_harm(text, question):
    assert must_not_offer(text, Intent(question=question, kind=Kind.TREATMENT, topics=BLOCKED_NOSE))
    assert not must_not_offer(text, OWN)


def test_a_drug_that_is_harmful_alone_is_cautioned_only_where_it_is_named():
    (named,) = substances_in("槟榔")
    assert "口腔癌" in offered_caution([named])[0]
    assert not offered_caution([replace(named, formula="四磨汤")])


def test_a_question_on_the_text_gets_a_brief_note():
    shown = [substances_in("巴豆、朱砂")]
    (brief,), (whole,) = safety_notes(shown, textual=True), safety_notes(shown)
    assert brief.text == "巴豆、朱砂有毒，不可照方自用。"
    assert "含汞" in whole.text
