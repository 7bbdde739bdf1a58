"""Books that an earlier reader read, books that have moved, and books in many files."""

import shutil

import pytest

from ragcore import Library
from ragcore.books import fingerprints
from ragcore.books.formats import apparatus

MARKED = "青岚汤治久咳不止，夜半尤甚者：附子¹9克，水煎服。"
CLEAN = MARKED.replace("¹", "")


def shelf(library):
    with library.open() as snapshot:
        return [passage for stored in snapshot.books for passage in snapshot.span(stored.rows)]


@pytest.fixture
def old(write, monkeypatch):
    """A book read by a reader that knew nothing of note marks: its file, and its passage."""
    path = write("甲.txt", MARKED)
    with monkeypatch.context() as earlier:
        earlier.setattr(fingerprints, "READER_VERSION", 1)
        earlier.setattr(apparatus, "separate", lambda blocks, omitted: blocks)
        Library().ingest(path)
        return path, shelf(Library())[0]


def test_it_is_read_again_unasked_and_its_id_still_opens(old, caplog):
    assert old[1].text == MARKED
    assert [passage.text for passage in Library().show(old[1].id).passages] == [CLEAN]
    assert not caplog.text


@pytest.mark.parametrize("change", [lambda path: path.unlink(), lambda path: path.write_text("别的书。")])
def test_without_its_file_it_is_kept_and_the_user_is_told(old, write, caplog, change):
    change(old[0])
    assert [passage.text for passage in shelf(Library())] == [MARKED]
    assert "《甲》" in caplog.text and "重新导入" in caplog.text
    assert "重新导入" in Library().ingest(write("乙.txt", "白石散主头痛。")).notes[-1]


def test_ingesting_it_from_a_new_place_replaces_it(old, tmp_path):
    report = Library().ingest(shutil.move(old[0].parent, tmp_path / "moved"))
    assert [passage.text for passage in shelf(Library())] == [CLEAN]
    assert Library().show(old[1].id).passages and not any("重新导入" in note for note in report.notes)


@pytest.mark.parametrize(("text", "books"), [(CLEAN + "孕妇忌服。", 1), ("白石散主头痛，发热者不可与之。", 2)])
def test_a_moved_and_edited_file_is_one_book_and_a_namesake_is_pointed_out(write, text, books):
    path = write("旧/甲.txt", CLEAN)
    Library().ingest(path)
    path.unlink()
    report = Library().ingest(write("新/甲.txt", text))
    assert len(Library().books()) == books and str(path) in report.notes[0]


def test_kanripos_files_are_one_book(write):
    paths = [
        write(f"KR9x0001_00{number}.txt", f"#+TITLE: 青嵐集\n#+PROPERTY: JUAN {number}\n{text}¶\n")
        for number, text in [(2, "白石散主頭痛"), (1, "青嵐湯主夜咳")]
    ]
    assert Library().ingest(paths[0].parent).added == ["青嵐集"]
    assert [(p.heading, p.text) for p in shelf(Library())] == [("卷1", "青嵐湯主夜咳"), ("卷2", "白石散主頭痛")]
    assert Library().ingest(*paths).unchanged == ["青嵐集"]


def test_doubts_and_skipped_files_reach_the_terminal_and_json(write, tcm):
    write("app.json", '{"name": "app"}')
    done = tcm("ingest", "--json", write("甲.txt", MARKED + "黄\ue123汤。").parent)
    assert done.returncode == 0
    for words in ("不是方剂表", "注码 1 处", "记作 □"):
        assert words in "".join(done.json["notes"]) and words.replace(" ", "") in "".join(done.stderr.split())
