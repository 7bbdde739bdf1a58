"""Sums in digits or Chinese words, worked in exact fractions."""

import re
import unicodedata
from collections import deque
from fractions import Fraction

from ..regex import regex
from ..text import NUMERAL, fold, to_int

_LONGEST = 200
_LARGEST = 10**60
_DECIMALS = 6

_SYMBOLS = {
    **dict.fromkeys(["+", "加", "加上", "plus"], "+"),
    **dict.fromkeys(["-", "−", "减", "减去", "减掉", "负", "minus"], "-"),
    **dict.fromkeys(["*", "×", "x", "✕", "乘", "乘以", "乘上", "times", "multipliedby"], "×"),
    # Schoolbooks read 2除6 as 6÷2 and everyday speech does not; the reply shows the reading taken.
    **dict.fromkeys(["/", "÷", "除以", "除", "dividedby"], "÷"),
    **dict.fromkeys(["^", "**"], "^"),
    **dict.fromkeys("([{", "("),
    **dict.fromkeys(")]}", ")"),
    "%": "%",
    "再": "再",
}
_NUMBER = rf"(?:\d+(?:\.\d+)?[百千万亿]*|{NUMERAL}(?:点[零〇一二三四五六七八九]+)?)"
_TOKEN = regex("|".join([_NUMBER, *map(re.escape, sorted(_SYMBOLS, key=len, reverse=True))]))
_CHATTER = regex(
    r"你好|您好|请问|请|麻烦|帮我|帮忙|给我|告诉我|你知道|考考你|计算|算一算|算算|算|一下|谢谢|那么?"
    r"|what'?s|whatis|howmuchis|calculate|please|equals?|的?(?:结果|答案|得数)"
    r"|(?:等于|是|得|为)?(?:多少|几|什么|啥)|等于|[\s=?!,:。呢啊呀吗]"
)
_TIMES_TABLE = regex(r"([一二三四五六七八九])([一二三四五六七八九])(?:得|是|等于)(?:多少|几)\W*")
_PHRASES = [
    (r"的?平方|squared", "^2"),
    (r"的?立方|cubed", "^3"),
    (rf"的(负?{_NUMBER})次[方幂]", r"^\1"),
    (rf"百分之({_NUMBER})", r"\1%"),
    (rf"({_NUMBER})分之({_NUMBER})", r"(\2/\1)"),
    (r"的一半", "/2"),
    (rf"的({_NUMBER})倍", r"*\1"),
    (r"的|of", "*"),
    (r"然后再?", "再"),
]


def arithmetic_reply(question: str) -> str | None:
    """The sum and its result, if the question is nothing but a sum."""
    tokens = _tokens(question) if len(question) <= _LONGEST else []
    if not set(tokens[1:]) & set("+-×÷^"):
        return None
    try:
        rest = deque(tokens)
        value = _sum(rest)
    except ZeroDivisionError:
        return "除数不能为 0，这个算式没有结果。"
    except OverflowError:
        return "这个算式超出了我能精确计算的范围。"
    except (ValueError, IndexError):
        return None
    return None if rest else f"{_written(tokens)} = {_shown(value)}"


def _tokens(question: str) -> list[str]:
    text = fold(re.sub("[⁰¹²³⁴-⁹]+", lambda power: "^" + unicodedata.normalize("NFKC", power[0]), question))
    if table := _TIMES_TABLE.fullmatch(text):
        text = f"{table[1]}×{table[2]}"
    if re.search(r"\d\s+\d|\d{4}([-/])\d\d?\1\d|\d{3}-\d{3,4}-\d{4}", text):  # A list, a date or a phone number.
        return []
    text = _CHATTER.sub("", "".join(text.split()))
    if not _TOKEN.search(text):
        return []
    for phrase, symbols in _PHRASES:
        text = re.sub(phrase, symbols, text)
    if _TOKEN.sub("", text):
        return []
    tokens: list[str] = []
    for word in _TOKEN.findall(text):
        if word != "再":
            tokens.append(_SYMBOLS.get(word) or _digits(word))
        elif {"+", "-"} & set(tokens):  # 再 takes up the result so far.
            tokens = ["(", *tokens, ")"]
    return tokens


def _digits(number: str) -> str:
    if number[0].isdecimal():
        digits = number.rstrip("百千万亿")
        value = Fraction(digits)
        for unit in number[len(digits) :]:
            value *= 10**8 if unit == "亿" else to_int(unit)
        return digits if digits == number else _decimal(value, _LONGEST)
    whole, _, part = number.partition("点")
    if clipped := re.search("([百千万])[一二两三四五六七八九]$", whole):  # 一百五 is 150.
        whole += {"百": "十", "千": "百", "万": "千"}[clipped[1]]
    return str(to_int(whole)) + ("." if part else "") + "".join(str(to_int(digit)) for digit in part)


def _take(tokens: deque[str], *symbols: str) -> str | None:
    return tokens.popleft() if tokens and tokens[0] in symbols else None


def _sum(tokens: deque[str]) -> Fraction:
    value = _product(tokens)
    while symbol := _take(tokens, "+", "-"):
        term = _product(tokens)
        value = _bounded(value + term if symbol == "+" else value - term)
    return value


def _product(tokens: deque[str]) -> Fraction:
    value = _power(tokens)
    while symbol := _take(tokens, "×", "÷"):
        factor = _power(tokens)
        value = _bounded(value * factor if symbol == "×" else value / factor)
    return value


def _power(tokens: deque[str]) -> Fraction:
    if _take(tokens, "-"):
        return -_power(tokens)
    if _take(tokens, "("):
        value = _sum(tokens)
        if not _take(tokens, ")"):
            raise ValueError("unclosed bracket")
    else:
        value = Fraction(tokens.popleft())
    if _take(tokens, "%"):
        value /= 100
    if _take(tokens, "^"):
        exponent = _power(tokens)
        if exponent.denominator != 1 or abs(exponent) > _LONGEST:
            raise OverflowError
        value **= exponent.numerator
    return _bounded(value)


def _bounded(value: Fraction) -> Fraction:
    if max(abs(value.numerator), value.denominator) > _LARGEST:
        raise OverflowError
    return value


def _written(tokens: list[str]) -> str:
    return re.sub(r"(?<=[\d)%])[-+×÷]", r" \g<0> ", "".join(tokens))


def _decimal(value: Fraction, places: int) -> str:
    whole, part = divmod(round(abs(value) * 10**places), 10**places)
    return f"{'-' if value < 0 else ''}{whole}.{part:0{places}}".rstrip("0").rstrip(".")


def _shown(value: Fraction) -> str:
    if _LARGEST % value.denominator == 0:
        return _decimal(value, _LONGEST)
    return f"{value} ≈ {_decimal(value, _DECIMALS)}"
