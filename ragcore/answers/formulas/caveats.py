"""What a reader should know of the recipe shown: damage, namesakes, and the books that disagree with it."""

from collections.abc import Iterator, Sequence

from ...knowledge.formulas.lineages import Lineage, Witness, namesake_remark, standard_drugs
from ...knowledge.formulas.witnesses import Disagreement, disagreements
from ...notes import Note
from .parts import Asked, titles

_MOST_DISAGREEMENTS = 4


def caveats(asked: Asked, shown: Witness) -> Iterator[Note]:
    lineage = asked.lineage
    if not lineage.is_whole(shown):
        yield Note("damaged", f"{titles([shown.book])}录入本中此方的药味有脱漏，不是完整的方子，不可照此配药。")
    elif not lineage.is_whole(lineage.source):
        yield Note("damaged", f"更早的{titles([lineage.source.book])}也有此方，但录入本的药味有脱漏。")
    if standard_drugs(asked.name) and not lineage.standard and lineage.is_whole(shown):
        yield Note("namesake", f"此方与今天通行的{asked.name}药味出入较大，可能是同名的另一首方。")
    if remark := namesake_remark(asked.name, lineage, asked.namesakes):
        yield Note("namesake", remark)


def variants(shown: Witness, lineage: Lineage) -> list[Note]:
    readings: dict[str, list[Disagreement]] = {}
    for disagreement in disagreements(shown, lineage):
        readings.setdefault(disagreement.herb, []).append(disagreement)
    told = "；".join(map(_told, list(readings.values())[:_MOST_DISAGREEMENTS]))
    more = f"；另有 {len(readings) - _MOST_DISAGREEMENTS} 味" * (len(readings) > _MOST_DISAGREEMENTS)
    return [Note("variants", f"各书所载有出入：{told}{more}。")] if readings else []


def _told(readings: Sequence[Disagreement]) -> str:
    herb, here = readings[0].herb, readings[0].here
    if here is None:
        return f"{titles(book for reading in readings for book in reading.books)}多{herb}"
    others = (titles(r.books) + ("无此药" if r.there is None else f"作{r.there}") for r in readings)
    return f"{herb}{here}，{'，'.join(others)}"
