"""The SDK's own client against the server: in this process, on stdio and over HTTP."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters

from ragcore import Library, UsageError
from ragcore.agent.context import Context
from ragcore.agent.registry import TOOLS, Tool, call_tool
from ragcore.mcp_server.access import find_token
from ragcore.mcp_server.server import build_server
from ragcore.question.intent import Intent
from tests.tool_calls import SOUND

pytestmark = pytest.mark.anyio

QUESTIONS = ["失眠怎么治", "桂枝汤的组成", "伤寒论第12条说什么", "什么是治未病", "咳嗽怎么办", "人参有什么功效"]
NOTES = "# 青岚集\n\n## 盗汗\n\n青岚子曰：盗汗者，睡则汗出，觉则渐收，当以浮麦敛之。\n"
QUOTATION = "“盗汗者，睡则汗出，觉则渐收，当以浮麦敛之。”"


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def folder(tmp_path):
    """The curator's folder. `write` saves into it."""
    (tmp_path / "books").mkdir()
    return tmp_path / "books"


@pytest.fixture
def secret(tmp_path):
    """A book outside the curator's folder, in one whose name begins the same."""
    (tmp_path / "books-private").mkdir()
    path = tmp_path / "books-private" / "秘录.md"
    path.write_text("# 秘录\n\n此书不可示人，藏之名山。\n", "utf-8")
    return path


@contextmanager
def http_server(*options):
    command = [sys.executable, "-m", "tcm_cli", "mcp", "--http", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield re.search(r"http://\S+", process.stderr.readline())[0]
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


@pytest.fixture(params=["stdio", "http"])
def served(request, sampler, folder):
    """A curator's server in a process of its own."""
    if request.param == "http":
        with http_server("--no-auth", "--curator", str(folder)) as url:
            yield url
    else:
        arguments = ["-m", "tcm_cli", "mcp", "--curator", str(folder)]
        yield StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))


@pytest.fixture
async def reader(sampler):
    async with Client(build_server(sampler)) as client:
        yield client


@pytest.fixture
async def curator(sampler, folder):
    async with Client(build_server(sampler, [folder])) as client:
        yield client


async def call(client, tool, progress=None, **arguments):
    result = await client.call_tool(tool, arguments, progress_callback=progress)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def offered(client):
    return {tool.name: tool for tool in (await client.list_tools()).tools}


async def verdict(client):
    return (await call(client, "verify", text=QUOTATION))["quotes"][0]["verdict"]


def titles(library):
    return [stored.book.title for stored in library.books()]


async def test_a_whole_session_over_each_transport(served, sampler, write):
    calls = [(tool, question) for question in QUESTIONS for tool in ("ask", "rerank", "judgeNeedMoreEvidence")]
    together, steps = {}, []

    async def keep(tool, question):
        together[tool, question] = await call(client, tool, question=question)

    async def note(progress, total, message):
        steps.append((progress, message))

    async with Client(served) as client:
        # First, so that they also overlap in everything that is loaded late.
        async with anyio.create_task_group() as group:
            for tool, question in calls:
                group.start_soon(keep, tool, question)
        assert together == {(tool, question): await call(client, tool, question=question) for tool, question in calls}

        answer = await call(client, "ask", note, question=QUESTIONS[0])
        assert answer | {"trace": []} == sampler.ask(QUESTIONS[0]).to_json() | {"trace": []}
        assert not TOOLS.keys().isdisjoint(dict(steps).values())
        assert [number for number, _ in steps] == list(range(1, len(steps) + 1))

        assert await verdict(client) != "verified"
        Library().ingest(write("notes.md", NOTES))
        assert await verdict(client) == "verified"
        found = await call(client, "searchClassicChunks", query="盗汗 浮麦")
        assert "青岚集" in [passage["book"] for passage in found["passages"]]
        assert (await call(client, "remove", name="青岚集"))["removed"] == ["青岚集"]
        assert await verdict(client) != "verified"


async def test_a_client_of_the_older_handshake(served):
    async with Client(served, mode="legacy") as client:
        assert set(TOOLS) < set(await offered(client))
        assert (await call(client, "lookUp", name="伤寒论 12"))["passages"][0]["clause"] == 12


async def test_a_new_tool_is_offered_and_its_progress_comes_while_it_runs(sampler, monkeypatch):
    heard = threading.Event()

    def wait(context: Context, seconds: int) -> str:
        """等到进度被听到。"""
        context.progress("等待")
        return f"heard {heard.wait(seconds)}"

    async def note(progress, total, message):
        if message == "等待":
            heard.set()

    monkeypatch.setitem(TOOLS, "wait", Tool("wait", wait))
    async with Client(build_server(sampler), mode="legacy") as client:
        described = (await offered(client))["wait"]
        assert (described.description, described.input_schema["required"]) == ("等到进度被听到。", ["seconds"])
        assert (await call(client, "wait", note, seconds=30))["observation"] == "heard True"


async def test_every_numbered_passage_can_be_opened(reader):
    for tool, arguments in [("searchClassicChunks", {"query": "不得卧"}), ("rerank", {"question": "失眠怎么治"})]:
        result = await call(reader, tool, **arguments)
        numbers = [int(n) for n in re.findall(r"^\[(\d+)\]", result["observation"], re.MULTILINE)]
        assert numbers == [passage["n"] for passage in result["passages"]] == list(range(1, len(numbers) + 1)) != []
        for passage in result["passages"]:
            assert (await call(reader, "lookUp", name=passage["id"]))["passages"] == [passage | {"n": 1}]


async def test_every_tool_works_by_itself(full):
    async with Client(build_server(full)) as client:
        for tool, (arguments, expected) in SOUND.items():
            assert expected in (await call(client, tool, **arguments))["observation"], tool
            assert "参数有误" in await refusal(client, tool, **arguments, wrong=1)
            assert await refusal(client, tool, **{name: [""] for name in arguments})


async def test_evidence_is_gathered_within_the_books_named(reader):
    result = await call(reader, "rerank", question="失眠怎么治", searches=["不得眠"], books=["金匮要略"])
    assert {passage["book"] for passage in result["passages"]} == {"金匮要略"}


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("nothing", {}, "可用的工具"),
        ("ask", {}, "question"),
        ("ask", {"question": "失眠", "book": "素问"}, "books"),
        ("ask", {"question": "失眠", "books": ["无此书"]}, "无此书"),
        ("ask", {"question": "失" * 5000}, "上限"),
        ("searchClassicChunks", {"query": ""}, "没有文字"),
        ("rerank", {"question": "失眠", "searches": ["不寐"] * 50}, "参数有误"),
    ],
)
async def test_a_bad_call_gets_advice(reader, tool, arguments, advice):
    assert advice in await refusal(reader, tool, **arguments)


async def test_a_reader_only_reads(reader, sampler, write):
    before = titles(sampler)
    assert all(tool.annotations.read_only_hint for tool in (await offered(reader)).values())
    assert "只读" in await refusal(reader, "ingest", path=str(write("notes.md", NOTES)))
    assert "只读" in await refusal(reader, "remove", name="素问")
    assert [book["title"] for book in (await call(reader, "listBooks"))["books"]] == before


async def test_the_agent_never_has_the_curators_tools(curator, sampler):
    writing = {name for name, tool in (await offered(curator)).items() if not tool.annotations.read_only_hint}
    assert writing == {"ingest", "remove"}
    assert writing.isdisjoint(TOOLS)
    with sampler.open() as snapshot:
        assert "没有这个工具" in call_tool(Context(snapshot, Intent("")), "remove", {"name": "素问"})


async def test_a_curator_ingests_and_removes(curator, write):
    path = write("inner/notes.md", NOTES)
    assert (await call(curator, "ingest", path="inner"))["added"] == ["青岚集"]
    assert await verdict(curator) == "verified"
    path.unlink()
    assert (await call(curator, "remove", name="notes.md"))["removed"] == ["青岚集"]


async def test_paths_that_lead_outside_are_refused(curator, sampler, folder, secret):
    (folder / "link.md").symlink_to(secret)
    (folder / "linked").symlink_to(secret.parent)
    outside = [str(secret), "..", "../books-private", "../missing", "link.md", "linked/秘录.md", "linked/..", "a\0"]
    # One message for all, so that it does not tell which files exist.
    assert len({await refusal(curator, "ingest", path=path) for path in outside}) == 1
    assert "秘录" not in titles(sampler)


async def test_links_and_catalogs_inside_a_folder_are_not_followed(curator, folder, secret, write):
    write("notes.md", NOTES)
    write("inner/catalog.toml", "books = []  # repositories, sha256")
    (folder / "link.md").symlink_to(secret)
    (folder / "linked").symlink_to(secret.parent)
    (folder / "loop.md").symlink_to("loop.md")
    report = await call(curator, "ingest", path=".")
    assert report["added"] == ["青岚集"]
    assert {os.path.basename(failure["path"]) for failure in report["failed"]} == {"books", "loop.md", "catalog.toml"}
    assert "秘录" not in str(report)
    assert "tcm ingest" in await refusal(curator, "ingest", path="inner")


async def test_a_book_from_elsewhere_cannot_be_removed(curator, sampler, folder, secret):
    sampler.ingest(secret)
    (folder / "link.md").symlink_to(secret)
    before = sampler.books()
    for name in ("素问", "秘录", str(secret), str(folder / "link.md"), before[-1].id):
        assert "只能移除" in await refusal(curator, "remove", name=name)
    assert sampler.books() == before


@pytest.mark.parametrize("name", ["", "missing"])
def test_a_curators_folder_must_exist(name):
    with pytest.raises(UsageError, match="--curator"):
        build_server(Library(), [name])


def test_http_refuses_a_foreign_host_or_origin():
    with http_server("--no-auth") as url, httpx2.Client(trust_env=False) as client:
        assert urlsplit(url).hostname == "127.0.0.1"
        assert client.post(url, json={}, headers={"Host": "other.example"}).status_code == 421
        assert client.post(url, json={}, headers={"Origin": "https://other.example"}).status_code == 403


def test_http_needs_the_token_which_only_the_owner_can_read(home):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    with http_server() as url, httpx2.Client(trust_env=False) as client:
        token = (home / "mcp-token").read_text()
        given = [{}, {"Authorization": "Bearer wrong"}, {"Authorization": token}, {"Authorization": f"Bearer {token}"}]
        accept = {"Accept": "application/json, text/event-stream"}
        statuses = [client.post(url, json=request, headers=accept | headers).status_code for headers in given]
    assert statuses == [401, 401, 401, 200]
    assert (home / "mcp-token").stat().st_mode & 0o777 == 0o600
    assert find_token(home)[0] == token


def test_the_token_may_be_chosen_and_must_not_lie_open(home, monkeypatch):
    find_token(home)
    (home / "mcp-token").chmod(0o644)
    with pytest.raises(UsageError, match="别的用户"):
        find_token(home)
    monkeypatch.setenv("TCM_MCP_TOKEN", "chosen")
    assert find_token(home)[0] == "chosen"


def test_a_port_in_use(tcm):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = tcm("mcp", "--http", "--port", taken.getsockname()[1])
    assert (done.returncode, "--port" in done.stderr) == (1, True)


def test_stdout_carries_only_the_protocol():
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}}
    # The store is empty, so this question also builds the sampler's indexes.
    question = {"name": "ask", "arguments": {"question": QUESTIONS[0]}}
    command = [sys.executable, "-m", "tcm_cli", "mcp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        for number, (method, params) in enumerate([("initialize", hello), ("tools/call", question)]):
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            print(json.dumps(request), file=process.stdin, flush=True)
            reply = json.loads(process.stdout.readline())
        assert reply["result"]["structuredContent"]["status"] == "answered"
        assert (process.communicate()[0], process.returncode) == ("", 0)


def test_without_the_sdk_it_says_what_to_install():
    code = "import sys; sys.modules['mcp'] = None; from tcm_cli.main import run; run()"
    done = subprocess.run([sys.executable, "-c", code, "mcp"], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout) == (1, "")
    assert 'pip install ".[mcp]"' in done.stderr


@pytest.mark.parametrize(
    ("limit", "question", "title"),
    [
        ({"genre": "本草"}, "人参", "神农本草经"),
        ({"author": "吴鞠通"}, "桂枝汤", "温病条辨"),
        ({"years": "1700-"}, "桂枝汤", "温病条辨"),
    ],
)
async def test_a_filter_keeps_every_tool_to_its_books(reader, limit, question, title):
    listed = (await call(reader, "listBooks", **limit))["books"]
    cited = (await call(reader, "ask", question=question, **limit))["citations"]
    ranked = (await call(reader, "rerank", question=question, **limit))["passages"]
    assert {book["title"] for book in listed} == {title}
    assert {passage["book"] for passage in cited} == {passage["book"] for passage in ranked} == {title}


async def test_a_blank_filter_is_none_and_a_wrong_one_is_refused(reader):
    assert await call(reader, "listBooks", author=" ", genre="") == await call(reader, "listBooks")
    assert "颠倒" in await refusal(reader, "ask", question="人参", years="1700-1600")
    assert "朝代有" in await refusal(reader, "rerank", question="人参", dynasty="商")
