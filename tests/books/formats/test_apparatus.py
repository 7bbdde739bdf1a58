import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragcore.books.formats import read_document
from ragcore.books.headings import is_notes
from tests.books.formats.writers import WRITERS, docx_of, epub_of, run

HERBS = ["附子", "细辛", "乌头", "大黄", "甘草", "麻黄"]
DOSES = ["9克", "12克", "4.5克", "3~6克", "3~~6克", "2*3片", "1/2钱", "三两", "十二枚", "一两半"]
APPARATUS = st.lists(
    st.sampled_from(
        [("note", "先煎一时。"), ("note", "原作30克，今改。"), ("hidden", "广告88"), ("deleted", "不"), ("deleted", "7"),
         ("page", "12")]
    ),
    max_size=2,
    unique_by=lambda piece: piece[0] if piece[0] != "hidden" else "note",
).filter(lambda pieces: len(pieces) < 2 or "note" not in dict(pieces) or "page" not in dict(pieces))  # fmt: skip
DRUG = st.tuples(st.sampled_from(HERBS), APPARATUS, st.sampled_from(DOSES), APPARATUS)
PARAGRAPH = st.lists(DRUG, min_size=1, max_size=3).map(
    lambda drugs: [
        "青岚汤治久咳不止者用",
        *(piece for herb, inner, dose, after in drugs for piece in (herb, *inner, dose, *after, "，")),
        "孕妇不可服之。",
    ]
)


def words_and_numbers(text):
    return re.findall(r"[\u3400-\u9fff]|[\d.~*/]*\d", text)


@pytest.mark.parametrize("name", WRITERS)
@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.lists(PARAGRAPH, min_size=1, max_size=3), st.integers(0, 59))
def test_every_format_gives_back_the_same_characters_and_numbers(tmp_path_factory, name, paragraphs, style):
    path, content = tmp_path_factory.getbasetemp() / name, WRITERS[name](paragraphs, style)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    read = read_document(path).paragraphs
    pieces = [piece for paragraph in paragraphs for piece in paragraph]
    own = "".join(paragraph.text for paragraph in read if not is_notes(paragraph.section))
    assert words_and_numbers(own) == words_and_numbers("".join(piece for piece in pieces if isinstance(piece, str)))
    notes = [re.sub("^〔.*?〕", "", paragraph.text) for paragraph in read if is_notes(paragraph.section)]
    assert notes == [piece[1] for piece in pieces if piece[0] == "note"]


def test_notes_follow_their_section_and_name_their_place(read, outline):
    book = read("## 咳嗽\n\n用附子[^a]9克。\n\n## 头痛\n\n用细辛^[不过钱。]3克。\n\n[^a]: 先煎。\n    久煎。", "a.md")
    assert outline(book) == [
        ("咳嗽", "用附子9克。"),
        ("咳嗽/注释", "〔用附子〕先煎。 久煎。"),
        ("头痛", "用细辛3克。"),
        ("头痛/注释", "〔用细辛〕不过钱。"),
    ]


def test_an_essay_keeps_its_marks_and_notes_linked(read):
    note = f'<w:footnote w:id="2"><w:p>{run("《灵枢》")}</w:p></w:footnote>'
    body = f'<w:p>{run("“胃不和”")}<w:r><w:footnoteReference w:id="2"/></w:r>{run("，又[3]。")}</w:p>'
    assert read(docx_of(body, footnotes=note), "a.docx").lines == [
        "“胃不和”[^footnote2]，又[3]。",
        "[^footnote2]: 《灵枢》",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "治法：①解表②清里。",
        "（1）解表，（2）清里。",
        "桂枝〔三〕两，甘草（2）。",
        "每m²用10³倍，又¹/2钱。",
        "太阳病，桂枝汤主之。（12）",
        "[附子](9克)，[主治]咳逆。",
        "[主治]: 咳逆",
        "用3克~~6克，或1克~~2克，5*2*3。",
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_what_only_looks_like_apparatus_stays(read, texts, text, name):
    assert texts(read(text, name)) == [text]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("细辛~~9~~3克，~~不可，~~可服。", "细辛3克，可服。"),
        ("见[[本草/麻黄]]与[[桂枝#主治|桂枝]]，==忌==生冷。 ^a1b2c3", "见麻黄与桂枝，忌生冷。"),
        ("附子^1^9克，桂枝<sup>去皮</sup>三两。", "附子9克，桂枝（去皮）三两。"),
        ('见第<a href="#c12">12</a>条。', "见第12条。"),
        ("网页的<script>标签，与<!--记号。\n\n后文。", "网页的<script>标签，与<!--记号。后文。"),
        ("大黄![䗪](a.png)虫丸，项背强![](b.png)，黄\ue123汤。", "大黄䗪虫丸，项背强□，黄□汤。"),
    ],
)
def test_markdown_marks(read, texts, markup, text):
    assert "".join(texts(read(markup, "a.md"))) == text


def test_what_is_left_out_is_told(read, texts):
    page = '<p><![CDATA[附子]]><sup>1</sup>9克<del>不可</del>。</p><p><img src="a.png"/></p>'
    book = read(epub_of({"a.xhtml": page, "b.xhtml": None}), "a.epub")
    assert texts(book) == ["附子9克。"]
    assert [word in "".join(book.doubts) for word in ("b.xhtml", "文字 2 字", "注码 1 处", "1 张图片")] == [True] * 4


def test_pages_of_a_text_file(read, texts):
    sentence = "夜半咳逆者其气上冲不得卧，青岚汤主之，孕妇不可服之。"
    lines = re.findall(".{1,20}", sentence * 10)
    pages = ["\n".join(["青岚集校注", *lines[start : start + 3], f"{start}\n"]) for start in range(0, len(lines), 3)]
    assert "".join(texts(read("\f".join(pages) + "\f"))).removeprefix("青岚集校注") == sentence * 10


def test_no_line_ends_between_a_negation_and_its_verb(read, texts):
    assert texts(read("過敏史：無\n自衄者愈○亡血家不\n\n可發汗")) == ["過敏史：無", "自衄者愈○亡血家不可發汗"]


def test_word_characters_and_lists(read):
    level = '<w:lvl><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>'
    lists = "".join(f'<w:num w:numId="{name}"><w:abstractNumId w:val="0"/></w:num>' for name in "12")
    rare = '<w:r><w:symEx w:char="20627"/><w:sym w:char="F0B4"/><w:sym w:char="F0FC"/></w:r>'
    body = "".join(
        f'<w:p><w:pPr><w:numPr><w:numId w:val="{name}"/></w:numPr></w:pPr>{run("项背强")}{rare}</w:p>'
        for name in "1122"
    )
    book = read(docx_of(body, numbering=f'<w:abstractNum w:abstractNumId="0">{level}</w:abstractNum>{lists}'), "a.docx")
    assert [(p.clause, p.text) for p in book.paragraphs] == [(number, "项背强𠘧×□") for number in (1, 2, 3, 4)]
