"""Hosts that limit, fail and cut off; proxies; certificates. Every server here is the test's own, on loopback."""

import os
import select
import socket
import ssl
import time
from contextlib import ExitStack
from email.utils import formatdate
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Lock, Thread

import pytest
import trustme

from ragcore import Library
from ragcore.books import download, pacing
from ragcore.books.catalog import SourceFile
from ragcore.books.download import Downloader
from ragcore.books.mirrors import file_url


def body(name):
    return f"{name}：青岚汤主夜半咳逆。".encode() * 20


FILES = [SourceFile(f"o/r/c/{number}.txt", sha256(body(f"{number}.txt")).hexdigest()) for number in range(30)]


class Host(BaseHTTPRequestHandler):
    """`server.rule(count)` gives a status and headers, or None to serve the file; `server.cut` bytes at most."""

    def do_GET(self):
        with self.server.lock:
            self.server.requests.append((self.path, self.headers["Range"], time.monotonic()))
            status, headers = self.server.rule(len(self.server.requests)) or (200, {})
        data = body(self.path.rpartition("/")[2]) if status == 200 else b""
        if status == 200 and self.headers["Range"]:
            status, data = 206, data[int(self.headers["Range"][6:-1]) :]
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data[: self.server.cut])

    def log_message(self, *_):
        pass


class Proxy(BaseRequestHandler):
    """SOCKS 5 or HTTP CONNECT. Whatever is asked for, it connects to the test's host."""

    def handle(self):
        if self.request.recv(4096)[:1] == b"\5":
            self.request.sendall(b"\5\0")
            self.request.recv(4096)
            self.request.sendall(b"\5\0\0\1" + bytes(6))
        else:
            self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        self.server.uses += 1
        with socket.create_connection(self.server.target) as onward:
            other = {self.request: onward, onward: self.request}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


@pytest.fixture(autouse=True)
def serve(monkeypatch):
    monkeypatch.setattr(pacing, "FIRST_PAUSE_SECONDS", 0.001)
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name.startswith("SSL_CERT")]:
        monkeypatch.delenv(name)
    with ExitStack() as stack:

        def start(server):
            stack.enter_context(server)
            Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return server

        yield start


def new_host():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Host)
    server.socket.listen(64)
    server.requests, server.lock, server.rule, server.cut = [], Lock(), lambda count: None, None
    server.url = f"http://127.0.0.1:{server.server_port}"
    return server


@pytest.fixture
def host(serve):
    return serve(new_host())


@pytest.fixture
def secure_host(serve, tmp_path):
    authority, server, context = trustme.CA(), new_host(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    server.socket, server.url = context.wrap_socket(server.socket, server_side=True), f"https{server.url[4:]}"
    return serve(server)


@pytest.fixture
def fetch(tmp_path):
    return lambda url, files=FILES: Downloader(tmp_path / "cache", url).fetch(files, lambda *_: None)


@pytest.mark.parametrize("status", [429, 503, 403])
def test_nothing_is_sent_until_retry_after_has_passed(host, fetch, status):
    host.rule = lambda count: count == 2 and (status, {"Retry-After": 1})
    assert fetch(host.url, FILES[:1]) == {} == fetch(host.url, FILES[1:2])
    (_, _, refused), (_, _, resumed) = host.requests[1:]
    assert resumed - refused >= 1


def test_retry_after_may_be_a_date():
    assert 50 < pacing.retry_after(formatdate(time.time() + 60, usegmt=True)) <= 60
    assert pacing.retry_after("soon") is None


@pytest.mark.parametrize("status", [429, 500, 502])
def test_a_passing_fault_costs_no_file(host, fetch, status):
    host.rule = lambda count: count in (3, 4, 5, 20) and (status, {})
    assert fetch(host.url) == {}


@pytest.mark.parametrize("headers", [{}, {"Retry-After": 3600}])
def test_a_host_that_stays_shut_is_left_alone_and_the_next_run_resumes(host, fetch, headers):
    host.rule = lambda count: count > 10 and (429, headers)
    failures = fetch(host.url)
    assert len(failures) == 20 and all("接着下载" in str(failure) for failure in failures.values())
    assert len(host.requests) <= 10 + 2 * download.WORKERS + pacing.MOST_REFUSALS
    host.rule, host.requests = lambda count: None, []
    assert fetch(host.url) == {} and len(host.requests) == 20


def test_a_file_that_is_cut_off_goes_on_from_there(host, fetch):
    host.cut, host.rule = 100, lambda count: count > 2 and (500, {})
    assert fetch(host.url, FILES[:1])
    host.rule, host.requests = lambda count: None, []
    assert fetch(host.url, FILES[:1]) == {}
    assert [asked for _, asked, _ in host.requests[:2]] == ["bytes=200-", "bytes=300-"]


def test_a_faulty_beginning_is_fetched_again(host, fetch, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / f"{FILES[0].sha256}.part").write_bytes(b"wrong")
    assert fetch(host.url, FILES[:1]) == {}
    assert [path.name for path in (tmp_path / "cache").iterdir()] == [FILES[0].sha256]


def test_one_file_books_come_first(host, write, monkeypatch):
    def book(title, files):
        listed = ", ".join(f'{{ path = "{file.location[6:]}", sha256 = "{file.sha256}" }}' for file in files)
        return f'[[books]]\ntitle = "{title}"\nyear = 1\nedition = "甲"\nrepository = "r"\nformat = "chapters"\nfiles = [{listed}]\n'

    catalog = '[repositories.r]\nname = "o/r"\ncommit = "c"\nlicence = "CC0"\n'
    host.rule = lambda count: count > 1 and (429, {"Retry-After": 3600})
    monkeypatch.setattr(download, "WORKERS", 1)
    monkeypatch.setenv("TCM_MIRROR", host.url)
    report = Library().ingest(write("catalog.toml", catalog + book("长编", FILES[1:]) + book("小品", FILES[:1])))
    assert (report.added, [failure.path for failure in report.failed]) == (["小品"], ["长编"])


@pytest.mark.parametrize(
    ("variable", "scheme"),
    [
        ("all_proxy", "socks5://"),
        ("ALL_PROXY", "socks://"),
        ("https_proxy", "socks5h://"),
        ("https_proxy", "http://"),
        ("HTTPS_PROXY", ""),
    ],
)
def test_proxies(serve, secure_host, fetch, monkeypatch, tmp_path, variable, scheme):
    proxy = ThreadingTCPServer(("127.0.0.1", 0), Proxy)
    proxy.target, proxy.uses, proxy.daemon_threads = secure_host.server_address, 0, True
    monkeypatch.setenv(variable, f"{scheme}127.0.0.1:{serve(proxy).server_address[1]}")
    monkeypatch.setenv("no_proxy", "fd00::/8,[::1],.example")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    assert fetch(secure_host.url, FILES[:2]) == {} and proxy.uses


def test_an_untrusted_certificate_is_called_that(secure_host, fetch):
    (failure,) = fetch(secure_host.url, FILES[:1]).values()
    assert "证书" in str(failure) and not isinstance(failure, download.UnreachableError)


def test_a_proxys_password_is_not_shown(host, fetch, monkeypatch):
    monkeypatch.setenv("all_proxy", f"socks4://me:secret@127.0.0.1:{host.server_port}")
    (failure,) = fetch(host.url, FILES[:1]).values()
    assert "代理" in str(failure) and "secret" not in str(failure)


@pytest.mark.parametrize(
    ("mirror", "url"),
    [
        ("https://cdn.jsdelivr.net", "https://cdn.jsdelivr.net/gh/o/r@c/a%20b/1.txt"),
        ("https://fastly.jsdelivr.net/gh/", "https://fastly.jsdelivr.net/gh/o/r@c/a%20b/1.txt"),
        ("https://m.example/{owner}/{repo}/raw/{commit}/{path}", "https://m.example/o/r/raw/c/a%20b/1.txt"),
        ("https://m.example/https://raw.example", "https://m.example/https://raw.example/o/r/c/a%20b/1.txt"),
    ],
)
def test_the_forms_of_mirrors(mirror, url):
    assert file_url(mirror, "o/r/c/a b/1.txt") == url
