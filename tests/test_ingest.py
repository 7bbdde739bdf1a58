"""Keeping a library of one's own files."""

import os
import shutil

import pytest

from ragcore import Library, limits
from ragcore.encoders.static import StaticEncoder
from ragcore.errors import NotFoundError

OLD, NEW = "青岚汤主夜半咳逆。", "白石散治目赤肿痛。"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "books"


def shelf():
    """Each book's edition and its whole text."""
    with Library().store.read() as snapshot:
        return {s.book.edition: "".join(p.text for p in snapshot.span(s.rows)) for s in snapshot.books}


def texts(query):
    return [hit.passage.text for hit in Library().search(query).hits]


def test_four_encodings_in_one_folder(write, folder):
    books = {
        "gb18030": "青岚汤主夜半咳逆，𧏾虫入耳者亦主之，不可多服。",
        "big5": "白石散治目赤腫痛，淚出不止者，以水調服之。",
        "utf-16": "松露丸治腰痛不可俯仰。",
        "utf-8-sig": "紫霄丹治头风眩晕。",
    }
    for encoding, text in books.items():
        write(f"{encoding}.txt", text, encoding)
    assert not Library().ingest(folder).failed
    for text in books.values():
        assert texts(text[:3])[0] == text


def test_an_unchanged_file_is_skipped_however_it_is_spelled(write, folder, tmp_path, home, monkeypatch):
    book = write("甲.txt", OLD)
    (tmp_path / "link").symlink_to(folder)
    monkeypatch.chdir(tmp_path)
    assert Library().ingest("books", book).added == ["甲"]
    before = (home / "library.sqlite").read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(StaticEncoder, "embed_passages", None)
        for spelling in ("./books/", folder, "link/甲.txt", "books/../books"):
            report = Library().ingest(spelling)
            assert (report.added, report.unchanged, report.passages) == ([], ["甲"], 1)
    assert (home / "library.sqlite").read_bytes() == before
    assert texts("青岚汤") == [OLD]


def test_an_edited_file_replaces_its_passages(write):
    Library().ingest(write("甲.txt", OLD))
    Library().ingest(write("甲.txt", NEW))
    assert shelf() == {"甲.txt": NEW} and texts("青岚汤") == []


def test_a_file_that_has_become_unreadable_keeps_its_book(write):
    Library().ingest(write("甲.txt", OLD))
    assert Library().ingest(write("甲.txt", "")).failed
    assert shelf() == {"甲.txt": OLD}


def test_an_encoding_need_be_named_only_once(write):
    book = write("甲.txt", "かぜには葛根湯を用いる。", "shift_jis")
    assert Library().ingest(book, encoding="shift_jis").added
    assert Library().ingest(book).unchanged == ["甲"]


def test_a_moved_file_stays_one_book_and_keeps_its_passage_ids(write, folder, tmp_path):
    library = Library()
    library.ingest(write("甲.txt", OLD))
    before = library.search("青岚汤").hits[0].passage
    moved = folder.rename(tmp_path / "moved") / "甲.txt"
    assert library.ingest(moved.parent).unchanged == ["甲"]
    after = library.search("青岚汤").hits[0].passage
    assert (after.id, after.book.source) == (before.id, str(moved))
    moved.write_text(NEW, "utf-8")
    library.ingest(moved)
    assert shelf() == {"甲.txt": NEW}


def test_a_renamed_file_takes_its_new_name(write, folder):
    Library().ingest(write("甲.txt", OLD))
    (folder / "甲.txt").rename(folder / "乙.txt")
    assert "改名" in Library().ingest(folder).notes[0]
    assert shelf() == {"乙.txt": OLD}


def test_swapped_files_swap_their_books(write, folder):
    Library().ingest(write("a.txt", OLD), write("b.txt", NEW))
    Library().ingest(write("a.txt", NEW), write("b.txt", OLD))
    assert shelf() == {"a.txt": NEW, "b.txt": OLD}


def test_a_backup_made_just_before_an_edit_is_a_book(write, folder):
    Library().ingest(write("b.txt", OLD))
    write("a.txt", OLD), write("b.txt", NEW)
    assert sorted(Library().ingest(folder).added) == ["a", "b"]
    assert shelf() == {"a.txt": OLD, "b.txt": NEW}


class TestCopies:
    @pytest.fixture(autouse=True)
    def twins(self, write, folder):
        for name in "abc":
            write(f"{name}.txt", OLD)
        report = Library().ingest(folder)
        assert report.added == ["a"] and len(report.notes) == 2

    def copies(self):
        return {s.book.edition: [os.path.basename(copy) for copy in s.copies] for s in Library().books()}

    def test_are_stored_once_and_mentioned_once(self, folder):
        assert Library().ingest(folder).notes == []
        assert self.copies() == {"a.txt": ["b.txt", "c.txt"]}

    @pytest.mark.parametrize("named", ["a.txt", "."])
    def test_take_over_when_the_original_is_edited(self, write, folder, named):
        write("a.txt", NEW)
        report = Library().ingest(folder / named)
        assert (report.added, report.unchanged) == (["a", "b"], ["b"])
        assert shelf() == {"a.txt": NEW, "b.txt": OLD}
        assert self.copies() == {"a.txt": [], "b.txt": ["c.txt"]}

    def test_take_over_when_the_original_is_deleted(self, folder):
        (folder / "a.txt").unlink()
        Library().ingest(folder)
        assert self.copies() == {"b.txt": ["c.txt"]}

    def test_become_books_when_edited(self, write):
        Library().ingest(write("b.txt", NEW))
        assert self.copies() == {"a.txt": ["c.txt"], "b.txt": []}

    def test_are_reported_when_they_cannot_take_over(self, write, folder):
        shutil.rmtree(folder)
        assert ["读不到" in note for note in Library().ingest(write("a.txt", NEW)).notes] == [True, True]

    def test_come_back_after_the_original_is_removed(self, folder):
        Library().remove("a")
        assert Library().ingest(folder / "b.txt").added == ["b"]


def test_two_editions_of_one_title_both_stay(write, folder):
    write("宋本/青岚集.txt", f"{OLD}\n宋本如此。"), write("明本/青岚集.txt", f"{OLD}\n明本如此。")
    library = Library()
    library.ingest(folder)
    library.ingest(write("明本/青岚集.txt", NEW))
    assert shelf() == {"青岚集.txt": f"{OLD}\n宋本如此。", "青岚集.txt#2": NEW}
    with pytest.raises(NotFoundError, match="几个版本"):
        library.remove("青岚集")
    library.remove(library.books()[0].id)
    assert shelf() == {"青岚集.txt#2": NEW}


def test_an_edition_under_its_full_title_answers_to_the_short_one(write):
    library = Library()
    library.ingest(write("八十一难经.txt", OLD))
    assert library.verify(f"《难经》曰：“{OLD}”")[0].verdict == "verified"


def test_an_undated_gloss_is_not_called_the_source_of_a_saying(write, folder):
    saying = "青岚所聚，其木必荣"
    write("古.txt", f"<篇名>古经\n书名：古经\n朝代：唐\n\n<目录>\n<篇名>山论\n属性：{OLD}{saying}，不可伐也。{NEW}")
    write("注.txt", f"<篇名>今注\n书名：今注\n\n<目录>\n<篇名>{saying}\n属性：{saying}。聚，会也。")
    library = Library()
    library.ingest(folder)
    assert "最早见于《古经·山论》" in library.ask(f"“{saying}”出自哪里").text


def test_a_users_book_never_replaces_the_samplers(sampler, write):
    sampler.ingest(write("伤寒论.txt", OLD))
    assert sorted(s.book.origin for s in sampler.books() if s.book.title == "伤寒论") == ["sampler", "user"]


@pytest.mark.parametrize("catalog", [None, '[versions]\nkotlin = "2"', "not = = toml", '[[books]]\ntitle = "甲"'])
def test_a_folder_may_hold_anothers_catalog_and_a_sampler(write, folder, catalog):
    write("甲.txt", OLD), write("sampler/乙.txt", NEW)
    if catalog:
        write("catalog.toml", catalog)
    report = Library().ingest(folder)
    assert (report.added, report.failed) == (["甲", "乙"], [])


def test_what_is_no_book_is_skipped_or_reported_and_the_rest_go_on(write, folder):
    for name in (".隐.txt", ".git/乙.txt", "~$丙.docx", "丁.txt.part", "戊.txt", "戊.txt.aria2", "图.png", "己.rtf"):
        write(name, NEW + name)
    write("空.txt", ""), write("甲.txt", OLD)
    os.mkfifo(folder / "管.txt")
    (folder / "断.txt").symlink_to("nowhere")
    (folder / "环.txt").symlink_to("环.txt")
    os.truncate(write("巨.txt", OLD), limits.FILE_BYTES + 1)
    (folder / "void").mkdir()
    report = Library().ingest(folder, folder / "丁.txt.part", folder / "void", folder / "无", "长" * 5000)
    assert report.added == ["甲"] and len(report.notes) == 3 and ".png 1 个" in report.notes[0]
    reasons = {os.path.basename(failure.path)[0]: failure.error for failure in report.failed}
    assert reasons.keys() == set("己空管断环巨v无长")
    assert "上限" in reasons["巨"] and "空" in reasons["空"] and "转换" in reasons["己"]


def test_names_that_differ_only_in_unprintable_bytes_are_two_files(write, folder):
    Library().ingest(write("a\x01.txt", OLD), write("a.txt", NEW), write("b.txt", OLD))
    assert sorted(shelf().values()) == sorted([OLD, NEW])
    assert [len(stored.copies) for stored in Library().books()] == [1, 0]


@pytest.mark.parametrize(
    ("text", "query"), [("青嵐湯治頭痛發熱，脈浮者。", "青岚汤治什么"), ("青岚汤治头痛发热，脉浮者。", "青嵐湯治什麼")]
)
def test_either_script_finds_the_other(write, text, query):
    others = "".join(f"## 第{number}篇\n\n草木之性各有所宜，此其{number}也。\n\n" for number in range(50))
    Library().ingest(write("杂记.md", others), write("甲.txt", text))
    assert texts(query)[0] == text


def test_no_character_of_a_query_is_an_operator(write):
    text = "青岚汤，编号QL-07，主夜咳。"
    Library().ingest(write("甲.txt", text))
    for query in ("QL-07", '"青岚汤', "青岚汤 AND (", "青岚汤*", "[/b]青岚汤？"):
        assert texts(query) == [text], query


def test_only_the_known_transcriptions_are_corrected(write):
    note = "根据病患所述，香港脚用浓朴，口吐诞 ，□。"
    Library().ingest(write("金匮要略.txt", note), write("抄本.txt", "<篇名>脚气\n属性：香港脚用浓朴。"))
    with Library().open() as snapshot:
        own, tagged = snapshot.span(range(9))
    assert (own.text, own.uncorrected, own.damaged) == (note, None, True)
    assert (tagged.text, tagged.uncorrected) == ("脚气用厚朴。", "香港脚用浓朴。")
