"""Books without punctuation run a name together with the words before it, and some directions end like a name."""

import re

from ...lexicon import lexicon
from ...lexicon.drugs import vocabulary
from ...lexicon.findings import read_findings
from ...regex import regex
from ...text.formula_names import is_formula_name

_DIRECTIONS = regex(
    "[下至入].{0,8}[一二三四五六七八九十]丸$|(?:不|不得解|[发温劫]|及四|诸)散$|(?:[法蜜诸]|熬膏)丸$|熬膏$|煮粥$|令如|作煎$|^照前方"
)
# How a case record or an anthology brings a formula in.
_LEAD_IN = regex(r".*(?:[早暮晚午初接兼先继常另]服|煎送|议用?|[予投]以|拟得|制有|为度|氏[云名]|载秘方)|[仿进然惟]")
_LONGEST_PLAIN_NAME, _SHORTEST_USE, _SHORTEST_NAME = 5, 4, 3
# How the drugs are made up or taken.
_ONLY_A_FORM = regex("蜜丸|[煎熬]膏|作[汤饼]|[温饮浸酿上]酒|[成合]煎|[煮和可方]丸|本汤|[早晚]服丸|大剂煎汤")
_VERB = regex("^(?:属|宜|[姑可]?先?与|投以|大剂|[亦今]人?名为?|亦可服|[早晚接]服|[拟兼]进)(?=...)")


def tidied(name: str, herbs: frozenset[str]) -> str:
    """仿金匮酸枣仁汤 gives 金匮酸枣仁汤, 口燥咽干竹叶汤 gives 竹叶汤, and 空心盐汤下七十丸 nothing."""
    if name not in lexicon().remedies_by_name:
        name = "" if _ONLY_A_FORM.fullmatch(name) else _VERB.sub("", name)
    if len(name) <= _LONGEST_PLAIN_NAME or name in lexicon().remedies_by_name:
        return name
    if _DIRECTIONS.search(name):
        return ""
    lead = _LEAD_IN.match(name)
    if lead and len(rest := name[lead.end() :]) >= _SHORTEST_NAME and is_formula_name(rest, rare=True):
        name = rest
    known = (start for start in range(len(name) - _SHORTEST_NAME + 1) if name[start:] in lexicon().remedies_by_name)
    drugs = (drug.start for drug in vocabulary().matcher.find(name) if drug.meaning in herbs)
    start = min([*known, *drugs], default=0)
    is_use = start >= _SHORTEST_USE and not re.search("[加去合止除消退清补润]", name[:start])
    return (
        name[start:] if is_use and len(name) - start >= _SHORTEST_NAME and read_findings(name[:start]).signs else name
    )
