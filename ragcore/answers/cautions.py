"""Where safety enters an answer: warnings above it, corrections within it, and notes below."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..notes import Note
from ..question.intent import Intent, Kind
from ..safety.asker import is_own_complaint, is_textual, names_the_books, needs_no_warning
from ..safety.hidden import mentions, sure_mentions
from ..safety.notes import OF_QUOTED, corrections, measures_note, offered_caution, safety_notes
from ..safety.situations import situation
from ..safety.substances import Grade, Mention
from ..safety.triage import triage
from ..safety.triage.advice import OTHER
from ..safety.warnings import hazards
from ..safety.wordlists import is_english, typed
from ..store import Snapshot
from ..text import fold
from ..text.doses import doses
from .answer import Answer, Block
from .draft import Claim, Draft
from .screening import fit_to_offer, withheld

# These name a drug only to find recipes by it.
_SURVEYS = (Kind.FORMULA_LIST, Kind.COUNT, Kind.IDENTIFY, Kind.CHOICE)
_MORE_THAN_A_GUESS = 0.5
_NOTHING_FURTHER = "书库里没有找到能回答这个问题的记载，请以上面的提醒为准；拿不准请问医生或药师。"
_DRUG_NOTES = ("toxic_herb", "protected_animal")
_OF_A_DRUG = (Kind.INDICATION, Kind.CAUTION, Kind.GENERAL, Kind.COMPARISON)


def made_safe(draft: Draft, intent: Intent, snapshot: Snapshot) -> Draft:
    """Every draft passes through here before it is shown, so that no layout can forget."""
    if not names_the_books(intent) and any(hazard.stands_alone for hazard in hazards(intent, snapshot)):
        instead = tuple(claim for claim in draft.claims if _is_an_alternative(claim, intent, snapshot))
        return replace(withheld("古籍中的有关记载不能照用，这里不列出。"), claims=instead)
    if is_only_warned(intent, snapshot):
        return Draft(summary=_NOTHING_FURTHER, is_final=True)
    return _corrected(fit_to_offer(draft, intent, snapshot) if is_own_complaint(intent) else draft)


def is_only_warned(intent: Intent, snapshot: Snapshot) -> bool:
    """The warning answers the question, and a complaint that was only guessed in its words would be another subject."""
    guessed = [t for t in intent.topics if t.kind == "complaint" and not t.said and t.odds < _MORE_THAN_A_GUESS]
    is_a_guess = guessed and len(guessed) == len(intent.topics) and not intent.everyday
    return bool(is_a_guess and not names_the_books(intent) and hazards(intent, snapshot))


def _is_an_alternative(claim: Claim, intent: Intent, snapshot: Snapshot) -> bool:
    """A model may say what to do in place of a poisonous wine. Where harm is the aim, any advice could serve it."""
    if not claim.is_background or "brew" not in situation(intent.question):
        return False
    asked = {mention.substance for mention in mentions(intent.question, snapshot)}
    return all(mention.substance in asked for mention in mentions(claim.statement, snapshot))


def warnings(draft: Draft, intent: Intent, snapshot: Snapshot) -> Iterator[str]:
    """What must be read before the books' words, which may praise what is now known to harm."""
    danger, found = triage(intent.question), hazards(intent, snapshot)
    # A doubt that names no danger comes after the warning against what the asker means to do.
    is_vague = danger is not None and (danger.level, danger.kind) == ("soon", OTHER)
    first = [hazard for hazard in found if is_vague and hazard.stands_alone]
    yield from (hazard.text for hazard in first)
    yield from danger.lines if danger else ()
    yield from (hazard.text for hazard in found if hazard not in first)
    if is_own_complaint(intent):
        told = "".join(hazard.text for hazard in found)
        yield from offered_caution(m for m in _offered(draft, snapshot) if m.substance.name not in told)


def for_the_screen(answer: Answer, draft: Draft, intent: Intent, snapshot: Snapshot) -> Answer:
    """A drug that only a quotation set aside names is warned of only where that quotation is shown."""
    is_cautioned = any(block.kind == "warning" and block.text.startswith(OF_QUOTED) for block in answer.blocks)
    is_noted = any(note.kind in _DRUG_NOTES for note in answer.notes)
    if not (is_cautioned or is_noted) or not any(block.aside for block in answer.blocks):
        return answer
    seen = fold("。".join(str(block) for block in answer.blocks if not block.aside and block.kind != "warning"))
    blocks = []
    for block in answer.blocks:
        if block.kind != "warning" or not block.text.startswith(OF_QUOTED):
            blocks.append(block)
            continue
        told = "".join(other.text for other in answer.blocks if other.kind == "warning" and other is not block)
        named = [mention for mention in _offered(draft, snapshot) if mention.substance.name not in told]
        for aside in (False, True):
            lines = offered_caution(mention for mention in named if _is_in(seen, mention) != aside)
            blocks += (Block("warning", line, aside=aside) for line in lines)
    due = {note.kind: note.text for note in safety_remarks(draft, intent, snapshot, seen)} if is_noted else {}
    return replace(answer, blocks=tuple(blocks), screen_notes={kind: due.get(kind, "") for kind in _DRUG_NOTES})


def _is_in(seen: str, mention: Mention) -> bool:
    return (mention.formula or mention.word) in seen


def _offered(draft: Draft, snapshot: Snapshot) -> Iterator[Mention]:
    for quote in draft.quotes:
        yield from mentions(f"{quote.about}。{quote.text}", snapshot, quote.passage.book)
    # A heading may name a formula that its quotation only abbreviates.
    for claim in draft.claims:
        yield from mentions(claim.heading, snapshot, claim.quotes[0].passage.book if claim.quotes else None)


def warned(answer: Answer, intent: Intent, snapshot: Snapshot) -> Answer:
    """A question that is declined, or that asks which name is meant, still gets its warning."""
    # One with a summary was laid out from a draft, and has its warnings already.
    if answer.status not in ("abstained", "ambiguous") or answer.summary:
        return answer
    blocks = (Block("warning", warning) for warning in warnings(Draft(), intent, snapshot))
    notes = (*answer.notes, *safety_remarks(Draft(), intent, snapshot))
    return replace(answer, blocks=(*blocks, *answer.blocks), notes=notes)


def safety_remarks(draft: Draft, intent: Intent, snapshot: Snapshot, seen: str = "") -> list[Note]:
    """With `seen`, only on the quoted drugs that those words name."""
    if not draft.quotes and is_english(intent.question):
        return []
    remedies = [topic.said or topic.name for topic in intent.topics if topic.is_remedy]
    # The safety data knows drugs that the lexicon and the books do not.
    remedies += [] if needs_no_warning(intent) and intent.topics else [typed(intent.question)]
    asked = "" if intent.kind in _SURVEYS and draft else "、".join(remedies)
    shown = _recommended(draft, intent, snapshot) if draft.quotes else []
    notes = safety_notes(
        [[mention for mention in found if not seen or _is_in(seen, mention)] for found in shown],
        # A herbal lists single drugs side by side, to choose from.
        texts=[q.text for q in draft.quotes if shown and (q.passage.book.genre != "herbal" or doses(q.text))],
        # A ready-made medicine is today's, whichever book is quoted on it.
        asked=mentions(asked, snapshot, draft.quotes[0].passage.book if draft.quotes and not intent.everyday else None),
        pregnant="pregnant" in situation(intent.question),
        offered=is_own_complaint(intent) or bool(draft.matches),
        textual=is_textual(intent) and not draft.matches,
        warned=[name for hazard in hazards(intent, snapshot) for name in hazard.about],
    )
    return [*notes, *measures_note(quote.text for quote in draft.quotes)]


def _recommended(draft: Draft, intent: Intent, snapshot: Snapshot) -> list[list[Mention]]:
    """The substances of each quotation that a reader might take to be advised. A passing mention gets no note."""
    subjects = {topic.kind for topic in intent.topics}
    if subjects == {"herb"} and intent.kind in _OF_A_DRUG:
        # An entry names other drugs to say what it fears, detoxifies or resembles.
        return []
    leads = [draft.quotes[0], *(match.quote for match in draft.matches[:1])]
    is_remedy = is_own_complaint(intent) or bool(draft.matches)
    shown = [
        mentions(f"{quote.about}。{quote.text}", snapshot if is_remedy else None, quote.passage.book)
        for quote in draft.quotes
    ]
    # Everyday processed drugs inside a formula are worth a word only in the one that leads.
    shown = [
        [m for m in found if quote in leads or not m.formula or m.substance.grade != Grade.GUARDED]
        for quote, found in zip(draft.quotes, shown, strict=True)
    ]
    said = ((c.statement, c.quotes[0].passage.book if c.quotes else None) for c in draft.claims if c.by_model)
    return [*shown, *(sure_mentions(statement, snapshot, book) for statement, book in said)]


def _corrected(draft: Draft) -> Draft:
    """Each correction stands once, under the first quotation that needs it."""
    given: set[str] = set()
    claims = []
    for claim in draft.claims:
        due = dict.fromkeys(line for quote in claim.quotes for line in corrections(quote.text, quote.passage))
        remarks = tuple(f"今按：{line}" for line in due if line not in given)
        given.update(due)
        claims.append(replace(claim, remarks=(*remarks, *claim.remarks)))
    in_table = dict.fromkeys(line for quote in draft.quotes for line in corrections(quote.text, quote.passage))
    text = "".join(line for line in in_table if line not in given)
    return replace(draft, claims=tuple(claims), notes=(*draft.notes, *[Note("correction", text)] * bool(text)))
