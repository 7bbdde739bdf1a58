"""What scripts rely on: JSON, exit codes, batches and pipes."""

import json
import os
import subprocess
import sys

import pytest

from ragcore import __version__, limits


def test_an_empty_store_answers_from_the_sampler(tcm):
    run = tcm("ask", "--json", "失眠怎么治")
    assert (run.returncode, run.stderr, run.stdout.count("\n")) == (0, "", 1)
    answer = run.json
    assert (answer["status"], answer["library"], answer["mode"]) == ("answered", "sampler", "extractive")
    assert {"n", "id", "book", "section", "clause", "quote"} <= answer["citations"][0].keys()
    assert (
        answer["citations"][0]["quote"]
        in tcm("show", "--json", answer["citations"][0]["id"]).json["passages"][0]["text"]
    )


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["--version"], 0, __version__),
        (["ask", "--help"], 0, "示例"),
        (["ask", "1+1=?"], 0, "2"),
        (["ask", "今天天气怎么样?"], 3, "无关"),
        (["ask", "青龙汤的组成"], 3, "--select"),
        (["ask", "孩子误喝了农药，现在叫不醒"], 4, "120"),
        (["ask", "--format", "markdown", "桂枝汤的组成"], 0, "[^1]: "),
        (["ask", "--trace", "伤寒论第96条说什么"], 0, "Action: searchClassicChunks"),
        (["ask"], 2, "问题"),
        (["ask", "？ ！"], 2, "没有文字"),
        (["ask", "咳" * (limits.QUESTION_CHARS + 1)], 2, "上限"),
        (["ask", "咳嗽", "--book", "伤汉论"], 2, "伤寒论"),
        (["ask", "--batch", "missing.txt"], 1, "missing.txt"),
        (["search", "咳嗽", "--top", limits.TOP + 1], 2, "--top"),
        (["search", "--explain", "失眠"], 0, "切合主题"),
        (["search", "--exact", "治未病"], 0, "〖治未病〗"),
        (["search", "--exact", "绝无此语"], 3, "没有找到"),
        (["verify", "《素问》曰：“正气存内，邪不可干。”"], 0, "属实"),
        (["verify", "《素问》曰：“正气存内，邪不能干。”"], 3, "引作“能”"),
        (["show", "桂只汤"], 3, "桂枝汤"),
    ],
)
def test_exit_codes(sampler, tcm, arguments, code, words):
    run = tcm(*arguments)
    assert run.returncode == code
    assert words in run.stdout + run.stderr
    assert "\x1b" not in run.stdout


def test_a_batch_keeps_its_order_past_a_bad_line(sampler, tcm):
    lines = '你好\r\n\r\n{"question": 3}\r\n{"question": "桂枝汤的组成"}\r\n今天天气怎么样\r\n'
    run = tcm("ask", "--json", "--batch", "-", stdin=lines.encode("gb18030"))
    statuses = [json.loads(line)["status"] for line in run.stdout.splitlines()]
    assert (run.returncode, statuses) == (1, ["direct", "error", "answered", "abstained"])


def test_stdin_and_an_ascii_locale(sampler, tcm):
    run = tcm(
        "ask", "-", stdin="\ufeff桂枝汤的组成\n", env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    )
    assert "芍药" in run.stdout


def test_a_closed_pipe_is_quiet(sampler):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "tcm_cli", "show", "伤寒论", "1-398"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_escapes_and_markup_stay_text(sampler, write, tcm):
    sampler.ingest(write("验方.txt", "青岚汤[/b][red]:pill:\x1b[2J主夜咳。"))
    assert "青岚汤[/b][red]:pill:主夜咳" in tcm("ask", "\x1b]0;x\x07青岚汤治什么").stdout


@pytest.mark.parametrize(
    "arguments", [["books"], ["show", "桂枝汤"], ["search", "--exact", "治未病"], ["verify", "正气存内"]]
)
def test_commands_that_need_no_vectors_do_not_import_chroma(sampler, tcm, arguments):
    imports = tcm(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "ragcore.store" in imports
    assert "chromadb" not in imports


def test_completion_offers_commands_and_titles(sampler, tcm):
    def complete(words):
        return tcm(env={"_TCM_COMPLETE": "complete_bash", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))})

    assert complete("tcm ver").stdout.split() == ["verify"]
    assert complete("tcm ask --book 伤").stdout.split() == ["伤寒论"]


def test_a_plain_question_is_answered_as_through_typer_without_loading_it(sampler, tcm):
    plain = tcm("ask", "失眠", "怎么治", env={"PYTHONPROFILEIMPORTTIME": "1"})
    parsed = tcm("ask", "失眠", "怎么治", "--format", "text")
    assert (plain.returncode, plain.stdout) == (parsed.returncode, parsed.stdout)
    assert "ragcore.agent.ask" in plain.stderr and "typer" not in plain.stderr


def test_an_emergency_does_not_start_chroma(sampler, tcm):
    run = tcm("ask", "孩子吞了纽扣电池", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert run.returncode == 4 and "chromadb" not in run.stderr
