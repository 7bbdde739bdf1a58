import pytest

from ragcore.errors import UnreadableError


def test_markdown(read, outline):
    book = read(
        "# 青岚集\n\n作者：林某\n\n##卷一\n\n### 咳嗽\n\n**主治：**夜半*咳逆*，见[旧注](a.md)。\n\n"
        "> 青岚汤，孕妇不\n> 可服之。\n\n| 药 | 量 |\n|---|---|\n| 桂枝 | 三两 |\n\n"
        "卷二\n----\n\n```\n# 原样\n```\n\n    白石散<b>主</b>头痛。\n<!-- 暗记 -->\n",
        "a.md",
    )
    assert (book.title, book.author) == ("青岚集", "林某")
    assert outline(book) == [
        ("卷一/咳嗽", "主治：夜半咳逆，见旧注。"),
        ("卷一/咳嗽", "青岚汤，孕妇不可服之。"),
        ("卷一/咳嗽", "桂枝三两"),
        ("卷二", "# 原样"),
        ("卷二", "白石散主头痛。"),
    ]


def test_markdown_front_matter(read, outline):
    book = read('---\ntitle: "青岚集"\nauthor: 林某\n朝代: 清\n---\n# 咳嗽\n正文。', "a.md")
    assert (book.title, book.author, book.dynasty, outline(book)) == ("青岚集", "林某", "清", [("咳嗽", "正文。")])


def test_text_between_two_rules_is_not_front_matter(read, texts):
    assert texts(read("---\n主治：夜半咳逆。\n\n---\n正文。", "a.md")) == ["主治：夜半咳逆。", "正文。"]


def test_several_top_headings_are_chapters(read, outline):
    book = read("# 咳嗽\n甲。\n# 头痛\n乙。", "a.md")
    assert (book.title, outline(book)) == ("", [("咳嗽", "甲。"), ("头痛", "乙。")])


def test_markdown_lists_keep_their_written_numbers(read):
    book = read("12. 甲。\n13. 乙。\n\n15. 丙。\n16. 丁。", "a.md")
    assert [(p.clause, p.text) for p in book.paragraphs] == [(12, "甲。"), (13, "乙。"), (15, "丙。"), (16, "丁。")]


def test_markdown_keeps_a_formula_on_its_lines(read, texts):
    lines = ["青岚汤方", "桂枝三两 芍药三两", "上二味，以水七升，煮取三升。"]
    assert texts(read("\n".join(lines), "a.md")) == lines


def test_markdown_with_one_endless_line(read, texts):
    assert texts(read("夜咳:" * 20_000, "a.md")) == ["夜咳:" * 20_000]


def test_html(read, outline):
    book = read(
        """<?xml version="1.0" encoding="gbk"?><html><head><title>青岚集 - 某某网</title>
        <meta name="author" content="林某"><style>p {}</style><script>暗记</script></head>
        <body><nav><a href="/">首页</a></nav><h1>青岚集</h1><h2>卷一<br>咳嗽</h2>
        <p>青岚<b>汤</b>，孕妇不
           可<ruby>服<rt>fú</rt></ruby>之。<!-- 暗记 --><p hidden>暗记</p>
        <div>&#x273FE;虫&nbsp;三枚<br>水蛭三枚</div>
        <table><tr><td rowspan=2>桂枝<td>三两<tr><td>去皮</table></body></html>卷末记。""",
        "a.html",
    )
    assert (book.title, book.author) == ("青岚集", "林某")
    assert outline(book) == [
        ("卷一 咳嗽", text)
        for text in ["青岚汤，孕妇不可服之。", "\U000273fe虫 三枚", "水蛭三枚", "桂枝 三两", "去皮", "卷末记。"]
    ]


def test_a_page_title_that_differs_from_its_heading(read, outline):
    book = read("<title>青岚集</title><h1>咳嗽门</h1><p>正文。", "a.htm")
    assert (book.title, outline(book)) == ("青岚集", [("咳嗽门", "正文。")])


def test_a_layout_table_keeps_its_chapters(read, outline):
    page = "<table><tr><td>旁注。<td>卷一<br>甲。<br>卷二<br>乙。</table>"
    assert outline(read(page, "a.html")) == [("", "旁注。"), ("卷一", "甲。"), ("卷二", "乙。")]


def test_an_unclosed_heading_does_not_swallow_the_book(read, outline):
    assert outline(read("<h2>卷一<div>甲。</div><div>乙。</div>", "a.html")) == [("卷一", "甲。"), ("卷一", "乙。")]


def test_a_heading_that_wraps_its_words(read, outline):
    assert outline(read("<h2><div>咳嗽</div></h2>甲。", "a.html")) == [("咳嗽", "甲。")]


def test_unclosed_tags_lose_nothing(read, texts):
    assert texts(read("<font>正文。<br>" * 5_000, "a.html")) == ["正文。"] * 5_000


@pytest.mark.parametrize(("name", "opener"), [("a.html", "<div>"), ("a.md", ">"), ("a.md", "- ")])
def test_endless_nesting_is_refused(read, name, opener):
    with pytest.raises(UnreadableError, match="嵌套"):
        read(opener * 20_000 + "正文。", name)
