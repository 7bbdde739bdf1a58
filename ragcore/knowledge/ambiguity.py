"""Names that fit several things, which are put to the user and never guessed."""

from msgspec import Struct
from msgspec.structs import replace

from ..errors import UsageError
from ..lexicon import lexicon
from ..question.intent import Intent, Kind, Topic
from ..question.remedies import remedy_topic
from ..store import Section, Snapshot
from ..text import key, simplify
from .formulas.lineages import Lineage, first_passage, lineages

MOST_CHOICES = 20
_COMPARING = ("区别", "异同", "不同", "鉴别", "比较")


class Choice(Struct, frozen=True):
    # That of the first passage of what it stands for; `--select` takes it.
    id: str
    label: str
    # The question, narrowed to this meaning.
    intent: Intent


def choices(intent: Intent, snapshot: Snapshot) -> list[Choice]:
    """What the question's subject may mean, or nothing when that is clear."""
    found: list[Choice] = []
    if intent.kind == Kind.CLAUSE:
        found = _clause_choices(intent, snapshot)
    elif intent.kind == Kind.CHAPTER:
        found = _chapter_choices(intent, snapshot)
    elif intent.topics and not is_about_several(intent) and intent.topics[0].kind in ("formula", "point"):
        found = _name_choices(intent, snapshot) or _namesake_choices(intent, snapshot)
    return found[:MOST_CHOICES] if len(found) > 1 else []


def is_about_several(intent: Intent) -> bool:
    """Then a family name (三承气汤的区别) stands for all its members."""
    is_comparing = intent.kind == Kind.GENERAL and any(word in key(intent.question) for word in _COMPARING)
    return intent.kind in (Kind.COMPARISON, Kind.RELATIVES, Kind.CLOSED_SET) or is_comparing


def select(found: list[Choice], chosen: str) -> Intent:
    for choice in found:
        if choice.id == chosen:
            return choice.intent
    raise UsageError(f"--select {chosen} 不在候选之中。候选有：{' '.join(choice.id for choice in found)}")


def _clause_choices(intent: Intent, snapshot: Snapshot) -> list[Choice]:
    """温病条辨 numbers each of its three parts from one, and two editions of a title both have the number."""
    found, last_row = [], None
    first = intent.clauses[0]
    editions = [c.book for c in intent.clauses if (c.book.title, c.number) == (first.book.title, first.number)]
    for book in editions:
        clauses = tuple(clause for clause in intent.clauses if clause.book == book or clause.book not in editions)
        for passage in snapshot.clauses(book, first.number, first.number):
            within = not intent.sections or any(passage.row in section.rows for section in intent.sections)
            if within and passage.row - 1 != last_row:
                part = tuple(s for s in snapshot.sections(book) if s.path[:1] == passage.section[:1])
                label = simplify(f"{passage.address} {passage.text[:16]}")
                books = tuple(dict.fromkeys(clause.book for clause in clauses))
                found.append(Choice(passage.id, label, replace(intent, books=books, clauses=clauses, sections=part)))
            last_row = passage.row
    return found


def _chapter_choices(intent: Intent, snapshot: Snapshot) -> list[Choice]:
    runs: list[list[Section]] = []
    for section in intent.sections:
        if runs and runs[-1][-1].book == section.book and runs[-1][-1].rows.stop == section.rows.start:
            runs[-1].append(section)
        else:
            runs.append([section])
    firsts = snapshot.passages(run[0].rows.start for run in runs[:MOST_CHOICES])
    return [
        Choice(first.id, simplify(first.address), replace(intent, books=(first.book,), sections=tuple(run)))
        for first, run in zip(firsts, runs, strict=False)
    ]


def _name_choices(intent: Intent, snapshot: Snapshot) -> list[Choice]:
    """A family name such as 承气汤, or a point's name that two points share."""
    topic, known = intent.topics[0], lexicon()
    said = key(topic.said)
    concepts = [concept for concept in known.remedies_by_name.get(said, ()) if concept.kind == topic.kind]
    if not concepts and topic.kind == "formula":
        concepts = [concept for concept in known.formulas if concept.terms[0].endswith(said)]
    found = []
    for concept in concepts if len(concepts) > 1 else ():
        meant = remedy_topic(concept, concept.name)
        if topic.kind == "point":
            from .remedies import accounts

            entries = [account.passages[0] for account in accounts(meant, snapshot, intent.books)]
            found += [Choice(entry.id, concept.name, _about(intent, meant)) for entry in entries[-1:]]
        elif own := lineages(concept.name, snapshot, intent.books):
            found.append(_formula_choice(intent, meant, own[0], snapshot))
        elif mention := next(snapshot.containing(concept.name, intent.books), None):
            found.append(Choice(mention.id, f"{concept.name} {simplify(mention.address)}", _about(intent, meant)))
    return found if len({choice.id for choice in found}) > 1 else []


def _namesake_choices(intent: Intent, snapshot: Snapshot) -> list[Choice]:
    topic = intent.topics[0]
    if topic.kind != "formula":
        return []
    # A well-known formula's earliest source is its original, even when no later book copies it.
    if key(topic.said) in lexicon().remedies_by_name:
        return []
    found = [lineage for lineage in lineages(topic.said, snapshot, intent.books) if lineage.is_whole(lineage.soundest)]
    copies = [len({witness.book for witness in lineage.witnesses}) for lineage in found]
    if len(found) < 2 or copies[0] > copies[1] or found[0].source.book.is_canon:
        return []
    return [_formula_choice(intent, topic, lineage, snapshot) for lineage in found]


def _formula_choice(intent: Intent, topic: Topic, lineage: Lineage, snapshot: Snapshot) -> Choice:
    first = first_passage(lineage, snapshot)
    drugs = " ".join(ingredient.herb for ingredient in lineage.source.recipe.ingredients)
    label = simplify(f"{topic.said} {first.address} {drugs[:30]}" + "…" * (len(drugs) > 30))
    return Choice(first.id, label, _about(intent, replace(topic, chosen=first.id)))


def _about(intent: Intent, topic: Topic) -> Intent:
    return replace(intent, topics=(topic, *intent.topics[1:]))
