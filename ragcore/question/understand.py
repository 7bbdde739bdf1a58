"""Reading a question: what it asks, about what, and in which books."""

from collections.abc import Sequence

from ..books import Book
from ..lexicon import lexicon
from ..lexicon.everyday import things_by_name
from ..lexicon.landmarks import sets_named
from ..regex import regex
from ..store import Snapshot
from ..text import key, squeeze
from . import classify, compound, unknown
from .authors import has_a_history, names_a_later_man, where_to_look
from .everyday import asks_of_a_season, read_everyday
from .exam import exam_intent
from .intent import Intent, Kind, Scope, Topic
from .lists import asks_for_namesakes
from .meaning import is_in_glossary
from .notions import read_notions
from .options import parse_options
from .references import References, find_references
from .remedies import formulas_in
from .segment import Word
from .spelling import respell
from .topics import Named
from .wording import Sentence, is_asking

_STRAY_SPACE = regex(r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])")
_WHICH_FORMULAS = regex("哪[些几].{0,3}方|方[剂子]?有哪")
_WITH_WHICH = regex("[和与跟](?:哪|什么|啥)")
_COOKED = regex("(.+)[煮泡熬炖煲蒸][水汤茶粥]")
_REMEDIES = {"formula", "herb", "point"}
# What a kind of question must name, or else it is some other kind.
_NEEDS = {
    **dict.fromkeys((Kind.COMPOSITION, Kind.RATIONALE, Kind.MODIFICATION), frozenset({"formula"})),
    **dict.fromkeys((Kind.INDICATION, Kind.CAUTION), frozenset(_REMEDIES)),
    Kind.DIRECTIONS: frozenset({"formula"}),
    Kind.LOCATION: frozenset({"point"}),
    Kind.IDENTIFY: frozenset({"herb"}),
}
# What may be asked about a numbered clause, beyond its text.
_OF_A_CLAUSE = (Kind.MEANING, Kind.COMMENTARY, Kind.VARIANTS, Kind.REFERENCE)
# Asked of a group (温病三宝), these are answered by setting its members side by side.
_OF_A_GROUP = (Kind.GENERAL, Kind.MEANING, Kind.RELATIVES, Kind.CLOSED_SET, Kind.INDICATION, Kind.FORMULA_LIST)
_OF_THE_PAST = (Kind.HISTORY, Kind.CASE_RECORD)
_OF_OLD = regex("[案例史古代朝]|源流|演变|沿革|变迁|发展|认识|最早|记载|[医名各]家|名医|前人|后世|病名|治过|治验|学说")
_OF_A_MAN = (Kind.COMMENTARY, Kind.GENERAL, Kind.CAUSE, Kind.CASE_RECORD)
# The last characters of what is done with a formula: 喝, 评价, 解释, 批评.
_VERBS = frozenset("喝吃服用给开与评价释析论述讲看待驳对背")
# A kind that was not the likeliest stands in for it only with these odds.
_PLAUSIBLE, _UNSURE_OF_THE_KIND, _MAY_BE_MODERN = 0.08, 0.35, 0.25
_LONGEST_TELLING, _LIKELY, _SURE = 24, 0.6, 0.9


def read(question: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> tuple[Sentence, References]:
    question = _tidied(question)
    references = find_references(question, snapshot, books)
    text = references.rest
    formulas = {Word(text[start:end], start): topic for start, end, topic in formulas_in(text, snapshot)}
    return Sentence(question, text, formulas), references


def understand(question: str, snapshot: Snapshot, books: Sequence[Book] = ()) -> Intent:
    """`books` are those chosen outside the question, and win over any that it names."""
    if exam := parse_options(question):
        return exam_intent(question, exam, snapshot, books)
    respelled = respell(_tidied(question), snapshot)
    sentence, references = read(respelled.text, snapshot, books)
    named = Named(sentence, references, snapshot)
    odds = classify.kind_odds(classify.kind_features(sentence, references, snapshot))
    kind, topics = _kind_and_topics(odds, named, sentence, references)
    also = {other for other in compound.also_asked(sentence) if _is_possible(other, named)}
    scopes, modern_words = classify.scope_odds(sentence, snapshot), classify.modern_words(sentence)
    modern_odds = scopes[Scope.MODERN] + scopes[Scope.PASSING]
    # What names a book, commentator, formula, point or doctrine is of no other field, but may be about a drug.
    is_named = any(t.said and t.kind in ("formula", "point", "doctrine", "saying") for t in topics)
    if references.books or is_named or (kind in _OF_A_MAN and topics and names_a_later_man(sentence.text)):
        scopes[Scope.OTHER] = 0.0
        scopes[Scope.MODERN] *= bool(modern_words or unknown.unfamiliar_places(sentence, snapshot))
    if kind == Kind.CLOSED_SET and sets_named(key(sentence.text)) and not modern_words:
        modern_odds = 0.0
    is_of_the_books = references.clauses or (kind == Kind.MEANING and is_in_glossary(sentence.question, sentence.text))
    kind, topics, where = where_to_look(sentence, kind, topics, references, snapshot)
    # 人痘接种 has a modern word, and a history in the old books.
    is_of_the_books = is_of_the_books or (kind == Kind.HISTORY and has_a_history(sentence.text, []))
    described = tuple(key(title) for title in references.missing if title not in where.missing)
    is_list = kind == Kind.FORMULA_LIST and _WHICH_FORMULAS.search(key(sentence.question))
    everyday = None if books or references.books or references.missing or is_list else read_everyday(sentence)
    is_of_home = (everyday and (everyday.things or any(t.kind == "complaint" for t in topics))) or asks_of_a_season(
        sentence
    )
    if (everyday and everyday.custom) or (is_of_home and not unknown.has_strange_words(sentence, snapshot)):
        scopes[Scope.OTHER] = 0.0
        # One may ask what to eat with a modern disease. What goes with a modern drug is for a pharmacist.
        scopes[Scope.MODERN] *= bool(modern_words) and not (everyday and everyday.want == "whether")
    is_open = not (books or references.books or references.missing or everyday or modern_words)
    notions = read_notions(sentence, topics) if is_open else None
    is_bare = bool(notions and notions.is_bare)
    if is_bare or (topics and _only_tells_a_complaint(sentence, topics[0], bool(modern_words), snapshot)):
        scopes[Scope.OTHER] = scopes[Scope.MODERN] = 0.0
        # Nor is there any sign of a drug or a test in so plain a message, if the classifier is all but sure.
        modern_odds *= bool(modern_words) or modern_odds >= _MAY_BE_MODERN
        is_unsure = kind == Kind.MEANING and odds.get(kind, 1.0) < _UNSURE_OF_THE_KIND
        if is_unsure and not (is_bare or is_of_the_books or references.books or is_asking(sentence.text)):
            kind = Kind.TREATMENT
    if not topics and not references.books and _names_a_brand(sentence):
        scopes[Scope.OTHER], scopes[Scope.MODERN], everyday = 1.0, 0.0, None
    return Intent(
        question=question if respelled.is_english else sentence.question,
        respelled=respelled,
        kind=kind,
        asks=frozenset({kind, *also}),
        sureness=odds.get(kind, 1.0),
        topics=tuple(topics),
        phrases=(*described, *(key(stretch.text) for stretch in sentence.wide_stretches)),
        classical_phrases=(*described, *sentence.classical_phrases),
        books=tuple(books or where.books or dict.fromkeys(section.book for section in where.sections[:1])),
        sections=tuple(where.sections),
        clauses=references.clauses,
        who=sentence.who,
        missing_books=tuple(where.missing),
        unknown_names=()
        if is_bare or (everyday and everyday.custom)
        else _unknown_names(next(iter(odds)), named, topics, sentence, snapshot),
        beyond=max((Scope.MODERN, Scope.OTHER), key=scopes.__getitem__),
        beyond_odds=0.0 if is_of_the_books else scopes[Scope.MODERN] + scopes[Scope.OTHER],
        modern_words=modern_words,
        modern_odds=0.0 if is_of_the_books or is_bare else modern_odds,
        classical=bool(references.books) or sentence.has("classical"),
        everyday=everyday,
        notions=notions,
        parts=()
        if is_bare or ((everyday or kind in (Kind.CASE, Kind.NEXT_STEP)) and not references.books)
        else compound.separate_questions(sentence),
    )


def _only_tells_a_complaint(sentence: Sentence, topic: Topic, has_modern_words: bool, snapshot: Snapshot) -> bool:
    """耳朵里嗡嗡响 asks nothing, so the classifier of scope has little to go on. It can only be a request for help.

    A test or a drug in the story (拍片说没事) is then not what is asked about.
    """
    if topic.kind != "complaint" or topic.modern:
        return False
    is_story = topic.odds >= _SURE and (not topic.said or "," in sentence.text)
    if is_asking(sentence.text):
        return is_story and not (topic.said or has_modern_words or unknown.has_strange_words(sentence, snapshot))
    is_plain = len(sentence.text) <= _LONGEST_TELLING and (bool(topic.said) or topic.odds >= _LIKELY)
    return is_story or (is_plain and not has_modern_words and not unknown.has_strange_words(sentence, snapshot))


def _names_a_brand(sentence: Sentence) -> bool:
    known = lexicon()
    goods = tuple(known.words["goods"])
    return any(
        word.text in known.remedies_by_name and sentence.text.startswith(goods, word.end) for word in sentence.words
    )


def _tidied(question: str) -> str:
    return _STRAY_SPACE.sub("", squeeze(question))


def _kind_and_topics(
    odds: dict[Kind, float], named: Named, sentence: Sentence, references: References
) -> tuple[Kind, list[Topic]]:
    kinds = [kind for kind, chance in odds.items() if chance >= _PLAUSIBLE and _is_possible(kind, named)]
    says_more = sum(len(stretch.text) for stretch in sentence.stretches) > 1
    if references.clauses:
        return next((kind for kind in kinds[:1] if kind in _OF_A_CLAUSE and odds[kind] > 0.5), Kind.CLAUSE), []
    if references.sections and not says_more and Kind.REFERENCE not in kinds[:1]:
        return Kind.CHAPTER, []
    if kinds and (kinds[0] in _OF_A_GROUP or odds[kinds[0]] < 0.5) and named.group:
        is_known_set = kinds[0] == Kind.CLOSED_SET and sets_named(sentence.question)
        kinds = kinds if is_known_set else [Kind.COMPARISON]
    if kinds and kinds[0] in _OF_THE_PAST and odds[kinds[0]] < _SURE and _is_a_story(named, sentence, references):
        kinds = [Kind.TREATMENT]
    if kinds[:1] == [Kind.CAUSE] and sentence.text.startswith(("什么是", "什么叫")):
        kinds = [Kind.GENERAL]
    if kinds[:1] == [Kind.TOGETHER] and len(named.remedies) == 1 and _WITH_WHICH.search(sentence.text):
        kinds = [Kind.CAUTION]
    if any(r.kind == "formula" and asks_for_namesakes(sentence.question, r.said) for r in named.remedies[:1]):
        kinds = [Kind.RELATIVES]
    for kind in kinds:
        if kind != Kind.COMPARISON:
            return kind, named.topics(kind)
        if sides := named.sides():
            return kind, sides
    return Kind.GENERAL, named.topics(Kind.GENERAL)


def _is_a_story(named: Named, sentence: Sentence, references: References) -> bool:
    """A complaint as it is told reads like a case record, or like a history, but has no word of the past."""
    if references.books or sentence.has("classical") or _OF_OLD.search(sentence.text):
        return False
    is_told = any(topic.kind == "complaint" and topic.odds >= _LIKELY for topic in named.topics(Kind.TREATMENT))
    return is_told and not names_a_later_man(sentence.text)


def _is_possible(kind: Kind, named: Named) -> bool:
    if kind == Kind.CLAUSE:
        return named.has_clause
    return kind not in _NEEDS or any(remedy.kind in _NEEDS[kind] for remedy in named.remedies)


def _unknown_names(
    likeliest: Kind, named: Named, topics: list[Topic], sentence: Sentence, snapshot: Snapshot
) -> tuple[str, ...]:
    invented = [] if likeliest in (Kind.CHANNEL_POINTS, Kind.CLOSED_SET) else list(named.invented)
    invented = [name for name in invented if not _is_only_talk(name.text, likeliest, named)]
    if topics and topics[0].kind in ("complaint", "saying"):
        # In the story of a complaint, such a word is only a soup.
        invented = [name for name in invented if name.start == sentence.stretches[0].start and len(sentence.text) < 25]
    is_pair = likeliest == Kind.TOGETHER and any(word in sentence.text for word in "和与跟配")
    is_of_a_remedy = likeliest in _NEEDS or any(word in sentence.text for word in ("的性味", "的功效", "归经"))
    if is_pair or (is_of_a_remedy and not named.remedies):
        invented += unknown.unknown_subject(sentence, snapshot)
    is_a_set = bool(invented and sets_named(sentence.question))
    return tuple(sentence.said(name) for name in invented if not (is_a_set or _is_a_food_cooked(name.text)))


def _is_a_food_cooked(name: str) -> bool:
    """梨煮水 is no formula that the books lack."""
    cooked = _COOKED.fullmatch(name)
    return bool(cooked and cooked[1] in things_by_name())


def _is_only_talk(name: str, likeliest: Kind, named: Named) -> bool:
    """What looks like a name may be a verb and a real name (刚喝桂枝汤), or plain words beside one (加酒煎, 特定穴)."""
    leads = [name.removesuffix(key(remedy.said)) for remedy in named.remedies if name.endswith(key(remedy.said))]
    if name.endswith(("何穴", "哪穴", "啥穴", "取穴", "配穴")) or any(lead[-1:] in _VERBS for lead in leads):
        return True
    is_beside_a_name = bool(named.remedies) and not leads and likeliest != Kind.COMPARISON
    return name[-1] in "煎穴" and (is_beside_a_name or likeliest == Kind.VERSE)
