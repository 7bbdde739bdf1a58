"""Self-RAG's usefulness verdict, `fit`: does the answer give what was asked, a part of it, or only something near?"""

from collections.abc import Sequence
from functools import cache
from math import exp
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from ...answers.draft import Draft
from ...answers.summaries import explain_terms
from ...question.authors import OVERVIEW
from ...question.intent import Intent, Kind, Scope
from ...regex import regex
from ...safety.asker import is_own_complaint, means_to_act
from ...search.rank import Hit
from ...search.scorer import Scorer
from ...store import Snapshot
from ...text import key
from .signs import beyond_the_subject, signs
from .unquoted import say_unquoted

WEIGHTS = Path(__file__).with_name("usefulness.safetensors")
# The odds that a draft has all that was asked: from which it needs no search, is direct, and is more than related.
SETTLED, DIRECT, PARTIAL = 0.93, 0.88, 0.5
_SURE_OF_THE_KIND, _ENOUGH_ON_A_COMPLAINT, _STORY = 0.7, 3, 20
# Even asked with no further word, these may need more than their tool finds.
_OPEN_KINDS = (Kind.HISTORY, Kind.COMMENTARY, Kind.CAUTION, Kind.NEXT_STEP, Kind.COMPARISON, Kind.CLOSED_SET)
# From these odds that the question is beyond the old books, no answer counts as direct.
_DOUBTFUL = 0.3
# From these odds that it speaks of something modern, an answer is at best partial. Few classical questions reach them.
_MAY_BE_MODERN = 0.05
_OF_THE_CATALOG = regex(
    "作者|谁[写著撰编]?|成书(?:年代|时间)?|[写刊]于|何时|[年朝]代|哪一?年|一?共有?|几卷|多少[卷字]|卷数|目录"
)

_NEAR = "下面的内容只是与所问相近，未必能回答这个问题。"
_MAY_LACK = "这里未必答全，可用 tcm search 再查。"
_MODERN = "这个问题似乎涉及现代医学，古籍回答不了，请咨询医生；下面只是相近的记载。"
_MODERN_PART = "其中涉及现代药物、检查或手术的部分，古籍没有谈到，请问医生。"
_IF_MODERN = "若还问到现代的药物、检查或手术，古籍没有谈到，请问医生。"


@cache
def _network() -> Scorer:
    return Scorer(WEIGHTS)


def odds(draft: Draft, intent: Intent, hits: Sequence[Hit], snapshot: Snapshot, of_facts: bool) -> float:
    """That the draft's quotations hold everything that was asked; with no `hits`, that a search would add nothing."""
    found = signs(draft, intent, hits, snapshot, of_facts)
    return 1 / (1 + exp(-_network().scores(np.array([found[name] for name in _network().names], np.float32)).item()))


def is_settled(draft: Draft, intent: Intent, snapshot: Snapshot) -> bool:
    """Whether a fact tool's draft needs no search beside it."""
    return _stands_by_itself(draft, intent) or odds(draft, intent, (), snapshot, of_facts=True) >= SETTLED


def _stands_by_itself(draft: Draft, intent: Intent) -> bool:
    """These are not answers that a quotation could complete, or else their tool has odds of its own."""
    is_of_a_drug = intent.everyday and any(thing.kind == "herb" for _, thing in intent.everyday.things)
    if intent.kind == Kind.CAUTION and is_of_a_drug:
        # A warning may stand in any book.
        return False
    if intent.everyday and not draft.quotes and any(topic.kind == "formula" for topic in intent.topics[:1]):
        # A formula whose entry was not found may still be spoken of.
        return False
    if (draft.is_final and (intent.everyday or intent.notions)) or (not draft.claims and intent.kind != Kind.BOOK):
        return True
    if intent.kind == Kind.BOOK and draft.is_final and _asks_only_the_catalog(intent):
        return True
    if _is_a_patients_story(intent) and len(draft.quotes) >= _ENOUGH_ON_A_COMPLAINT:
        return True
    if intent.kind in _OPEN_KINDS:
        return False
    # An old disease name with no table of kinds (悬饮) has its formula somewhere in the canon.
    lacks_a_cure = intent.kind == Kind.TREATMENT and not (draft.table or draft.matches or intent.everyday)
    is_plain = intent.sureness >= _SURE_OF_THE_KIND and draft.fit == "direct" and not lacks_a_cure
    is_matched = bool(draft.matches) and intent.kind == Kind.CASE and draft.fit != "related"
    # 骨碎补如何炮制 says no more than the heading that the tool has put first.
    rest = set(beyond_the_subject(intent)) - {claim.heading for claim in draft.claims[:1]}
    return is_matched or (is_plain and not rest)


def _asks_only_the_catalog(intent: Intent) -> bool:
    """Who wrote a book, when, and in what volumes: passages that share these words would only pad the answer."""
    if not intent.topics and OVERVIEW.search(key(intent.question)):
        return True
    asked = " ".join(intent.phrases)
    return bool(_OF_THE_CATALOG.search(asked)) and all(len(w) < 2 for w in _OF_THE_CATALOG.sub(" ", asked).split())


def _is_a_patients_story(intent: Intent) -> bool:
    """Its words besides the complaint match the books only by chance."""
    is_of_a_complaint = intent.kind != Kind.NEXT_STEP and any(t.kind == "complaint" for t in intent.topics[:1])
    return is_of_a_complaint and is_own_complaint(intent) and (means_to_act(intent) or len(intent.question) >= _STORY)


def with_fit(draft: Draft, intent: Intent, hits: Sequence[Hit], snapshot: Snapshot, of_facts: bool) -> Draft:
    """A tool's own verdict is only ever lowered: it knows what it did not find."""
    if not draft.quotes or (not hits and of_facts) or draft.fit == "related":
        return draft
    chance = odds(draft, intent, hits, snapshot, of_facts)
    # In a library of a few passages no word is rare, so the scorer is never sure even of the very words.
    asked = key(intent.question)
    # A complaint's kinds are its answer, though no few quotations hold all that the books say of it.
    enough = PARTIAL if of_facts and draft.table and is_own_complaint(intent) else DIRECT
    if chance >= enough or (len(asked) > 1 and any(asked in key(quote.text) for quote in draft.quotes)):
        return draft
    unquoted = say_unquoted(draft, intent)
    if chance >= PARTIAL or of_facts:
        # A tool that calls its own answer partial has already said why.
        why = (unquoted or _MAY_LACK) * (draft.fit == "direct")
        return replace(draft, fit="partial", summary=draft.summary + why)
    # A modern diagnosis must never seem to be the old illness that is quoted.
    passages = [quote.passage for quote in draft.quotes]
    unlike = "".join(explain_terms(topic, passages) for topic in intent.topics[:1] if topic.modern)
    return replace(draft, fit="related", summary=unlike + _NEAR + unquoted)


def _touches_the_modern(intent: Intent) -> bool:
    return not intent.classical and (bool(intent.modern_words) or intent.modern_odds >= _MAY_BE_MODERN)


def judged(draft: Draft, intent: Intent) -> Draft:
    """Any draft, with what it lacks said at the top."""
    if draft.is_final and intent.everyday:
        # Its own words already send a question of a modern drug or operation to a doctor.
        return replace(draft, fit="partial") if _touches_the_modern(intent) and draft.fit == "direct" else draft
    if intent.beyond_odds >= _DOUBTFUL:
        return replace(draft, fit="related", summary=_MODERN if intent.beyond == Scope.MODERN else _NEAR)
    if _touches_the_modern(intent) and draft.fit != "related":
        remark = _MODERN_PART if intent.modern_words else _IF_MODERN
        draft = replace(draft, fit="partial", summary=draft.summary + remark)
    elif intent.modern_words and not intent.classical:
        draft = replace(draft, summary=draft.summary + _MODERN_PART)
    missing = [gap.missing for gap in draft.gaps if gap.missing not in draft.summary]
    if not draft.gaps or draft.fit == "related":
        return draft
    return replace(draft, fit="partial", summary=draft.summary + f"没有找到：{'、'.join(missing)}。" * bool(missing))
