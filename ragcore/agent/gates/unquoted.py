"""What a question names and none of an answer's quotations has."""

from ...answers.draft import Draft, Quote
from ...lexicon.physicians import CANON, physicians_in
from ...question.intent import Intent
from ...text import key
from ...text.formula_names import name_stem

_MOST_NAMED = 4


def say_unquoted(draft: Draft, intent: Intent) -> str:
    """Only of names. A complaint or an idea may be there in other words."""
    cells = (str(cell) for row in (draft.table.rows if draft.table else ()) for cell in row.cells.values())
    shown = key("".join([*map(_with_its_setting, draft.quotes), *cells]))
    named = {
        topic.said: [*topic.terms, key(topic.said), *[name_stem(topic.name)] * (topic.kind == "formula")]
        for topic in intent.topics
        if topic.said and topic.is_remedy
    }
    for man in physicians_in(intent.question):
        if man.year > CANON:
            named[man.name] = [*man.names, f"{man.name[0]}氏"]
    lacking = [f"“{said}”" for said, names in named.items() if not any(name in shown for name in names)]
    return f"下面的引文里没有找到{''.join(lacking[:_MOST_NAMED])}。" if lacking else ""


def _with_its_setting(quote: Quote) -> str:
    """Under a drug's heading, or in a man's own book, the text need not name them."""
    passage = quote.passage
    return "".join([quote.about, quote.speaker, passage.book.author, *passage.section, passage.entry, quote.text])
