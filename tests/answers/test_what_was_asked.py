"""Questions that are worded otherwise than their tool expects."""

import pytest

from ragcore.answers.answer import Answer
from ragcore.conversation import Conversation
from ragcore.lexicon import lexicon
from ragcore.lexicon.landmarks import _rows
from ragcore.question.groups import members
from ragcore.question.understand import understand
from ragcore.text import key


def quoted(answer):
    return "".join(key(citation.quote) for citation in answer.citations)


def searches(answer):
    return [entry for entry in answer.trace if entry.get("tool") == "searchClassicChunks"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("大小青龙汤怎么区分", ["大青龙汤", "小青龙汤"]),
        ("半夏、生姜、甘草三泻心汤", ["半夏泻心汤", "生姜泻心汤", "甘草泻心汤"]),
        ("赤白芍有何不同", ["赤芍", "白芍"]),
        ("麻黄汤和桂枝汤", []),
    ],
)
def test_names_said_in_one_breath_are_taken_apart(text, names):
    assert [topic.said for topic in members(text)] == names


def test_every_member_of_a_group_is_known(full):
    with full.open() as snapshot:
        unlisted = {name for _, own in _rows("groups.tsv") for name in own.split()} - set(lexicon().remedies_by_name)
        assert [name for name in unlisted if not next(snapshot.containing(name), None)] == []


@pytest.mark.parametrize("question", ["柯琴是怎么评价桂枝汤的", "服桂枝汤期间忌什么", "桂枝汤最早出自哪本书"])
def test_the_words_around_a_name_make_no_other_name(full, question):
    with full.open() as snapshot:
        intent = understand(question, snapshot)
    assert (intent.topics[0].name, intent.unknown_names) == ("桂枝汤", ())


def test_what_one_man_says_of_another_is_sought_in_his_own_book(full):
    answer = full.ask("张景岳是怎样批评朱丹溪的")
    assert {citation.passage.book.title for citation in answer.citations} == {"景岳全书"}
    assert "丹溪" in quoted(answer)


def test_only_a_question_with_words_of_its_own_is_searched_for_as_well(full):
    assert not searches(full.ask("小柴胡汤的方歌"))
    answer = full.ask("十枣汤表证没解能用吗")
    assert searches(answer)
    assert "表解者乃可攻之" in quoted(answer)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("寒厥与热厥的区别", ["阳气衰于下", "阴气衰于下"]),
        ("沉脉的主病诗", ["沉潜水蓄阴经病"]),
        ("补阳还五汤的方歌", ["补阳还五赤芍芎"]),
        ("阳明病什么时候不可攻下", ["面合色赤"]),
        ("完带汤的方义", ["寓补于散之中"]),
    ],
)
def test_the_answer_has_the_words_that_were_asked_for(full, question, words):
    text = quoted(full.ask(question))
    assert [word for word in words if word not in text] == []


@pytest.mark.parametrize(
    ("turns", "meant"),
    [
        (["肺经的五输穴", "那脾经呢"], "脾经的五输穴"),
        (["少阴三急下", "阳明的呢"], "阳明三急下"),
        (["桂枝汤的组成", "那麻黄汤呢", "两个有什么区别"], "桂枝汤和麻黄汤有什么区别"),
        (["大承气汤的组成", "大黄是先下还是后下"], "大承气汤中的大黄是先下还是后下"),
    ],
)
def test_a_follow_up_is_put_in_full(sampler, turns, meant):
    conversation = Conversation(sampler)
    for turn in turns:
        question, events = conversation.say(turn)
        assert isinstance(list(events)[-1], Answer)
    assert question == meant
