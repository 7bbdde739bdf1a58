"""Every fault ends in a bounded number of calls, with the extractive answer and a note that says why."""

import itertools
import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from ragcore import Library
from ragcore.settings import ModelChoice
from tests.scripted import HANG, TRICKLE, Raw, ScriptedServer, calls, cooperates, error, search

INSOMNIA = "失眠怎么治"
KEY = "sk-secret-0123456789"


@pytest.mark.parametrize(
    ("reply", "words", "most_calls"),
    [
        (error(401, f"Incorrect API key provided: {KEY[:12]}"), "TCM_API_KEY", 1),
        (error(402, "Insufficient Balance"), "充值", 1),
        (error(429, "insufficient_quota"), "充值", 1),
        (error(400, "Arrearage"), "充值", 1),
        (error(403, "AllocationQuota.FreeTierOnly"), "免费额度", 1),
        (error(403, "unsupported_country_region_territory"), "地区", 1),
        (error(404, "The model `scripted` does not exist"), "--model", 1),
        (error(400, "Model Not Exist"), "--model", 1),
        (error(404, "Not Found"), "/v1", 1),
        (error(400, "This model's maximum context length is 2048 tokens"), "--context", 1),
        (error(400, "Content Exists Risk"), "审核", 1),
        (error(400, "DataInspectionFailed"), "审核", 1),
        ({"content": "", "finish_reason": "content_filter"}, "审核", 1),
        (error(400, f"bad request from {KEY}\x1b[2J"), "HTTP 400", 1),
        (error(429, "slow down"), "限流", 3),
        (error(429, "slow down", retry_after="100"), "限流", 1),
        (error(503, "overloaded"), "HTTP 503", 3),
        (Raw(200, "<html>登录</html>", {"content-type": "text/html"}), "JSON", 1),
        (Raw(200, '{"error": "oops"}'), "JSON", 1),
        (Raw(200, '{"choices": []}'), "JSON", 1),
        (Raw(200, '{"choices": [{"message": {"content": "半'), "JSON", 1),
        ("", "没有写出", 3),
        ({"content": '{"relev', "finish_reason": "length"}, "截断", 3),
    ],
)
def test_a_fault_is_named(sampler, server, monkeypatch, reply, words, most_calls):
    monkeypatch.setenv("TCM_API_KEY", KEY)
    server.script(reply)
    answer = sampler.ask(INSOMNIA)
    assert (answer.mode, answer.text) == ("extractive", Library(offline=True).ask(INSOMNIA).text)
    assert words in answer.notes[0].text
    assert answer.usage["calls"] == len(server.requests) <= most_calls
    assert KEY[:12] not in json.dumps(answer.to_json())


@pytest.mark.parametrize("reply", [HANG, TRICKLE])
def test_a_hang_ends_at_the_deadline(sampler, server, reply):
    server.script(reply)
    answer = Library(model=ModelChoice(timeout=1)).ask(INSOMNIA)
    assert answer.mode == "extractive" and "--timeout" in answer.notes[0].text


def test_a_server_that_has_stopped(sampler):
    with ScriptedServer() as stopped:
        pass
    answer = Library(model=ModelChoice(base_url=stopped.url, model="m")).ask(INSOMNIA)
    assert answer.status == "answered" and stopped.url in answer.notes[0].text


def test_dashscopes_quota_is_a_rate_limit(sampler, server):
    server.script(answer=[error(429, "insufficient_quota"), cooperates])
    assert Library(model=ModelChoice("qwen", server.url)).ask(INSOMNIA).mode == "model"


def test_a_client_that_cannot_be_built_falls_back(sampler, server, monkeypatch):
    def broken(*arguments, **options):
        raise ImportError

    monkeypatch.setattr("openai.DefaultHttpxClient", broken)
    answer = sampler.ask(INSOMNIA)
    assert (answer.status, answer.mode, answer.notes[0].kind) == ("answered", "extractive", "model_setup")


def test_a_passing_fault_is_retried(sampler, server):
    server.script(answer=[error(500, "oops"), cooperates])
    assert sampler.ask(INSOMNIA).mode == "model"


@pytest.mark.parametrize("limit", [1, 8])
def test_endless_tool_calls_stop_at_the_step_limit(sampler, server, limit):
    count = itertools.count()
    server.script(lambda request: search(f"不得眠 {next(count)}"))
    answer = sampler.ask(INSOMNIA, max_steps=limit)
    assert (answer.status, answer.mode) == ("answered", "extractive")
    assert server.stages == ["plan"] * (limit > 1) + ["answer"] * max(limit - 1, 1)
    assert "不能再调用" in server.requests[-1].text and "tools" not in server.requests[-1].body


def test_the_same_call_is_not_made_twice(sampler, server):
    server.script(answer=lambda request: search("zzz") if "tools" in request.body else cooperates(request))
    assert sampler.ask(INSOMNIA).mode == "model"
    assert server.stages == ["plan", *["answer"] * 3, "support"]


@pytest.mark.parametrize(
    "bad", [*(("searchClassicChunks", given) for given in ('{"query": "不', "", "[1]", '{"query": 5}')), ("rm", "{}")]
)
def test_a_broken_call_goes_back_to_the_model(sampler, server, bad):
    server.script(answer=[calls(bad), cooperates])
    answer = sampler.ask(INSOMNIA)
    *_, turn, observation = server.requests[2].body["messages"]
    assert isinstance(json.loads(turn["tool_calls"][0]["function"]["arguments"]), dict)
    assert observation["content"].startswith(("参数有误", "没有这个工具"))
    assert answer.mode == "model" and answer.citations


def test_a_batch_asks_several_at_once_and_keeps_the_order(sampler, server, tcm):
    questions = [INSOMNIA, "桂枝汤的组成", "头痛怎么治"]
    together = threading.Barrier(3, timeout=60)
    server.script(answer=lambda request: (together.wait(), cooperates(request))[1])
    run = tcm("ask", "--json", "--batch", "-", stdin="\n".join(questions))
    results = [json.loads(line) for line in run.stdout.splitlines()]
    assert [(result["question"], result["mode"]) for result in results] == [(text, "model") for text in questions]


@pytest.mark.skipif(os.name != "posix", reason="needs SIGINT")
def test_ctrl_c_stops_at_once(sampler, server):
    waiting = threading.Event()
    server.script(lambda request: waiting.set() or HANG)
    command = [sys.executable, "-m", "tcm_cli", "ask", INSOMNIA]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        assert waiting.wait(60)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130 and b"Traceback" not in process.stderr.read()
