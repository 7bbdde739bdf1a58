"""Answers over many recipes: formulas by their drugs, a formula's relatives, the nearest to a list, and counts."""

from collections.abc import Mapping, Sequence

from ...knowledge.formulas.by_drugs import Neighbour, differences
from ...knowledge.formulas.counts import MOST_PASSAGES, Tally
from ...knowledge.formulas.lineages import Lineage, Witness
from ...knowledge.formulas.texts import Piece
from ...knowledge.formulas.uses import chapters_of_uses, uses
from ...lexicon.drugs import usual_name
from ...notes import Note
from ...store import Snapshot
from ...text import key
from ..draft import Claim, Draft, Row, Table
from .parts import USES, claims, drug_names, herbs_of, listed, name_of, quote, recipe_claim, titles

MOST_ROWS, MOST_COUNTED, MOST_BEHIND_A_ROW, _MOST_QUOTED = 3000, 20, 100, 10
_MOST_CLAUSES, _MOST_NAMED = 12, 40
_CLOSE = 0.7
_UNKNOWN = "（？）"
_NOT_ADVICE = "次数只说明书里写得多，不说明疗效，也不是用药建议。"


def formula_list(
    found: Sequence[Witness], herbs: Sequence[str], without: Sequence[str], scope: str, snapshot: Snapshot
) -> Draft:
    named = [witness for witness in found if witness.recipe.name]
    wanted = "、".join(filter(None, [f"含{listed(herbs)}" * bool(herbs), f"不含{listed(without)}" * bool(without)]))
    wanted = f"{wanted}的" * bool(wanted)
    nameless = f"另有 {len(found) - len(named)} 首没有方名的，未列入。" * (len(found) > len(named))
    if not named:
        return Draft(summary=f"{scope}没有找到{wanted}有名之方。{nameless}", is_final=True)
    passages = {passage.row: passage for passage in snapshot.passages({w.recipe.row for w in named[:MOST_ROWS]})}
    columns = {"name": "方名", "book": "出处", **({"dose": f"{listed(herbs)}用量"} if herbs else {}), "drugs": "组成"}
    rows, has_unknown = [], False
    for witness in named[:MOST_ROWS]:
        recipe = witness.recipe
        doses = {item.herb: item.dose or "未载" for item in recipe.ingredients}
        cells = {"name": name_of(recipe), "book": witness.book.title, "dose": listed(doses[herb] for herb in herbs)}
        drugs = " ".join(herb if usual_name(herb) else f"{herb}{_UNKNOWN}" for herb in drug_names(recipe))
        has_unknown |= _UNKNOWN in drugs
        cells["drugs"] = drugs + ("" if recipe.is_whole else "（疑有脱漏）")
        rows.append(Row({name: cells[name] for name in columns}, (passages[recipe.row],)))
    once = "同一首方只列最早的出处。" * (len({witness.book for witness in named}) > 1)
    summary = f"{scope}{wanted}方剂，找到 {len(named)} 首。{once}{nameless}"
    summary += f"带{_UNKNOWN}的词不在药名表里，可能是罕见的药，也可能是错字。" * has_unknown
    return Draft(summary=summary, table=Table(columns, tuple(rows), len(named)))


def list_for_illness(illness: str, terms: Sequence[str], found: Mapping[str, Piece]) -> Draft:
    """`found` has each formula's clause. Of a long list only the first are quoted."""
    if not found:
        return Draft()
    shown = [Claim((quote(piece, name),)) for name, piece in list(found.items())[:_MOST_CLAUSES]]
    said = [term for term in terms if any(term in key(p.text + p.passage.address) for p in found.values())]
    books = titles(piece.passage.book for piece in found.values())
    summary = f"{books}中用于{illness}的方，找到 {len(found)} 首：{listed(found, _MOST_NAMED)}。"
    summary += f"依据是条文或篇名里有“{listed(said)}”，它不一定是该方的主症；换了说法的条文可能漏收。"
    if len(found) <= _MOST_CLAUSES:
        return (
            Draft(tuple(shown), summary, is_final=True)
            if len(found) > 1
            else Draft(tuple(shown), summary, fit="partial")
        )
    rows = tuple(Row({"name": name, "place": p.passage.address}, (p.passage,)) for name, p in found.items())
    table = Table({"name": "方名", "place": "出处"}, rows, len(rows), last=True)
    return Draft(tuple(shown), f"{summary}下面只录前 {len(shown)} 首的原文。", table=table, is_final=True)


def relatives(label: str, members: Sequence[Witness], head: Lineage | None, scope: str, snapshot: Snapshot) -> Draft:
    """With few members, each row quotes what its formula is for."""
    if len(members) < 2:
        return Draft()
    is_quoted = len(members) <= _MOST_QUOTED
    rows = []
    for witness in members[:MOST_ROWS]:
        drugs = " ".join(drug_names(witness.recipe))
        if head and witness.recipe.name != head.name:
            removed, added = differences(herbs_of(head.soundest.recipe), witness.recipe)
            changes = [f"去{listed(removed)}" * bool(removed), f"加{listed(added)}" * bool(added)]
            drugs = "，".join(filter(None, changes)) or "药味相同"
        alone = Lineage((witness,))
        use = (chapters_of_uses(alone, snapshot) or uses(alone, snapshot))[:1] if is_quoted else []
        cells = {"name": name_of(witness.recipe), "book": witness.book.title, "drugs": drugs}
        own = tuple(snapshot.passages([witness.recipe.row]))
        rows.append(Row(cells, own, quote(use[0]) if use else None))
    columns = {"name": "方名", "book": "出处", "drugs": f"比{head.name}" if head else "组成"}
    basis = "方名相承或药味相近" if head else "方名或药味"
    summary = f"{scope}，按{basis}可归入{label}一类的，找到 {len(members)} 首；这是本工具的归类，各家分法不一。"
    summary += "没有读出药味的方不在其中，所以可能不全。"
    return Draft(
        summary=summary, table=Table(columns | ({"quote": "主治"} if is_quoted else {}), tuple(rows), len(members))
    )


def nearest(neighbours: Sequence[Neighbour], unknown: Sequence[str], snapshot: Snapshot) -> Draft:
    unread = f"“{listed(unknown, 6)}”没有认出，未计入。" * bool(unknown)
    if not neighbours:
        return Draft(summary=f"书库里没有与这些药相近的成方。{unread}", is_final=True)
    best = neighbours[0]
    name = f"{titles([best.witness.book])}的{name_of(best.witness.recipe)}"
    changes = [f"多{listed(best.extra)}" * bool(best.extra), f"少{listed(best.missing)}" * bool(best.missing)]
    summary = f"最接近{name}，比它{'，'.join(filter(None, changes))}。" if any(changes) else f"与{name}相同。"
    summary = "没有很相近的成方。" * (best.nearness < _CLOSE) + f"这些药{summary}{unread}这里只比药味，没有比用量。"
    rows = tuple(
        Row(
            {
                "name": name_of(n.witness.recipe),
                "book": n.witness.book.title,
                "extra": listed(n.extra),
                "missing": listed(n.missing),
            },
            tuple(snapshot.passages([n.witness.recipe.row])),
        )
        for n in neighbours
    )
    table = Table({"name": "方名", "book": "出处", "extra": "所列多出", "missing": "所列缺少"}, rows)
    claim, cited = recipe_claim(best.witness, snapshot, "组成", directions=False)
    use = claims(USES, uses(Lineage((best.witness,)), snapshot), 1, 120, cited.name)
    return Draft(
        (claim, *use), summary, fit="direct" if best.nearness >= _CLOSE else "related", table=table, recipes=(cited,)
    )


def drug_counts(tally: Tally, recipes: str, snapshot: Snapshot) -> Draft:
    """`recipes` says which were counted, as the subject of a sentence."""
    if not tally.counts:
        return Draft()
    most = listed(f"{herb}（{len(found)} 首）" for herb, found in tally.counts[:5])
    summary = f"{recipes}有 {tally.recipes} 首，其中用得最多的是{most}。{_NOT_ADVICE}"
    return _counted(tally, {"herb": "药"}, summary, snapshot)


def dose_counts(tally: Tally, herb: str, scope: str, snapshot: Snapshot) -> Draft:
    if not tally.counts:
        return Draft()
    most = listed(f"{dose}（{len(found)} 首）" for dose, found in tally.counts[:3])
    summary = f"{scope}写明{herb}一剂用量的汤剂有 {tally.recipes} 首，最常见的是{most}。"
    summary += "历代的“两”“钱”轻重不同，不能当作今天的用量。"
    return _counted(tally, {"dose": "用量"}, summary, snapshot)


def _counted(tally: Tally, column: dict[str, str], summary: str, snapshot: Snapshot) -> Draft:
    counts = [(label, len(found), found[:MOST_BEHIND_A_ROW]) for label, found in tally.counts[:MOST_COUNTED]]
    passages = {p.row: p for p in snapshot.passages({w.recipe.row for _, _, found in counts for w in found})}
    rows = []
    for label, count, found in counts:
        example = next((witness for witness in found if witness.recipe.name), found[0])
        cells: dict[str, str | int] = {next(iter(column)): label, "count": count}
        cells["example"] = f"{titles([example.book])}{name_of(example.recipe)}"
        rows.append(Row(cells, tuple(passages[row] for row in dict.fromkeys(w.recipe.row for w in (example, *found)))))
    told = f"同一首方只算一次。每行所据的段落（至多 {MOST_BEHIND_A_ROW} 段）见 --json 的 ids，可用 tcm show 打开。"
    told += f"提到它的段落太多，只统计了最早的 {MOST_PASSAGES} 段。" * tally.is_cut_short
    table = Table(column | {"count": "方数", "example": "例"}, tuple(rows), len(tally.counts), bars="count")
    return Draft(summary=summary, notes=(Note("method", told),), table=table)
