import json
import os

import pytest

from ragcore import TcmError
from ragcore.conversation import Conversation
from tcm_cli.commands.chat import _private_file


def last_answer(conversation, *messages):
    for message in messages:
        *_, answer = conversation.say(message)[1]
    return answer


@pytest.mark.parametrize(
    ("messages", "understood"),
    [
        (["桂枝汤治什么", "它的组成呢"], "桂枝汤的组成呢"),
        (["桂枝汤治什么", "那孕妇能用吗"], "桂枝汤，孕妇能用吗"),
        (["桂枝汤治什么", "谢谢", "怎么煎"], "桂枝汤，怎么煎"),
        (["桂枝汤治什么", "这个方子和麻黄汤有什么区别"], "桂枝汤和麻黄汤有什么区别"),
        (["桂枝汤的组成", "那麻黄汤呢"], "麻黄汤的组成"),
        (["失眠怎么治", "素问里怎么说"], "素问，失眠怎么治"),
        (["失眠怎么治", "头痛怎么治", "是什么原因"], "头痛，是什么原因"),
        (["桂枝汤治什么", "能治头痛吗"], "桂枝汤，能治头痛吗"),
        (["伤寒论第1条", "第2条呢"], "《伤寒论》第2条呢"),
        (["伤寒论第1条", "下一条"], "《伤寒论》第2条"),
        (["桂枝汤治什么", "方歌呢"], "桂枝汤，方歌呢"),
        (["桂枝汤治什么", "和麻黄汤比呢"], "桂枝汤和麻黄汤有什么区别"),
        (["桂枝汤和麻黄汤的区别", "后者的剂量"], "麻黄汤的剂量"),
        (["桂枝汤治什么", "失眠怎么治", "回到刚才那个方，怎么煎"], "桂枝汤，怎么煎"),
        (["桂枝汤的组成", "说错了，我问的是麻黄汤"], "麻黄汤的组成"),
        (["发热，怕冷，出汗，脉浮，用什么方", "不是出汗，是无汗"], "发热，怕冷，无汗，脉浮，用什么方"),
        (["发热，怕冷，头痛，用什么方", "不出汗，浑身疼"], "发热，怕冷，头痛，不出汗，浑身疼，用什么方"),
        (["桂枝汤治什么", "失眠怎么治"], "失眠怎么治"),
        (["桂枝汤治什么", "今天天气怎么样"], "今天天气怎么样"),
        (["桂枝汤治什么", "布洛芬一天吃几次"], "布洛芬一天吃几次"),
        (["桂枝汤治什么", "伤寒论第1条"], "伤寒论第1条"),
    ],
)
def test_a_follow_up_keeps_its_subject_and_a_new_subject_is_noticed(sampler, messages, understood):
    assert last_answer(Conversation(sampler), *messages).question == understood


def test_an_emergency_is_not_followed_by_a_remedy(sampler):
    messages = "桂枝汤治什么", "我爸突然口角歪斜，半边身子动不了", "那吃什么药"
    assert last_answer(Conversation(sampler), *messages).status == "emergency"


def test_a_number_picks_a_candidate_and_then_opens_a_citation(sampler, write):
    for title, herbs in (("甲编", "桂枝三两 芍药三两 甘草二两"), ("乙编", "黄连一两 黄芩二两 大黄三两")):
        text = f"# {title}\n\n## 青岚汤\n\n治夜半咳逆。\n\n{herbs}\n\n上三味，以水七升，煮取三升。\n"
        sampler.ingest(write(f"{title}.md", text))
    conversation = Conversation(sampler)
    candidates = last_answer(conversation, "青岚汤的组成").candidates
    with pytest.raises(TcmError):
        conversation.say("99")
    answer = last_answer(conversation, "2")
    assert answer.citations[0].passage.book.title in candidates[1].label
    assert conversation.say("[1]").passages[0] == answer.citations[0].passage
    assert last_answer(conversation, "怎么煎").citations[0].passage.book == answer.citations[0].passage.book


def test_a_follow_up_reaches_the_model_in_full(sampler, server):
    assert last_answer(Conversation(sampler), "桂枝汤治什么", "它的组成呢").mode == "model"
    assert "桂枝汤的组成呢" in server.requests[-1].text


def test_an_ordinal_is_a_citation_unless_the_talk_is_of_clauses(sampler):
    conversation = Conversation(sampler)
    second = last_answer(conversation, "桂枝汤治什么").citations[1].passage
    assert last_answer(conversation, "第二条什么意思").citations[0].passage.clause == second.clause != 2


def test_json_has_a_line_for_each_question(sampler, tcm):
    run = tcm("chat", "--json", stdin="桂枝汤治什么\n它的组成呢\n/new\n99\n")
    _, follow_up, failure = map(json.loads, run.stdout.splitlines())
    assert (follow_up["message"], follow_up["recipes"][0]["name"]) == ("它的组成呢", "桂枝汤")
    assert failure["status"] == "error"


def test_piped_input(sampler, tcm, home):
    run = tcm("chat", stdin="1\n桂枝汤治什么\n\n它的组成呢\n1\n/new\n？\n/quit\n失眠怎么治\n")
    assert run.returncode == 0 and "还没有可打开的引文" in run.stderr
    assert "理解为：桂枝汤的组成呢" in run.stdout and "底本" in run.stdout and "失眠" not in run.stdout
    assert not (home / "chat_history").exists()


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_the_history_is_private(home):
    assert _private_file(home / "chat_history").stat().st_mode & 0o777 == 0o600
