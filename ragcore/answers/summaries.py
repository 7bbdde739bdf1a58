"""The plain sentence that opens an answer made of ranked passages. It claims nothing that they do not show."""

from collections.abc import Sequence

from ..books import Book, Passage
from ..question.intent import Topic
from ..text import key
from .draft import Quote

_MOST_CREDITED = 2


def credit(book: Book) -> str:
    """明代张介宾《景岳全书》; an anonymous book goes by its title."""
    if not book.author or book.is_canon:
        return f"《{book.title}》"
    era = book.dynasty + "代" * (len(book.dynasty) == 1)
    return f"{era}{'' if book.author[:4] in book.title else book.author}《{book.title}》"


def sources(quotes: Sequence[Quote]) -> str:
    books = list(dict.fromkeys(quote.passage.book for quote in quotes))
    return "、".join(map(credit, books[:_MOST_CREDITED])) + "等" * (len(books) > _MOST_CREDITED)


def of_passages(topics: Sequence[Topic], quotes: Sequence[Quote]) -> str:
    """What the lexicon says of the subject, if the quotations are on it, and whose words follow."""
    for topic in topics:
        is_quoted = any(term in key(quote.text) for term in topic.terms for quote in quotes)
        if topic.kind == "doctrine" and topic.gloss and is_quoted:
            return f"{topic.gloss.rstrip('。')}。原文见{sources(quotes)}。"
    named = "".join(explain_terms(topic, [quote.passage for quote in quotes]) for topic in topics[:1])
    return f"{named}下面是{sources(quotes)}的有关论述。"


def explain_terms(topic: Topic, passages: Sequence[Passage]) -> str:
    """How the question's word relates to the books' words."""
    used = [name for name in topic.spellings if any(key(name) in p.key + key(p.heading) for p in passages)]
    others = [name for name in used if key(name) != key(topic.said or topic.name)]
    terms = "".join(f"“{name}”" for name in others[: 2 if topic.is_remedy else 3])
    if not terms or topic.kind == "doctrine":
        return ""
    if topic.is_remedy:
        return "" if key(topic.said) in map(key, used) else f"{topic.said}，书中也作{terms}。"
    gloss = f"（{topic.gloss}）" if topic.gloss else ""
    if topic.modern:
        return f"“{topic.said}”是今天的病名，相近的症状多在{terms}{gloss}之下讨论，二者并不等同。"
    if not topic.said:
        return f"所述情形按“{topic.name}”查找，古籍称{terms}{gloss}。这不是诊断。"
    if key(topic.said) in map(key, topic.spellings):
        return f"{topic.said}{gloss}，古籍中相近的说法还有{terms}。"
    return f"{topic.name if topic.said in topic.name else topic.said}，古籍称{terms}{gloss}。"
