"""What the recipes say of a statement: whether a formula has these drugs, and in what dose."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct, field

from ...extract.recipes import Recipe
from ...question.intent import Intent
from ...question.remedies import formulas_in, herbs_in
from ...regex import regex
from ...store import Snapshot
from ...text import fold, key
from ...text.doses import doses, same_dose, weight
from ..formulas.lineages import core, lineages
from .clauses import Place

_MEASURES = ("recipe agrees", "recipe disagrees", "just its drugs", "stray drug")
_MOST_FORMULAS = 2
# A statement is only a list of drugs if it has at most so many characters for each.
_DRUG_LENGTH = 3.5
_ASKS_WHICH_HAS = regex("组成|含|使用|用到|中有")
_ON_MAKE_UP = regex("组成|[均都皆]?[含有]|药物|方中|本方|[二两]方|包[括含]|[为是的与和及中]")
_ABSENT = regex("无|不含|没有|不用")
_CHANGED = regex("[加去减倍]")
_LARGEST = regex("[用剂]量最[大多重]")


class Ruling(Struct):
    measures: dict[str, float] = field(default_factory=lambda: dict.fromkeys(_MEASURES, 0.0))
    # The recipes that settle it, if any do.
    places: list[Place] = field(default_factory=list)


class _Named(Struct, frozen=True):
    # Each by all of its names.
    formulas: list[tuple[str, ...]]
    herbs: frozenset[str]
    # Folded, and without the names of formulas and books.
    rest: str


class Recipes:
    def __init__(self, intent: Intent, lead: str, snapshot: Snapshot) -> None:
        self._intent, self._snapshot = intent, snapshot
        self._stem = self._read(lead)

    def ruling(self, text: str) -> Ruling:
        ruling, stem, own = Ruling(), self._stem, self._read(text)
        if own.formulas and not stem.formulas and not key(own.rest) and _ASKS_WHICH_HAS.search(stem.rest):
            self._on_drugs(ruling, own.formulas, stem.herbs, "")
        elif own.herbs and not _CHANGED.search(own.rest + stem.rest.replace("加减", "")):
            asked = "".join(_LARGEST.findall(stem.rest))
            self._on_drugs(ruling, own.formulas or stem.formulas, own.herbs, own.rest + asked)
        return ruling

    def _read(self, text: str) -> _Named:
        text = re.sub(r"(?<=\w\w)圆", "丸", fold(re.sub("《[^《》]*》", " ", text)))
        found = sorted(formulas_in(text, self._snapshot), key=lambda named: named[0])
        for start, end, _ in found:
            text = text[:start] + " " * (end - start) + text[end:]
        formulas = list(dict.fromkeys(topic.terms for _, _, topic in found))[:_MOST_FORMULAS]
        herbs = (herb.name for part in re.split(r"\W+", text) for herb in herbs_in(part))
        return _Named(formulas, _drugs(herbs), text)

    def _on_drugs(self, ruling: Ruling, formulas: Sequence[tuple[str, ...]], herbs: frozenset[str], said: str) -> None:
        recipes = [recipe for names in formulas if (recipe := self._recipe(names[0]))]
        if not recipes or len(recipes) < len(formulas) or not herbs:
            return
        agrees = _agrees(recipes, herbs, said)
        if agrees is None:
            ruling.measures["stray drug"] = float(bool(herbs.difference(*(_drugs(recipe.herbs) for recipe in recipes))))
            return
        if not agrees and not all(recipe.is_whole for recipe in recipes):
            # The drug may be one that the transcription has lost.
            return
        ruling.measures["recipe agrees" if agrees else "recipe disagrees"] = 1
        ruling.measures["just its drugs"] = float(herbs == _drugs(recipes[0].herbs))
        passages = {passage.row: passage for passage in self._snapshot.passages(recipe.row for recipe in recipes)}
        ruling.places += (Place(passages[recipe.row], (recipe.start, recipe.end)) for recipe in recipes)

    def _recipe(self, name: str) -> Recipe | None:
        found = lineages(name, self._snapshot, self._intent.books) or lineages(name, self._snapshot)
        return found[0].soundest.recipe if found else None


def _agrees(recipes: Sequence[Recipe], herbs: frozenset[str], said: str) -> bool | None:
    """Whether what is said of these drugs holds of the recipes; None if it is about something else, such as use."""
    own = [drug.dose for drug in recipes[0].ingredients if _drugs([drug.herb]) == herbs]
    if _LARGEST.search(said) and len(herbs) == 1:
        weights = sorted(weight(drug.dose) or 0 for drug in recipes[0].ingredients)
        return bool(own) and len(weights) > 1 and weight(own[0]) == weights[-1] > weights[-2]
    if stated := doses(said):
        return same_dose(own[0], stated[0].text) if own and own[0] and len(stated) == 1 else None
    words = key(_ABSENT.sub("", _ON_MAKE_UP.sub("", said.replace("没有", "无").replace("不含", "无"))))
    if len(herbs) * _DRUG_LENGTH < len(words):
        return None
    if _ABSENT.search(said):
        return all(herbs.isdisjoint(_drugs(recipe.herbs)) for recipe in recipes)
    # Of two formulas, the question is nearly always what they share.
    return all(herbs <= _drugs(recipe.herbs) for recipe in recipes)


def _drugs(herbs: Iterable[str]) -> frozenset[str]:
    """As recipes are compared, except that ginger and dates count."""
    return frozenset(drug for herb in herbs for drug in core([herb]))
