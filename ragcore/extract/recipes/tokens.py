"""The pieces that a list of drugs is made of."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from ...regex import regex
from ...text.doses import dose_pattern

NUMBER = "[一二三四五六七八九十廿卅]{1,4}"
COUNT = regex(rf"(?:[上右]|[以已]上)件?药?({NUMBER})(?:\([^()\n]*\))?[味昧物]")
# How directions begin.
DIRECTIONS = (
    rf"[以已]?[上右](?:{NUMBER}[味昧物(]|件|[为药杵捣㕮咀锉研以用先将各同共除细并切作末水合和等服]|[ ,]+咀)"
    rf"|(?:[以用加]|长流|白)?[水酒]{NUMBER}大?[升斗钟盅盏杯碗][半,。 ]*(?=[煎煮先姜生加入])|以[水酒]{NUMBER}[升斗]"
    r"|[水酒]煎|水姜煎|煎服|煎汤|[共各同俱]?[为研捣][细极粗]*[末筛]|共[研为捣煎]|每服|每用|[炼]?蜜[为和]?丸|[酒醋面米]糊|[㕮]咀|治下筛"
)
ASIDE = r"\((?:[^()]++|\([^()]*+\))*+\)|〔[^〔〕\n]*〕"
# A dose after these words is a change to the drug's own, or holds only in some cases: 汗少减五分, 热者一钱.
_CONDITIONAL = regex(r"(?:[加减增]|(?<!\w)(?:若|如无))\w*$|[甚热虚寒痛渴弱]者,?$")


@cache
def _token() -> re.Pattern[str]:
    dose = dose_pattern()
    shared = rf"(?:(?:[以已]上)?(?:{NUMBER}[味物])?各用?)?"
    # Most characters can open neither a dose nor directions, and are passed over without trying either.
    opens_dose = r"一二三四五六七八九十百千廿壹贰叁肆伍陆柒捌玖拾半两钱斤升等少适方如鸡弹各以已上\d"
    opens_directions = "以已上右用加长白水酒煎共各同俱为研捣每炼蜜醋面米㕮治"
    dose, directions = f"(?=[{opens_dose}]){shared}{dose}", f"(?=[{opens_directions}])(?:{DIRECTIONS})"
    return re.compile(
        rf"(?P<gap>[\s,、。.;]+)|(?P<aside>{ASIDE})|(?P<cut>\((?:[^()\n]{{0,16}}?{dose_pattern()}|[^() \n]*))"
        rf"|(?P<dose>{dose})|(?P<directions>{directions})"
        rf"|(?P<word>[\w□](?:[^\W{opens_dose}{opens_directions}]++|□|(?!{dose}|{directions})\w)*+)|(?P<mark>《[^》\n]*》|[\s\S])"
    )


def tokens(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """Of folded text. The `lastgroup` of each says what it is; `cut` is a bracket that is never closed."""
    return _token().finditer(text, start, end)


@cache
def _dose_in_aside() -> tuple[re.Pattern[str], ...]:
    dose = rf"(?P<shared>(?:[以已]上)?(?:{NUMBER}[味物])?各用?)?(?P<dose>{dose_pattern()})"
    # A phrase that is only a dose, then one that opens with it, then one that ends in it.
    opens, ends = r"(?<![^,、。;. ])", r"(?![^,、。;. ])"
    not_the_drugs = "(?<![破作分用同入加一二三四五六七八九十])(?!(?<=切).[片块段])"
    return re.compile(opens + dose + ends), re.compile(opens + dose), re.compile(not_the_drugs + dose + ends)


@lru_cache(maxsize=50_000)
def dose_in(aside: str) -> re.Match[str] | None:
    """The drug's own dose in what stands in its brackets: 一枚 in 炮，破八片，一枚."""
    found = (dose for pattern in _dose_in_aside() for dose in pattern.finditer(aside))
    return next((dose for dose in found if not _CONDITIONAL.search(aside, 0, dose.start())), None)
