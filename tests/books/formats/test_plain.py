import re
import textwrap
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragcore.books.formats import captions, html, markdown, plain

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=80)

BOOK = """青岚集
清·林某 著
自序
余少多病。
卷一
咳嗽篇第一
青岚汤主夜半咳逆。
头痛篇第三十四
白石散主头痛。
卷二
第三章 杂病
第一节 不寐
松露丸主不寐。
"""
PROSE = [
    "夜半咳逆者其气上冲不得卧，青岚汤主之，服后忌食生冷，三日不愈者再作一剂，孕妇不可服之。",
    "头痛发热而脉浮者当先解其表，表解乃可攻里，宜白石散，若汗出不止者去石加芍药，以和其营卫。",
    "不寐之证虽有多端，总由阳不入阴，松露丸主之，临卧以温酒送下，久服令人神安而气定。",
]


def wrap(text, width):
    return [text[start : start + width] for start in range(0, len(text), width)]


def test_title_page_and_nested_chapters(read, outline):
    book = read(BOOK)
    assert (book.title, book.author, book.dynasty) == ("青岚集", "林某", "清")
    assert outline(book) == [
        ("自序", "余少多病。"),
        ("卷一/咳嗽篇第一", "青岚汤主夜半咳逆。"),
        ("卷一/头痛篇第三十四", "白石散主头痛。"),
        ("卷二/第三章 杂病/第一节 不寐", "松露丸主不寐。"),
    ]


@pytest.mark.parametrize(
    "opening",
    [
        "书名：青岚集\n作者：林某\n朝代：清",
        "《青岚集》\n（清）林某 撰",
        "青岚集\n[清] 林某",
        "青岚集\n作者：清·林某",
    ],
)
def test_bylines(read, texts, opening):
    book = read(f"{opening}\n青岚汤主夜咳。")
    assert (book.title, book.author, book.dynasty, texts(book)) == ("青岚集", "林某", "清", ["青岚汤主夜咳。"])


@pytest.mark.parametrize("first", ["青岚汤方", "夜半咳逆", "青岚汤主夜咳。", "疗效显著"])
def test_an_ordinary_first_line_stays_text(read, texts, first):
    book = read(f"{first}\n白石散主头痛。")
    assert (book.title, book.author, texts(book)) == ("", "", [first, "白石散主头痛。"])


@pytest.mark.parametrize(
    "line",
    ["卷上", "卷之三", "青岚集卷第十二", "第二卷", "辨太陽病脈證並治上第五", "第3章 脉诊", "十二、鼾眠候", "一难"],
)
def test_headings(line):
    assert captions.heading_depth(line)


@pytest.mark.parametrize(
    "line",
    [
        "卷柏三两",
        "大豆黄卷一升",
        "大豆黄卷 十分",
        "五胆膏方见卷末",
        "见卷三",
        "此药为天下第一。",
        "一、桂枝三两",
        "第12条",
    ],
)
def test_not_headings(line):
    assert not captions.heading_depth(line)


def test_headings_without_a_body_are_kept(read, outline):
    assert outline(read("卷一\n刺法论第七十二\n本病论第七十三\n正文。\n卷二")) == [
        ("卷一", "刺法论第七十二"),
        ("卷一/本病论第七十三", "正文。"),
        ("", "卷二"),
    ]
    assert outline(read("书名：青岚集")) == [("", "书名：青岚集")]


@pytest.mark.parametrize(
    ("text", "sections"),
    [
        ("一、发热\n甲。\n二、恶寒\n乙。", {"一、发热", "二、恶寒"}),
        ("一、发热\n二、恶寒\n乙。", {""}),
        ("甲。\n一、发热\n乙。", {""}),
    ],
)
def test_numbered_headings_are_told_from_lists(read, outline, text, sections):
    assert {section for section, _ in outline(read(text))} == sections


def test_a_contents_list_stays_under_its_own_heading(read, outline):
    assert outline(read("目录\n卷一\n咳嗽篇第一\n卷一\n咳嗽篇第一\n正文。")) == [
        ("目录", "卷一"),
        ("目录", "咳嗽篇第一"),
        ("卷一/咳嗽篇第一", "正文。"),
    ]


@pytest.mark.parametrize("width", [16, 19, 25, 30])
@pytest.mark.parametrize("line_end", ["\n", " \n", "\n\n"])
def test_hard_wrapped_lines_are_joined(read, outline, width, line_end):
    lines = ["卷一", *(line for paragraph in PROSE for line in wrap(paragraph, width))]
    assert outline(read(line_end.join(lines))) == [("卷一", paragraph) for paragraph in PROSE]


def test_wrapped_text_without_punctuation(read, texts):
    paragraphs = [re.sub("[，。]", "", paragraph)[:36].replace("孕妇不可", "以待其效") for paragraph in PROSE]
    assert texts(read("\n\n".join("\n".join(wrap(paragraph, 18)) for paragraph in paragraphs))) == paragraphs


def test_a_short_line_without_a_full_stop_ends_its_paragraph(read, texts):
    paragraphs = [PROSE[0], "青岚汤，主夜咳", PROSE[1]]
    assert texts(read("\n".join(line for text in paragraphs for line in wrap(text, 20)))) == paragraphs


def test_wrapped_english_keeps_its_spaces(read, texts):
    paragraph = " ".join(["The decoction treats a cough that comes at midnight and spares the day"] * 5) + "."
    assert texts(read(textwrap.fill(paragraph, 70))) == [paragraph]


def test_a_formula_in_a_wrapped_file_keeps_its_lines(read, texts):
    formula = ["青岚汤方", "桂枝三两 芍药三两", "上二味，以水七升，煮取三升。"]
    lines = [line for paragraph in PROSE + formula for line in wrap(paragraph, 20)]
    assert texts(read("\n".join(lines))) == PROSE + formula


@pytest.mark.parametrize(
    "lines",
    [
        PROSE,
        [re.sub("[，。]", "", PROSE[0])[:length] for length in (12, 34, 19, 28, 16)],
        ["青岚汤中用桂枝，芍药甘草四般施，", "夜半咳逆不得卧，一服安然到晓时，"] * 3,
        [f"青岚汤第{number}方，主夜半咳逆不得卧，孕妇忌服" for number in range(1, 9)],
    ],
)
def test_a_paragraph_a_line_is_left_alone(read, texts, lines):
    assert texts(read("\n".join(lines))) == lines


@pytest.mark.parametrize(
    ("numbers", "clauses"),
    [
        ("12. 13. 14.", [12, 13, 14]),
        ("1、 2、 3、 5、", [1, 2, 3, 5]),
        ("第12条 第13条", [12, 13]),
        ("第十二條： 第十三條：", [12, 13]),
        ("【1】 【2】 【3】", [1, 2, 3]),
        ("12. 13. 1. 2. 3. 14.", [12, 13, 13, 13, 13, 14]),
        ("12. 13. 14. 96.", [12, 13, 14, None]),
        ("12.", [None]),
        ("1. 2.", [None] * 2),
        ("7. 3. 90.", [None] * 3),
        ("3. 6. 9.", [None] * 3),
        ("1.5 2.5 3.5", [None] * 3),
        ("1. 2. 3. 1. 2. 3. 4. 5.", [None] * 8),
    ],
)
def test_only_numbers_in_sequence_are_clauses(read, numbers, clauses):
    book = read("\n".join(f"{number} 青岚汤主之。" for number in numbers.split()))
    assert [paragraph.clause for paragraph in book.paragraphs] == clauses


def test_a_clause_runs_to_the_next_number_or_heading(read):
    book = read("卷一\n第1条\n甲。\n乙。\n第2条 丙。\n卷二\n丁。\n第3条 戊。")
    assert [(p.clause, p.text) for p in book.paragraphs] == [
        (1, "甲。"),
        (1, "乙。"),
        (2, "丙。"),
        (None, "丁。"),
        (3, "戊。"),
    ]


@pytest.mark.parametrize("lengths", [(3, 5), (5, 3), (3, 3, 3)])
def test_each_chapter_may_count_from_one(read, lengths):
    text = "".join(
        f"第{c}章\n" + "".join(f"{n + 1}. 正文。\n" for n in range(size)) for c, size in enumerate(lengths, 1)
    )
    assert [p.clause for p in read(text).paragraphs] == [n + 1 for size in lengths for n in range(size)]


def test_one_endless_line(read, texts):
    assert texts(read("夜半咳逆" * 50_000)) == ["夜半咳逆" * 50_000]


def test_terminal_escapes_are_removed(read, texts):
    assert texts(read("青岚汤\x1b[31m主[b]夜咳。")) == ["青岚汤主[b]夜咳。"]


def test_tagged_formats_need_no_catalog(read, outline):
    assert outline(read("<目录>卷一\n<篇名>咳嗽\n属性：青岚汤主之。")) == [("卷一/咳嗽", "青岚汤主之。")]
    assert outline(read("=====咳嗽=====\n青岚汤主之。")) == [("咳嗽", "青岚汤主之。")]


LINES = st.lists(
    st.sampled_from([*BOOK.split("\n")[2:-1], "青岚集", "目录", "1. 甲。", "2. 乙。", "3.", *wrap(PROSE[0], 20)]),
    min_size=1,
    max_size=25,
)


@seeded
@given(LINES, st.sampled_from([plain.parse, markdown.parse, lambda text: html.parse(text.replace("\n", "<p>"))]))
def test_no_text_is_lost(lines, parse):
    book = parse("\n".join(lines))
    kept = book.title + "".join("".join(paragraph.section) + paragraph.text for paragraph in book.paragraphs)
    assert not Counter(re.findall(r"[^\x00-\x7f]", "".join(lines))) - Counter(kept)


@seeded
@given(LINES, st.lists(st.sampled_from(["\n", " \n", "\n\n", "\n\u3000\u3000", "\t\n \n"]), min_size=25, max_size=25))
def test_stray_white_space_changes_nothing(lines, line_ends):
    lines = [*lines, "终。"]
    messy = "".join(line + end for line, end in zip(lines, [*line_ends, ""], strict=False))
    assert plain.parse(messy) == plain.parse("\n".join(lines))


@seeded
@given(
    st.lists(st.sampled_from([*"#>*-|[]<&`\n 。卷一\0", "<li>", "</ol>", "<tr>", "<td>", "</html>", "<pre>", "1. "]))
)
def test_text_parsers_never_crash(pieces):
    for parse in (plain.parse, markdown.parse, html.parse):
        assert all(paragraph.text.strip() for paragraph in parse("".join(pieces)).paragraphs)
