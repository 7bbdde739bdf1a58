import os
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ragcore import Library, TcmError
from ragcore.encoders.static import StaticEncoder
from ragcore.paths import packaged_corpus
from ragcore.store import database, index_writer, indexes
from scripts.soak import soak

LONG_BOOK = (
    "\n\n".join(f"## 第{number}篇\n\n此其{number}也。" for number in range(1, 300)) + "\n\n## 末\n\n卷末记松露丸。"
)


def indexed_rows(snapshot):
    vector = snapshot.indexes.embedder.embed_query("白石散")
    return snapshot.words.size, sorted(snapshot.indexes.vectors.nearest(vector, 1000))


def test_a_removed_book_leaves_both_indexes(library, found):
    library.remove("白石录")
    with library.open() as snapshot:
        (kept,) = snapshot.books
        assert indexed_rows(snapshot) == (len(kept.rows), list(kept.rows))
    assert library.ask("白石散治什么").status == "abstained"
    assert found("青岚汤")[0] == "青岚集"


def test_an_emptied_library_can_be_filled_again(library, write, found):
    library.remove("白石录")
    library.remove("青岚集")
    assert library.books() == []
    library.ingest(write("松露编.txt", "松露丸治腰痛。"))
    assert found("松露丸") == ["松露编"]


def test_deleted_vectors_do_not_pile_up(write, home):
    sizes = []
    for edit in range(5):
        Library().ingest(write("长编.md", f"{LONG_BOOK}又{edit}。"))
        sizes.append(next(home.rglob("data_level0.bin")).stat().st_size)
    assert max(sizes) <= 2 * sizes[0]


@pytest.mark.parametrize("stop", [KeyboardInterrupt, TcmError])
def test_an_ingest_stopped_after_its_first_batch_adds_nothing(library, write, found, home, monkeypatch, stop):
    book, embed, batches = write("长编.md", LONG_BOOK), StaticEncoder.embed_passages, []

    def embed_once(encoder, texts):
        if batches:
            raise stop()
        batches.append(texts)
        return embed(encoder, texts)

    with monkeypatch.context() as patch, pytest.raises(stop):
        patch.setattr(index_writer, "_BATCH", 100)
        patch.setattr(StaticEncoder, "embed_passages", embed_once)
        library.ingest(book)
    assert len(library.books()) == 2 and len(os.listdir(home / "indexes")) == 1
    assert library.ingest(book).passages == 310
    assert found("松露丸")[0] == "长编"


def test_a_reader_keeps_its_snapshot_while_a_book_is_removed(library, monkeypatch):
    monkeypatch.setattr(database, "SWEEP_SECONDS", 0.05)
    with Library().open() as snapshot:
        library.remove("白石录")
        assert next(snapshot.containing("白石散")) and len(indexed_rows(snapshot)[1]) == 10


def test_a_second_writer_waits_then_says_busy_and_questions_go_on(library, write, found, monkeypatch, tmp_path):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.3)
    messages = []
    with library.store.write():
        with pytest.raises(TcmError, match="书库正忙"):
            Library().ingest(write("新.txt", "松露丸治腰痛。"), progress=lambda message, *_: messages.append(message))
        assert found("青岚汤")
        assert Library().ingest(tmp_path / "books" / "青岚集.md").unchanged
    assert "等待" in messages[0]


def test_indexes_follow_a_new_table_of_variants(library, home, found, monkeypatch):
    before = os.listdir(home / "indexes")
    with database.connect(home / "library.sqlite") as connection:
        connection.execute("UPDATE meta SET value = ? WHERE name = 'spelling'", (indexes.spelling() + "0",))
    assert found("青岚汤") and os.listdir(home / "indexes") != before


def start(*arguments):
    command = [sys.executable, "-m", "tcm_cli", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")


def test_two_first_questions_race_for_an_empty_store(home):
    for question in [start("ask", "失眠怎么治") for _ in range(2)]:
        output = question.communicate(timeout=200)[0]
        assert question.returncode == 0 and "[1]" in output, output
    assert len(Library().books()) == len(os.listdir(packaged_corpus() / "sampler"))
    assert len(os.listdir(home / "indexes")) == 1


def test_threads_share_a_library_while_another_process_ingests(library, write):
    ingest = start("ingest", write("长编.md", LONG_BOOK))

    def keep_asking(_):
        while ingest.poll() is None:
            assert library.search("青岚汤").hits[0].passage.book.title == "青岚集"
        return library.search("松露丸").hits[0].passage.book.title

    with ingest, ThreadPoolExecutor(3) as pool:
        assert list(pool.map(keep_asking, range(3))) == ["长编"] * 3


def test_a_short_soak_loses_nothing(tmp_path):
    assert soak(tmp_path, kills=2, rounds=1, full=1, seed=3).total() == 4


@pytest.mark.parametrize("room", [3000, 30_800])
def test_vectors_that_chroma_failed_to_save_are_not_published(write, home, found, room):
    def book(name, count):
        return write(f"{name}.md", "".join(f"## 第{n}篇\n\n{name}其{n}。\n\n" for n in range(count)))

    Library().ingest(book("青岚汤", 500))
    Library().ingest(book("白石散", 500))
    Library().ingest(book("紫霄丹", 500))
    last, usual = book("松露丸", 50), resource.getrlimit(resource.RLIMIT_FSIZE)
    # Only the file of vectors is large enough to meet the limit.
    resource.setrlimit(resource.RLIMIT_FSIZE, (next(home.rglob("data_level0.bin")).stat().st_size + room, usual[1]))
    try:
        with pytest.raises(TcmError, match=r"向量索引.*磁盘空间"):
            Library().ingest(last)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert len(Library().books()) == 3 and found("青岚汤")
