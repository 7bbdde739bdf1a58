"""Answers for someone at home: yes, no or it depends, in plain words, and then a line or two of the books."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from ..knowledge.everyday import bearing
from ..knowledge.stretches import Stretch, joined
from ..lexicon.everyday import Thing, has_any, thing_named, things_by_name
from ..lexicon.glossary import NAME, senses_of
from ..lexicon.matcher import Terms
from ..question.remedies import herbs_in
from ..regex import regex
from ..text import fold
from .draft import Claim, Draft, Quote

BY_MODEL = "（以上是模型整理的通行说法，不是诊断。）"
NOT_IN_THE_BOOKS = "（以上是模型整理的通行说法，不是诊断；书库里没有找到相应的原文。）"
NOT_FROM_THE_BOOKS = "（以上是模型整理的今天的常识，不是古籍的话，也不是诊断。）"
ASK_FIRST = "这种情况请先问医生或药师：下面说的只是一般人的平常用法。"
_DAILY = {
    "food": "适量常吃一般没有问题，别过量。",
    "kitchen": "少量吃一般可以，但它也是药，不必天天吃，吃一阵就停一停。",
    "herb": "不建议自己天天吃：它是药，要对症，用多久该由医生定。",
    "medicine": "不建议自己长期吃：它是药，要对症，照说明书吃一个疗程不见好就该看医生。",
}
_AMOUNT = {
    "food": "它是食物，照平常的吃法和分量即可。",
    "kitchen": "日常泡水、煮汤只放少量即可；用来治病，吃法和用量要问医生。",
    "herb": "它是药，吃法和用量要由医生定。",
    "medicine": "吃法和用量请照说明书或医嘱。",
}
_MAY_ONE_HAVE_IT = regex("(?:能|可以|适合)[给不能]*[吃喝用服泡]|[吃喝],+.?(?:好|行|可以|合适)")
_CURES = regex("[治降抗消去祛解补排止防]|减肥|生发|美[白容]|管用|有[用效]|帮助|缓解|改善|对.+好")
_ONLY_WHETHER_IT_WORKS = regex(r"[\W吃喝真的到底究竟是不有没]*(?:管用|有[用效]果?)[\W吗么嘛不]*")
_COLD = regex("性偏?大?[寒凉]|偏[寒凉]")
_SEX = regex("男[的人性生士]|女[的人性生士]")
_WOULD_TAKE_IT = "能吃吗 能喝 可以吃 可以喝 副作用 长期 天天 自己"
_MOST_FOODS = 5


def described(name: str, thing: Thing) -> str:
    """What it is, whom it suits and who should avoid it, a line each."""
    is_old_formula = thing.kind == "medicine" and name not in thing.names
    what = thing.what.replace("成药", "方子") if is_old_formula else thing.what
    lines = [f"{name}穴{what}。" if thing.kind == "point" else f"{name}：{what}。"]
    lines.append(f"传统上用于：{'、'.join(thing.suits)}。")
    if thing.avoid:
        lines.append(f"这些人或情况{'要少吃或不吃' if thing.kind == 'food' else '不宜用'}：{'、'.join(thing.avoid)}。")
    return "\n".join(lines)


def led_plainly(draft: Draft, formula: str, question: str) -> Draft:
    """What the books say of a formula, after what is commonly said of it today."""
    thing = thing_named(formula, "formula")
    if draft and not thing and has_any(_WOULD_TAKE_IT, fold(question)):
        what = "".join(f"是{sense.gloss}（模型释义）。它" for sense in senses_of(formula)[:1] if sense.level == NAME)
        return replace(draft, summary=f"{formula}{what}是治病的处方，对症才能用，不要自己抓来吃。{draft.summary}")
    return (
        replace(draft, summary=f"{described(formula, thing)}\n{BY_MODEL}{draft.summary}") if draft and thing else draft
    )


def briefly(name: str, thing: Thing) -> str:
    avoid = f"；{'、'.join(thing.avoid[:4])}不宜" if thing.avoid else ""
    return f"{name}：{thing.what}。用于{'、'.join(thing.suits[:4])}{avoid}。"


def verdict(want: str, rest: str, name: str, thing: Thing, *, in_books: bool, is_special: bool) -> str:
    """The direct answer, where the question is not just what the thing is for.

    `in_books` says that an entry names the complaint which is asked about, and `is_special` that what holds for most
    people may not for this one.
    """
    suits, avoid = bearing(thing.suits, rest), bearing(thing.avoid, rest)
    if want == "prevent":
        return f"没有可靠的证据说{name}能防病" + ("。" if thing.is_eaten else "，没病不要吃。")
    if want == "nature":
        return _nature(name, thing)
    if avoid.named and want != "use":
        return f"不宜：{name}不适合{'、'.join(avoid.named)}{'' if avoid.named[-1][-1] in '妇孩人儿' else '的情况'}。"
    if want == "avoid" and thing.avoid:
        return f"{name}不是人人都合适：{'、'.join(thing.avoid[:3])}等情况，吃了可能加重或不舒服。"
    if is_special:
        return ASK_FIRST
    if want == "daily":
        return _DAILY[thing.kind]
    if want == "amount":
        return _AMOUNT[thing.kind]
    if want != "whether":
        return ""
    if suits.named:
        modest = "它只是辅助，不见好要看医生。" if thing.is_eaten else "是否对症请问医生或药师。"
        return f"传统上是这样用的：{name}常用于{'、'.join(suits.named)}。{modest}"
    if suits.near and avoid.near:
        return f"要看情况：{'、'.join(suits.near)}可以用，{'、'.join(avoid.near)}不宜。"
    if avoid.near:
        return f"要当心：{'、'.join(avoid.near)}时不宜用{name}。"
    if suits.near:
        return f"要看是哪一种：{name}传统上用于{'、'.join(suits.near)}。"
    return _unlisted(rest, name, thing, in_books)


def _unlisted(rest: str, name: str, thing: Thing, in_books: bool) -> str:
    if _SEX.search(rest) and _MAY_ONE_HAVE_IT.search(rest):
        return f"能不能用{name}，主要看症状对不对，不看性别。"
    if not _MAY_ONE_HAVE_IT.search(rest):
        if not _CURES.search(rest):
            return ""
        if _ONLY_WHETHER_IT_WORKS.fullmatch(rest):
            return f"{name}有下面这些传统用途，对症才可能有帮助，疗效的证据大多有限。"
        if in_books:
            return f"古书里有这样的记载（见下），但这不是{name}今天的主要用途，不要靠它治病。"
        return f"{name}的传统用途见下；它代替不了治疗，不要靠它治病。"
    if _COLD.search(thing.what) and bearing(["经期", "产后"], rest).named:
        return f"少量可以：{name}偏凉，传统上经期和产后少吃凉的，容易肚子痛的人尤其如此。"
    if thing.kind == "food":
        return f"一般可以适量吃：{name}是普通食物，常说的忌口见下。"
    return f"要看是否对症：{name}适合谁、谁不宜见下。没列出的也不等于适合，拿不准请问医生。"


def _nature(name: str, thing: Thing) -> str:
    said = re.search("性偏?大?([寒凉温热平])|偏([寒凉])|很(寒)", thing.what)
    if not said:
        return ""
    nature = next(filter(None, said.groups()))
    if nature == "平":
        return f"{name}性质平和，不寒不热，适量吃一般不会上火。"
    if nature in "温热":
        return f"{name}偏温热，吃多了容易上火。"
    return f"{name}偏寒凉，一般不会上火，吃多了容易胃不舒服、拉肚子。"


def clashes(name: str, thing: Thing, warned: Sequence[Stretch]) -> str:
    if not warned:
        return f"书库里{name}的条目没有写它忌和什么同用。"
    text = "，".join(phrase.text for phrase in warned)
    # The herbs' list has no name of one character, such as 葱.
    foods = [term.meaning.names[0] for term in Terms(things_by_name()).find(fold(text)) if term.end - term.start == 1]
    others = dict.fromkeys(
        other for other in (*(herb.name for herb in herbs_in(text)), *foods) if other != thing.in_books
    )
    today = "食物相克多是古人的经验之谈，没有得到证实。" if thing.kind == "food" else "和别的药同用请先问医生。"
    return f"古书说{name}忌和{'、'.join(others) or '某些东西'}同用，原文见下。{today}"


def diet(foods: Sequence[tuple[Thing, tuple[str, ...]]], *, to_avoid: bool) -> str:
    if to_avoid:
        by_condition: dict[str, list[str]] = {}
        for thing, items in foods:
            by_condition.setdefault(items[0], []).append(thing.names[0])
        groups = list(by_condition.items())[:3]
        return "\n".join(
            f"{condition}，传统上要少吃：{'、'.join(names[: 2 * _MOST_FOODS])}。" for condition, names in groups
        )
    lines = ["传统食疗常用下面几样。食物只是辅助，不见好要看医生。"]
    for thing, items in foods[:_MOST_FOODS]:
        avoid = f"；{'、'.join(thing.avoid[:3])}不宜" if thing.avoid else ""
        lines.append(f"{thing.names[0]}：适合{'、'.join(items[:3])}{avoid}。")
    return "\n".join(lines)


def cited(heading: str, phrases: Sequence[Stretch], about: str) -> list[Claim]:
    """Phrases of one passage as one quotation, with a gap for what is left out."""
    if not phrases:
        return []
    text = "……".join(stretch.text.strip("，；") for stretch in joined(phrases))
    return [Claim((Quote(phrases[0].passage, text, about=about),), heading=heading)]
