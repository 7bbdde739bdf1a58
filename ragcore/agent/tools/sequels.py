"""A question that tells of a treatment already given, and asks what the books do next."""

from msgspec.structs import replace

from ...answers.draft import Draft
from ...answers.formulas.parts import claims, listed, titles
from ...answers.passages import may_offer
from ...knowledge.cases.case import Case
from ...knowledge.formulas.aftermath import after_formula, after_method
from ...knowledge.formulas.lineages import lineages
from ...knowledge.stretches import Wanted
from ...question.treatments import asks_what_next, methods_given
from ...safety.situations import situation
from ...text import key
from ..context import Context
from .asked import formulas_named

# How like the question a clause must be to be shown, to be sure of, and to follow the best one.
_LEAST, _SURE, _NEARLY_AS_LIKE = 0.45, 0.75, 0.8
# A longer telling is a whole case, in which an earlier treatment is only one finding.
_LONGEST_QUESTION, _MOST_SHOWN, _ROOM = 50, 4, 420


def after_treatment(context: Context, book: str | None) -> Draft:
    """Nothing for the asker's own illness, which is matched by its findings."""
    intent, books = context.intent, context.books_named(book)
    is_asked = asks_what_next(intent)
    if "own" in situation(intent.question) or not (is_asked or len(intent.question) <= _LONGEST_QUESTION):
        return Draft()
    snapshot = context.snapshot if books else context.snapshot.standard
    case = Case(intent.question)
    formulas = formulas_named(intent, context)[:1] if is_asked else []
    methods, words = methods_given(intent.question), " ".join([*intent.phrases, *intent.classical_phrases])
    for formula in formulas:
        words = words.replace(key(formula.said), " ")
    wanted = Wanted(words.split(), snapshot)
    found = after_method(methods, case, wanted, snapshot, books) if methods else []
    given = dict.fromkeys((sequel.piece for sequel in found), listed(methods))
    for formula in formulas:
        for lineage in lineages(formula.name, snapshot)[:1]:
            own = after_formula(lineage, case, wanted, snapshot, books)
            found, given = found + own, given | dict.fromkeys((sequel.piece for sequel in own), f"服{formula.said}")
    found.sort(key=lambda sequel: -sequel.likeness)
    if not found or found[0].likeness < (_LEAST if is_asked else _SURE):
        return Draft()
    pieces = (sequel.piece for sequel in found if sequel.likeness >= _NEARLY_AS_LIKE * found[0].likeness)
    nearest = claims("书中的处理", pieces, _MOST_SHOWN, _ROOM)
    shown = [claim for claim in nearest if may_offer(claim.quotes[0], intent, snapshot)]
    if shown[:1] != nearest[:1]:
        # The others are not the nearest.
        return Draft()
    sources = titles(claim.quotes[0].passage.book for claim in shown)
    draft = Draft(tuple(shown), f"{sources}里与所述{given[found[0].piece]}之后的情形最相近的如下。这不是诊断。")
    return draft if found[0].likeness >= _SURE else replace(draft, fit="partial")
