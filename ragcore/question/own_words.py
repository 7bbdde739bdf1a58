"""What a question says beyond its subject."""

from collections.abc import Iterable, Sequence

from ..text import key
from .intent import Intent, Topic

# What is left of a question's grammar at the ends of its phrases.
_LEFT_OVER = "里在说对和的用治从到穴个能"


def own_words(intent: Intent, subjects: Sequence[Topic] = (), without: Iterable[str] = ()) -> list[str]:
    """The question's phrases without its subjects' names, and the books' names for its other topics."""
    text = " ".join(intent.classical_phrases)
    for name in sorted([*(key(topic.said) for topic in subjects), *without], key=len, reverse=True):
        text = text.replace(name, " ") if name else text
    names = {topic.name for topic in subjects}
    others = [
        term
        for topic in intent.topics
        if topic.name not in names and topic.kind != "doctrine"
        for term in topic.terms[:2]
    ]
    return [word for word in (*(word.strip(_LEFT_OVER) for word in text.split()), *others) if word]
