import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ragcore.quotations.credits import Credit
from ragcore.quotations.finding import find_quotations

Q = "胃不和则卧不安"
R = "阴虚故目不瞑"


def found(text):
    return [(quotation.quote.rstrip("。"), quotation.credit) for quotation in find_quotations(text)]


@pytest.mark.parametrize(
    "text",
    [
        f"《素问》曰：“{Q}。”",
        f"正如《素问》所说：「{Q}」。",
        f"《素问》有『{Q}』之说",
        f'《素问》说："{Q}"',
        f"《素问》云‘{Q}’",
        "**《素问》**指出：“胃不和则**卧不安**[1]”",
        f"与《灵枢》不同，《素问》认为，“{Q}”。",
        f"“{Q}”（《素问》）",
        f"“{Q}。”——《素问》",
        f"“{Q}”一语出自《素问》，流传很广。",
        f"《内经》说：“{Q}”（见《素问》）",
        f"素问云：“{Q}”",
        f"《素问》曰：{Q}。这话很有名。",
        f"《素问》曰：“{Q}。这话很有名。",
        f"《素问》：{Q}",
        f"{Q}。——《素问》",
        f"{Q}（《素问》）",
        f"《素问》有云：\n\n> {Q}。\n\n这话很有名。",
        f"请看：\n> {Q}。\n> ——《素问》\n\n> 注意：以上仅供参考",
        f"请看：\r\n> “{Q}。”\r\n>\r\n> —— 《素问》\r\n",
        f"”多余的引号“，《素问》曰：“{Q}”",
    ],
)
def test_ways_to_quote_and_credit(text):
    assert [(quote.lstrip("“"), credit) for quote, credit in found(text)] == [(Q, Credit("素问"))]


@pytest.mark.parametrize(
    ("words", "credit"),
    [
        ("《素问·逆调论》", Credit("素问", "逆调论")),
        ("《黄帝内经·素问·逆调论篇第三十四》", Credit("素问", "逆调论篇第三十四")),
        ("《素问》《逆调论》", Credit("素问", "逆调论")),
        ("《素问》〈逆调论〉", Credit("素问", "逆调论")),
        ("《素问》逆调论", Credit("素问", "逆调论")),
        ("《伤寒论》第九十六条", Credit("伤寒论", "", 96)),
        ("《伤寒论·太阳病篇》（第12条）", Credit("伤寒论", "太阳病篇", 12)),
        ("《難經·七十七難》", Credit("難經", "", 77)),
        ("《伤寒论》序", Credit("伤寒论", "序")),
        ("《濒湖脉学·濡（阴，即软字）》", Credit("濒湖脉学", "濡（阴，即软字）")),
        ("仲景", Credit("仲景")),
        ("张仲景在《金匮要略》中", Credit("金匮要略")),
    ],
)
def test_chapters_and_clauses(words, credit):
    assert found(f"{words}曰：“{Q}”") == [(Q, credit)]


@pytest.mark.parametrize(
    ("text", "books"),
    [
        (f"《素问》有“{Q}”和“{R}”两句。", ["素问", "素问"]),
        (f"《素问》曰：“{Q}。”又曰：“{R}。”", ["素问", "素问"]),
        (f"《素问》曰：“{Q}。”这很重要。同书又云：“{R}。”", ["素问", "素问"]),
        (f"《素问》说：\n1. “{Q}。”\n2. “{R}。”", ["素问", "素问"]),
        (f"“{Q}”（《素问》）“{R}”（《灵枢》）", ["素问", "灵枢"]),
        (f"“{Q}”（《素问》），“{R}”（同上）", ["素问", "素问"]),
        (f"“{Q}”，《灵枢》也说“{R}”。", [None, "灵枢"]),
        (f"《素问》曰：“{Q}。”另有一句“{R}”。", ["素问", None]),
        (f"《素问》很古老。人们常讲“{Q}”。", [None]),
        (f"《素问》的注家说：“{Q}”", [None]),
        (f"千金难买的道理是“{Q}”", [None]),
    ],
)
def test_how_far_a_credit_carries(text, books):
    assert [credit and credit.book for _, credit in found(text)] == books


@pytest.mark.parametrize(
    "text", ["失眠古称“不寐”，多属“心肾不交”。", "可用“桂枝加龙骨牡蛎汤”。", "后世称为“胃气不和之证”。", "", "……"]
)
def test_terms_are_not_quotations(text):
    assert found(text) == []


def test_a_text_by_itself_is_one_quotation():
    assert found(f"{Q}。{R}。") == [(f"{Q}。{R}", None)]
    assert found("“不得卧”") == [("不得卧", None)]


def test_inner_marks_and_titles_belong_to_the_quotation():
    assert found(f"《素问》：“《下经》曰：‘{Q}’”") == [(f"《下经》曰：‘{Q}’", Credit("素问"))]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*'“”「」"《》（）：。\n>·', "《素问》", "内经", "曰", "——", "第1条", Q]), max_size=16))
def test_quotations_are_in_order_and_apart(words):
    edges = [edge for quotation in find_quotations("".join(words)) for edge in quotation.span]
    assert edges == sorted(edges)


@pytest.mark.parametrize("unit", ["“", '"', "“」", "《", "《素问》曰", "> 阴\n", " ", "\n", "*", "内经"])
def test_long_runs_of_unbalanced_marks_stay_inside_the_text(unit):
    text = "《素问》" + unit * (50_000 // len(unit))
    assert all(0 <= start < end <= len(text) for start, end in (found.span for found in find_quotations(text)))
