"""The large collection, in miniature: files written here are pinned in place of the real ones."""

from hashlib import sha256

import pytest

from ragcore import Library
from ragcore.books import catalog, collection
from ragcore.books.collection import PinnedFile
from ragcore.errors import UsageError
from ragcore.ingest import Ingest, run
from ragcore.store import database, fact_reader, transaction

FOLDER = "xiaopangxia/TCM-Ancient-Books/db0155dc7c42b9c6b3736896661f317c7110038f"
RECIPE = "<篇名>青岚汤\n属性：治香港脚肿满，夜咳不止。\n浓朴（二两） 杏仁（一两） 紫菀（三两）\n上三味，水煎服。\n"
SAYING = "<篇名>总论\n属性：夫风者善入而难出，湿者易聚而难散也。\n"
BOOKS = {
    "中藏经": RECIPE + SAYING + RECIPE.replace("青岚", "白石"),
    "万病回春": RECIPE + SAYING,
    "续名医类案": "<篇名>咳嗽\n属性：一人夜咳不止，年四十岁，与青岚汤而愈。\n",
    "证治准绳·幼科": "<篇名>惊\n属性：小儿夜啼，多因心热，松露丸主之。\n",
    "幼科证治准绳": "<篇名>惊\n属性：小儿夜啼，皆由心经有热，松露丸主之。\n",
    "思考中医": "<篇名>一\n属性：这是一部还有版权的书。\n",
}


@pytest.fixture
def clone(tmp_path, monkeypatch):
    folder, pinned = tmp_path / "mirror" / FOLDER, {}
    folder.mkdir(parents=True)
    for number, (title, text) in enumerate(BOOKS.items()):
        data = f"<篇名>{title}\n书名：{title}\n朝代：汉\n{text}".encode("gb18030")
        (folder / f"{number}.txt").write_bytes(data)
        pinned[sha256(data).hexdigest()] = PinnedFile(f"{number}.txt", title, "tagged", sha256(data).hexdigest())
    for module in (collection, catalog):
        monkeypatch.setattr(module, "pinned_files", lambda: pinned)
    return folder


@pytest.fixture
def download(clone, tmp_path):
    def ingest(library, progress=lambda *_: None):
        ingest = Ingest(library.store, str(tmp_path / "mirror"), None, progress)
        ingest.add_collection()
        return ingest.run()

    return ingest


@pytest.fixture
def library(sampler, download):
    assert not download(sampler).failed
    return sampler


def titles(passages):
    return [passage.book.title for passage in passages]


def test_it_is_corrected_and_leaves_out_what_is_in_copyright(library):
    assert {s.book.title for s in library.books() if s.book.supplementary} == BOOKS.keys() - {"思考中医"}
    assert "厚朴" in library.occurrences("脚气肿满").passages[0].text


def test_a_break_loses_only_the_last_lot(sampler, download, monkeypatch):
    def interrupt(message, done, total):
        if message == "导入 证治准绳·幼科":
            raise KeyboardInterrupt

    monkeypatch.setattr(run, "LOT_PASSAGES", 1)
    with pytest.raises(KeyboardInterrupt):
        download(sampler, interrupt)
    report = download(sampler)
    assert (len(report.unchanged), report.added) == (3, ["证治准绳·幼科", "幼科证治准绳"])


def test_a_clone_and_the_download_are_the_same_books(sampler, clone, download):
    sampler.ingest(clone / "0.txt")
    assert download(sampler).unchanged == ["中藏经"]
    report = sampler.ingest(clone)
    assert (report.added, len(report.unchanged)) == (["思考中医"], 5)
    (stored,) = sampler.books(author="旧题华佗")
    assert (stored.book.year, stored.book.doubtful, stored.book.origin) == (1127, True, "user")


def test_a_doubtful_book_is_never_the_origin(library):
    assert library.ask("青岚汤出自哪本书").citations[0].passage.book.title == "万病回春"
    assert "最早见于《万病回春" in library.ask("“风者善入而难出，湿者易聚而难散”出自哪里").text
    alone = library.ask("白石汤出自哪本书").text
    assert "不能据以定出处" in alone and "最早见于" not in alone


def test_another_edition_is_only_a_witness(library):
    assert titles(library.occurrences("松露丸").passages) == ["证治准绳·幼科"]
    assert "幼科证治准绳" not in titles(hit.passage for hit in library.search("小儿夜啼 心经有热").hits)
    assert titles(library.occurrences("松露丸", books=["幼科证治准绳"]).passages) == ["幼科证治准绳"]
    (verdict,) = library.verify("《证治准绳·幼科》云：“小儿夜啼，皆由心经有热。”")
    assert verdict.verdict == "verified" and "别本" in verdict.note
    library.remove("证治准绳·幼科")
    assert titles(library.occurrences("松露丸").passages) == ["幼科证治准绳"]


@pytest.mark.parametrize(
    ("limit", "found"),
    [
        ({"genre": "医案"}, {"续名医类案"}),
        ({"author": "龚廷贤"}, {"万病回春"}),
        ({"years": "1500-1600"}, {"万病回春"}),
        ({"years": "１７００年—", "genre": "cases"}, {"续名医类案"}),
        ({"years": "1000-1279", "dynasty": "宋"}, {"中藏经"}),
    ],
)
def test_a_search_can_be_limited(library, limit, found):
    assert set(titles(hit.passage for hit in library.search("夜咳不止", **limit).hits)) == found
    assert set(titles(library.occurrences("夜咳", **limit).passages)) == found


@pytest.mark.parametrize("limit", [{"genre": "小说"}, {"author": "无此人"}, {"years": "1700-1600"}, {"years": "很早"}])
def test_a_limit_that_nothing_meets_is_explained(sampler, limit):
    with pytest.raises(UsageError, match=next(iter(limit.values()))):
        sampler.books(**limit)


def test_limits_on_the_command_line(sampler, tcm):
    assert {book["title"] for book in tcm("books", "--author", "仲景", "--json").json["books"]} == {
        "伤寒论",
        "金匮要略",
    }
    answer = tcm("ask", "麻黄的功效", "--genre", "本草", "--years", "-220", "--json").json
    assert {citation["book"] for citation in answer["citations"]} == {"神农本草经"}


def test_sketches_find_what_the_graph_finds(sampler):
    with sampler.open() as snapshot:
        vector = snapshot.indexes.embedder.embed_query("虚烦不得眠")
        sketched = snapshot.nearest(vector, [stored.book for stored in snapshot.books], 5)
        assert sketched[0] == snapshot.indexes.vectors.nearest(vector, 5)[0]


def test_a_book_joins_a_large_library_without_rewriting_its_indexes(sampler, home, write, monkeypatch):
    def files():
        return {path.stat().st_ino for pattern in ("*.bin", "*.idx") for path in home.rglob(pattern)}

    monkeypatch.setattr(transaction, "GRAPH_PASSAGES", 10)
    monkeypatch.setattr(database, "LARGE_BYTES", 0)
    before = files()
    sampler.ingest(write("青岚集.txt", "青岚汤，主夜咳不止，痰中带血。"))
    assert before < files()
    with sampler.open() as snapshot:
        assert snapshot.indexes.fault() is None
        rows = snapshot.nearest(snapshot.indexes.embedder.embed_query("夜咳"), (), 1)
        assert "青岚集" in titles(snapshot.passages(rows))


@pytest.mark.parametrize("helper_works", [True, False])
def test_facts_are_the_same_from_a_second_process(write, monkeypatch, tmp_path, helper_works):
    def facts(home):
        Library(home).ingest(*books)
        with database.connect(home / "library.sqlite") as connection:
            return connection.execute("SELECT * FROM facts").fetchall()

    books = [write(f"{name}.txt", RECIPE.replace("青岚", name)) for name in ("青岚", "白石", "松露")]
    expected = facts(tmp_path / "one")
    monkeypatch.setattr(fact_reader, "_WORTH_A_PROCESS", 1)
    if not helper_works:
        monkeypatch.setenv("PYTHONHOME", str(tmp_path / "nowhere"))
    assert expected and facts(tmp_path / "two") == expected
