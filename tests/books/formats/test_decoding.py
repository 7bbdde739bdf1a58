import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from ragcore.books import formats
from ragcore.errors import UnreadableError

BOOK = "青嵐集\n清·林某 著\n卷一\n咳嗽篇第一\n青嵐湯主夜半咳逆，孕婦不可服之。\n白石散治頭痛發熱。\n"


@pytest.mark.parametrize("suffix", [".txt", ".md"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "gb18030", "big5"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_give_the_same_book(read, suffix, encoding, line_end):
    assert read(BOOK.replace("\n", line_end).encode(encoding), "a" + suffix) == read(BOOK, "b" + suffix)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("青岚汤主夜半咳逆，𧏾虫尤良。", "gb18030"),
        ("青岚汤主夜半咳逆", "gb18030"),
        ("青嵐湯主夜半咳逆", "big5"),
        ("青岚汤主夜半咳逆", "utf-16"),
        ("青岚汤主夜半咳逆", "utf-8-sig"),
    ],
)
def test_a_book_of_one_sentence_is_read_exactly(read, texts, text, encoding):
    assert texts(read(text.encode(encoding))) == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_chinese_may_begin_far_into_the_file(read, texts, encoding):
    page = f"<meta charset={encoding}><script>{'var a = 1;' * 40_000}</script><p>青岚汤主夜半咳逆，孕妇不可服之。"
    assert texts(read(page.encode(encoding), "a.html")) == ["青岚汤主夜半咳逆，孕妇不可服之。"]


@pytest.mark.parametrize("named", ["gb18030", "big5", "utf-8", "latin-1"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030", "big5"])
def test_a_named_encoding_gives_way_to_the_files_own(read, named, encoding):
    book = read(BOOK.encode(encoding), encoding=named)
    assert replace(book, doubts=[]) == read(BOOK)
    assert bool(book.doubts) == (named != encoding)


@pytest.mark.parametrize("named", [None, "gbk"])
def test_the_euro_sign_of_chinese_windows(read, texts, named):
    data = "青岚汤主夜半咳逆，孕妇不可服之。每剂".encode("gbk") + b"\x805"
    assert texts(read(data, encoding=named)) == ["青岚汤主夜半咳逆，孕妇不可服之。每剂€5"]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_a_stray_byte_in_a_long_book_is_marked_and_reported(read, texts, encoding):
    half = "青岚汤主夜半咳逆，孕妇不可服之。\n".encode(encoding) * 30
    book = read(half + b"\xff\n" + half)
    assert "".join(texts(book)).count("□") == 1 and len(book.paragraphs) == 61
    assert "1 处字节已损坏" in book.doubts[0]


def test_another_encoding_can_be_named(read, texts):
    assert texts(read("葛根湯の主治".encode("shift_jis"), encoding="shift_jis")) == ["葛根湯の主治"]


@pytest.mark.parametrize("name", ["gbkk", "hex", "国标"])
def test_unknown_encoding_name(read, name):
    with pytest.raises(UnreadableError, match=f"--encoding 不认识 '{name}'"):
        read(BOOK, encoding=name)


@pytest.mark.parametrize(
    ("content", "encoding", "cause"),
    [
        (BOOK.encode("gb18030") + b"\xff" * 3, "utf-8", "不合 utf-8 编码"),
        (BOOK.encode("gb18030") + b"\xff" + BOOK.encode("gb18030"), None, "--encoding"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), None, "二进制"),
        (bytes(range(256)) * 4, None, "二进制"),
        (b"\xef\xbb\xbf \r\n\r\n", None, "没有文字"),
    ],
)
def test_refusals_name_the_cause(read, content, encoding, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(content, encoding=encoding)


@pytest.mark.parametrize("suffix", sorted(formats.SUFFIXES))
def test_empty_file(read, suffix):
    with pytest.raises(UnreadableError, match="空的"):
        read(b"", "a" + suffix)


@pytest.mark.parametrize("limit", ["FILE_BYTES", "BOOK_CHARS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(formats, limit, 20)
    with pytest.raises(UnreadableError, match="上限"):
        read(BOOK)


def test_missing_file_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        formats.read_document(tmp_path / "a.pdf")


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.sampled_from(sorted(formats.SUFFIXES)), st.sampled_from([b"", b"PK\x03\x04", b"%PDF-1.4\n"]), st.binary())
def test_any_bytes_are_read_or_refused(tmp_path_factory, suffix, magic, data):
    path = tmp_path_factory.getbasetemp() / f"noise{suffix}"
    path.write_bytes(magic + data)
    try:
        assert formats.read_document(path).paragraphs
    except UnreadableError as error:
        assert str(error)


def test_plain_text_loads_no_other_reader():
    code = (
        "import sys, ragcore.books.formats.plain; print({'lxml', 'docx', 'pypdfium2', 'markdown_it'} & {*sys.modules})"
    )
    root = Path(formats.__file__).parents[3]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).strip() == "set()"
