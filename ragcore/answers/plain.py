"""Plain words for an answer: a rendering under each quotation that has one, and the few hardest words at the end."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..knowledge.plain import plain_of
from ..lexicon.glossary import NAME, TECHNICAL, Gloss, glosses_in, senses_of
from ..lexicon.renderings import without_asides
from ..question.intent import Intent
from ..text import key, simplify
from .answer import Answer, Block

MOST_GLOSSES = 5
# Renderings stop being shown once they have taken so many characters, about five lines. The JSON has them all.
_ROOM = 200


def in_plain_words(answer: Answer, intent: Intent) -> Answer:
    blocks, citations, unrendered, room = list[Block](), list(answer.citations), list[str](), _ROOM
    for block in answer.blocks:
        blocks.append(block)
        if block.kind != "quote" or block.n is None:
            continue
        citation = citations[block.n - 1]
        found = plain_of(citation.quote, citation.passage)
        citations[block.n - 1] = replace(citation, plain="\n".join(map(str, found)))
        shown = [plain for plain in found if room > 0]
        blocks += (Block("remark", str(plain)) for plain in shown if plain.text not in answer.summary)
        room -= sum(len(plain.text) for plain in shown)
        if not any(plain.is_complete for plain in shown):
            unrendered.append(citation.quote)
    glosses = _glosses(answer, intent, unrendered, [block.text for block in blocks if block.kind == "remark"])
    if glosses:
        blocks.append(Block("remark", "词语（模型释义）：" + "｜".join(map(str, glosses))))
    return replace(
        answer, blocks=tuple(blocks), citations=tuple(citations), glosses=tuple(gloss.to_json() for gloss in glosses)
    )


def hardest(glosses: Iterable[Gloss], most: int, at_least: int = TECHNICAL) -> list[Gloss]:
    """In their own order, and one for each word. Of two equally hard, the earlier is kept."""
    once: dict[str, Gloss] = {}
    for gloss in glosses:
        if gloss.level >= at_least and not any(key(gloss.term) in term for term in once):
            once[key(gloss.term)] = gloss
    kept = set(sorted(once.values(), key=lambda gloss: -gloss.level)[:most])
    return [gloss for gloss in once.values() if gloss in kept]


def _glosses(answer: Answer, intent: Intent, unrendered: Sequence[str], remarks: Sequence[str]) -> list[Gloss]:
    """What the question's one remedy is, the terms in the tool's own words, and then the quotations' hard words."""
    remedies = [topic.name for topic in intent.topics if topic.is_remedy]
    named = [sense for sense in senses_of(remedies[0]) if sense.level == NAME] if len(remedies) == 1 else []
    own_words = "\n".join([answer.summary, *remarks])
    # In today's Chinese a single character has today's meaning, and a word before a bracket is explained already.
    terms = [g for g in glosses_in(own_words) if len(g.term) > 1 and f"{g.term}（" not in own_words]
    quoted = glosses_in(simplify(without_asides("\n".join(unrendered))))
    new = (gloss for gloss in (*terms[:2], *quoted, *terms[2:]) if gloss.gloss not in own_words)
    return [*(name for name in named[:1] if name.gloss not in own_words), *hardest(new, MOST_GLOSSES - len(named[:1]))]
