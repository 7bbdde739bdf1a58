"""Raw measures of how each candidate sentence bears on a question. What each is worth, the scorer has learned."""

from ...question.intent import Intent
from ...store import Snapshot
from ..sentences import Features, Indices, Sentences
from . import form, resemblance, setting
from .setting import Known
from .subject import subject

__all__ = ["Known", "measure"]

# These are also given as their distance from the best candidate's.
_COMPARED = {
    *("meaning", "as typed", "order", "words near", "words in passage", "pairs near", "terms in passage", "echoed"),
    *("rest near", "rest in passage", "like words", "telling like words so far", "telling like words in passage"),
}
# A comment or an explanation often begins a passage after the one that names what it is about.
_CARRIED_ON = ("topic: term", "topic: entry", "words: pairs near", "resemblance: as typed", "facts: quoted")


def measure(intent: Intent, sentences: Sentences, snapshot: Snapshot, known: Known) -> tuple[Features, Indices]:
    """The features, and for each sentence how many after it make the run that is nearest in meaning."""
    meaning, extras = resemblance.meaning(intent, sentences)
    groups = {
        "resemblance": meaning | resemblance.like_words(intent, sentences),
        "words": resemblance.words(intent, sentences, snapshot),
        "topic": subject(intent.topics, sentences),
        "form": form.form(sentences) | form.as_asked(intent, sentences) | form.well_known(sentences),
        "source": setting.source(intent, sentences, known.named),
        "facts": setting.facts(known, sentences),
        "question": setting.question(intent),
    }
    promise = meaning["meaning"] + groups["words"]["words"] + groups["topic"]["term"]
    groups["form"]["quoted elsewhere"] = form.fame(sentences, promise, snapshot)
    features = {f"{group}: {name}": values for group, own in groups.items() for name, values in own.items()}
    compared = {name: values for name, values in features.items() if name.partition(": ")[2] in _COMPARED}
    features |= {f"{name}, a passage back": sentences.of_passage_before(features[name]) for name in _CARRIED_ON}
    return features | {f"{name}, against the best": values - values.max() for name, values in compared.items()}, extras
