"""Catalogs and their downloads, from a loopback server and from a folder."""

import socket
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import unquote

import pytest

from ragcore import Library
from ragcore.books import download, mirrors, pacing
from ragcore.books.catalog import read_catalog
from ragcore.paths import packaged_corpus

FILES = {
    "o/r/c/青岚 集#1.txt": "青岚汤主夜半咳逆。\n全本又云：忌生冷。".encode(),
    "o/r/c/白石.txt": "白石散治目赤。".encode(),
}
FIRST, SECOND = FILES
CATALOG = 'sampler = "sampler"\n[repositories.r]\nname = "o/r"\ncommit = "c"\nlicence = "CC0"\n' + "".join(
    f'[[books]]\ntitle = "{title}"\nyear = 1700\nedition = "初刻"\nrepository = "r"\nformat = "chapters"\n'
    f'files = [{{ path = "{name[6:]}", chapter = "卷一", sha256 = "{sha256(FILES[name]).hexdigest()}" }}]\n'
    for title, name in (("青岚集", FIRST), ("白石录", SECOND))
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = unquote(self.path[1:])
        self.server.requests.append(name)
        reply = self.server.replies.get(name, 404)
        reply = reply.pop(0) if isinstance(reply, list) else reply
        if reply is None:
            return
        self.send_response(200 if isinstance(reply, bytes) else 302 if isinstance(reply, str) else reply)
        if isinstance(reply, str):
            self.send_header("Location", reply)
        self.end_headers()
        self.wfile.write(reply if isinstance(reply, bytes) else b"")

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def host(monkeypatch):
    """Stands in for the default host. A reply is a body, a status, a redirect, None to hang up, or a list of them."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.requests, server.url = dict(FILES), [], f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(mirrors, "DEFAULT_HOST", server.url)
        monkeypatch.setattr(pacing, "FIRST_PAUSE_SECONDS", 0.001)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


@pytest.fixture
def corpus(write):
    write("sampler/青岚集.md", "# 青岚集\n\n## 卷一\n\n青岚汤主夜半咳逆。")
    return write("catalog.toml", CATALOG).parent


def origins():
    return {stored.book.title: stored.book.origin for stored in Library().books()}


def test_files_are_downloaded_once_and_cached(corpus, host, home):
    steps = []
    assert Library().ingest(corpus, progress=lambda *step: steps.append(step)).added == ["青岚集", "白石录"]
    assert ("下载", 2, 2) in steps and home.stat().st_mode & 0o777 == 0o700
    assert Library().ingest(corpus / "catalog.toml").unchanged == ["青岚集", "白石录"]
    Library().remove("白石录")
    assert Library().ingest(corpus).added == ["白石录"]
    assert sorted(host.requests) == sorted(FILES)


def test_a_damaged_cache_is_fetched_again(corpus, home):
    (home / "downloads").mkdir(parents=True)
    (home / "downloads" / sha256(FILES[FIRST]).hexdigest()).write_bytes(b"half")
    assert len(Library().ingest(corpus).added) == 2


def test_redirects_are_followed_and_a_broken_connection_is_retried(corpus, host):
    host.replies |= {FIRST: "/elsewhere", "elsewhere": FILES[FIRST], SECOND: [None, FILES[SECOND]]}
    assert len(Library().ingest(corpus).added) == 2


@pytest.mark.parametrize(
    ("reply", "reason"),
    [(404, "HTTP 404"), (503, "HTTP 503"), (b"tampered", "校验和"), ("/loop", "下载失败"), (b"x" * 200, "上限")],
)
def test_one_bad_file_fails_its_book_alone(corpus, host, home, monkeypatch, reply, reason):
    monkeypatch.setattr(download, "FILE_BYTES", 100)
    host.replies |= {FIRST: reply, "loop": "/loop"}
    report = Library().ingest(corpus)
    assert [(failure.path, reason in failure.error) for failure in report.failed] == [("青岚集", True)]
    assert not report.unreachable and origins() == {"青岚集": "sampler", "白石录": "catalog"}
    assert len(list((home / "downloads").iterdir())) == 1


def test_a_host_that_has_answered_is_not_called_unreachable(corpus, host):
    host.replies[FIRST] = "/gone"
    host.replies["gone"] = None
    report = Library().ingest(corpus)
    assert "中断" in report.failed[0].error and not report.unreachable


def test_the_sampler_stands_in_until_the_host_answers(corpus, host):
    host.replies = dict.fromkeys(FILES)
    for added in (["青岚集"], []):
        report = Library().ingest(corpus)
        assert (report.added, report.unreachable, report.failed) == (added, ["青岚集", "白石录"], [])
    host.replies = dict(FILES)
    assert Library().ingest(corpus).sampled == []
    assert origins() == {"青岚集": "catalog", "白石录": "catalog"}
    assert len(Library().occurrences("青岚汤").passages) == 1


def test_a_silent_host_is_given_up(corpus, monkeypatch):
    monkeypatch.setattr(download, "FIRST_ANSWER_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(mirrors, "DEFAULT_HOST", f"http://127.0.0.1:{silent.getsockname()[1]}")
        assert len(Library().ingest(corpus).unreachable) == 2


def test_a_name_look_up_that_hangs_is_given_up(corpus, monkeypatch):
    released = Event()
    monkeypatch.setattr(download, "FIRST_ANSWER_SECONDS", 0.2)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: released.wait(60) and [])
    assert len(Library().ingest(corpus).unreachable) == 2
    released.set()


@pytest.mark.parametrize("mirror", ["{url}", "{folder}/missing", "http://[", "{folder}"])
def test_a_users_mirror_that_fails_is_a_failure(corpus, host, monkeypatch, tmp_path, mirror):
    host.replies = dict.fromkeys(FILES)
    monkeypatch.setenv("TCM_MIRROR", mirror.format(url=host.url, folder=tmp_path))
    report = Library().ingest(corpus)
    assert not report.unreachable and ["TCM_MIRROR" in failure.error for failure in report.failed] == [True, True]


@pytest.mark.parametrize("spell", [str, lambda folder: folder.as_uri()])
def test_a_folder_can_be_the_mirror(corpus, host, tmp_path, monkeypatch, spell):
    (tmp_path / "镜像/o/r/c").mkdir(parents=True)
    for name, data in FILES.items():
        (tmp_path / "镜像" / name).write_bytes(data)
    monkeypatch.setenv("TCM_MIRROR", spell(tmp_path / "镜像"))
    assert len(Library().ingest(corpus).added) == 2 and not host.requests


def test_a_new_erratum_rereads_its_book_and_keeps_the_ids(corpus, write):
    Library().ingest(corpus)
    before = Library().occurrences("白石散").passages[0]
    write("errata.tsv", "白石录\t\t目赤\t\t目痛\twitness")
    write("catalog.toml", 'errata = "errata.tsv"\n' + CATALOG)
    assert Library().ingest(corpus).added == ["白石录"]
    after = Library().occurrences("白石散").passages[0]
    assert (after.id, after.text, after.uncorrected) == (before.id, "白石散治目痛。", before.text)


def test_a_second_catalog_cannot_take_the_ids_of_the_first(corpus, write):
    Library().ingest(corpus)
    report = Library().ingest(write("other/catalog.toml", CATALOG.replace("o/r", "o/fork")))
    assert ["重复" in failure.error for failure in report.failed] == [True, True]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("白石.txt", "../../../../secret.txt"),
        ("白石.txt", "/secret.txt"),
        ("白石.txt", "..\\\\secret.txt"),
        ('"o/r"', '".."'),
        (sha256(FILES[SECOND]).hexdigest(), "../../escaped"),
        ('"sampler"', '"../.."'),
        ('sampler = "sampler"', 'errata = "../secret.txt"'),
        ("白石录", "../secret"),
        ("白石录", "青岚集"),
        ('"白石录"', "7"),
        ("chapters", "__init__"),
        ("year = 1700", ""),
        ("year = 1700", "year = ="),
    ],
)
def test_a_catalog_that_escapes_or_is_malformed_is_refused_whole(write, host, home, old, new):
    report = Library().ingest(write("catalog.toml", CATALOG.replace(old, new)).parent)
    assert [failure.error[:2] for failure in report.failed] == ["书目"]
    assert not host.requests and not home.exists()


def test_the_packaged_catalog_lists_forty_books_and_their_sampler():
    catalog = read_catalog(packaged_corpus())
    titles = {listing.title for listing in catalog.listings}
    assert len(titles) == 40 and {path.stem for path in catalog.sampler.glob("*.md")} < titles
    assert {erratum.scope for erratum in catalog.errata} <= titles | {item.collection for item in catalog.listings}
