import pytest
from hypothesis import given
from hypothesis import strategies as st

from ragcore.question.small_talk import direct_reply


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("你好呀！", "你好"),
        ("Good morning", "你好"),
        ("謝謝你喔", "不客气"),
        ("thank you very much", "不客气"),
        ("谢谢，再见", "再见"),
        ("嗯嗯，知道了", "好的"),
        ("你好，请问你是谁？", "古籍"),
        ("你能帮我做什么", "古籍"),
        ("How do I use this?", "古籍"),
    ],
)
def test_small_talk(message, expected):
    assert expected in direct_reply(message)


@pytest.mark.parametrize(
    ("question", "result"),
    [
        ("1+1=?", "2"),
        ("一加一等於幾？", "2"),
        ("（2+3）×4", "20"),
        ("2+3*4", "14"),
        ("帮我算一下十二乘以十二", "144"),
        ("0.1+0.2", "0.3"),
        ("三点五减五", "-1.5"),
        ("10÷3", "10/3 ≈ 3.333333"),
        ("三分之一加六分之一", "0.5"),
        ("7的平方", "49"),
        ("2的10次方", "1024"),
        ("2²+1", "5"),
        ("-2^2", "-4"),
        ("200的百分之十五是多少", "30"),
        ("三七得几", "21"),
        ("3加5再乘2", "16"),
        ("一百五加3万", "30150"),
        ("what is 2 plus 2", "4"),
    ],
)
def test_sums(question, result):
    assert direct_reply(question).endswith(f" = {result}")


@pytest.mark.parametrize(("question", "expected"), [("5除以0", "不能为 0"), ("0^-1", "不能为 0"), ("9^9^9", "范围")])
def test_sums_without_a_result(question, expected):
    assert expected in direct_reply(question)


@pytest.mark.parametrize(
    "message",
    [
        "",
        "你好，失眠怎么治",
        "麻黄怎么用",
        "早泄",
        "好痛",
        "三七",
        "十八反",
        "96",
        "1+",
        "(1+2",
        "2024-01-02",
        "血压120/80",
    ],
)
def test_anything_else_is_left_to_the_books(message):
    assert direct_reply(message) is None


@given(st.text("0129.+-*/^()%²一十百万亿点分之的再负平方", max_size=30))
def test_no_sum_raises(text):
    direct_reply(text)
