"""What a formula is for."""

from msgspec.structs import replace

from ...books.damage import is_cut_off
from ...knowledge.formulas.focus import Focus
from ...knowledge.formulas.texts import Piece, own_use, tag_of
from ...knowledge.formulas.uses import chapters_of_uses, signs_of, uses, uses_for
from ...lexicon.findings import everyday_name
from ..draft import Draft, Fit
from .caveats import caveats
from .parts import USES, Asked, claims, in_book, listed, recipe_claim, titles
from .recipe import with_recipe

_MOST_USES = 4


def indication(asked: Asked, focus: Focus) -> Draft:
    lineage, snapshot = asked.lineage, asked.snapshot
    own, later, chapters = uses(lineage, snapshot), later_uses(asked), chapters_of_uses(lineage, snapshot)
    candidates = [*own, *chapters, *later, *uses_for(lineage, focus.terms, snapshot, asked.books)]
    bearing = [piece for piece in focus.first(candidates) if focus.label and focus.answers(piece)][:2]
    in_order = [*bearing, *chapters] if len(chapters) > _MOST_USES else [*bearing, *own[:_MOST_USES], *later[:2]]
    if not (shown := claims(USES, in_order, _MOST_USES, 330, asked.name)):
        summary = f"{in_book(asked, lineage.source)}条下没有找到主治，只有药味。"
        if tag := tag_of(lineage.source.recipe, snapshot):
            summary = f"{titles([lineage.source.book])}在{asked.name}前标有“{tag}”，此外没有细说主治。"
        return replace(with_recipe(asked, summary), fit="partial")
    book = titles([in_order[0].passage.book])
    signs = dict.fromkeys(map(everyday_name, signs_of(in_order[0], lineage.name)))
    summary = f"{book}用{asked.name}" + (f"治{listed(signs, 6)}。" if signs else "的情形如下。")
    if len(chapters) > _MOST_USES:
        cases = listed(piece.passage.section[-1] for piece in chapters)
        summary = f"{titles([lineage.source.book])}列出{asked.name}所治的 {len(chapters)} 种病症：{cases}。"
    if focus.label:
        summary = f"书中{asked.name}的主治里{'有' if bearing else '没有找到'}与“{focus.label}”相应的记载。{summary}"
    claim, cited = recipe_claim(lineage.soundest, snapshot, "组成", directions=False)
    fit: Fit = "partial" if focus.label and not bearing else "direct"
    return Draft((*shown, claim), summary, tuple(caveats(asked, lineage.soundest)), fit=fit, recipes=(cited,))


def later_uses(asked: Asked) -> list[Piece]:
    """A later formulary's summary is often plainer than the source's clause."""
    later = [witness for witness in asked.lineage.witnesses[1:] if witness.book.genre != "cases"]
    later.sort(key=lambda witness: witness.book.genre != "formulary")
    found = (own_use(witness.recipe, asked.snapshot) for witness in later[:12])
    return [piece.opening(110) for piece in found if piece and "治" in piece.text and not is_cut_off(piece.text)]
