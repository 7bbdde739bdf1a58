"""Questions that ask more than one thing."""

import re

from ..regex import regex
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
_SURE, _LONGEST_PIECE, MOST_PARTS = 0.7, 14, 4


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
    spans = [match.span() for match in _QUESTION.finditer(sentence.text) if is_asking(match[0])]
    named: set[str] = set()
    for start, end in spans:
        names = {word.text for word in sentence.words if start <= word.start < end and sentence.is_name(word)}
        if not names or names & named or re.search("它|这个|此方|该方|二者|两者", sentence.text[start:end]):
            return ()
        named |= names
    untold = len(sentence.text) - sum(end - start + 1 for start, end in spans)
    if not 1 < len(spans) <= MOST_PARTS or untold > _LONGEST_PIECE // 2:
        return ()
    return tuple(_LEAD.sub("", sentence.question[start:end]) for start, end in spans)
