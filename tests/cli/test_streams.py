"""Batches with bad lines, batches that arrive slowly, and streams that are closed."""

import json
import subprocess
import sys

import pytest

from tcm_cli.batch import _in_order

SAYINGS = ["太阳之为病，脉浮，头项强痛而恶寒", "胃不和则卧不安，此之谓也"]
COMMAND = [sys.executable, "-m", "tcm_cli"]


def outcomes(done):
    return [json.loads(line).get("status", "checked") for line in done.stdout.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_bad_byte_costs_its_own_line_alone(sampler, tcm, encoding):
    first, second = (saying.encode(encoding) for saying in SAYINGS)
    done = tcm("verify", "--json", "--batch", "-", stdin=b"\n".join([first, b"\xff" + first, second]))
    assert [status == "error" for status in outcomes(done)] == [False, True, False]
    assert done.returncode == 1 and SAYINGS[1] in done.stdout


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_json_array_is_read(sampler, tcm, indent, encoding):
    array = json.dumps([SAYINGS[0], 7, {"question": SAYINGS[1]}], indent=indent, ensure_ascii=False)
    done = tcm("verify", "--json", "--batch", "-", stdin=array.encode(encoding))
    assert [status == "error" for status in outcomes(done)] == [False, True, False]


def test_each_line_is_answered_before_the_next_is_sent(sampler):
    command = [*COMMAND, "verify", "--json", "--batch", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        for saying in SAYINGS:
            print(saying, file=process.stdin, flush=True)
            assert saying in process.stdout.readline()


def test_several_workers_keep_the_order():
    assert list(_in_order(str.upper, "abcdefghijklmnopqrstuvwxyz", 3)) == list("ABCDEFGHIJKLMNOPQRSTUVWXYZ")


@pytest.mark.parametrize(
    ("words", "code", "answers"),
    [("ask 桂枝汤的组成 >&-", 0, False), ("ask - <&-", 2, False), ("ask --trace 桂枝汤的组成 2>&-", 0, True)],
)
def test_a_closed_stream(sampler, words, code, answers):
    done = subprocess.run(["sh", "-c", f'"$@" {words}', "sh", *COMMAND], capture_output=True, encoding="utf-8")
    assert (done.returncode, "芍药" in done.stdout, "Traceback" in done.stderr) == (code, answers, False)


def test_rtf_is_refused_by_name(tcm, write):
    done = tcm("verify", write("文章.rtf", r"{\rtf1 \'ce\'b8}"))
    assert done.returncode == 1 and "RTF" in done.stderr
