"""A formula's drugs, its directions, what it is for, and where it comes from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...knowledge.formula_focus import Focus
from ...knowledge.formula_texts import Piece, all_names, own_use, pieces, prescribing, uses, uses_elsewhere
from ...knowledge.formula_witnesses import Disagreement, added_in_directions, disagreements
from ...knowledge.formulas import Lineage, Witness, core, namesake_remark, standard_drugs
from ...lexicon.findings import everyday_name, read_findings
from ...notes import Note
from ...text import fold, key
from ..draft import Draft, Fit, Row, Table
from .parts import USES, Asked, claims, herbs_of, listed, recipe_claim, titles

_MOST_NAMED, _MOST_DISAGREEMENTS = 12, 4
_COLUMNS = {"herb": "药", "written": "原书写作", "dose": "用量", "preparation": "炮制"}
_STEPS = {
    "先[煮煎]": "先煎的药",
    "后下|[内纳入].{1,4}(?:更[上煮]|烊|消)": "后下的药",
    "覆|啜|粥": "服后的调护",
    "[禁忌]": "禁忌",
}


def composition(asked: Asked, focus: Focus) -> Draft:
    lineage, shown = asked.lineage, asked.lineage.soundest
    recipe, herbs = shown.recipe, herbs_of(shown.recipe)
    is_whole = lineage.is_whole(shown)
    drugs = f"{listed(herbs, _MOST_NAMED)}{len(herbs)}味药"
    summary = f"{_in_book(asked, shown)}由{drugs}组成" if is_whole else f"{_in_book(asked, shown)}只存{drugs}"
    summary += f"，是在{recipe.base}上加减而成" if recipe.base else ""
    if added := added_in_directions(recipe, asked.snapshot):
        summary += f"，用法中另加{listed(added)}"
    summary += "。" + "".join(_about_drug(herb, shown, lineage, added) for herb in focus.herbs[:4])
    draft = _with_recipe(asked, summary, table=_drug_table(shown))
    use = claims(USES, uses(lineage, asked.snapshot), 1, 120, asked.name)
    return replace(draft, claims=(*draft.claims, *use))


def _about_drug(herb: str, shown: Witness, lineage: Lineage, added: Sequence[str]) -> str:
    own = [item for item in shown.recipe.ingredients if core([item.herb]) == core([herb])]
    if own:
        return f"其中{own[0].herb}用{own[0].dose}。" if own[0].dose else f"其中有{own[0].herb}。"
    if herb in added or not lineage.is_whole(shown):
        return ""
    later = [witness.book for witness in lineage.witnesses if herb in witness.recipe.herbs]
    return f"其中没有{herb}" + (f"，{titles(later, 2)}所载的才有。" if later else "。")


def _drug_table(shown: Witness) -> Table:
    rows = [
        {"herb": item.herb, "written": fold(item.written), "dose": item.dose, "preparation": item.preparation}
        for item in shown.recipe.ingredients
    ]
    filled = {name for row in rows for name, cell in row.items() if cell and (name != "written" or cell != row["herb"])}
    return Table({name: label for name, label in _COLUMNS.items() if name in filled}, tuple(map(Row, rows)))


def directions(asked: Asked, focus: Focus) -> Draft:
    lineage, shown = asked.lineage, asked.lineage.soundest
    text = fold("".join(piece.text for piece in pieces(shown.recipe.directions, asked.snapshot)))
    if steps := [label for pattern, label in _STEPS.items() if re.search(pattern, text)]:
        return _with_recipe(asked, f"{_in_book(asked, shown)}的煎服法在药味之后，其中交代了{listed(steps)}。")
    if text:
        return _with_recipe(asked, f"{_in_book(asked, shown)}的制法和服法在药味之后。")
    other = next((w for w in lineage.witnesses if w.recipe.directions and lineage.is_whole(w)), None)
    if other is None:
        return replace(_with_recipe(asked, f"{_in_book(asked, shown)}条下没有找到煎服法，只有药味。"), fit="partial")
    claim, cited = recipe_claim(other, asked.snapshot)
    summary = f"{_in_book(asked, shown)}条下没有找到煎服法，下面是{titles([other.book])}所载的。"
    return Draft((claim,), summary, tuple(_notes(asked, other)), recipes=(cited,))


def _with_recipe(asked: Asked, summary: str, table: Table | None = None) -> Draft:
    lineage, shown = asked.lineage, asked.lineage.soundest
    copies = [witness for witness in lineage.witnesses if witness.book != shown.book]
    claim, cited = recipe_claim(shown, asked.snapshot, copies=copies)
    if not lineage.is_whole(shown):
        claim = replace(claim, heading="残缺的药味（不是全方）")
    notes = (*_notes(asked, shown), *_variants(shown, lineage))
    fit: Fit = "direct" if lineage.is_whole(shown) else "partial"
    return Draft((claim,), summary, notes, fit=fit, table=table, recipes=(cited,))


def indication(asked: Asked, focus: Focus) -> Draft:
    lineage, snapshot = asked.lineage, asked.snapshot
    own, later = uses(lineage, snapshot), _later_uses(asked)
    elsewhere = uses_elsewhere(lineage, snapshot, focus.terms)
    bearing = [piece for piece in focus.first([*own, *elsewhere, *later]) if focus.label and focus.answers(piece)]
    shown = claims(USES, [*bearing[:2], *own[:4], *elsewhere[:1], *later], 4, 330, asked.name)
    if not shown:
        return replace(
            _with_recipe(asked, f"{_in_book(asked, lineage.source)}条下没有找到主治，只有药味。"), fit="partial"
        )
    first = shown[0].quotes[0]
    signs = list(dict.fromkeys(map(everyday_name, read_findings(first.text).signs)))
    summary = f"{titles([first.passage.book])}用{asked.name}" + (f"治{listed(signs, 6)}。" if signs else "的情形如下。")
    if focus.label:
        summary = (
            f"书中{asked.name}的主治里"
            + ("有与" if bearing else "没有找到与")
            + f"“{focus.label}”相应的记载。{summary}"
        )
    claim, cited = recipe_claim(lineage.soundest, snapshot, "组成", directions=False)
    notes = tuple(_notes(asked, lineage.soundest))
    return Draft(
        (*shown, claim), summary, notes, fit="partial" if focus.label and not bearing else "direct", recipes=(cited,)
    )


def _later_uses(asked: Asked) -> list[Piece]:
    """A later formulary's summary is often plainer than the source's clause."""
    later = sorted(asked.lineage.witnesses[1:], key=lambda witness: witness.book.genre != "formulary")
    found = (own_use(witness.recipe, asked.snapshot) for witness in later[:12])
    return [piece.opening(110) for piece in found if piece and not piece.passage.damaged]


def origin(asked: Asked, earlier: Piece | None) -> Draft:
    """`earlier` is an older book's record of the name, where it has no drugs that could be read."""
    lineage, source, snapshot = asked.lineage, asked.lineage.source, asked.snapshot
    copies = list({w.book: w for w in lineage.witnesses if w.book != source.book}.values())
    claim, cited = recipe_claim(source, snapshot, directions=False, copies=copies, heading="组成")
    use = own_use(source.recipe, snapshot) or next(iter(prescribing(source, all_names(lineage), snapshot)), None)
    shown = [*claims(USES, [use.opening(100)] if use else [], 1, 100, asked.name), claim]
    scope = "所指的书中" if asked.books else "本书库中"
    summary = f"{scope}，{asked.name}最早见于{_credit(source)}{_alias(asked, source)}。"
    if earlier:
        summary = f"{scope}，{asked.name}之名最早见于{titles([earlier.passage.book])}，但那里没有读到它的药味；"
        summary += f"最早载有药味的是{_credit(source)}。"
        shown[:0] = claims("方名", [earlier], 1, 120)
    first = earlier.passage.book if earlier else source.book
    if credited := next((w for w in lineage.witnesses if w.recipe.credit and w.recipe.credit not in first.title), None):
        summary += f"{titles([credited.book])}注明引自《{credited.recipe.credit}》。" * (
            credited is source or not first.is_canon
        )
    summary += "书库之外可能还有更早的记载。" * (not first.is_canon)
    return Draft(tuple(shown), summary, tuple(_notes(asked, source)), recipes=(cited,))


def name_only(name: str, record: Piece) -> Draft:
    summary = f"本书库中，{name}之名最早见于{titles([record.passage.book])}，但各书中都没有读到它的药味。"
    return Draft(tuple(claims("方名", [record], 1, 120)), summary, fit="partial")


def _credit(witness: Witness) -> str:
    book = witness.book
    return "·".join(filter(None, [book.dynasty, book.author])) + titles([book])


def _alias(asked: Asked, witness: Witness) -> str:
    return f"（书中作{witness.recipe.name}）" if key(asked.name) not in witness.recipe.name else ""


def _in_book(asked: Asked, witness: Witness) -> str:
    return f"{titles([witness.book])}的{asked.name}{_alias(asked, witness)}"


def _notes(asked: Asked, shown: Witness) -> Iterator[Note]:
    lineage = asked.lineage
    if not lineage.is_whole(shown):
        yield Note("damaged", f"{titles([shown.book])}录入本中此方的药味有脱漏，不是完整的方子，不可照此配药。")
    elif not lineage.is_whole(lineage.source):
        yield Note("damaged", f"更早的{titles([lineage.source.book])}也有此方，但录入本的药味有脱漏。")
    if standard_drugs(asked.name) and not lineage.standard and lineage.is_whole(shown):
        yield Note("namesake", f"此方与今天通行的{asked.name}药味出入较大，可能是同名的另一首方。")
    if remark := namesake_remark(asked.name, lineage, asked.namesakes):
        yield Note("namesake", remark)


def _variants(shown: Witness, lineage: Lineage) -> list[Note]:
    found = disagreements(shown, lineage)
    told = "；".join(map(_told, found[:_MOST_DISAGREEMENTS]))
    more = f"；另有 {len(found) - _MOST_DISAGREEMENTS} 处" * (len(found) > _MOST_DISAGREEMENTS)
    return [Note("variants", f"各书所载有出入：{told}{more}。")] if found else []


def _told(disagreement: Disagreement) -> str:
    herb, books = disagreement.herb, titles(disagreement.books)
    if disagreement.here is None:
        return f"{books}多{herb}{disagreement.there}"
    return (
        f"{books}无{herb}"
        if disagreement.there is None
        else f"{herb}{disagreement.here}，{books}作{disagreement.there}"
    )
