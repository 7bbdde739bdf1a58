"""The drugs that a formula's name hides."""

from ..books import Book
from ..lexicon import lexicon
from ..question.remedies import formulas_in
from ..store import Snapshot
from .substances import Mention, substances_in


def formula_drugs(text: str, snapshot: Snapshot, book: Book | None = None) -> dict[str, list[str]]:
    """The drugs of each formula that a text names."""
    names = [formula.name for _, _, formula in formulas_in(text, snapshot)]
    return {name: known.drugs.split() for name in names for known in lexicon().remedies_by_name.get(name, ())}


def mentions(text: str, snapshot: Snapshot | None, book: Book | None = None) -> list[Mention]:
    """The substances that a text names, and then those in the formulas that it names."""
    formulas = formula_drugs(text, snapshot, book) if snapshot else {}
    hidden = [
        Mention(mention.substance, mention.word, formula)
        for formula, drugs in formulas.items()
        for mention in substances_in("、".join(drugs))
    ]
    return [*substances_in(text), *hidden]
