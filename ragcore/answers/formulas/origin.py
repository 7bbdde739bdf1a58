"""Where a formula is first found."""

from ...knowledge.formulas.lineages import Witness
from ...knowledge.formulas.texts import Piece, all_names, own_use
from ...knowledge.formulas.uses import prescribing
from ...text import key
from ..draft import Draft
from .caveats import caveats
from .parts import USES, Asked, alias, claims, recipe_claim, titles


def origin(asked: Asked, earlier: Piece | None) -> Draft:
    """`earlier` is an older book's record of the name, where it has no drugs that could be read."""
    lineage, source, snapshot = asked.lineage, asked.lineage.source, asked.snapshot
    copies = list({w.book: w for w in lineage.witnesses if w.book != source.book}.values())
    claim, cited = recipe_claim(source, snapshot, directions=False, copies=copies, heading="组成")
    names = all_names(lineage)
    # The opening of a long argument that ends by prescribing it is about something else.
    clauses = (p for p in prescribing(source, names, snapshot) if any(n in key(p.opening(100).text) for n in names))
    use = own_use(source.recipe, snapshot) or next(clauses, None)
    shown = [*claims(USES, [use.opening(100)] if use else [], 1, 100, asked.name), claim]
    scope = "所指的书中" if asked.books else "本书库中"
    summary = f"{scope}，{asked.name}最早见于{_credit(source)}{alias(asked, source)}。"
    if earlier:
        summary = f"{scope}，{asked.name}之名最早见于{titles([earlier.passage.book])}，但那里没有读到它的药味；"
        summary += f"最早载有药味的是{_credit(source)}。"
        shown[:0] = claims("方名", [earlier], 1, 120)
    first = earlier.passage.book if earlier else source.book
    if first.doubtful:
        summary = f"{scope}，{asked.name}只见于{_credit(source)}这类年代或作者存疑的书，不能据以定出处。"
        return Draft(tuple(shown), summary, tuple(caveats(asked, source)), recipes=(cited,), fit="partial")
    if credited := next((w for w in lineage.witnesses if w.recipe.credit and w.recipe.credit not in first.title), None):
        summary += f"{titles([credited.book])}注明引自《{credited.recipe.credit}》。" * (
            credited is source or not first.is_canon
        )
    summary += "书库之外可能还有更早的记载。" * (not first.is_canon)
    return Draft(tuple(shown), summary, tuple(caveats(asked, source)), recipes=(cited,))


def name_only(name: str, record: Piece) -> Draft:
    first = "" if record.passage.book.doubtful else "最早"
    summary = f"本书库中，{name}之名{first}见于{titles([record.passage.book])}，但各书中都没有读到它的药味。"
    return Draft(tuple(claims("方名", [record], 1, 120)), summary, fit="partial")


def _credit(witness: Witness) -> str:
    book = witness.book
    return "·".join(filter(None, [book.dynasty, book.author])) + titles([book])
