"""Several drafts as one answer."""

from collections.abc import Sequence

from msgspec.structs import replace

from .draft import Claim, Draft


def merged(drafts: Sequence[Draft], headings: Sequence[str] = ()) -> Draft:
    """Each under its heading, where they answer separate questions. An answer has one table; the first is kept."""
    if len(drafts) == 1:
        return drafts[0]
    claims: list[Claim] = []
    table = next((draft.table for draft in drafts if draft.table), None)
    for index, draft in enumerate(drafts):
        own = [claim for claim in draft.claims if not claim.quotes or all(claim.quotes != c.quotes for c in claims)]
        if draft.table and draft.table is not table:
            own += (Claim((row.quote,)) for row in draft.table.rows if row.quote)
        for claim in own:
            heading = " · ".join(filter(None, [*headings[index : index + 1], claim.heading]))
            claims.append(replace(claim, heading=heading))
    fits = {draft.fit for draft in drafts}
    return Draft(
        tuple(claims),
        "".join(dict.fromkeys(draft.summary for draft in drafts)),
        tuple(dict.fromkeys(note for draft in drafts for note in draft.notes)),
        fit=fits.pop() if len(fits) == 1 else "partial" if headings else "direct" if "direct" in fits else "partial",
        table=table,
        recipes=tuple(recipe for draft in drafts for recipe in draft.recipes),
        matches=tuple(match for draft in drafts for match in draft.matches),
        gaps=tuple(gap for draft in drafts for gap in draft.gaps),
        is_final=any(draft.is_final for draft in drafts),
    )
