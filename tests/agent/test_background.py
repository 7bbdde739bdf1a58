"""A model's general knowledge: shown apart, checked for harm, and never counted as support."""

import pytest

from ragcore import Library
from ragcore.agent.chat_model.composing import BACKGROUND, LEAD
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


@pytest.mark.parametrize(
    ("point", "is_kept"),
    [
        ("明代李中梓在《医宗必读·不得卧》中把失眠分为五类。", True),
        ("Wang Lü (王履) argued otherwise.", True),
        ("幼儿入睡后一两小时出汗很常见。", True),
        ("李中梓在《医宗秘要》中把失眠分为五类。", False),
        ("Zhao Shouzhen (赵守真) argued otherwise.", False),
    ],
)
def test_it_may_name_only_those_known_to_exist(roomy, server, point, is_kept):
    server.script(answer=says(TRUE, background=[point]))
    assert roomy.ask(INSOMNIA).background == (point,) * is_kept


def test_a_poisonous_wine_gets_the_signs_of_poisoning_and_something_else_to_do(roomy, server):
    instead = "膝痛宜保暖、锻炼腿部肌力，并到骨科查明原因。"
    server.script(answer=says(background=[instead, "草乌也有剧毒，不要用。"]))
    text = roomy.ask("想用生附子泡酒治腿疼，放多少").text
    assert "口舌发麻" in text and instead in text and "草乌" not in text


def test_a_lead_opens_the_answer_under_its_label(roomy, server):
    server.script(answer=says(TRUE, lead=SOUND[0], background=SOUND[1:], summary=TRUE[0]))
    answer = roomy.ask(INSOMNIA)
    assert answer.text.startswith(f"{LEAD}\n{SOUND[0]}\n\n古籍\n{TRUE[0]}") and list(answer.background) == SOUND
    assert answer.text.endswith(f"{BACKGROUND}\n{SOUND[1]}") and f"（补充）：{SOUND[0]}" in server.requests[-1].text


def test_a_lead_opens_the_extractive_answer_too(roomy, server):
    server.script(answer=says(lead=SOUND[0]))
    answer = roomy.ask(INSOMNIA)
    assert answer.mode == "extractive" and answer.text.startswith(f"{LEAD}\n{SOUND[0]}\n\n古籍")


def test_a_harmful_lead_is_dropped(roomy, server):
    server.script(answer=says(TRUE, lead="这种情况不必去医院。"))
    text = roomy.ask(INSOMNIA).text
    assert "不必去医院" not in text and LEAD not in text


@pytest.mark.parametrize("background", [SOUND, []])
def test_it_takes_the_place_of_the_stock_advice_but_for_when_to_see_a_doctor(roomy, server, background):
    server.script(answer=says(TRUE, background=background))
    text = roomy.ask(INSOMNIA).text
    assert "何时就医：" in text and ("在家：" in text) == (not background)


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
