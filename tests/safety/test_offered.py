import pytest

from ragcore.question.intent import Intent, Kind, Topic
from ragcore.safety.notes import offered_caution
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


def test_period_pain_is_named_but_a_late_period_is_not_taken_for_it():
    usual = triage("大姨妈来了肚子疼得厉害，有血块")
    assert "痛经" in usual.lines[0]
    assert "120" in usual.lines[0]
    assert "痛经" not in triage("月经推迟两周，肚子疼得厉害，有血块").lines[0]
