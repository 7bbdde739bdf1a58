"""TCM_CHROMA_URL, against a real `chroma run` on loopback."""

import shutil
import signal
import socket
import subprocess
import sysconfig
import time

import chromadb
import httpx2
import pytest

from ragcore import Library, TcmError
from ragcore.store import index_writer, vectors

LONG_BOOK = "\n\n".join(f"## 第{number}篇\n\n松露丸治腰痛，其{number}。" for number in range(1, 101))


class Server:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.folder, self.url, self.process = folder, f"http://127.0.0.1:{self.port}", None

    def start(self):
        if self.process and self.process.poll() is None:
            return self.process.send_signal(signal.SIGCONT)
        program = shutil.which("chroma", path=sysconfig.get_path("scripts"))
        command = [program, "run", "--path", self.folder, "--host", "127.0.0.1", "--port", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=self.folder)
        while self.process.poll() is None:
            try:
                return httpx2.get(f"{self.url}/api/v2/heartbeat", trust_env=False)
            except httpx2.TransportError:
                time.sleep(0.05)
        pytest.fail("chroma run did not start")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def hang(self):
        self.process.send_signal(signal.SIGSTOP)

    def clear(self):
        client = chromadb.HttpClient(self.url)
        for collection in client.list_collections():
            client.delete_collection(collection.name)

    def sizes(self):
        return [collection.count() for collection in chromadb.HttpClient(self.url).list_collections()]


@pytest.fixture(scope="module")
def process(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("chroma"))
    server.start()
    yield server
    server.stop()


@pytest.fixture(autouse=True)
def server(process, home, monkeypatch):
    monkeypatch.setenv("TCM_CHROMA_URL", process.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    process.start()
    process.clear()
    return process


def test_the_server_gets_vectors_and_no_text(library, server, home, found):
    assert found("青岚汤")[0] == "青岚集"
    assert not list(home.rglob("chroma.sqlite3"))
    records = chromadb.HttpClient(server.url).list_collections()[0].get()
    assert len(records["ids"]) == 10 and not any(records["documents"] + records["metadatas"])
    library.remove("白石录")
    assert server.sizes() == [9]
    library.ingest(rebuild=True)
    assert server.sizes() == [9]


def test_rebuilding_moves_the_vectors_either_way(library, server, found, monkeypatch):
    for url in ("", server.url):
        monkeypatch.setenv("TCM_CHROMA_URL", url)
        with pytest.raises(TcmError, match=r"TCM_CHROMA_URL.*--rebuild"):
            found("青岚汤")
        Library().ingest(rebuild=True)
        assert found("青岚汤")[0] == "青岚集"


def test_a_server_that_lost_the_vectors_is_not_half_refilled(library, server, write, found):
    server.clear()
    for attempt in (lambda: found("青岚汤"), lambda: library.ingest(write("长编.md", LONG_BOOK))):
        with pytest.raises(TcmError, match="--rebuild"):
            attempt()
    library.ingest(rebuild=True)
    assert found("青岚汤")[0] == "青岚集"


@pytest.mark.parametrize("fail", [Server.stop, Server.hang])
def test_a_server_that_fails_between_questions(library, server, found, monkeypatch, fail):
    assert library.search("青岚汤").hits
    fail(server)
    with monkeypatch.context() as patch:
        patch.setattr(vectors, "READ_SECONDS", 0.3)
        for attempt in (lambda: library.search("青岚汤"), lambda: found("青岚汤")):
            with pytest.raises(TcmError, match="Chroma 服务器"):
                attempt()
    assert library.occurrences("青岚汤").passages
    server.start()
    assert library.search("青岚汤").hits


@pytest.mark.parametrize("fail", [Server.stop, Server.hang])
def test_a_server_that_fails_during_an_ingest(library, server, write, found, monkeypatch, fail):
    book, add = write("长编.md", LONG_BOOK), vectors.VectorIndex.add

    def add_then_fail(*arguments):
        add(*arguments)
        patch.setattr(vectors, "WRITE_SECONDS", 0.3)
        fail(server)

    with monkeypatch.context() as patch, pytest.raises(TcmError, match="Chroma 服务器"):
        patch.setattr(index_writer, "_BATCH", 40)
        patch.setattr(vectors.VectorIndex, "add", add_then_fail)
        library.ingest(book)
    server.start()
    with library.open() as snapshot:
        # The vectors that did arrive are the nearest of all, and belong to no book.
        nearest = snapshot.indexes.vectors.nearest(snapshot.indexes.embedder.embed_query("松露丸治腰痛"), 5)
        assert len(snapshot.books) == 2 and len(snapshot.passages(nearest)) == 5
    assert library.ingest(book).passages == 110
    assert server.sizes() == [110] and found("松露丸")[0] == "长编"


def test_an_address_without_a_scheme_is_explained(write, server, monkeypatch):
    monkeypatch.setenv("TCM_CHROMA_URL", f"127.0.0.1:{server.port}")
    with pytest.raises(TcmError, match="完整的网址"):
        Library().ingest(write("长编.md", LONG_BOOK))
