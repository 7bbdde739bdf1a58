"""The points of a recipe's directions that a reader would not take for granted, in today's words."""

import re

from ...extract.recipes import Recipe
from ...lexicon.drugs import read_drugs

# Each is looked for in folded text.
_PLAIN = {
    "去滓,?再煎|去滓,?再煮": "去渣后再煎",
    "麻沸汤": "用沸水浸泡，不煎",
    "勿过煎": "不要久煎",
    "蜜[和为]?丸": "做成蜜丸",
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


def steps(directions: str, recipe: Recipe) -> list[str]:
    """`directions` are folded. What is added for one symptom or another is left out."""
    cooking = re.split(r"[。,;]若|[。,;]\w{1,8}者,?[加去]", re.sub(r"\([^()]*\)", "", directions))[0]
    first = _drugs_after("先(?:以水.{2,4},?)?[煮煎]", cooking, recipe)
    last = _drugs_after("去[滓渣][,。]?(?:乃|下)?[内纳入]|[取减].{2,3}[,。](?:去滓[,。])?[内纳]", cooking, recipe)
    told = [f"先煎{'、'.join(first)}" * bool(first), f"{'、'.join(last)}后下" * bool(last)]
    told += (plain for pattern, plain in _PLAIN.items() if re.search(pattern, cooking))
    avoided = re.search(r"(?:^|\W)[禁忌]([\w、]{2,30})", directions)
    return [step for step in (*told, f"忌{avoided[1]}" if avoided else "") if step]


def _drugs_after(verb: str, text: str, recipe: Recipe) -> list[str]:
    words = (word for match in re.finditer(rf"(?:{verb})([\w、]+)", text) for word in match[1].split("、"))
    return list(dict.fromkeys(drug.herb for word in words for drug in read_drugs(word) if drug.herb in recipe.herbs))
