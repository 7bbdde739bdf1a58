"""An answer made of the best passages themselves: on a subject, or for each side of a comparison."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice

from msgspec.structs import replace

from ..books.formulas import is_directions, is_ingredients
from ..question.intent import Intent, Topic
from ..regex import regex
from ..safety.offering import must_not_offer
from ..safety.proportion import everyday_complaint, is_too_grave, is_too_harsh
from ..search.headings import heading_fit
from ..search.rank import Hit, shares
from ..store import Snapshot
from ..text import Span, key
from ..text.formula_names import formula_name
from . import summaries
from .draft import Draft, Quote
from .excerpts import Page, excerpt, with_recipe
from .screening import withheld

# How long each quotation may run, the best first.
ROOMS = (220, 130, 100, 90, 80)
# Sentences that were not found for the question fill a quotation up to this.
_CONTEXT = 130
_MOST_ON_A_COMPLAINT, _COMPLAINT_ROOM, _HITS_READ = 4, 110, 40
# In log odds: how far below the best a passage may be and still be shown, and a sentence and still be quoted with it.
_WORTH_SHOWING, _WORTH_QUOTING = 3.6, 2.5
# A share of the scorer's belief.
_SINGLED_OUT = 0.3
_ANOTHER_BOOK = 1.5
_SHORTEST_QUOTATION, _ITS_OWN_SECTION = 5, 0.7
IN_PASSING = "这些段落未必是专讲它的，其中的方药不能照用。"
_ONLY_GRAVE = "古籍中找到的记载讲的是重病，或含有毒药物、有害做法，不能照用，这里不列出。"
# An entry that only points to another place. What follows it is about something else.
_SEE_ELSEWHERE = regex(r"\W*方?见\w{1,8}\W*")


def best_passages(intent: Intent, hits: Sequence[Hit], snapshot: Snapshot) -> Draft:
    page, is_fit = Page(), partial(may_offer, intent=intent, snapshot=snapshot)
    if intent.topics and hits[0].feature("about a complaint"):
        # The question may say enough to single out a passage, though that never names the complaint.
        clear = [hit for hit, share in zip(hits, shares(hits), strict=True) if share >= _SINGLED_OUT]
        add_best(page, "", clear, ROOMS[:2], is_fit)
        quotes = filter(is_fit, _on_a_complaint(intent.topics[0], hits))
        for quote in _own_first(intent.topics[0], quotes) if everyday_complaint(intent) else quotes:
            if page.add("", quote) and len(page.claims) >= _MOST_ON_A_COMPLAINT:
                break
    if not page.claims:
        add_best(page, "", near_the_best(hits), ROOMS, is_fit)
    if not page.claims:
        if everyday_complaint(intent):
            return withheld(_ONLY_GRAVE)
        # The layout will withhold it, and say why.
        add_best(page, "", hits, ROOMS[:1])
    summary, topic = summaries.of_passages(intent.topics, page.quotes), everyday_complaint(intent)
    if topic and all(quote.passage.section and not _is_in_own_section(topic, quote) for quote in page.quotes):
        return Draft(tuple(page.claims), summary + IN_PASSING, fit="partial")
    return Draft(tuple(page.claims), summary)


def may_offer(quote: Quote, intent: Intent, snapshot: Snapshot) -> bool:
    """Whether a passage that a search found is safe for the asker, and in proportion to their complaint."""
    text, book = f"{quote.about} {quote.text}", quote.passage.book
    if must_not_offer(text, intent, snapshot, book):
        return False
    return not (is_too_grave(text, intent) or is_too_harsh(text, intent, snapshot, book))


def _own_first(topic: Topic, quotes: Iterator[Quote]) -> Iterator[Quote]:
    """Outside its own sections a mild complaint is mostly a sign of something graver: a cramp, of a stroke."""
    best = list(islice(quotes, 2 * _MOST_ON_A_COMPLAINT))
    own = [quote for quote in best if _is_in_own_section(topic, quote)]
    return chain(own, (quote for quote in best if quote not in own), quotes)


def _is_in_own_section(topic: Topic, quote: Quote) -> bool:
    return heading_fit(topic.terms, quote.passage.section) > _ITS_OWN_SECTION


def _on_a_complaint(topic: Topic, hits: Sequence[Hit]) -> Iterator[Quote]:
    """No one passage is the answer, so each book's best goes before any book's second. Each names the complaint."""
    firsts = {hit.passage.book: hit.passage.row for hit in reversed(hits)}.values()
    ordered = sorted(hits[:_HITS_READ], key=lambda hit: -hit.score - _ANOTHER_BOOK * (hit.passage.row in firsts))
    naming: list[Hit] = []
    for hit in ordered:
        text = hit.passage.text
        own = [s for s in hit.sentences if any(term[1:] and term in key(text[slice(*s[0])]) for term in topic.terms)]
        if hit.feature("heading") > _ITS_OWN_SECTION:
            yield quote_of(replace(hit, sentences=own or hit.sentences), _COMPLAINT_ROOM)
        elif own:
            yield quote_of(replace(hit, sentences=own), _COMPLAINT_ROOM)
        naming += [replace(hit, sentences=own)] * bool(own)
    # Where the context held something that may not be offered, the sentence by itself may do.
    yield from (quote_of(hit, 0) for hit in naming)


def near_the_best(hits: Sequence[Hit], spread: float = _WORTH_SHOWING) -> list[Hit]:
    return [hit for hit in hits if hit.score >= hits[0].score - spread]


def sides(intent: Intent, hits: Sequence[Hit], searched: Mapping[str, Sequence[Hit]]) -> Draft:
    """What speaks of them together, then what was found for a side by itself."""
    page = Page()
    add_best(page, "", near_the_best(hits), ROOMS[1:3] if searched else ROOMS)
    for name, own in searched.items():
        add_best(page, name, own, ROOMS[2:3])
    names = "与".join(topic.said or topic.name for topic in intent.topics)
    meanings = "".join(f"{topic.said}：{topic.gloss.rstrip('。')}。" for topic in intent.topics if topic.gloss)
    return Draft(tuple(page.claims), f"{meanings}下面是{summaries.sources(page.quotes)}对{names}的论述。")


def quote_of(hit: Hit, room: int) -> Quote:
    """Its best sentences, with their context, and with the name of the entry that they stand in."""
    passage = hit.passage
    quote = excerpt(passage, _core(hit, room), min(room, _CONTEXT), hit.also_in)
    # Other lines are about other things, except those of a recipe.
    if len(passage.text) <= room and _is_of_its_formula(quote):
        quote = replace(quote, text=passage.text)
    elif quote.text.rstrip("。：").endswith("方"):
        quote = with_recipe(quote) or quote
    is_entry = passage.book.genre in ("herbal", "acupuncture") or _is_of_its_formula(quote)
    return replace(quote, about=passage.entry) if is_entry and passage.entry not in quote.text else quote


def _is_of_its_formula(quote: Quote) -> bool:
    """In the canon a formula's name heads only its recipe; the clauses that follow are about something else."""
    passage, first = quote.passage, quote.text.partition("\n")[0]
    is_recipe = any(is_ingredients(line) or is_directions(line) for line in passage.text.split("\n") if first in line)
    if not formula_name(passage.entry) or not (is_recipe or not passage.book.is_canon):
        return False
    opening = passage.text.partition("\n")[0]
    if _SEE_ELSEWHERE.fullmatch(opening.removeprefix(passage.entry)) and first not in opening:
        return False
    from ..knowledge.formulas.endings import end_of_entry

    # A passage may run on into the next formula's clause.
    return passage.text.find(first) < end_of_entry(passage, 0, len(passage.text), [passage.entry])


def add_best(
    page: Page, heading: str, hits: Sequence[Hit], rooms: Sequence[int], is_fit: Callable[[Quote], bool] = bool
) -> None:
    left = list(rooms)
    for hit in hits[: 4 * len(rooms)]:
        quote = quote_of(hit, left[0])
        if len(quote.text) >= _SHORTEST_QUOTATION and is_fit(quote) and page.add(heading, quote):
            left.pop(0)
        if not left:
            return


def _core(hit: Hit, room: int) -> Span:
    """The best sentence, and the other good ones that fit in one stretch with it, with no whole line between."""
    ranked = sorted(hit.sentences, key=lambda sentence: -sentence[1]) or [(hit.span, 0.0)]
    (start, end), best = ranked[0]
    for (other_start, other_end), score in ranked[1:]:
        breaks = hit.passage.text.count("\n", min(end, other_end), max(start, other_start))
        # Each line is about something of its own, so one in another line must be nearly as good.
        is_good = breaks < 2 and score > best - _WORTH_QUOTING / (1 + breaks)
        if is_good and max(end, other_end) - min(start, other_start) <= room:
            start, end = min(start, other_start), max(end, other_end)
    return start, end
