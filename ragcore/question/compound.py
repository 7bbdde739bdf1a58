"""Questions that ask more than one thing."""

import re

from ..lexicon import lexicon
from ..regex import regex
from ..text import Span
from .classify import kind_odds, outline, outline_features
from .intent import Kind
from .wording import Sentence, is_asking

# What can be asked of one subject in the same breath: 组成和煎法.
_OF_ONE_SUBJECT = {
    *(Kind.COMPOSITION, Kind.DIRECTIONS, Kind.RATIONALE, Kind.MODIFICATION, Kind.VERSE, Kind.SOURCE),
    *(Kind.INDICATION, Kind.CAUTION, Kind.LOCATION, Kind.TREATMENT, Kind.CAUSE, Kind.POINTS),
}
_PIECE = regex(r"(?:(?!以及|还有)[^,、?;。和与及跟])+")
_QUESTION = regex(r"(?:(?!,(?:另外|还有|顺便|再问))[^?;。])+")
_LEAD = regex(r"^\W*(?:另外|还有|顺便问?|再问|以及|那么?)?(?:一下)?\W*")
_POINTS_BACK = regex("它|这个|这样|这种|此方|该方|二者|两者")
_SURE, _LONGEST_PIECE, MOST_PARTS = 0.7, 14, 4
# How many telling characters make a subject, where the lexicon knows none of them.
_SAYS_ENOUGH = 4


def also_asked(sentence: Sentence) -> set[Kind]:
    """What the question's pieces ask of its subject, each read as if it stood alone."""
    text = outline(sentence)
    subject, pieces = re.search("[FHPC]", text), _PIECE.findall(text)
    if not subject or not 1 < len(pieces) < 6:
        return set()
    short = (piece for piece in pieces if len(re.sub("[A-Z]", "", piece)) > 1 and len(piece) <= _LONGEST_PIECE)
    alone = (piece if subject[0] in piece else f"{subject[0]}{piece}" for piece in short)
    likeliest = (next(iter(kind_odds(list(outline_features(piece))).items())) for piece in alone)
    return {kind for kind, odds in likeliest if odds >= _SURE and kind in _OF_ONE_SUBJECT}


def separate_questions(sentence: Sentence) -> tuple[str, ...]:
    """Where several questions are put at once, each about something of its own: those questions."""
    spans: list[Span] = []
    for start, end in (match.span() for match in _QUESTION.finditer(sentence.text)):
        if not spans or _begins_anew((start, end), spans[-1], sentence):
            spans.append((start, end))
        else:
            spans[-1] = spans[-1][0], end
    if not 1 < len(spans) <= MOST_PARTS:
        return ()
    return tuple(_LEAD.sub("", sentence.question[start:end]) for start, end in spans)


def _begins_anew(span: Span, last: Span, sentence: Sentence) -> bool:
    """哪个先下 goes on from the last question, and 还有点耳鸣 adds to the same story."""
    text, names, before = sentence.text[slice(*span)], _names(span, sentence), _names(last, sentence)
    is_marked = sentence.text.startswith("?", last[1])
    if not (is_marked or is_asking(sentence.text[slice(*last)])) or names & before or _POINTS_BACK.search(text):
        return False
    if not (before or _telling(last, sentence) >= _SAYS_ENOUGH):
        return False
    if is_asking(text) and names:
        return True
    is_of_a_remedy = not names.isdisjoint(lexicon().remedies_by_name)
    return is_marked and (is_of_a_remedy or (is_asking(text) and _telling(span, sentence) >= 2 * _SAYS_ENOUGH))


def _names(span: Span, sentence: Sentence) -> set[str]:
    return {word.text for word in sentence.words if span[0] <= word.start < span[1] and sentence.is_name(word)}


def _telling(span: Span, sentence: Sentence) -> int:
    return sum(len(stretch.text) for stretch in sentence.stretches if span[0] <= stretch.start < span[1])
