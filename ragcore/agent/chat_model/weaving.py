"""Putting a model's claims and the facts' quotations together, so that nothing is shown twice."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ...answers.draft import Claim, Quote


def woven(claims: Sequence[Claim]) -> tuple[Claim, ...]:
    """What a model says of a fact's quotation goes above that quotation, so that it is not shown twice."""
    facts = [claim for claim in claims if not claim.by_model]
    own: list[Claim] = []
    explained: set[int] = set()
    for claim in _without_repeats(_widest([claim for claim in claims if claim.by_model])):
        places = [_place_among(facts, quote.passage.row, quote.text) for quote in claim.quotes]
        if None in places or (first := min(filter(None, places), default=0)) in explained:
            own.append(claim)
            continue
        explained.add(first)
        fact = facts[first - 1]
        heading = claim.heading or fact.heading
        facts[first - 1] = replace(fact, heading=heading, statement=claim.statement or fact.statement, by_model=True)
    return (*own, *facts) if not explained else (*facts, *own)


def set_apart(claims: Sequence[Claim], neutral: str) -> Iterator[Claim]:
    """A claim with no heading would be read as part of the one above it."""
    is_under_one = False
    for claim in claims:
        yield replace(claim, heading=neutral) if is_under_one and not claim.heading else claim
        is_under_one |= bool(claim.heading)


def _widest(claims: Sequence[Claim]) -> list[Claim]:
    """A quotation that lies inside another becomes that one, which the layout prints once."""
    quotes = sorted((quote for claim in claims for quote in claim.quotes), key=lambda quote: -len(quote.text))

    def widened(quote: Quote) -> Quote:
        return next(other for other in quotes if other.passage == quote.passage and quote.text in other.text)

    return [replace(claim, quotes=tuple(dict.fromkeys(map(widened, claim.quotes)))) for claim in claims]


def _without_repeats(claims: Sequence[Claim]) -> list[Claim]:
    """Two statements on the same quotations stand together above them, unless each has a heading of its own."""
    once: dict[tuple[str, frozenset[tuple[int, str]]], Claim] = {}
    for claim in claims:
        quoted = claim.heading, frozenset((quote.passage.row, quote.text) for quote in claim.quotes)
        first = once.setdefault(quoted, claim)
        if first is not claim and claim.statement != first.statement:
            once[quoted] = replace(first, statement=f"{first.statement}\n{claim.statement}".strip())
    return list(once.values())


def _place_among(facts: Sequence[Claim], row: int, words: str) -> int | None:
    """Counted from 1."""
    holding = (
        place
        for place, fact in enumerate(facts, 1)
        if any(quote.passage.row == row and (words in quote.text or quote.text in words) for quote in fact.quotes)
    )
    return next(holding, None)
