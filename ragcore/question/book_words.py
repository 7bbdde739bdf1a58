"""An examiner's words as the books would put them: 35 岁 is 五七, 胃经 is 足阳明, 尺泽 is the 合 of its channel."""

from ..lexicon.channels import channel_names, channels, point_names
from ..regex import regex
from ..text import fold

_DIGITS = "零一二三四五六七八九"
_AGE = regex(r"(?<![\d.])(\d\d?) ?岁")
_FIGURE = regex(r"(?<![\d.])\d\d?(?![\d.])")
# 素问 counts a woman's years in sevens and a man's in eights.
_LIFE_STEPS = (7, 8)
_FIVE_POINTS = "井荥输经合"


def in_book_words(text: str) -> str:
    """Folded. Figures are spelled out, and the books' other words for a thing follow the text."""
    folded = fold(text)
    ages = [int(age) for age in _AGE.findall(folded)]
    steps = [
        _DIGITS[age // step] + _DIGITS[step]
        for age in ages
        for step in _LIFE_STEPS
        if age % step == 0 and 1 < age // step <= step
    ]
    spelled = _FIGURE.sub(lambda figure: _spelled(int(figure[0])), folded)
    return " ".join([spelled, *steps, *other_names(folded)])


def other_names(folded: str) -> list[str]:
    names = [name for _, _, channel in channel_names(False).find(folded) for name in channel.names[1:2]]
    for _, _, point in point_names().find(folded):
        for channel in channels():
            names += (role for role in _FIVE_POINTS if channel.points.get(role) == point.name)
    return [name for name in dict.fromkeys(names) if len(name) == 1 or name not in folded]


def _spelled(number: int) -> str:
    tens, ones = divmod(number, 10)
    return (_DIGITS[tens] * (tens > 1) + "十" * (tens > 0) + _DIGITS[ones] * (ones > 0)) or _DIGITS[0]
