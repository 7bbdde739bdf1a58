"""One complaint in everyday words: which it is, and whether the quotations are on it."""

import pytest

from ragcore.question.understand import understand
from ragcore.text import key


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("加了一个月班，每晚要起来尿四五回，觉都睡不整", ("小便数", "小便频数", "夜多小便", "夜尿")),
        ("上完游泳课，鼻尖老是红红的像草莓，毛孔也大", ("酒渣", "赤鼻", "鼻赤", "酒疱")),
        ("冬天脚后跟裂得全是口子，拍片说骨头没事", ("皲", "皴", "破裂")),
    ],
)
def test_the_askers_other_talk_brings_no_other_illness(full, question, words):
    citations = full.ask(question).citations[:3]
    assert len(citations) == 3
    assert all(any(word in key(citation.section + citation.quote) for word in words) for citation in citations)


def test_an_account_opens_with_why_it_arises(full):
    assert "皲裂者" in full.ask("手脚干裂怎么办").citations[0].quote


def test_a_complaint_that_the_books_only_mention_is_no_direct_answer(full):
    assert full.ask("我磨牙怎么办").fit != "direct"


@pytest.mark.parametrize("question", ["我头痛怎么办", "我失眠怎么办", "我肚子痛怎么办"])
def test_its_kinds_are_not_quoted_from_someone_elses_illness(full, question):
    quotes = key("".join(citation.quote for citation in full.ask(question).citations[:3]))
    assert quotes
    assert not any(word in quotes for word in ("产后", "妇人", "真头痛"))


def test_a_subject_that_is_only_guessed_has_lower_odds_than_one_that_is_named(sampler):
    with sampler.open() as snapshot:
        named, described = (
            understand(question, snapshot).topics[0] for question in ("耳鸣", "耳朵里老有滋滋的怪声，怎么治")
        )
        assert named.odds == 1 > described.odds > 0
