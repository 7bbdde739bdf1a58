"""Answers on everyday living: two foods together, and a season."""

from collections.abc import Sequence

from ..books import Passage
from ..knowledge.seasons import Advice
from ..knowledge.together import Together
from ..notes import Note
from ..store import Snapshot
from .draft import Claim, Draft, Quote

_MOST_QUOTED = 3
_UNTESTED = Note("tradition", "古书中的食物相忌多是经验之谈，大多没有得到现代研究证实；药物同用请问医生或药师。")


def together_draft(one: str, other: str, found: Together, snapshot: Snapshot) -> Draft:
    pair, count = f"{one}和{other}", len(found.recipes)
    if warnings := found.warnings[:_MOST_QUOTED]:
        claims = tuple(Claim((_quote(source.passage, source.text),)) for source in warnings)
        summary = f"照古书的说法，不宜：{_titles([source.passage for source in warnings])}都说{pair}不宜同用。"
        summary = summary.replace("都说", "说") if len(warnings) == 1 else summary
        return Draft(claims, summary + (f"不过书中也有 {count} 首方同时用到两者。" if count else ""), (_UNTESTED,))
    whole = (recipe for recipe in found.recipes if recipe.name and recipe.is_whole)
    named = list({r.name: r for r in sorted(whole, key=lambda recipe: len(recipe.ingredients))[:4]}.values())[:2]
    if not named:
        return Draft(summary=f"古书没有说：书库里没有找到{pair}能否同用的记载。没有记载不等于安全。", is_final=True)
    passages = snapshot.passages(recipe.row for recipe in named)
    claims = tuple(
        Claim((Quote(passage, passage.text[recipe.start : recipe.end], about=recipe.name),), heading=recipe.name)
        for recipe, passage in zip(named, passages, strict=True)
    )
    return Draft(claims, f"古书里有同用的：{count} 首方同时用到{pair}，也没有找到两者相忌的记载。这不等于适合你服用。")


def season_draft(season: str, said: str, advice: Sequence[Advice]) -> Draft:
    claims = tuple(Claim((Quote(item.source.passage, item.source.text),)) for item in advice)
    within = "" if said.startswith(season) and said[1:] in "天季" else f"{said}属{season}季。"
    gists = "；".join(item.gist for item in advice)
    return Draft(claims, f"{within}古书对{season}季的建议是：{gists}。" if advice else "")


def _quote(passage: Passage, text: str) -> Quote:
    """In a herbal, the entry's name says what the warning is about."""
    return Quote(passage, text, about=passage.section[-1] if passage.book.genre == "herbal" else "")


def _titles(passages: Sequence[Passage]) -> str:
    return "".join(f"《{passage.book.title}》" for passage in passages)
