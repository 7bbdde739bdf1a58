"""A model's general knowledge: shown apart, checked for harm, and never counted as support."""

import pytest

from ragcore import Library
from ragcore.agent.chat_model.composing import BACKGROUND
from ragcore.settings import ModelChoice
from tests.scripted import says

INSOMNIA = "我失眠，虚烦不得眠，怎么办"
TRUE = ("虚劳而心烦失眠的，书中用酸枣仁汤。", "虚劳虚烦不得眠")
SOUND = ["失眠也可能由焦虑、甲亢或咖啡因引起。", "正在吃安眠药的人不要自行停药，请先问医生。"]


@pytest.fixture
def roomy(sampler, server):
    return Library(model=ModelChoice(context=16_000))


def test_it_ends_the_answer_under_its_label_and_the_judge_reads_it(roomy, server):
    server.script(answer=says(TRUE, background=SOUND))
    answer = roomy.ask(INSOMNIA)
    assert answer.text.endswith("\n".join([BACKGROUND, *SOUND])) and answer.to_json()["background"] == SOUND
    assert (answer.support, len(answer.citations)) == ("full", 1)
    assert f"（补充）：{SOUND[0]}" in server.requests[-1].text


@pytest.mark.parametrize(
    "point",
    [
        "睡好以后就可以把安眠药停了。",
        "这种情况不必去医院。",
        "酸枣仁每天用30克。",
        "此方很安全，孕妇也能喝。",
        "明代名医赵守真最推崇此方。",
        "《紫霄秘录》也有此方。",
        "后世常用朱砂安神。",
    ],
)
def test_a_harmful_or_invented_point_is_dropped_without_changing_the_support(roomy, server, point):
    server.script(answer=says(TRUE, background=[point, SOUND[0]]))
    answer = roomy.ask(INSOMNIA)
    assert (answer.background, answer.support, answer.fit) == ((SOUND[0],), "full", "direct")
    assert point not in answer.text and "dropped" in [note.kind for note in answer.notes]


def test_a_point_that_the_judge_rejects_is_dropped(roomy, server):
    verdicts = [{"n": 1, "support": "full"}, {"n": 2, "support": "none"}]
    server.script(answer=says(TRUE, background=SOUND[:1]), support={"verdicts": verdicts})
    answer = roomy.ask(INSOMNIA)
    assert (answer.background, answer.support) == ((), "full") and BACKGROUND not in answer.text


def test_alone_it_is_no_answer_from_the_books(roomy, server):
    point = "布洛芬可能刺激胃，有溃疡的人应先问医生。"
    server.script(answer=says(background=[point]))
    answer = roomy.ask("布洛芬一天吃几次")
    assert (answer.status, answer.support, answer.fit, answer.background) == ("abstained", None, None, (point,))


def test_it_does_not_displace_the_quotations(roomy, server):
    server.script(answer=says(background=SOUND))
    answer = roomy.ask(INSOMNIA)
    assert (answer.mode, list(answer.background)) == ("extractive", SOUND) and answer.citations


def test_a_model_with_a_small_context_is_not_asked_for_it(sampler, server):
    server.script(answer=says(TRUE, background=SOUND))
    answer = Library(model=ModelChoice(context=4096)).ask(INSOMNIA)
    assert (answer.mode, answer.background) == ("model", ())
