"""Every tool, as a model calls it: with raw JSON, sound or not."""

import json

import pytest

from ragcore.agent import tools  # noqa: F401
from ragcore.agent.chat_model.offered import as_call
from ragcore.agent.context import Context
from ragcore.agent.registry import TOOLS, call_tool
from ragcore.llm.replies import ToolCall
from ragcore.question.understand import understand
from tests.tool_calls import SOUND

ODD_TEXTS = ("", " ", "？", "zzz", "紫霄丹", "\x1b[2J(*", "桂枝" * 3000)


@pytest.fixture
def context(sampler):
    with sampler.open(with_vectors=True) as snapshot:
        yield Context(snapshot, understand("古人怎么说", snapshot), open_ended=True, room=2000)


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_call_finds_something_whatever_the_question_was(full, name):
    with full.open(with_vectors=True) as snapshot:
        context = Context(snapshot, understand("古人怎么说", snapshot), open_ended=True, room=2000)
        arguments, expected = SOUND[name]
        assert expected in call_tool(context, name, json.dumps(arguments))


def test_no_tool_that_takes_arguments_goes_untried():
    assert set(SOUND) == {name for name, tool in TOOLS.items() if tool.fields}


@pytest.mark.parametrize("name", SOUND)
def test_odd_arguments_get_a_short_reply_and_no_exception(context, name):
    sound = SOUND[name][0]
    for field, schema in TOOLS[name].fields.items():
        values = [[], *([text] for text in ODD_TEXTS), ["桂枝"] * 500] if "items" in schema else ODD_TEXTS
        for value in values:
            reply = call_tool(context, name, json.dumps(sound | {field: value}))
            assert 0 < len(reply) < 20_000 and "\x1b" not in reply, (field, value)
        assert TOOLS[name].signature in call_tool(context, name, json.dumps(sound | {field: {"a": 1}}))


@pytest.mark.parametrize("raw", ["", "[]", "5", '{"arguments": {}}', '{"name": "rm"}', '{"name": ["lookUp"]}'])
def test_a_broken_call_of_the_other_tools_gets_advice(context, raw):
    call = as_call(ToolCall("c0", "otherTool", raw))
    assert "findFormulas" in call_tool(context, call.tool, call.arguments)
