"""Plain words for an answer: a rendering under each quotation that has one, and the few hardest words at the end."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ..knowledge.plain import plain_of
from ..lexicon.glossary import LITERARY, NAME, TECHNICAL, Gloss, senses_of
from ..lexicon.renderings import without_asides
from ..lexicon.sure_glosses import sure_glosses_in
from ..question.intent import OF_THE_ILL, Intent, Kind
from ..safety.asker import is_own_complaint, names_the_books
from ..text import key, simplify
from .answer import Answer, Block, Citation
from .as_read import how_it_was_read
from .everyday import BY_MODEL
from .screen import fitted, true_to_the_summary

MOST_GLOSSES = 5
# Renderings stop being shown once they have taken so many characters, about five lines. The JSON has them all.
_ROOM = 200
_MOST_OWN_TERMS = 2


def in_plain_words(answer: Answer, intent: Intent, *, has_home_care: bool) -> Answer:
    blocks, citations, rendered = list[Block](), list(answer.citations), set[int]()
    is_lay = not answer.recipes and (has_home_care or (_is_for_someone_at_home(answer, intent) and not answer.matches))
    # A lay reader needs every rendering, and so does whoever asks for the text itself.
    room = _ROOM * (len(answer.blocks) if is_lay or intent.kind in (Kind.CLAUSE, Kind.MEANING) else 1)
    for block in answer.blocks:
        blocks.append(block)
        if block.kind != "quote" or block.n is None:
            continue
        citation = citations[block.n - 1]
        # The rest of a clause may be a remedy that was kept from someone who is ill.
        found = plain_of(citation.quote, None if is_lay or intent.kind in OF_THE_ILL else citation.passage)
        citations[block.n - 1] = replace(citation, plain="\n".join(map(str, found)))
        shown = found if room > 0 else []
        blocks += (Block("remark", str(plain)) for plain in shown if plain.with_note not in answer.summary)
        room -= sum(len(plain.text) for plain in shown)
        if any(plain.is_complete for plain in shown):
            rendered.add(block.n)
    if is_lay and not any(block.kind == "statement" for block in blocks):
        # Formulas that are ranked, with no table to list them, are each shown.
        blocks = fitted(blocks, rendered, () if answer.table else (match["citation"] for match in answer.matches))
        blocks = true_to_the_summary(blocks, citations, answer.summary)
    unrendered = [citations[b.n - 1] for b in blocks if b.n and b.n not in rendered and not b.aside]
    if glosses := _glosses(answer, intent, unrendered):
        blocks.append(Block("remark", "词语（模型释义）：" + "｜".join(map(str, glosses))))
    answer = replace(answer, citations=tuple(citations), glosses=tuple(gloss.to_json() for gloss in glosses))
    return _as_read(replace(answer, blocks=tuple(blocks)), intent)


def _is_for_someone_at_home(answer: Answer, intent: Intent) -> bool:
    is_led_plainly = BY_MODEL in answer.summary and not names_the_books(intent)
    return is_led_plainly or bool(intent.everyday) or is_own_complaint(intent)


def hardest(glosses: Iterable[Gloss], most: int, at_least: int = TECHNICAL) -> list[Gloss]:
    """In their own order, and one for each word. Of two equally hard, one that is hard to read aloud is kept."""
    once: dict[str, Gloss] = {}
    for gloss in glosses:
        if gloss.level >= at_least and not any(key(gloss.term) in term for term in once):
            once[key(gloss.term)] = gloss
    kept = set(sorted(once.values(), key=lambda gloss: (-gloss.level, not gloss.reading))[:most])
    return [gloss for gloss in once.values() if gloss in kept]


def _glosses(answer: Answer, intent: Intent, unrendered: Sequence[Citation]) -> list[Gloss]:
    """What the question's one remedy is, the terms of art in the summary, and then the quotations' hard words."""
    summary = answer.summary
    remedies = [topic.name for topic in intent.topics if topic.is_remedy]
    named = [sense for sense in senses_of(remedies[0]) if sense.level == NAME] if len(remedies) == 1 else []
    named = [] if intent.everyday else named
    named = [sense for sense in named[:1] if sense.gloss not in summary]
    # The summary is in today's Chinese, where a short word has today's meaning; and brackets may explain one already.
    terms = (g for g in sure_glosses_in(summary, is_canon=False) if g.level > LITERARY and len(g.term) > 2)
    unexplained = [gloss for gloss in terms if f"{gloss.term}（" not in summary and gloss.gloss not in summary]
    own = hardest(unexplained, _MOST_OWN_TERMS)
    quotes = ((simplify(without_asides(cited.quote)), cited.passage.book.is_canon) for cited in unrendered)
    quoted = (gloss for quote, is_canon in quotes for gloss in sure_glosses_in(quote, is_canon))
    others = (g for g in quoted if f"{g.term}：" not in summary and g.gloss not in summary and g not in own)
    return [*named, *own, *hardest(others, MOST_GLOSSES - len(named) - len(own))]


def _as_read(answer: Answer, intent: Intent) -> Answer:
    """Says how a respelled question was read, after any warning and before all else."""
    if not (line := how_it_was_read(intent.respelled)):
        return answer
    blocks = sorted([Block("text", line), *answer.blocks], key=lambda block: block.kind != "warning")
    is_partial = intent.respelled.unread and answer.fit == "direct"
    return replace(answer, blocks=tuple(blocks), fit="partial" if is_partial else answer.fit)
