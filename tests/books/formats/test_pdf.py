from io import BytesIO

import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from ragcore.books.model import Book
from ragcore.books.passages import cut
from ragcore.errors import UnreadableError

pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
BOOK = Book("青岚集", "a.pdf", "a.pdf", "user", "")


def pdf(pages, head=None, foot=None, **options):
    """A line is its text, or (text, size, letter spacing). A page with no lines holds a picture."""
    data = BytesIO()
    canvas = Canvas(data, **options)
    for number, lines in enumerate(pages, 1):
        placed = [(760 - 20 * row, line) for row, line in enumerate(lines)]
        placed += [(y, margin(number)) for y, margin in [(800, head), (30, foot)] if margin]
        for y, line in placed:
            text, size, spacing = (line, 12, 0) if isinstance(line, str) else line
            canvas.setFont("STSong-Light", size)
            canvas.drawString(60, y, text, charSpace=spacing)
        if not lines:
            canvas.rect(60, 60, 400, 600, fill=True)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def paged(text, width=30, rows=20):
    lines = [text[start : start + width] for start in range(0, len(text), width)]
    return [lines[start : start + rows] for start in range(0, len(lines), rows)]


def test_lines_and_pages_are_joined(read):
    pages = [
        ["夜半咳逆者，青岚", "汤主之。", ("服后忌食生冷。", 12, 9), "白 石 散 主 头 痛。", "青岚汤，孕妇不"],
        ["可服之。松露丸主不寐。"],
    ]
    book = read(pdf(pages, head=lambda _: "青岚集", foot=lambda number: f"- {number} -"), "a.pdf")
    assert [(paragraph.page, paragraph.text) for paragraph in book.paragraphs] == [
        (1, "夜半咳逆者，青岚汤主之。"),
        (1, "服后忌食生冷。"),
        (1, "白石散主头痛。"),
        (1, "青岚汤，孕妇不可服之。"),
        (2, "松露丸主不寐。"),
    ]
    assert any("孕妇不可服之" in passage.text and passage.page == 1 for passage in cut(BOOK, book.paragraphs))


def test_headings_by_size_and_by_wording(read, outline):
    formula = ["青岚汤方", "桂枝三两 芍药三两", "上二味，以水七升，煮取三升，去滓，温服一升。"]
    pages = [
        [("青岚集", 24, 0), "清·林某 著", ("卷一", 16, 0), ("咳嗽门", 16, 0), *formula],
        [("卷二", 16, 0), "头痛篇第二", "乙。"],
    ]
    book = read(pdf(pages), "a.pdf")
    assert (book.title, book.author) == ("青岚集", "林某")
    assert outline(book) == [*(("卷一/咳嗽门", line) for line in formula), ("卷二/头痛篇第二", "乙。")]


@pytest.mark.parametrize("foot", ["{}", "第 {} 页 共 9 页", "{} / 9", "青岚书屋 {}"])
@pytest.mark.parametrize("sentence", ["夜半咳逆者，青岚汤主之，孕妇不可服之。", "夜半咳逆者宜青岚汤主之"])
def test_running_heads_go_and_repeated_text_stays(read, texts, foot, sentence):
    data = pdf(paged(sentence * 240), head=lambda number: ["青岚集", "卷一"][number % 2], foot=foot.format)
    assert "".join(texts(read(data, "a.pdf"))) == sentence * 240


@pytest.mark.parametrize(
    "sentence", ["夜半咳逆者，青岚汤主之，孕妇不可服之。", "夜半咳逆者宜青岚汤主之", "夜半咳逆不止，"]
)
def test_passages_of_one_long_paragraph_cite_their_own_page(read, sentence):
    offset = 0
    for passage in cut(BOOK, read(pdf(paged(sentence * 400)), "a.pdf").paragraphs):
        assert passage.page == offset // 600 + 1
        offset += len(passage.text.replace("\n", ""))
    assert offset == len(sentence) * 400


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf([[]]), "扫描"),
        (pdf([[]] * 3, head=lambda _: "某某图书馆藏", foot=str), "扫描"),
        (pdf([["仅供学习。"]] + [[]] * 9), "扫描"),
        (pdf([["正文。"]], encrypt="secret"), "加密"),
        (pdf([["正文。"]])[:300], "损坏"),
    ],
    ids=["scan", "stamped scan", "scan with a cover", "encrypted", "cut off"],
)
def test_refusals_name_the_cause(read, data, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(data, "a.pdf")


def test_scanned_pages_are_named(read):
    assert "第 2-3、5 页" in read(pdf([["正文。"], [], [], ["后文。"], []]), "a.pdf").doubts[0]


def placed(items):
    data = BytesIO()
    canvas = Canvas(data)
    for x, y, text, size in items:
        canvas.setFont("STSong-Light", size)
        canvas.drawString(x, y, text)
    canvas.save()
    return data.getvalue()


def test_vertical_type_with_a_gloss_in_two_columns(read, texts):
    columns = ["凡大医治病，必当安神定志，无欲无求，先发", "大慈恻隐之心，誓愿普救含灵之苦。若有疾不", "可缓"]
    items = [
        (400 - 20 * c, 700 - 13 * r, text, 12) for c, column in enumerate(columns) for r, text in enumerate(column)
    ]
    items += [(366, 678, "一", 6), (366, 671, "作", 6), (360, 678, "弗", 6), (360, 671, "迟", 6), (360, 656, "。", 12)]
    book = read(placed([*items, (300, 30, "- 7 -", 10)]), "a.pdf")
    assert texts(book) == ["".join(columns) + "（一作弗迟）。"]


def test_a_table_keeps_its_columns(read, texts):
    rows = [["药名", "成人", "小儿"], ["附子", "15克", ""], ["甘草", "", "2克"]]
    items = [(60 + 100 * c, 700 - 20 * r, text, 12) for r, row in enumerate(rows) for c, text in enumerate(row)]
    assert texts(read(placed(items), "a.pdf")) == ["药名：附子；成人：15克", "药名：甘草；小儿：2克"]
