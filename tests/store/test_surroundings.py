"""What Chroma would otherwise trip over: a Chinese path on Windows, another program's .env, a server's refusal."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from ragcore import Library, TcmError
from ragcore.store import narrow_paths


@pytest.fixture
def windows(monkeypatch, tmp_path):
    """Windows' rule for paths, with a symbolic link for its junction."""
    monkeypatch.setattr(narrow_paths, "IS_WINDOWS", True)
    monkeypatch.setenv("PROGRAMDATA", str(tmp_path / "shared"))
    monkeypatch.delenv("PUBLIC", raising=False)
    return Library(tmp_path / "张三" / "tcm")


def test_a_chinese_home_is_reached_by_a_plain_link(windows, write, tmp_path):
    (tmp_path / "shared").mkdir()
    windows.ingest(write("青岚集.txt", "青岚汤主夜半咳逆。"))
    windows.ingest(write("白石录.txt", "白石散治目赤肿痛。"))
    assert windows.search("白石散").hits[0].passage.book.title == "白石录"
    (link,) = (tmp_path / "shared").iterdir()
    assert link.name.isascii() and link.resolve() == windows.store.home / "indexes"


def test_with_nowhere_for_the_link_the_advice_is_to_move_the_home(windows, write):
    with pytest.raises(TcmError, match="TCM_HOME"):
        windows.ingest(write("青岚集.txt", "青岚汤主夜半咳逆。"))


def test_another_programs_env_file_is_not_read(tcm, write, tmp_path):
    (tmp_path / ".env").write_bytes("# 配置\nCHROMA_API_IMPL=别的".encode("gbk"))
    assert tcm("ingest", write("青岚集.txt", "青岚汤主夜半咳逆。")).returncode == 0


def test_a_local_server_is_asked_directly_and_its_refusal_is_named(tcm, write):
    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            paths.append(self.path)
            self.send_error(401)

    paths = []
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        settings = {"TCM_CHROMA_URL": url, "http_proxy": url, "no_proxy": "", "NO_PROXY": ""}
        done = tcm("ingest", write("青岚集.txt", "青岚汤主夜半咳逆。"), env=settings)
        server.shutdown()
    # A proxy is asked for the whole URL.
    assert "拒绝" in done.stderr and paths[0].startswith("/api")
