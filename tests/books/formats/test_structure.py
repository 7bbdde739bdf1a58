"""Books as people keep them."""

import pytest

KANRIPO = """# -*- mode: mandoku-view; -*-
#+TITLE: 青嵐集
#+PROPERTY: JUAN 1
<pb:KR9x0001_WYG_001-1a>¶
欽定四庫全書¶
　青嵐集卷一¶
　　　　　　　　　　　清　林某撰¶
　　咳嗽¶
夜半咳逆者其氣上衝不得臥青嵐湯主之服後孕婦不¶
<pb:KR9x0001_WYG_001-1b>¶
可服之三日不愈者再作一劑若&KR0001;者去桂(一本作/去芍藥)又¶
方見後¶
　　　　青嵐湯方¶
　　　　　桂枝(三两/去皮)芍藥(三/两)¶
　　　　　甘草(二/两)¶
　　　右三味以水七升煮取三升去滓温服一升日三¶
　　　服¶
"""


def test_kanripo(read, outline):
    book = read(KANRIPO)
    assert (book.title, book.author, book.dynasty) == ("青嵐集", "林某", "清")
    assert outline(book)[1:] == [
        ("青嵐集卷一/咳嗽", text)
        for text in [
            "夜半咳逆者其氣上衝不得臥青嵐湯主之服後孕婦不可服之三日不愈者再作一劑若□者去桂（一本作去芍藥）又方見後",
            "青嵐湯方",
            "桂枝（三两去皮） 芍藥（三两） 甘草（二两）",
            "右三味以水七升煮取三升去滓温服一升日三服",
        ]
    ]


def test_bare_chapter_names_and_a_byline_in_the_title_line(read, outline):
    prose, drugs = "肺体属金。譬若钟然。钟非叩不鸣。", "川芎（一钱） 当归（五钱）"
    lines = ["青岚集 清 林某", "序", prose, "林某谨识", "咳嗽", prose, "咳嗽", "青岚汤", drugs, "疟", "寒疟", prose]
    book = read("".join(f"\n\n\u3000\u3000{line}" for line in [*lines[:3], lines[3] + "。", *lines[4:]]))
    assert (book.title, book.dynasty, book.author) == ("青岚集", "清", "林某")
    assert outline(book)[2:] == [("咳嗽", prose), ("咳嗽", "青岚汤"), ("咳嗽", drugs), ("疟/寒疟", prose)]


def test_an_unstopped_signature_does_not_keep_the_preface_open(read, outline):
    prose = "肺体属金，譬若钟然，钟非叩不鸣。"
    book = read("\n".join(["序", prose, "雍正十年孟春林某书", "咳嗽", prose]))
    assert outline(book) == [("序", prose), ("序", "雍正十年孟春林某书"), ("咳嗽", prose)]


@pytest.mark.parametrize(
    "note",
    [
        "## 组成\n\n- 桂枝 三两\n- [[甘草]]二两\n\n## 用法\n\n水煎服。\n\n## 主治\n\n夜咳。",
        "# 青岚汤\n\n### 一、药物组成\n\n1. 桂枝三两\n2. 甘草二两\n\n### 二、用法\n\n水煎服。\n\n主治：夜咳。",
        "**组成**：桂枝三两、甘草二两。\n\n水煎服。\n\n**主治**：夜咳。",
        "## 组成\n\n| 药 | 量 |\n|--|--|\n| 桂枝 | 三两 |\n| 甘草 | 二两 |\n\n## 用法\n水煎服。\n## 主治\n夜咳。",
        "---\n组成:\n  - 桂枝三两\n  - 甘草二两\n用法: 水煎服。\n主治: 夜咳。\ntags: [经方]\n---\n",
    ],
)
def test_a_note_for_each_formula(read, texts, note):
    assert texts(read(note, "青岚汤.md")) == ["青岚汤", "桂枝三两 甘草二两", "水煎服。", "主治：夜咳。"]


def test_a_title_in_each_script(read):
    assert (
        read("---\ntitle:\n  en: Mist\n  zh-hans: 青岚集\nauthor: [林某, 陈某]\n---\n正文。", "a.md").title == "青岚集"
    )


def test_lecture_notes_with_a_clause_for_a_heading(read, outline):
    book = read("## 厥阴\n\n### 第337条：凡厥者，阴阳气不相顺接，便为厥。\n\n手足相接。\n\n## 少阴\n\n脉微。", "a.md")
    assert outline(book)[:2] == [("厥阴/第337条", "凡厥者，阴阳气不相顺接，便为厥。"), ("厥阴/第337条", "手足相接。")]
