"""The reader of findings."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragcore.lexicon.findings import read_findings
from ragcore.lexicon.vocabulary import vocabulary
from ragcore.text import fold


@pytest.mark.parametrize(
    ("text", "present", "denied"),
    [
        ("怕冷发烧，不出汗，浑身疼，腰也疼，脉浮紧", "恶寒 发热 无汗 身痛 腰痛 脉浮 脉紧", ""),
        ("發熱，汗出，惡風，脈緩", "发热 汗出 恶风 脉缓", ""),
        ("胸胁、乳房、少腹胀痛", "胸闷 胁胀 乳胀 小腹胀 胸痛 胁痛 小腹痛", ""),
        ("月经量少，色淡，口不渴", "经少 血色淡", "口渴"),
        ("无发热、咳嗽，黄腻苔", "苔黄 苔腻", "发热 咳嗽"),
        ("胸闷发热", "胸闷 发热", ""),
        ("手心 发热", "五心烦热", ""),
        ("3岁，胃不痛", "小儿", "胃痛"),
        ("麻黄汤的组成", "", ""),
    ],
)
def test_reads_what_is_present_and_what_is_denied(text, present, denied):
    found = read_findings(text)
    assert (set(found.present), set(found.denied)) == (set(present.split()), set(denied.split()))


def test_signs_leave_out_circumstances_and_broader_kinds():
    assert read_findings("我妈产后干咳，夜里更重").signs == ["干咳"]


def test_every_finding_is_read_by_its_name():
    assert [name for name in vocabulary().findings if name not in read_findings(name).present] == []


def test_the_data_is_folded_and_refers_only_to_what_it_defines():
    known = vocabulary()
    assert [word for word in known.words if fold(word) != word and word not in known.findings] == []
    assert {opposite for name in known.findings for opposite in known.opposites(name)} <= set(known.findings)
    sites = {site for word in known.words.values() for site in word.sites}
    qualities = {quality for word in known.words.values() for quality in word.qualities}
    assert [pair for pair in known.pairs if pair[0] not in sites or pair[1] not in qualities] == []


@settings(derandomize=True)
@given(st.text("头痛不无汗出渴，。、脉浮舌红 岁3²十"))
def test_nothing_is_both_present_and_denied(text):
    found = read_findings(text)
    assert not set(found.present) & set(found.denied)
