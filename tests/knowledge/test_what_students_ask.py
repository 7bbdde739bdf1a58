"""An answer speaks to the thing asked, and claims to be whole only when it is."""

import pytest

from ragcore.agent import tools  # noqa: F401  (registers them)
from ragcore.agent.context import Context
from ragcore.agent.registry import TOOLS, planned_calls
from ragcore.lexicon.channels import channels
from ragcore.lexicon.glossary import senses_of
from ragcore.lexicon.sure_glosses import sure_glosses_in
from ragcore.question.understand import understand

BOOK = "试写本草"
HERBAL = """---
title: 试写本草
author: 某甲
dynasty: 清
---
# 草部
## 桔梗
苦辛而平。色白入肺，兼入手少阴、足阳明。治咽痛鼻塞。一名白药。去浮皮，泔浸微炒用。
## 黄连
大苦大寒。入心泻火。治热邪入肺，咳而烦渴。
## 半夏
辛温有毒。除湿化痰，下逆气，止烦呕。孕妇忌之。
"""
POINTS = """# 试写针灸
## 心经
心出于少冲为井，流于少府为荥，注于神门为输，过于通里为源，行于灵道为经，入于少海为合。
## 杂记
其穴在膝下，足厥阴郄也。
"""


@pytest.fixture
def own(sampler, write):
    sampler.ingest(write("试写本草.md", HERBAL), write("试写针灸.md", POINTS))
    return sampler


def planned(library, tool, question, **more):
    """What the tool gives when it is called as the policy with no model would call it."""
    with library.open() as snapshot:
        intent = understand(question, snapshot)
        return TOOLS[tool].function(Context(snapshot, intent), **dict(planned_calls(intent))[tool], **more)


@pytest.mark.parametrize(
    ("question", "told", "first"),
    [
        ("桔梗的别名", "又名白药", "一名白药"),
        ("桔梗如何炮制", "泔浸微炒用", "去浮皮"),
        ("桔梗的性味歸經", "肺经、心经、胃经", "色白入肺"),
    ],
)
def test_the_thing_asked_of_a_herb_comes_first(own, question, told, first):
    draft = planned(own, "describeRemedy", question, book=BOOK)
    assert told in draft.summary
    assert draft.quotes[0].text.startswith(first)


def test_a_thing_that_the_entry_lacks_is_said_to_be_lacking(own):
    draft = planned(own, "describeRemedy", "半夏的别名", book=BOOK)
    assert (draft.fit, "没有找到别名" in draft.summary) == ("partial", True)


def test_a_channels_herbs_are_those_that_enter_it_and_not_those_whose_disease_does(own):
    draft = planned(own, "herbsOfChannel", "入肺经的药有哪些", book=BOOK)
    assert ([quote.about for quote in draft.quotes], draft.fit) == (["桔梗"], "partial")
    assert planned(own, "herbsOfChannel", "哪些药入肾经", book=BOOK).fit == "related"


def test_one_member_of_a_set_is_given_alone(sampler):
    assert [quote.passage.clause for quote in planned(sampler, "closedSet", "少阴病提纲").quotes] == [281]


def test_a_set_is_lacking_until_a_book_has_it(sampler, write):
    draft = planned(sampler, "closedSet", "十九畏的内容")
    assert (draft.quotes, draft.fit, "没有找到" in draft.summary) == ([], "related", True)
    sampler.ingest(write("试写歌括.txt", "硫黄原是火中精，此下从略，凡合药者莫相依。"))
    assert planned(sampler, "closedSet", "十九畏的内容").quotes[0].text.startswith("硫黄")


@pytest.mark.parametrize(("word", "fit"), [("烦躁", "direct"), ("发热", "partial")])
def test_clauses_that_mention_a_word_are_all_counted(full, word, fit):
    draft = planned(full, "closedSet", f"伤寒论中提到{word}的条文有哪些")
    with full.open() as snapshot:
        numbers = {p.clause for p in snapshot.containing(word, [draft.quotes[0].passage.book]) if p.clause}
    assert (f"共 {len(numbers)} 条" in draft.summary, draft.fit) == (True, fit)


def test_a_set_with_no_count_in_its_name_is_not_called_whole(full):
    draft = planned(full, "closedSet", "金匮要略里的胸痹方有哪些")
    assert (len(draft.quotes), draft.fit) == (5, "partial")


def test_a_point_is_not_backed_by_words_on_another(own):
    draft = planned(own, "channelPoints", "心经的五输穴、原穴和郄穴", book="试写针灸")
    books = {row.cells["role"]: row.cells["book"] for row in draft.table.rows}
    assert (books["原"], books["郄"]) == ("未见", "未见")


def test_named_points_are_not_passed_off_as_all(own, write):
    draft = planned(own, "channelPoints", "手少阴心经有哪些穴位", book="试写针灸")
    assert (draft.fit, "只列特定穴" in draft.summary) == ("partial", True)
    own.ingest(write("试写穴歌.txt", "心经之穴，极泉、青灵、少海、灵道、通里、阴郄、神门、少府、少冲。"))
    assert "共 9 穴：极泉、青灵" in planned(own, "channelPoints", "手少阴心经有哪些穴位").summary


def test_each_channel_has_its_usual_number_of_points():
    assert [len(channel.course) for channel in channels()[:14]] == [
        11,
        20,
        45,
        21,
        9,
        19,
        67,
        27,
        9,
        23,
        44,
        14,
        24,
        28,
    ]


@pytest.mark.parametrize(("word", "other"), [("传尸", "zhài"), ("金铃子", "liàn"), ("蛇虱", "bǐ"), ("鸭溏", "wù")])
def test_a_word_does_not_take_its_synonyms_reading(word, other):
    assert [other in sense.reading for sense in senses_of(word)] == [False]


def test_a_drug_is_not_glossed_as_the_disease_of_the_same_name():
    assert "马刀" not in [gloss.term for gloss in sure_glosses_in("蟹爪 马刀 衣鱼", False)]
    assert "马刀" in [gloss.term for gloss in sure_glosses_in("腋下肿，马刀，侠瘿", False)]
