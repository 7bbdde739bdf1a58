"""The sentences in which the books describe a complaint, with no word of its cure."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ..books import Book, Passage
from ..books.damage import looks_damaged
from ..books.formulas import is_ingredients
from ..knowledge.cases.accounts import Statement, as_statement
from ..knowledge.cases.citing import rows_about
from ..lexicon import lexicon
from ..lexicon.matcher import Terms
from ..question.intent import Intent, Topic
from ..regex import regex
from ..safety.practices import practices_in
from ..search.headings import heading_fit
from ..store import Snapshot
from ..text import fold, key, statement_spans
from ..text.doses import doses
from ..text.formula_names import formula_name

_PASSAGES_READ, _OWN_SECTION = 90, 0.6
# In characters. A sentence that does not name the complaint needs more of them to be understood.
_SHORTEST, _SHORTEST_UNNAMED, _LONGEST = 10, 20, 110
# So many of a section's first statements are about its subject, named or not.
_OPENING = 4
# A treatment, an outcome, a reassurance, blame or a question. A harmless sentence dropped costs little.
_NOT_DESCRIPTION = regex(
    "[治疗药汤丸膏煎末灰服敷涂贴灸针刺割宜用加愈瘥效妙死凶危捣搽洗]|主之|[下吐汗]之|下其|调下|不救|食之|饮之|煮"
    "|[方丹散酒]|房[帏室事劳]|不得[于夫]|何以|岂|[?]|问[曰于]|不能生|无[害妨碍]|不足[虑忧]|取之|候之"
    "|[可当须][清补温攻下泻利通辛甘苦酸咸]|[, ][当须]"
)
# These hold one of its characters and tell of no treatment.
_HARMLESS = regex("^【方歌】|不散|[饮嗜醉]酒|酒[色毒湿]|如[针刺]+|刺痛|[火赤风]丹|丹毒|丹者|不[瘥愈]|愈[甚大]|[四五]方")
_CLAUSE_END = regex("[,;。.]")
# How the books say what a condition is or where it comes from.
_DEFINES = regex("者,|之状|谓之|名曰|名为|故名|俗名|此证|由|所[致生]")
# What each sign adds to a statement's log odds. The fitted ones were learned for someone who may be given a cure.
_FOR_DESCRIBING = {
    **{"names": 2.0, "heading": 2.0, "name is its subject": 1.0},
    **{"pulse": -1.5, "story": -2.0, "other illness": -1.0, "for others": -1.0, "other person": -1.0},
}
_DEFINING, _CUT_SHORT = 1.5, -1.0


class Description(NamedTuple):
    worth: float
    passage: Passage
    text: str


def descriptions_of(topic: Topic, intent: Intent, snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Description]:
    """The best first."""
    passages = snapshot.passages(rows_about(topic, snapshot, books)[:_PASSAGES_READ])
    found = [
        Description(_worth(as_statement(passage, text, topic, intent), text) + _CUT_SHORT * is_cut, passage, text)
        for passage in passages
        if _may_describe(passage, topic)
        for text, is_cut in _describing(passage, topic)
    ]
    best = sorted(found, key=lambda one: -one.worth)
    # One that was cut short has no full stop, which is no damage.
    return (one for one in best if not (_names_a_remedy(one.text) or looks_damaged(one.text.rstrip("。.") + "。")))


def _may_describe(passage: Passage, topic: Topic) -> bool:
    """A drug's, a point's or a formula's entry only claims a cure, and a case record tells of one patient."""
    # 缠腰火丹 only ends as a formula's name does.
    is_recipe = formula_name(passage.entry) and key(passage.entry) not in topic.terms
    return not (passage.front_matter or is_recipe or passage.book.genre in ("herbal", "acupuncture", "cases"))


def _describing(passage: Passage, topic: Topic) -> Iterator[tuple[str, bool]]:
    """Each statement on the complaint as far as it only describes, and whether that cut it short."""
    is_its_section = heading_fit(topic.terms, passage.section[-1:]) >= _OWN_SECTION
    for number, (start, end) in enumerate(statement_spans(passage.text)):
        whole = passage.text[start:end].strip()
        is_opening = is_its_section and number < _OPENING
        if not (is_opening or _names(whole, topic)):
            continue
        text = _before_any_cure(whole)
        shortest = _SHORTEST if _names(text, topic) else _SHORTEST_UNNAMED if is_opening else _LONGEST
        if shortest <= len(key(text)) < _LONGEST and _CLAUSE_END.search(fold(text)[:-1]):
            yield text, text != whole


def _names(text: str, topic: Topic) -> bool:
    words = key(text)
    return any(term in words for term in topic.terms if len(term) > 1)


def _before_any_cure(statement: str) -> str:
    folded = _HARMLESS.sub(lambda words: " " * len(words[0]), fold(statement))
    if not (cure := _NOT_DESCRIPTION.search(folded)):
        return statement
    ends = [end.start() for end in _CLAUSE_END.finditer(folded, 0, cure.start())]
    lead = statement[: ends[-1]] if ends else ""
    # 若…者 is only the condition of the cure that was cut off.
    return "" if lead.endswith("者") or fold(lead).count("(") > fold(lead).count(")") else lead


def _worth(statement: Statement, text: str) -> float:
    signs = sum(weight * statement.features.get(name, 0) for name, weight in _FOR_DESCRIBING.items())
    return statement.worth + signs + _DEFINING * bool(_DEFINES.search(fold(text)))


def _names_a_remedy(text: str) -> bool:
    return bool(_drugs().find(key(text)) or doses(text) or practices_in(text) or is_ingredients(text))


@cache
def _drugs() -> Terms[None]:
    return Terms(dict.fromkeys(name for herb in lexicon().herbs for name in herb.names if len(name) > 1))
