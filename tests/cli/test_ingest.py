import os
import re
import socket
from pathlib import Path

import pytest

from ragcore import Library, limits

TEXT = "青岚汤主夜半咳逆。"


@pytest.fixture
def offline(monkeypatch):
    """Every download goes to a proxy on loopback that refuses the connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield


def test_an_unreachable_host_gives_the_sampler_and_exit_0(tcm, offline):
    run = tcm("ingest", "--json")
    assert run.returncode == 0 and "TCM_MIRROR" in run.stderr and "节选" in run.stderr
    assert (len(run.json["added"]), len(run.json["unreachable"]), run.json["failed"]) == (10, 40, [])


def test_a_mirror_that_fails_gives_exit_1(tcm, sampler, tmp_path):
    run = tcm("ingest", env={"TCM_MIRROR": str(tmp_path / "missing")})
    assert run.returncode == 1 and run.stderr.count("TCM_MIRROR") == 1


def test_a_bad_file_gives_exit_1_and_the_rest_go_in(tcm, write):
    run = tcm("ingest", write("甲.txt", TEXT), write("[red]空\x1b[2J.txt", ""))
    assert (run.returncode, run.stdout) == (1, "导入 1 部，失败 1 部；书库现有 1 段。\n")
    assert "[red]空" in run.stderr and "\x1b" not in run.stderr


def test_an_ingest_that_changes_nothing_leaves_chroma_unloaded(tcm, write):
    Library().ingest(book := write("甲.txt", TEXT))
    run = tcm("ingest", book, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "未变 1 部" in run.stdout and "ragcore" in run.stderr and "chromadb" not in run.stderr


@pytest.mark.parametrize("locale", [{}, {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}], ids=["C", "ASCII"])
def test_any_file_name_works_in_the_c_locale(tcm, write, locale):
    book, env = write("青岚集.txt", TEXT), {"LC_ALL": "C", **locale}
    try:
        for number, name in enumerate(["白石录.txt".encode("gbk"), b"\xff.txt", b"\xfe.txt"]):
            (book.parent / os.fsdecode(name)).write_text(f"白石散其{number}。", "utf-8")
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    added = tcm("ingest", book.parent, "--json", env=env).json["added"]
    assert sorted(added) == ["\\xfe", "\\xff", "白石录", "青岚集"]
    assert len(Library().ingest(book.parent).unchanged) == 4
    assert tcm("remove", "青岚集", env=env).returncode == 0


def test_the_documented_limits_are_those_of_the_code():
    page = (Path(__file__).parents[2] / "docs" / "library.md").read_text("utf-8")
    rows = re.findall(r"\| ([\d,]+)( MB)?[^|]*\| `([A-Z_]+)` \|", page)
    documented = {name: int(value.replace(",", "")) * (limits.MB if unit else 1) for value, unit, name in rows}
    assert documented == {name: value for name, value in vars(limits).items() if name.isupper() and name != "MB"}
