"""The policy for a red flag: what the books say the condition is, and never how they would cure it."""

from collections.abc import Generator, Iterable, Iterator, Sequence

from msgspec.structs import replace

from ..answers.answer import Answer, Block
from ..answers.cautions import warned
from ..answers.draft import Claim, Draft, Quote
from ..answers.excerpts import repeats
from ..question.intent import Kind, Topic
from ..safety.wordlists import is_english
from ..search.rank import Hit
from . import loop
from .context import Context
from .events import Event, GateVerdict
from .extractive import ExtractivePolicy
from .policy import Decision

_NO_CURE = "古籍的疗法可能耽误诊治，这里不列出。"
_NO_CURE_IN_ENGLISH = "No remedy from the old books is given, since trying one could delay proper care."
_GUESSED = "这个病症是从描述里猜的，不一定对。"
_MOST_QUOTES, _MOST_TRIED = 3, 5
_SURE_OF_THE_COMPLAINT = 0.6


def answer(context: Context, max_steps: int, watch: loop.Stopwatch) -> Generator[Event, None, Answer]:
    """Under the red flag's line, which the layout adds to any answer."""
    asked = context.intent
    complaints = tuple(topic for topic in asked.topics if topic.kind == "complaint")
    in_english = is_english(asked.question)
    yield GateVerdict("needRetrieval", "retrieve" if complaints and not in_english else "abstained", watch.lap())
    for topic in () if in_english else complaints:
        if quotes := _varied(_descriptions(topic, context)):
            context.evidence.add((quote.passage for quote in quotes), named=True)
            context.evidence.drafts.append(_draft(topic, quotes))
            intent = replace(asked, kind=Kind.CAUSE, asks=frozenset({Kind.CAUSE}), topics=(topic,))
            found = yield from loop.run(replace(context, intent=intent), HistoryPolicy(), max_steps)
            if found.status == "answered":
                return found
            break
    declined = Answer(asked.question, "abstained", (Block("text", _NO_CURE_IN_ENGLISH if in_english else _NO_CURE),))
    return warned(declined, asked, context.snapshot)


class HistoryPolicy(ExtractivePolicy):
    """It calls no tool, so no formula is matched, and no recipe or table is shown."""

    def decide(self, context: Context, observations: Sequence[str]) -> Decision:
        return Decision("可以作答了")

    def compose(self, context: Context, hits: Sequence[Hit]) -> Draft:
        return context.evidence.drafts[0]


def _descriptions(topic: Topic, context: Context) -> Iterator[Quote]:
    from ..answers.descriptions import descriptions_of

    found = descriptions_of(topic, context.intent, context.snapshot, context.books)
    return (Quote(description.passage, description.text) for description in found)


def _draft(topic: Topic, quotes: Sequence[Quote]) -> Draft:
    is_unsure = not topic.said and topic.odds < _SURE_OF_THE_COMPLAINT
    summary = f"以下是古籍对“{topic.name}”的描述，只作历史参考。{_GUESSED * is_unsure}{_NO_CURE}"
    return Draft(tuple(Claim((quote,)) for quote in quotes), summary, fit="related")


def _varied(quotes: Iterable[Quote]) -> list[Quote]:
    """Of the best few, one from each book first, and none that only repeats another."""
    first, further = dict[str, Quote](), list[Quote]()
    for quote in quotes:
        if repeats(quote, [*first.values(), *further]):
            continue
        if first.setdefault(quote.passage.book.title, quote) is not quote:
            further.append(quote)
        if len(first) == _MOST_QUOTES or len(first) + len(further) == _MOST_TRIED:
            break
    return [*first.values(), *further][:_MOST_QUOTES]
