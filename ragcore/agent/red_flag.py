"""The policy for a red flag: what the books say the condition is, and never how they would cure it."""

from collections.abc import Generator, Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from ..answers.answer import Answer, Block
from ..answers.cautions import warned
from ..answers.draft import Claim, Draft, Quote
from ..answers.excerpts import repeats
from ..books import Passage
from ..books.damage import looks_damaged
from ..lexicon import lexicon
from ..lexicon.matcher import Terms
from ..question.intent import Kind, Topic
from ..regex import regex
from ..safety.practices import practices_in
from ..safety.wordlists import is_english
from ..search.rank import Hit
from ..text import fold, key, sentences
from ..text.doses import doses
from ..text.formula_names import formula_name
from . import loop
from .context import Context
from .events import Event, GateVerdict
from .extractive import ExtractivePolicy
from .policy import Call, Decision

_NO_CURE = "古籍的疗法可能耽误诊治，这里不列出。"
_NO_CURE_IN_ENGLISH = "No remedy from the old books is given, since trying one could delay proper care."
_MOST_QUOTES, _MOST_READ = 3, 60
_OWN_NAMES = 3
_SENTENCE_CHARS = range(12, 90)
# A treatment, an outcome, blame or a question. To drop a harmless sentence costs little, so single characters will do.
_NOT_DESCRIPTION = regex(
    "[治疗方药汤丸散丹膏煎末灰酒服敷涂贴灸针刺割宜用加愈瘥效妙死凶危]|主之|[下吐汗]之|下其|调下|不救|食之|饮之|煮|房[帏室事劳]|不得[于夫]|何以|岂"
)
# How the books say what a condition is or where it comes from.
_DEFINES = regex("者,|之状|谓之|名曰|名为|故名|由|所[致生]")


def answer(context: Context, max_steps: int, watch: loop.Stopwatch) -> Generator[Event, None, Answer]:
    """Under the red flag's line, which the layout adds to any answer."""
    asked = context.intent
    complaints = tuple(topic for topic in asked.topics if topic.kind == "complaint")
    in_english = is_english(asked.question)
    yield GateVerdict("needRetrieval", "retrieve" if complaints and not in_english else "abstained", watch.lap())
    if complaints and not in_english:
        intent = replace(asked, kind=Kind.CAUSE, asks=frozenset({Kind.CAUSE}), topics=complaints[:1])
        found = yield from loop.run(replace(context, intent=intent), HistoryPolicy(), max_steps)
        if found.status == "answered":
            return found
    declined = Answer(asked.question, "abstained", (Block("text", _NO_CURE_IN_ENGLISH if in_english else _NO_CURE),))
    return warned(declined, asked, context.snapshot)


class HistoryPolicy(ExtractivePolicy):
    """It calls no fact tool, so no formula is matched, and no recipe or table is shown."""

    def decide(self, context: Context, observations: Sequence[str]) -> Decision:
        if context.evidence.searches:
            return Decision("可以作答了")
        search = Call("searchClassicChunks", {"query": context.intent.question})
        return Decision("这种情况须先就医，只查古籍对它的描述", (search, Call("rerank", {})))

    def compose(self, context: Context, hits: Sequence[Hit]) -> Draft:
        from ..knowledge.cases.citing import rows_about

        topic = context.intent.topics[0]
        # Passages that rank low for a cure may still describe well. A drug's or a formula's entry only claims a cure.
        # And a chatty question may have led the search away from the complaint's own passages.
        own = context.snapshot.passages(rows_about(topic, context.snapshot, context.books)[:_MOST_READ])
        passages = dict.fromkeys([*(hit.passage for hit in hits), *context.evidence.passages.values(), *own])
        described = (p for p in passages if p.book.genre != "herbal" and not formula_name(p.entry))
        quotes = [quote for passage in described for quote in _descriptions(passage, topic)]
        quotes.sort(key=lambda quote: _weakness(quote, topic))
        claims = tuple(Claim((quote,)) for quote in _varied(quotes)[:_MOST_QUOTES])
        summary = f"以下是古籍对“{topic.name}”的描述，只作历史参考。{_NO_CURE}"
        return Draft(claims, summary, fit="related")


def _weakness(quote: Quote, topic: Topic) -> tuple[bool, bool]:
    """The condition's own names come before its looser terms, and a definition before a mention."""
    names_it = any(term in key(quote.text) for term in topic.terms[:_OWN_NAMES])
    return not names_it, not _DEFINES.search(fold(quote.text))


def _varied(quotes: Sequence[Quote]) -> list[Quote]:
    """One from each book first, and none that only repeats another."""
    first, further = dict[str, Quote](), list[Quote]()
    for quote in quotes:
        if repeats(quote, [*first.values(), *further]):
            continue
        if first.setdefault(quote.passage.book.title, quote) is not quote:
            further.append(quote)
        if len(first) == _MOST_QUOTES:
            break
    return [*first.values(), *further]


def _descriptions(passage: Passage, topic: Topic) -> Iterator[Quote]:
    for sentence in map(str.strip, sentences(passage.text)):
        words = key(sentence)
        is_readable = len(words) in _SENTENCE_CHARS and "," in fold(sentence) and not looks_damaged(sentence)
        if is_readable and any(term in words for term in topic.terms) and not _may_treat(sentence):
            yield Quote(passage, sentence)


def _may_treat(sentence: str) -> bool:
    words = key(sentence)
    return bool(_NOT_DESCRIPTION.search(words) or _drugs().find(words) or doses(sentence) or practices_in(sentence))


@cache
def _drugs() -> Terms[None]:
    return Terms(dict.fromkeys(name for herb in lexicon().herbs for name in herb.names if len(name) > 1))
