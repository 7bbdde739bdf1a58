"""Choosing the shape of an answer made of quotations alone."""

from collections.abc import Sequence

from ..books.formulas import formula_name
from ..notes import Note
from ..question.intent import Intent, Kind, Topic
from ..safety.offering import must_not_offer
from ..search.rank import Hit, heading_fit
from ..store import Snapshot
from ..text import key
from .choice import compose_choice
from .complaint import write_complaint
from .draft import Draft
from .excerpts import Page, opening_of
from .general import write_best, write_in_order, write_saying, write_side


def compose(intent: Intent, hits: Sequence[Hit], snapshot: Snapshot) -> Draft:
    """`hits` have passed the relevance gate, and nothing else is quoted."""
    if intent.options:
        return compose_choice(intent, hits, snapshot)
    writer = _Writer(intent, hits, snapshot)
    opening = writer.write()
    if not writer.page.claims:
        harmless = [hit for hit in hits if not must_not_offer(hit.passage.text, intent)]
        write_best(intent, harmless or hits, writer.page)
    return Draft(tuple(writer.page.claims), opening, tuple(writer.notes))


def explain_terms(topic: Topic, hits: Sequence[Hit]) -> str:
    """How the question's word relates to the books' words."""
    used = [
        name for name in topic.spellings if any(key(name) in hit.passage.key + key(hit.passage.heading) for hit in hits)
    ]
    others = [name for name in used if key(name) not in (key(topic.said), key(topic.name) if not topic.said else "")]
    terms = "".join(f"“{name}”" for name in others[: 2 if topic.is_remedy else 3])
    if topic.kind != "complaint":
        return (
            f"{topic.said}，书中也作{terms}。"
            if terms and topic.is_remedy and key(topic.said) not in map(key, used)
            else ""
        )
    gloss = f"（{topic.gloss}）" if topic.gloss else ""
    if not terms:
        return ""
    if topic.modern:
        return f"“{topic.said}”是今天的病名，相近的症状多在{terms}{gloss}之下讨论，二者并不等同。"
    if topic.said and len(topic.name) > len(topic.said) + 1 and topic.said in topic.name:
        return f"{topic.name}，古籍称{terms}{gloss}。"
    if topic.said:
        return (
            f"{topic.said}，古籍也称{terms}。"
            if key(topic.said) in map(key, topic.spellings)
            else f"{topic.said}，古籍称{terms}{gloss}。"
        )
    return f"所述情形按“{topic.name}”查找，古籍称{terms}{gloss}。这不是诊断。"


class _Writer:
    def __init__(self, intent: Intent, hits: Sequence[Hit], snapshot: Snapshot) -> None:
        self._query, self._hits, self._snapshot = intent, hits, snapshot
        self.page = Page()
        self.notes: list[Note] = []

    def write(self) -> str:
        """Fills the page, and returns the line that opens the answer."""
        intent, hits = self._query, self._hits
        if intent.kind in (Kind.CLAUSE, Kind.CHAPTER):
            return self._named_text()
        if intent.kind == Kind.COMPARISON:
            return self._comparison()
        topic = next((topic for index, topic in enumerate(intent.topics) if any(hit.fits[index] for hit in hits)), None)
        if intent.kind == Kind.COMMENTARY:
            write_in_order([hit for hit in hits if hit.named], self.page)
        if intent.kind == Kind.SOURCE and (topic is None or topic.kind not in ("saying", "formula")):
            write_best(intent, hits, self.page)
            return "书中没有找到与所问一字不差的话，以下是意思相近的。"
        if topic is None or intent.kind == Kind.COMMENTARY:
            return ""
        if topic.kind == "saying" and topic is intent.topics[0] and intent.kind in (Kind.SOURCE, Kind.GENERAL):
            opening = write_saying(intent, hits, self.page)
            if intent.kind == Kind.GENERAL:
                write_best(intent, hits, self.page, "后世论述")
            return opening
        if topic.kind == "complaint":
            doctrine = [
                hit
                for hit in hits
                for fit, t in zip(hit.fits, intent.topics, strict=True)
                if fit and t.kind == "doctrine"
            ]
            write_best(intent, doctrine[:1], self.page, "经典论述")
            if intent.books and intent.kind == Kind.GENERAL:
                # What a book says of a complaint begins where its section on it does.
                own = [hit for hit in hits if hit.passage.entry and heading_fit(topic.terms, hit.passage.section) > 0.8]
                write_in_order(own[:1], self.page, "开篇", 150)
            write_complaint(intent, hits, self.page)
            return explain_terms(topic, [hit for hit in hits if hit.fits[intent.topics.index(topic)]])
        return explain_terms(topic, hits)

    def _named_text(self) -> str:
        first = min((hit.passage for hit in self._hits), key=lambda passage: (passage.book.year, passage.row))
        own = [hit for hit in self._hits if hit.passage.book == first.book]
        if self._query.kind == Kind.CHAPTER:
            own = [hit for hit in own if any(hit.passage.row in section.rows for section in self._query.sections)]
        if Kind.COMMENTARY in self._query.asks:
            own = [hit for hit in own if hit.passage is first]
        whole = write_in_order(own, self.page)
        for hit in sorted(self._hits, key=lambda hit: (hit.passage.book.year, hit.passage.row)):
            if self._query.clauses and hit.passage.book != first.book:
                self.page.add("后世注解", opening_of(hit.passage, 260), always=self.page.room > 0)
        name = (
            f"{first.book.title} {first.clause}" if self._query.clauses else f"{first.book.title}·{first.section[-1]}"
        )
        return first.address + ("：" if whole else f"的开头如下，全文见 tcm show {name}")

    def _comparison(self) -> str:
        topics = self._query.topics
        room = 480 // len(topics)
        for index in range(len(topics)):
            write_side(self._query, index, self._hits, self.page, room)
        covered = {claim.heading for claim in self.page.claims}
        # Two formulas mostly meet in lists and cross-references.
        both = [h for h in self._hits if all(h.fits) and h.parts["source"] > -0.05 and topics[0].kind != "formula"]
        both = [hit for hit in both if not formula_name(hit.passage.entry)]
        write_best(self._query, both[:1] if self.page.room > 110 else [], self.page, "二者并论")
        lacking = [topic.said for index, topic in enumerate(topics) if not any(hit.fits[index] for hit in self._hits)]
        if lacking and covered:
            return f"书中没有找到{'、'.join(lacking)}，无法比较；以下只是其余一方。"
        return "与".join(topic.said or topic.name for topic in topics) + "，书中分述如下。"
