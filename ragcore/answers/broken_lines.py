"""Some transcriptions break a line, or a passage, in mid-sentence. A quotation should neither start nor stop there."""

from msgspec.structs import replace

from ..books.formulas import is_directions, is_ingredients
from ..regex import regex
from ..store import Snapshot
from .draft import Claim, Draft, Quote

# A shorter line without a stop is a title or a label.
_SHORTEST_LINE, _LONGEST_OPENING = 16, 60
_BREAKS_OFF = regex(r"[，。][^\n]*[^\W\d方汤丸散丹也矣](?<!主之)$")
_REST = regex(r"[^\W\d][^。！？\n]{0,90}[。！？]")


def with_sentences_finished(draft: Draft, snapshot: Snapshot) -> Draft:
    """Recipes and matched clauses are left as they were read."""
    kept = [cited.quote for cited in draft.recipes] + [cited.quote for cited in draft.matches]
    claims = (
        c if not c.quotes or any(quote in kept for quote in c.quotes) else _finished(_begun(c), draft, snapshot)
        for c in draft.claims
    )
    return replace(draft, claims=tuple(claims))


def _is_broken(line: str) -> bool:
    return len(line) >= _SHORTEST_LINE and bool(_BREAKS_OFF.search(line)) and not is_ingredients(line)


def _begun(claim: Claim) -> Claim:
    first = claim.quotes[0]
    before, found, _ = first.passage.text.partition(first.text)
    line = before[:-1].rpartition("\n")[2]
    if not (found and before.endswith("\n") and _is_broken(line) and _REST.match(first.text)):
        return claim
    opening = line[line.rfind("。") + 1 :]
    if len(opening) > _LONGEST_OPENING or is_ingredients(first.text.partition("\n")[0]):
        return claim
    return replace(claim, quotes=(replace(first, text=f"{opening}\n{first.text}"), *claim.quotes[1:]))


def _finished(claim: Claim, draft: Draft, snapshot: Snapshot) -> Claim:
    last = claim.quotes[-1]
    passage, line = last.passage, last.text.rpartition("\n")[2]
    if not _is_broken(line):
        return claim
    _, found, after = passage.text.partition(last.text)
    if after.startswith("\n") and (rest := _rest_of_sentence(after[1:], draft)):
        return replace(claim, quotes=(*claim.quotes[:-1], replace(last, text=f"{last.text}\n{rest}")))
    for following in snapshot.around(passage, 0, 1)[1:] if found and not after else ():
        goes_on = (following.section, following.clause) == (passage.section, passage.clause) and not following.entry
        if goes_on and (rest := _rest_of_sentence(following.text, draft)):
            return replace(claim, quotes=(*claim.quotes, Quote(following, rest, speaker=last.speaker)))
    return claim


def _rest_of_sentence(text: str, draft: Draft) -> str:
    rest = found[0] if (found := _REST.match(text)) else ""
    is_shown = any(rest in quote.text for quote in draft.quotes)
    return "" if is_shown or is_ingredients(rest) or is_directions(rest) else rest
