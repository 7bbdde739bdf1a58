"""Saying that the books have no answer, and why."""

from itertools import islice

from ..knowledge.lookup import no_such_clause
from ..question.intent import Intent, Kind
from ..store import Snapshot

_MOST_NAMED = 4


def nothing_found(intent: Intent, snapshot: Snapshot) -> str:
    named = dict.fromkeys(f"《{book.title}》" for book in intent.books)
    where = "".join(named) if 0 < len(named) <= _MOST_NAMED else "所选的书" if named else "书库"
    if intent.kind == Kind.CLAUSE and intent.clauses:
        return no_such_clause(intent, snapshot)
    if not intent.topics or intent.topics[0].kind == "doctrine":
        return f"{where}中没有找到能回答这个问题的内容。tcm 只依据中医古籍作答，可换个说法或用 tcm search 查找。"
    topic = intent.topics[0]
    text = f"{where}中没有找到关于“{topic.said or topic.name}”的内容。"
    if intent.books:
        elsewhere = (
            passage
            for term in topic.terms[:2]
            if len(term) > 2 or not topic.is_remedy
            for passage in islice(snapshot.containing(term), 30)
        )
        if titles := list(dict.fromkeys(passage.book.title for passage in elsewhere))[:3]:
            text += f"可查{''.join(f'《{title}》' for title in titles)}。"
    return text
