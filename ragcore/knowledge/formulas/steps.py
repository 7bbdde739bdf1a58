"""The points of a recipe's directions that a reader would not take for granted, in today's words."""

import re

from ...extract.recipes import Recipe
from ...lexicon.drugs import read_drugs
from ...regex import regex

# Each is looked for in folded text.
_PLAIN = {
    "去滓,?再煎|去滓,?再煮": "去渣后再煎",
    "麻沸汤": "用沸水浸泡，不煎",
    "勿过煎": "不要久煎",
    "蜜[和为]?丸": "做成蜜丸",
    "(?:为|作|杵|捣)[细粗]?[末散]": "先制成药末",
    "(?<![水\\d])酒(?:[调送]?下|[调和]?服)": "用酒送服",
    "顿服": "一次服完",
    "日三服|日三(?!夜)": "一日服三次",
    "日再服|日二服": "一日服两次",
    "空心|空腹|食前|先食": "饭前服",
    "食后": "饭后服",
    "临卧": "睡前服",
    "(?<!不须)[歠啜]热?稀?粥": "服后喝热粥",
    "不须[歠啜]粥": "不必喝粥",
    "覆[令取].{0,16}汗": "盖被取微汗",
}
# Alone, these would pass for the whole of the directions.
_ONLY_WHEN = {"一次服完", "一日服三次", "一日服两次", "饭前服", "饭后服", "睡前服"}
_SCHEDULES = {"一日服三次", "一日服两次"}
_LIQUID = "[清白苦好醇淳]?酒|醋|蜜|甘[澜烂]水|[潦泉]水|清?浆水|水"
_MEASURED = f"(?:{_LIQUID})[一二三四五六七八九十半]+大?[升斗合盏杯碗钟盅]半?"
_BOILED_IN = regex(rf"[以用]({_MEASURED}(?:[,、]?{_MEASURED})*)[,、]?[合同先]?[煮煎]")
_MELTED = regex("[内纳入下]阿?胶(?!饴)[,、]?(?:烊|令?消|更上微?火)")


def steps(directions: str, recipe: Recipe) -> list[str]:
    """`directions` are folded. What is added for one symptom or another is left out."""
    cooking = re.split(r"[。,;]若|[。,;]\w{1,8}者,?[加去]", re.sub(r"\([^()]*\)", "", directions))[0]
    first = _drugs_after("先(?:以水.{2,4},?)?[煮煎]", cooking, recipe)
    last = _drugs_after("去[滓渣][,。]?(?:乃|下)?[内纳入]|[取减].{2,3}[,。](?:去滓[,。])?[内纳]", cooking, recipe)
    melted = "阿胶" in recipe.herbs and bool(_MELTED.search(cooking))
    last = [herb for herb in last if not (melted and herb == "阿胶")]
    told = [_liquid(cooking), f"先煎{'、'.join(first)}" * bool(first), f"{'、'.join(last)}后下" * bool(last)]
    told.append("阿胶最后放入药汁里化开" * melted)
    told += (plain for pattern, plain in _PLAIN.items() if re.search(pattern, cooking))
    if _SCHEDULES.issubset(told):
        # Each holds under its own condition (病重者…轻者…), which only the text gives.
        told = [step for step in told if step not in _SCHEDULES]
    avoided = re.search(r"(?:^|\W)[禁忌]([\w、]{2,30})", directions)
    told = [step for step in (*told, f"忌{avoided[1]}" if avoided else "") if step]
    return [] if _ONLY_WHEN.issuperset(told) else told


def _liquid(cooking: str) -> str:
    """What the drugs are first boiled in, unless it is plain water."""
    boiled = _BOILED_IN.search(cooking)
    liquids = re.findall(_MEASURED, boiled[1]) if boiled else []
    return f"用{'、'.join(liquids)}煎" if any(not liquid.startswith("水") for liquid in liquids) else ""


def _drugs_after(verb: str, text: str, recipe: Recipe) -> list[str]:
    words = (word for match in re.finditer(rf"(?:{verb})([\w、]+)", text) for word in match[1].split("、"))
    return list(dict.fromkeys(drug.herb for word in words for drug in read_drugs(word) if drug.herb in recipe.herbs))
