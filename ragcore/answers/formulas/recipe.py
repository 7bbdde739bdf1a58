"""A formula's drugs and its directions."""

from msgspec.structs import replace

from ...knowledge.formulas.by_drugs import differences
from ...knowledge.formulas.focus import Focus
from ...knowledge.formulas.lineages import Lineage, Witness, core
from ...knowledge.formulas.steps import steps
from ...knowledge.formulas.texts import pieces
from ...knowledge.formulas.uses import chapters_of_uses, uses
from ...knowledge.formulas.witnesses import as_today
from ...text import fold, key
from ..draft import Draft, Fit, Row, Table
from .caveats import caveats, variants
from .parts import (
    USES,
    Asked,
    claims,
    drug_name,
    drug_names,
    herbs_of,
    in_book,
    listed,
    preparation,
    recipe_claim,
    titles,
)

_MOST_NAMED, _LONGEST_CELL = 12, 18
_COLUMNS = {"herb": "药", "written": "原书写作", "dose": "用量", "preparation": "炮制"}


def composition(asked: Asked, focus: Focus) -> Draft:
    lineage, shown = asked.lineage, asked.lineage.soundest
    recipe, herbs = shown.recipe, herbs_of(shown.recipe)
    drugs = f"{listed(drug_names(recipe), _MOST_NAMED)}，共 {len(herbs)} 味"
    summary = in_book(asked, shown) + ("用" if lineage.is_whole(shown) else "只存") + drugs
    summary += f"，是在{recipe.base}上加减而成" if recipe.base else ""
    summary += "。" + "".join(_about_drug(herb, shown, lineage) for herb in focus.herbs[:4])
    dosed = [w.book for w in lineage.witnesses if _has_doses(w) and w.book != shown.book]
    summary += f"此本多数药没有用量，{titles(dosed, 2)}所载的有。" * bool(dosed and not _has_doses(shown))
    draft = with_recipe(asked, summary, table=_drug_table(shown))
    if today := as_today(lineage, asked.snapshot):
        removed, added = differences(herbs, today.recipe)
        changes = "，".join(filter(None, [f"无{listed(removed)}" * bool(removed), f"有{listed(added)}" * bool(added)]))
        claim, cited = recipe_claim(today, asked.snapshot, "今天通行的药味", directions=False)
        summary += f"今天通行的药味见{titles([today.book])}（{changes}）。"
        draft = replace(draft, summary=summary, claims=(*draft.claims, claim), recipes=(*draft.recipes, cited))
    # A formula with a chapter of its own is described there, and only mentioned in the others.
    has_chapter = lineage.name in key("".join(draft.recipes[0].quote.passage.section[:-1]))
    described = chapters_of_uses(lineage, asked.snapshot) if has_chapter else []
    use = claims(USES, described or uses(lineage, asked.snapshot), 1, 120, asked.name)
    return replace(draft, claims=(*draft.claims, *use))


def _has_doses(witness: Witness) -> bool:
    drugs = witness.recipe.ingredients
    return 2 * sum(bool(item.dose) for item in drugs) >= len(drugs)


def _about_drug(herb: str, shown: Witness, lineage: Lineage) -> str:
    own = [item for item in shown.recipe.ingredients if core([item.herb]) == core([herb])]
    if own:
        return f"其中{drug_name(own[0])}用{own[0].dose}。" if own[0].dose else f"其中有{drug_name(own[0])}。"
    if not lineage.is_whole(shown):
        return ""
    later = [witness.book for witness in lineage.witnesses if herb in witness.recipe.herbs]
    return f"其中没有{herb}" + (f"，{titles(later, 2)}所载的才有。" if later else "。")


def _drug_table(shown: Witness) -> Table:
    rows = [
        {"herb": item.herb, "written": fold(item.written), "dose": item.dose, "preparation": _short(preparation(item))}
        for item in shown.recipe.ingredients
    ]
    filled = {name for row in rows for name, cell in row.items() if cell and (name != "written" or cell != row["herb"])}
    return Table({name: label for name, label in _COLUMNS.items() if name in filled}, tuple(map(Row, rows)))


def _short(words: str) -> str:
    """The quotation below the table has the rest."""
    return words if len(words) <= _LONGEST_CELL else f"{words[:_LONGEST_CELL]}…"


def directions(asked: Asked, focus: Focus) -> Draft:
    lineage, shown = asked.lineage, asked.lineage.soundest
    text = fold("".join(piece.text for piece in pieces(shown.recipe.directions, asked.snapshot)))
    if told := steps(text, shown.recipe):
        return with_recipe(asked, f"{in_book(asked, shown)}，煎服的要点是：{'；'.join(told)}。其余见原文。")
    if text:
        return with_recipe(asked, f"{in_book(asked, shown)}，制法和服法如下。")
    other = next((w for w in lineage.witnesses if w.recipe.directions and lineage.is_whole(w)), None)
    if other is None:
        return replace(with_recipe(asked, f"{in_book(asked, shown)}条下没有找到煎服法，只有药味。"), fit="partial")
    claim, cited = recipe_claim(other, asked.snapshot)
    summary = f"{in_book(asked, shown)}条下没有找到煎服法，下面是{titles([other.book])}所载的。"
    return Draft((claim,), summary, tuple(caveats(asked, other)), recipes=(cited,))


def with_recipe(asked: Asked, summary: str, table: Table | None = None) -> Draft:
    lineage, shown = asked.lineage, asked.lineage.soundest
    copies = [witness for witness in lineage.witnesses if witness.book != shown.book]
    claim, cited = recipe_claim(shown, asked.snapshot, copies=copies)
    if not lineage.is_whole(shown):
        claim = replace(claim, heading="残缺的药味（不是全方）")
    notes = (*caveats(asked, shown), *variants(shown, lineage))
    fit: Fit = "direct" if lineage.is_whole(shown) else "partial"
    return Draft((claim,), summary, notes, fit=fit, table=table, recipes=(cited,))
