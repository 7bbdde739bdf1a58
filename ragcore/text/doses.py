"""The grammar of doses: 三两, 一两十六铢, 钱半, 二把, 等分, 6~9g, 30公克."""

import re
from functools import cache

from msgspec import Struct

from ..regex import regex
from .numerals import to_int
from .script import fold

_DIGITS = "一二三四五六七八九十百千廿卅壹贰叁肆伍陆柒捌玖拾"
_BANKERS = str.maketrans("壹贰叁肆伍陆柒捌玖拾", "一二三四五六七八九十")
_METRIC = "公斤 千克 公克 毫克 毫升 克 mg ml kg g"
_SAME_UNIT = {"公克": "克", "g": "克", "mg": "毫克", "ml": "毫升", "kg": "千克", "公斤": "千克", "个": "枚", "箇": "枚"}
_CLASSICAL = "方寸匕 钱匕 钱匙 字匕 刀圭 斤 两 钱 分 厘 铢 斛 斗 升 合 尺 寸"
_COUNTED = " ".join("枚个箇片粒颗握把条茎具只根支枝叶张块朵对挺锭束团节段撮捻匙勺杯盏碗盅钟丸壮剂帖")
# A larger unit is continued by a smaller one of its kind: 一两十六铢, 一升二合.
_SMALLER = {"斤": "两", "两": "钱分铢", "钱": "分", "分": "厘", "斛": "斗", "斗": "升", "升": "合", "尺": "寸"}
# In 钱, by the weights of the Ming and Qing. For comparing the doses of one book, never for prescribing.
_WEIGHTS = {"斤": 160, "两": 10, "钱": 1, "分": 0.1, "厘": 0.01, "铢": 10 / 24}
# Words that only look like doses.
_IDIOMS = r"十分(?=\w\w)|[一二三四]分为|一片(?=[^\W姜药]{2})|[两二三]合[病之]|[三四五]两[方药味者个条]"

# The quick sign of a dose, in any script, by which books are cut into passages. Passage ids depend on it: leave it be.
_COUNT = "一二三四五六七八九十百半两"
DOSE_SIGN = regex(
    rf"[{_COUNT}等\d](?:(?<=[{_COUNT}])[{_COUNT}]*[两兩钱錢分斤升合枚铢銖个個箇片斗厘握把条條茎莖粒具尺杯匙]"
    rf"|(?<=等)分|(?<=\d)\d*(?:\.\d+)?\s?[克g])"
)

# A number and its unit. A range (二三钱, 6~9克) has two numbers.
Measure = tuple[tuple[float, ...], str]


class Dose(Struct, frozen=True):
    start: int
    end: int
    # Folded.
    text: str

    @property
    def amount(self) -> tuple[Measure, ...]:
        """Equal for two spellings of one dose: 钱半 and 一钱半, 30g and 三十克. Empty for 等分 and 少许."""
        return amount(self.text)


def _any_of(words: str) -> str:
    return "|".join(words.split())


@cache
def dose_pattern() -> str:
    """A pattern for one dose in folded text, with no groups, for building into others."""
    arabic = r"\d{1,6}(?:\.\d{1,4})?"
    figures = rf"{arabic}(?:\s?[-~—–至到]{{1,2}}\s?{arabic})?\s?"
    words = rf"(?:[一二三四五六七八九]、(?=[二三四五六七八九十]))?[{_DIGITS}][{_DIGITS}零]{{0,7}}"
    half = "半(?![夏边枝斤两钱分升合]|生半)"
    # 百合, 五灵脂 after a dose and 三七片 are drugs, and 分 also opens 分别 and 分服.
    number = rf"(?!百合|百叶|陆根|三七[片根]|千叶|五叶|七叶|三叶)(?:{figures}|{words}|两(?!分[之服])|半)"
    continued = "|".join(rf"(?<={unit})零?(?!百合){words}[{smaller}]" for unit, smaller in _SMALLER.items())
    old_unit = _any_of(f"{_CLASSICAL} {_COUNTED}")
    unit = rf"(?:{_any_of(_METRIC)})(?![a-z])|(?!分[别钟类]|节菖|枝[花蒿]|钟乳)(?:{old_unit})"
    one_and = f"[斤两钱升]{half}|钱[一二三四五六七八九]分"
    unmeasured = "方寸匕|等[分份]|少许|适量|如?(?:鸡子|弹[丸子])大(?![黄枣])"
    return rf"(?:{number}[大小]?(?:{unit})(?:{continued}){{0,2}}(?:{half})?|{one_and}|{unmeasured})"


@cache
def _finder() -> re.Pattern[str]:
    return re.compile(rf"(?P<idiom>{_IDIOMS})|{dose_pattern()}")


def doses(text: str) -> list[Dose]:
    """The doses in a text of any script, in order."""
    return [Dose(*match.span(), match[0]) for match in _finder().finditer(fold(text)) if not match["idiom"]]


def amount(dose: str) -> tuple[Measure, ...]:
    """The numbers and units of one dose. Twelve of anything counted singly are twelve, whether 枚 or 个."""
    dose = fold(dose).translate(_BANKERS).replace(" ", "")
    if re.fullmatch("[斤两钱升]半|钱.分|方寸匕", dose):
        dose = f"一{dose}"
    units = _any_of(f"{_METRIC} {_CLASSICAL} {_COUNTED}")
    parts = re.findall(rf"零?([\d.~—–至到、{_DIGITS}零-]+|两|半)[大小]?({units})(半?)", dose)
    return tuple(
        (tuple(value + 0.5 * len(half) for value in _values(number)), _SAME_UNIT.get(unit, unit))
        for number, unit, half in parts
    )


def _values(number: str) -> list[float]:
    if number == "半":
        return [0.5]
    # Neighbouring digits are a range: 二三钱 is two or three.
    ends = re.split("[-~—–至到、]+|(?<=[一二三四五六七八九])(?=[一二三四五六七八九])", number)
    return [
        float(end) if re.fullmatch(r"\d+\.\d+", end) else to_int(end)
        for end in ends
        if re.fullmatch(r"\w+|\d+\.\d+", end)
    ]


def weight(dose: str) -> float | None:
    """In 钱, if the dose is one weight in the old units."""
    measures = amount(dose)
    if not measures or any(len(values) != 1 or unit not in _WEIGHTS for values, unit in measures):
        return None
    return sum(values[0] * _WEIGHTS[unit] for values, unit in measures)


def same_dose(one: str, other: str) -> bool:
    """Whether two doses say the same, as 半斤 and 八两 do."""
    weights = weight(one), weight(other)
    if weights[0] is not None and weights[1] is not None:
        return abs(weights[0] - weights[1]) < 1e-6
    return (amount(one) or fold(one).lstrip("如")) == (amount(other) or fold(other).lstrip("如"))
