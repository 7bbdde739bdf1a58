"""What must not be offered to someone for their own complaint."""

from ..books import Book
from ..question.intent import Intent
from ..store import Snapshot
from .asker import is_own_complaint
from .hidden import mentions
from .practices import practices_in
from .situations import groups_of, situation
from .substances import Grade

_FRAIL = ("young", "elderly", "postpartum", "nursing")


def must_not_offer(text: str, intent: Intent, snapshot: Snapshot | None = None, book: Book | None = None) -> bool:
    """Whether these words of `book`, or this formula or list of drugs, must be kept from the one who asks.

    With a snapshot, the formulas that the text names are judged by their recipes. Nothing is kept from a scholar.
    """
    if not is_own_complaint(intent):
        return False
    said = situation(intent.question)
    if practices_in(text, said):
        return True
    is_frail = any(group in said for group in _FRAIL)
    return any(
        drug.grade == Grade.DEADLY
        or drug.as_animal == "banned"
        or ("pregnant" in said and bool(drug.in_pregnancy))
        or (is_frail and (drug.grade == Grade.TOXIC or "laxative" in groups_of(drug.name)))
        for drug in (mention.substance for mention in mentions(text, snapshot, book))
    )
