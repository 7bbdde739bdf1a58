import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from ragcore.books import Book, Paragraph
from ragcore.books.passages import cut
from ragcore.errors import UsageError
from ragcore.ingest import Ingest
from ragcore.limits import ESSAY_CHARS
from ragcore.quotations.checking import verify
from ragcore.store import Store
from ragcore.text import key

SLEEP = "胃不和则卧不安"
WIND = "太阳病，发热，汗出，恶风，脉缓者，名为中风"
# Title, year, author, then (heading, text) or (heading, text, clause). The later book comes first on purpose.
BOOKS = [
    ("金匮要略心典", 1729, "尤怡", [("虚劳", f"虚劳虚烦不得眠，酸枣仁汤主之。经云{SLEEP}。")]),
    (
        "素问",
        -200,
        "佚名",
        [
            ("王冰序", "夫释缚脱艰，全真导气，拯黎元于仁寿。"),
            ("逆调论", f"阳明逆，不得从其道，故不得卧也。下经曰：{SLEEP}，此之谓也。"),
            ("痹论", "风寒湿三气杂至，合而为痹（别本作闭）也。其风气胜者为行痹。"),
        ],
    ),
    (
        "伤寒论",
        210,
        "张仲景",
        [
            ("張仲景原序", "乃勤求古訓，博采眾方。"),
            ("辨太陽病脈證並治上", "太陽之為病，脈浮，頭項強痛而惡寒。", 1),
            ("辨太陽病脈證並治上", "太陽病，發熱，汗出，惡風，脈緩者，名為中風。", 2),
            ("辨太陽病脈證並治中", "咽喉乾燥者，不可發汗。", 83),
            ("辨陽明病脈證並治", "陽明之為病，胃家實是也。", 180),
        ],
    ),
    ("金匮要略", 211, "张仲景", [("血痹虚劳病脉证并治", "虚劳虚烦不得眠，酸枣汤主之。")]),
    ("医方集解", 1682, "汪昂", [("卷一/平胃散", "浓朴苦温，除湿散满。")]),
]
SAMPLER = ("难经", 100, "秦越人", [("一难", "十二经皆有动脉，独取寸口。", 1), ("一难", "寸口者，脉之大会。", 2)])


def add(store, title, year, author, lines, origin="catalog"):
    book = Book(title, "测试本", title, origin, title, author, year=year, traditional=title == "伤寒论")
    paragraphs = [Paragraph(tuple(heading.split("/")), *rest) for heading, *rest in lines]
    with store.write() as transaction:
        transaction.add(cut(book, paragraphs, lambda text: text.replace("浓朴", "厚朴")))


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quotations")
    store = Store(folder / "home")
    for book in BOOKS:
        add(store, *book)
    add(store, *SAMPLER, origin="sampler")
    notes = folder / "跟师笔记.txt"
    notes.write_text("".join(f"第{day}日随诊，见舌红少苔。" for day in range(400)), "utf-8")
    ingest = Ingest(store, None, None, lambda *progress: None)
    ingest.add_path(notes)
    ingest.run()
    with store.read() as snapshot:
        yield snapshot


def one(text, snapshot):
    (verdict,) = verify(text, snapshot)
    return verdict


@pytest.mark.parametrize(
    ("text", "kind", "book", "note"),
    [
        (SLEEP, "verified", "素问", ""),
        (f"内经云：{SLEEP}。", "verified", "素问", ""),
        (f"《素问·逆调论篇第三十四》：“{SLEEP}”", "verified", "素问", "篇次"),
        (f"《逆调论》：“{SLEEP}”", "verified", "素问", ""),
        (f"《伤寒论·太阳病篇》第2条：“{WIND}”", "verified", "伤寒论", ""),
        ("《金匮·血痹虚劳》第17条：“虚劳虚烦不得眠”", "verified", "金匮要略", "条文编号未能核对"),
        ("《医方集解·消导之剂》：“厚朴苦温”", "verified", "医方集解", "未能核对"),
        ("《素问》：“三气杂至，合而为痹也”", "verified", "素问", ""),
        ("《素问》：“别本作闭”", "verified", "素问", "注文"),
        ("《伤寒论》：“太阳病……名为中风”", "verified", "伤寒论", ""),
        ("《伤寒论》：“头项强痛而恶寒。太阳病，发热”", "verified", "伤寒论", ""),
        ("《伤寒论》：“头项强痛而恶寒……名为中风”", "verified", "伤寒论", ""),
        ("《伤寒论》：“勤求古训，博采众方”", "verified", "伤寒论", "序跋"),
        ("《素问·序》：“释缚脱艰，全真导气”", "verified", "素问", "序跋"),
        ("《素问》：“释缚脱艰，全真导气”", "misattributed", "素问", "序跋"),
        (f"《伤寒论》：“{SLEEP}”", "misattributed", "素问", "逆调论"),
        (f"《素问·痹论》：“{SLEEP}”", "misattributed", "素问", "逆调论"),
        (f"《素问·失眠论》：“{SLEEP}”", "misattributed", "素问", "逆调论"),
        (f"《伤寒论》第1条：“{WIND}”", "misattributed", "伤寒论", "第2条"),
        (f"《伤寒论·阳明病篇》：“{WIND}”", "misattributed", "伤寒论", "太阳"),
        ("《素问》：“胃不和则睡不安”", "altered", "素问", "1 处"),
        ("《伤寒论》：“胃不和则睡不安”", "altered", "素问", "《伤寒论》里没有"),
        ("《金匮要略》：“虚劳虚烦不得眠，酸枣仁汤主之”", "altered", "金匮要略", "金匮要略心典"),
        ("《医方集解》：“浓朴苦温”", "altered", "医方集解", "勘误"),
        ("《伤寒论》：“咽喉干燥者……可发汗”", "altered", "伤寒论", "“不”"),
        ("《伤寒论》：“可发汗”", "altered", "伤寒论", "“不”"),
        ("《伤寒论》：“太阳之为病，脉浮……名为中风”", "altered", "伤寒论", "不同的条文"),
        ("《素问》：“多饮热水，百病自消”", "not_found", None, "没有"),
        ("《素问》：“风寒湿三气，胃家实是也，头项强痛”", "not_found", None, "没有"),
        ("《伤寒论》：“咽喉干燥者……胃家实是也”", "not_found", None, "没有"),
        ("《外台秘要》：“多饮热水，百病自消”", "unchecked", None, "没有《外台秘要》"),
        (f"《外台秘要》：“{SLEEP}”", "unchecked", "素问", "逆调论"),
        ("《医方集解·卷一》：“厚朴苦温”", "verified", "医方集解", ""),
        ("《医方集解》卷二：“厚朴苦温”", "misattributed", "医方集解", "卷一"),
        (f"《素问》卷九：“{SLEEP}”", "verified", "素问", "卷次"),
        ("《医方集解》：“平胃散，厚朴苦温”", "verified", "医方集解", ""),
        (f"与《灵枢》不同，古人说“{SLEEP}”。", "verified", "素问", "《灵枢》没有当作"),
        (f"“{SLEEP}”首见于《金匮要略心典》。", "misattributed", "素问", "不是最早"),
        (f"“{SLEEP}”[1]\n\n[1] 《伤寒论》", "misattributed", "素问", "逆调论"),
        (f"| 原文 | 出处 |\n|-|-|\n| {WIND} | 《伤寒论》第1条 |", "misattributed", "伤寒论", "第2条"),
        ("《素问》：“胃不和（指食滞）则卧不安①”", "verified", "素问", "夹注"),
        ("《难经》：“十二经皆有动脉”", "verified", "难经", ""),
        ("《难经》：“多饮热水，百病自消”", "unchecked", None, "节选"),
        ("《难经》：“皆有动脉，独取寸口。寸口者”", "unchecked", "难经", "节选"),
    ],
)
def test_verdicts(snapshot, text, kind, book, note):
    verdict = one(text, snapshot)
    assert (verdict.verdict, verdict.book) == (kind, book)
    assert note in verdict.note if note else not verdict.note


@pytest.mark.parametrize(
    ("quote", "changes"),
    [
        ("太阳病，发热，汗出，恶寒，脉缓者", [("风", "寒")]),
        ("少阳病，发热，汗出，恶风，脉缓者", [("太", "少")]),
        ("汗出，恶风，脉缓者，名为中寒", [("风", "寒")]),
        ("太阳病，发热，汗不出，恶风，脉缓者", [("", "不")]),
        ("太阳病，发热，脉缓者，名为中风", [("汗出，恶风", "")]),
    ],
)
def test_differences_are_marked(snapshot, quote, changes):
    verdict = one(f"《伤寒论》：“{quote}”", snapshot)
    assert [piece for piece in verdict.pieces() if piece[1] is not None] == changes
    assert "".join(text for text, _ in verdict.pieces()) == verdict.text


def test_json(snapshot):
    reply = json.loads(json.dumps(one("《素问·逆调论》：“胃不和则睡不安”", snapshot).to_json()))
    assert snapshot.passage(reply.pop("id")).heading == "逆调论"
    assert reply == {
        "quote": "胃不和则睡不安",
        "span": [10, 17],
        "verdict": "altered",
        "credited": "《素问·逆调论》",
        "book": "素问",
        "section": "逆调论",
        "clause": None,
        "edition": "测试本",
        "address": "《素问·逆调论》",
        "text": SLEEP,
        "differences": [{"span": [4, 5], "text": "卧", "quote": "睡"}],
        "also_in": [],
        "note": "与原文有 1 处不同。",
    }


def test_later_books_are_named_too(snapshot):
    assert one(SLEEP, snapshot).also_in == ("《金匮要略心典·虚劳》",)


def test_the_true_text_is_in_the_readers_script(snapshot):
    assert one("阳明之为病", snapshot).text == "阳明之为病"
    assert one("陽明之為病", snapshot).text == "陽明之為病"
    assert one("胃不和則臥不安", snapshot).text == SLEEP


def test_a_repeated_quotation_keeps_its_own_place(snapshot):
    first, second = verify(f"《素问》：“{SLEEP}”。" * 2, snapshot)
    assert first.quotation.span != second.quotation.span
    assert replace(first, quotation=second.quotation) == second


def test_a_long_quotation_from_a_users_book(snapshot):
    quote = "".join(f"第{day}日随诊，见舌红少苔。" for day in range(100, 300))
    assert one(f"《跟师笔记》：“{quote}”", snapshot).verdict == "verified"
    altered = one(f"《跟师笔记》：“{quote.replace('200日随', '200日复')}”", snapshot)
    assert [difference.quoted for difference in altered.differences] == ["复"]


def test_an_empty_library_refutes_nothing(tmp_path):
    with Store(tmp_path).read() as empty:
        assert [v.verdict for v in verify(f"古人云：“{SLEEP}。”《素问》：“{SLEEP}”", empty)] == ["unchecked"] * 2


def test_an_essay_has_a_limit(snapshot):
    with pytest.raises(UsageError):
        verify("阴" * (ESSAY_CHARS + 1), snapshot)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.integers(1, len(key(WIND)) - 2), st.integers(0, 1), st.sampled_from(["", "燥", "湿"]))
def test_one_edit_is_altered_and_the_differences_undo_it(snapshot, at, removed, added):
    quote = key(WIND)[:at] + added + key(WIND)[at + removed :]
    verdict = one(f"《伤寒论》：“{quote}”", snapshot)
    assert verdict.verdict == ("altered" if removed or added else "verified")
    assert quote in key("".join(text if quoted is None else quoted for text, quoted in verdict.pieces()))


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*"“”（）不\n", "……", "《伤寒论》", "太阳病", "可发汗", "名为中风", SLEEP]), max_size=10)
)
def test_any_text_gets_verdicts(snapshot, words):
    for verdict in verify("".join(words), snapshot):
        assert "".join(text for text, _ in verdict.pieces()) == verdict.text
        assert verdict.note or verdict.verdict == "verified"


def test_no_heavy_imports():
    code = "import sys, ragcore.quotations.checking; print({'chromadb', 'numpy', 'rapidfuzz'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"
