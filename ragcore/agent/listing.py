"""What a search found, as a model reads it."""

from collections.abc import Iterator, Sequence
from itertools import islice

from ..answers.passages import quote_of
from ..safety.offering import must_not_offer
from ..search.rank import Hit, rank
from .context import Context

# A caller that brings no budget, as over MCP, gets each passage whole beside the listing.
_FEWEST, _FEWEST_CHARS = 6, 90
_MOST, _MOST_CHARS = 40, 600
# The best few may each take this share of the room, and the others half as much.
_BEST_FEW, _SHARE = 3, 1 / 9
# A passage that is only so many times longer than its share is given whole.
_WHOLE_UP_TO = 1.3
_RANKED_FOR_AN_EXAM = 80
# In log odds: past the first few, a passage must score this, and no more than so much below the best.
_LEAST_SCORE, _RANGE = -3.0, 7.0


def listing(context: Context, hits: Sequence[Hit]) -> str:
    """The best first, one a line, and rather more than `context.room` holds: the dialogue cuts it to fit."""
    intent = context.intent
    count = min(max(context.room // _FEWEST_CHARS, _FEWEST), _MOST)
    chars = min(round(context.room * _SHARE), _MOST_CHARS)
    if intent.options and hits and not any(hit.sentences for hit in hits) and len(hits) > count:
        hits = _for_options(context, hits)
    else:
        hits = _worth_reading(hits, _FEWEST)
    # What the layout would take out of the answer is not worth writing about.
    offered = (hit for hit in _with_replies(hits, context) if not must_not_offer(hit.passage.text, intent))
    lines = []
    for place, hit in enumerate(islice(offered, count)):
        room = max(chars if place < _BEST_FEW else chars // 2, _FEWEST_CHARS)
        is_short = context.room and len(hit.passage.text) <= room * _WHOLE_UP_TO
        lines.append(context.line(hit.passage, hit.passage.text if is_short else quote_of(hit, room).text))
    return "\n".join(lines)


def _for_options(context: Context, hits: Sequence[Hit]) -> list[Hit]:
    """Where the stem and each option are best borne out, and then the rest by rank."""
    from ..knowledge.choice.deciding import decide

    intent, passages = context.intent, [hit.passage for hit in hits]
    verdict = decide(intent, passages, context.snapshot)
    best: dict[int, Hit] = {}
    for place in (verdict.stem, *(place for judged in verdict.judged for place in judged.places)):
        start, end = best[place.passage.row].span if place.passage.row in best else place.span
        best[place.passage.row] = Hit(place.passage, span=(min(start, place.span[0]), max(end, place.span[1])))
    others = [passage for passage in passages if passage.row not in best][:_RANKED_FOR_AN_EXAM]
    ranked = rank(intent, others, context.snapshot)
    in_chapter = [hit for hit in ranked if any(hit.passage.row in section.rows for section in intent.sections)]
    return [*best.values(), *in_chapter[:_FEWEST], *_worth_reading(ranked, _BEST_FEW)]


def _worth_reading(hits: Sequence[Hit], fewest: int) -> list[Hit]:
    least = max(_LEAST_SCORE, max((hit.score for hit in hits), default=0) - _RANGE)
    return [hit for place, hit in enumerate(hits) if place < fewest or hit.score >= least]


def _with_replies(hits: Sequence[Hit], context: Context) -> Iterator[Hit]:
    """In the dialogues of the canon a passage may end on the question, and the next one hold the answer."""
    seen: set[int] = set()
    for hit in hits:
        following = context.snapshot.around(hit.passage, 0, 1)[1:] if hit.passage.text.endswith("？") else []
        replies = [reply for reply in following if reply.section == hit.passage.section]
        context.evidence.add(replies)
        for found in (hit, *(Hit(reply, span=(0, 1)) for reply in replies)):
            if found.passage.row not in seen:
                seen.add(found.passage.row)
                yield found
