"""Keeping one account of a patient's findings, as they are added to and taken back."""

from ..lexicon.findings import read_findings
from ..lexicon.vocabulary import vocabulary
from ..question.intent import Kind
from ..regex import regex
from .memory import Completed
from .message import Sort
from .scene import Scene
from .subject import Subject, without_its_request

_PAUSE = regex("[，,、。；;]")
_SUPPOSES = regex(r"^(?:要是|如果|假如|若|兼)|呢\W*$")
_SUPPOSING = regex(r"^(?:那|要是|如果是?|假如|若是?|对了|哦|[，,])+|(?:的话)?(?:的?[呢吗])?[？?。]*$")


def with_finding(scene: Scene, patient: Subject | None = None) -> Completed:
    news, talk, ill = _as_told(scene.text), scene.talk, scene.memory.patient
    is_supposed = _SUPPOSES.search(scene.text)
    if talk.sort == Sort.FORMULA and not patient and (is_supposed or not ill):
        return Completed(f"{talk.words}，{news}，{'怎么加减' if is_supposed else '能用吗'}", talk)
    if not (patient := patient or (ill.subject if ill else None)):
        return scene.about(talk)
    told = _amended(patient.words, news)
    request = "针灸取什么穴" if ill and ill.intent.kind == Kind.POINTS else "用什么方"
    return Completed(f"{told}，{request}", Subject(Sort.CASE, told))


def _as_told(message: str) -> str:
    """要是还怕冷呢 tells of 还怕冷."""
    return _SUPPOSING.sub("", without_its_request(message))


def _amended(told: str, news: str) -> str:
    """The account with the news added, and without the parts that the news contradicts."""
    new, known = read_findings(news), vocabulary()
    gone = {*new.denied, *(opposite for name in new.present for opposite in known.opposites(name))}

    def still_holds(part: str) -> bool:
        old = read_findings(part)
        is_contradicted = gone & known.with_kinds(old.present) or known.with_kinds(new.present) & set(old.denied)
        # A part that tells of other things too is kept, so that none of them is lost.
        return not is_contradicted or len(old.narrowest) + len(old.denied) > 1

    return "，".join([*filter(still_holds, filter(None, _PAUSE.split(told))), news])


def only_findings(message: str) -> str:
    """Without the apology that a correction begins with."""
    parts = _PAUSE.split(message)
    first = next((at for at, part in enumerate(parts) if any(read_findings(part))), 0)
    return "，".join(parts[first:])
