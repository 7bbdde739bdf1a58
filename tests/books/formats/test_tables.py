import json
from datetime import date
from io import BytesIO

import docx
import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from ragcore.errors import UnreadableError

RECIPE = ["青岚汤", "桂枝9克 甘草6克（炙）", "水煎服。", "主治：夜半咳逆。"]
WIDE = [["序号", "方名", "主治", "组成", "用法"], ["1", "青岚汤", "夜半咳逆。", "桂枝 9克、甘草6克（炙）", "水煎服。"]]
LONG = [
    ["方剂名称", "药名", "剂量(克)", "炮制", "用法", "主治"],
    ["青岚汤", "桂枝", "9", "", "水煎服。", "夜半咳逆。"],
    ["", "甘草", "6", "炙", "", ""],
]
NUMBERED = [
    ["方名", "药1", "量1", "药2", "量2", "炮制2", "服法", "主治"],
    ["青岚汤", "桂枝", "9克", "甘草", "6克", "炙", "水煎服。", "夜半咳逆。"],
]


def workbook(rows, **formats):
    book, data = openpyxl.Workbook(), BytesIO()
    for row in rows:
        book.active.append(row)
    for cell, number_format in formats.items():
        book.active[cell].number_format = number_format
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("rows", [WIDE, LONG, NUMBERED])
@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx", "a.json", "a.jsonl", "a.html"])
def test_a_formula_table_reads_as_a_printed_formula(read, texts, rows, name):
    objects = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    content = {
        "a.csv": "\r\n".join(["经方表", "", *map(";".join, rows), ";;"]).encode("gb18030"),
        "a.tsv": "\n".join(map("\t".join, rows)),
        "a.xlsx": workbook([["经方表"], *rows]),
        "a.json": json.dumps({"data": objects}),
        "a.jsonl": json.dumps(objects, ensure_ascii=False),
        "a.html": "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows) + "</table>",
    }
    assert texts(read(content[name], name)) == RECIPE


@pytest.mark.parametrize(
    "drugs",
    [
        [{"name": "桂枝", "dose": 9, "unit": "克", "id": 7}, {"量": "6克", "名": "甘草", "备注": "炙"}],
        {"桂枝": "9克", "甘草": "6克（炙）"},
        [["桂枝", "9克"], "甘草6克（炙）"],
    ],
)
def test_json_with_nested_drugs(read, texts, drugs):
    record = {"id": "qinglan", "indications": ["夜半咳逆。"], "ingredients": drugs, "usage": "水煎服。"}
    for value in ([{"name": "青岚汤", **record}], {"青岚汤": record}):
        assert texts(read(json.dumps(value), "a.json")) == RECIPE


def test_columns_in_any_order_and_rows_that_are_no_formula(read, texts):
    book = read("剂量,药名,方名\n9克,<b>桂枝</b>,青岚汤\n6克,甘草,青岚汤\n15克,,合计", "a.csv")
    assert texts(book) == ["青岚汤", "桂枝9克 甘草6克"] and "1 行" in book.doubts[0]


def test_excel_cells_are_read_as_they_are_shown(read, texts):
    marked = CellRichText("附子", TextBlock(InlineFont(vertAlign="superscript"), "1"))
    rows = [["方名", "药名", "剂量"], ["青岚汤", marked, 9], [None, "甘草", date(2024, 3, 6)]]
    book = read(workbook(rows, C2='0"克"'), "a.xlsx")
    assert texts(book)[1].startswith("附子9克 甘草")
    assert "C3 是日期" in book.doubts[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "姓名,年龄\n林某,40", "CSV 文件不是方剂表"),
        ("a.json", '{"name": "app", "version": "1"}', "JSON 文件不是方剂表"),
        ("a.xlsx", workbook([["姓名"], ["林某"]]), "Excel 文件不是方剂表"),
        ("a.csv", "方名,组成\n青岚汤,桂枝9克,甘草6克", "第 2 行"),
        ("a.json", '[{"方名": \n"青岚汤",]', "第 2 行"),
        ("a.xls", "x", "转换为 xlsx"),
        ("a.rtf", r"{\rtf1 x}", r"不支持 \.rtf"),
    ],
    ids=range(7),
)
def test_other_tables_are_refused_by_name(read, name, content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(content, name)


def test_a_cell_stays_with_its_heading(read, texts):
    expected = ["药：附子；成人：15克", "药：甘草；小儿：2克", "药：生姜；成人、小儿：3片", "药：大枣；成人、小儿：3片"]
    page = "<table><tr><th>药<th>成人<th>小儿<tr><td>附子<td>15克<td><tr><td>甘草<td><td>2克"
    page += "<tr><td>生姜<td colspan=2 rowspan=2>3片<tr><td>大枣</table>"
    word, data = docx.Document(), BytesIO()
    table = word.add_table(5, 3)
    for row, line in enumerate(["药 成人 小儿", "附子 15克 ", "甘草  2克", "生姜", "大枣"]):
        for column, text in enumerate(line.split(" ")):
            table.cell(row, column).text = text
    table.cell(3, 1).merge(table.cell(4, 2)).text = "3片"
    word.save(data)
    assert texts(read(page, "a.html")) == texts(read(data.getvalue(), "a.docx")) == expected


@pytest.mark.parametrize(
    "table",
    [
        "药名\t成人\t小儿\n附子\t15克\t\n甘草\t\t2克",
        "| 药名 | 成人 | 小儿 |\n|---|---|---|\n| 附子 | 15克 | |\n| 甘草 | | 2克 |",
        "  药名   成人   小儿\n  ------ ------ ------\n  附子   15克   \n  甘草          2克",
    ],
)
def test_a_table_typed_in_a_text_file(read, texts, table):
    assert texts(read(f"用量如下。\n{table}\n不可过量。")) == [
        "用量如下。",
        "药名：附子；成人：15克",
        "药名：甘草；小儿：2克",
        "不可过量。",
    ]


def test_a_grid_of_drugs_has_no_headings(read, texts):
    page = "<table><tr><td>桂枝<td>芍药<td>甘草<tr><td>生姜<td>大枣<td>饴糖</table>"
    assert texts(read(page, "a.html")) == ["桂枝 芍药 甘草", "生姜 大枣 饴糖"]
