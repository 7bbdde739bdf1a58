"""Two to five formulas side by side: their drugs, their doses, and the findings that tell them apart."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ...knowledge.formulas.contrasts import telling_apart
from ...knowledge.formulas.texts import Piece, all_names
from ...knowledge.formulas.texts import pieces as text_at
from ...knowledge.formulas.uses import signs_of, uses
from ...knowledge.stretches import Wanted
from ...notes import Note
from ...regex import regex
from ...search.gaps import Gap
from ...text import key
from ...text.doses import same_dose
from ...text.formula_names import formula_name
from ..draft import Claim, Draft, Quote, Row, Table
from .parts import Asked, claims, drug_name, herbs_of, listed, recipe_claim
from .uses import later_uses

MOST_COMPARED, _ROOM, _CONTRASTS_ROOM, _MOST_NAMED = 5, 480, 200, 6
_OTHER_VERSION = regex(r"一方[加有]\w{2,10}")


def comparison(sides: Sequence[Asked], missing: Sequence[str], left_out: Sequence[str], wanted: Wanted) -> Draft:
    """`missing` are the formulas that no book gives, and `left_out` those past the fifth."""
    snapshot, room = sides[0].snapshot, _ROOM // len(sides)
    pieces = [uses(side.lineage, snapshot) or later_uses(side)[:1] for side in sides]
    used = [claims(side.name, own, 3, room) for side, own in zip(sides, pieces, strict=True)]
    quoted = {claim.quotes[0].text for own in used for claim in own}
    signs = [
        dict.fromkeys(sign for piece in own if piece.text in quoted for sign in signs_of(piece, side.lineage.name))
        for side, own in zip(sides, pieces, strict=True)
    ]
    recipes = [recipe_claim(side.lineage.soundest, snapshot, side.name, directions=False) for side in sides]
    names = [list(dict.fromkeys([side.name, *all_names(side.lineage)])) for side in sides]
    together = telling_apart(names, wanted, snapshot if sides[0].books else snapshot.standard, sides[0].books)
    shown: list[Claim] = []
    for own, own_signs in zip(used, signs, strict=True):
        apart = [sign for sign in own_signs if sum(sign in others for others in signs) == 1]
        # A swelling may only have been inferred from a cause or a disease: 水气, 狐惑.
        has_swelling = any("肿" in key(claim.quotes[0].text) for claim in own)
        apart = [sign for sign in apart if has_swelling or "肿" not in sign]
        # A pulse too: 数则为虚 tells of no 脉弱.
        text = "".join(key(claim.quotes[0].text) for claim in own)
        apart = [sign for sign in apart if not sign.startswith("脉") or sign[-1] in text]
        remarks = (f"只见于此方条文的：{listed(apart, 8)}",) if apart and len(sides) > 1 else ()
        shown += [*own[:-1], *(replace(last, remarks=remarks) for last in own[-1:])]
    shown += (
        replace(claim, quotes=(_under_its_heading(claim.quotes[0], names),))
        for claim in claims(
            "书中的辨别", (piece for piece in together if not _is_in(piece, quoted)), 2, _CONTRASTS_ROOM
        )
    )
    shown += (replace(recipe, heading=f"{recipe.heading}的组成") for recipe, _ in recipes)
    summary = _summary(sides) if len(sides) > 1 else ""
    summary = f"书中没有找到{listed(missing)}的药味，无法比较它。" * bool(missing) + summary
    summary += f"一次最多比较 {MOST_COMPARED} 首，{listed(left_out)}未列入。" * bool(left_out)
    for side in sides:
        directions = "".join(piece.text for piece in text_at(side.lineage.soundest.recipe.directions, snapshot))
        if other := _OTHER_VERSION.search(directions):
            summary += f"{side.name}的方后另注“{other[0]}”，表中未计入。"
    damaged = [side.name for side in sides if not side.lineage.is_whole(side.lineage.soundest)]
    return Draft(
        tuple(shown),
        summary,
        (Note("damaged", f"{listed(damaged)}的录入本药味有脱漏，比较不完整。"),) if damaged else (),
        fit="partial" if missing or left_out or damaged else "direct",
        table=_table(sides),
        recipes=tuple(cited for _, cited in recipes),
        gaps=tuple(Gap(name, name) for name in missing),
    )


def _is_in(piece: Piece, quoted: Iterable[str]) -> bool:
    return any(key(piece.text) in key(text) for text in quoted)


def _under_its_heading(quote: Quote, names: Sequence[Sequence[str]]) -> Quote:
    """So that the reader knows which is 此方."""
    heading = formula_name(quote.passage.entry or "".join(quote.passage.section[-1:]))
    is_a_side = any(heading in own for own in names)
    return replace(quote, about=heading) if heading and is_a_side and heading not in key(quote.text) else quote


def _doses(sides: Sequence[Asked]) -> dict[str, list[str | None]]:
    """Each drug's dose in each formula, the drugs that most of them have first."""
    recipes = [side.lineage.soundest.recipe for side in sides]
    own = [{item.herb: item.dose for item in recipe.ingredients} for recipe in recipes]
    herbs = dict.fromkeys(herb for recipe in recipes for herb in herbs_of(recipe))
    items = [item for recipe in recipes for item in recipe.ingredients]
    names = {herb: "/".join(dict.fromkeys(drug_name(item) for item in items if item.herb == herb)) for herb in herbs}
    by_herb = {names[herb]: [doses.get(herb) for doses in own] for herb in herbs}
    return dict(sorted(by_herb.items(), key=lambda item: item[1].count(None)))


def _summary(sides: Sequence[Asked]) -> str:
    doses = _doses(sides)
    shared = [herb for herb, own in doses.items() if None not in own]
    told = [f"都用{listed(shared, _MOST_NAMED)}" if shared else "没有共用的药"]
    for index, side in enumerate(sides):
        only = [herb for herb, own in doses.items() if own[index] is not None and own.count(None) == len(sides) - 1]
        told += [f"{side.name}独用{listed(only, _MOST_NAMED)}"] * bool(only)
    # The weights of two ages cannot be compared.
    if len({side.lineage.soundest.book.dynasty for side in sides}) == 1:
        given = {herb: [dose for dose in doses[herb] if dose] for herb in shared}
        differing = [herb for herb, own in given.items() if not all(same_dose(own[0], dose) for dose in own)]
        told += [f"{listed(differing, _MOST_NAMED)}的用量不同"] * bool(differing)
    return f"{listed(side.name for side in sides)}{'；'.join(told)}。"


def _table(sides: Sequence[Asked]) -> Table:
    names = [side.name for side in sides]
    rows = (
        Row(
            {
                "herb": herb,
                **{name: "—" if dose is None else dose or "有" for name, dose in zip(names, own, strict=True)},
            }
        )
        for herb, own in _doses(sides).items()
    )
    return Table({"herb": "药", **{name: name for name in names}}, tuple(rows))
