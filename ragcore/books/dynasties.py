"""Putting books in order of age when all that is known is a header, a dynasty or a reign."""

from ..regex import regex
from ..text import fold
from .model import UNKNOWN_YEAR

# The last year of each, so that a book of uncertain date never passes for the earlier source.
_ENDS = {"战国": -221, "秦": -206, "西汉": 8, "汉": 220, "三国": 280, "魏": 265, "西晋": 316, "晋": 420, "南北朝": 589,
         "南朝": 589, "梁": 557, "隋": 618, "唐": 907, "五代": 960, "北宋": 1127, "宋": 1279, "金": 1234, "元": 1368,
         "明": 1644, "清": 1911, "民国": 1949}  # fmt: skip
# The reigns in which prefaces are most often dated, each with its last year.
_REIGN_ENDS = {
    "宋": {"元丰": 1085, "政和": 1118, "绍兴": 1162, "淳熙": 1189, "嘉定": 1224},
    "元": {"大德": 1307, "至正": 1368},
    "明": {"洪武": 1398, "永乐": 1424, "正统": 1449, "成化": 1487, "弘治": 1505, "正德": 1521, "嘉靖": 1566,
          "隆庆": 1572, "万历": 1620, "天启": 1627, "崇祯": 1644},
    "清": {"顺治": 1661, "康熙": 1722, "雍正": 1735, "乾隆": 1795, "嘉庆": 1820, "道光": 1850, "咸丰": 1861,
          "同治": 1874, "光绪": 1908, "宣统": 1911},
    "民国": {"民国": 1949},
}  # fmt: skip
_YEAR = regex(r"(?<![\d前])\d{3,4}(?!\d)")


def year_of(date: str, dynasty: str) -> int:
    """The last year that a header's date names; failing that, its dynasty's."""
    return max(map(int, _YEAR.findall(fold(date))), default=latest_year(dynasty))


def latest_year(dynasty: str) -> int:
    # What follows a dot is a reign title (宋·宝元), which may hold another dynasty's name.
    name = fold(dynasty).split("·")[0].split("公元")[0]
    found = [era for era in _ENDS if era in name]
    return max((_ENDS[era] for era in found if not any(era != other and era in other for other in found)),
               default=UNKNOWN_YEAR)  # fmt: skip


def reigns() -> dict[str, tuple[str, int]]:
    """Each one's dynasty and last year, by its folded name."""
    return {fold(name): (dynasty, last) for dynasty, ends in _REIGN_ENDS.items() for name, last in ends.items()}


def dated(year: int) -> str:
    """The catalog's years are approximate."""
    return f"约前{-year}年" if year < 0 else f"约{year}年"
