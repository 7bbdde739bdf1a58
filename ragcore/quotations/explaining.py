"""The notes that say how a quotation differs from its book, and what to bear in mind about the book's words."""

from ..books.headings import is_notes
from ..text import key
from .asides import asides
from .cuts import is_negation, splits_number
from .search import Match


def how_altered(match: Match) -> str:
    text = match.stretch.text
    if match.uncorrected:
        return "引文沿用了录入本的错字，书库已据勘误表改正。"
    if match.spliced:
        return "省略号前后分属不同的条文，不能接成一句。"
    for difference in match.differences:
        if not difference.quoted and is_negation(key(lost := text[slice(*difference.span)])):
            return f"引文丢了原文的“{lost}”，意思可能相反。"
        if not difference.quoted and any(splits_number(text, edge) for edge in difference.span):
            return f"引文丢了数目里的“{text[slice(*difference.span)]}”，数量变了。"
    if not match.differences:
        return "字都见于原文，但省略或截取的方式改变了原意。"
    return f"与原文有 {len(match.differences)} 处不同。"


def caveats(match: Match) -> str:
    passage, (start, end) = match.passage, (match.spans[0][0], match.spans[-1][1])
    notes = []
    if is_notes(passage.section):
        notes.append(f"这是注释里的话，不是《{passage.book.title}》的正文。")
    elif passage.front_matter:
        notes.append(f"这是序跋里的话，不是《{passage.book.title}》的正文。")
    if any(opened < start and end < closed for opened, closed in asides(match.stretch.text)):
        notes.append("这是括号里的注文，未必是原书的正文。")
    if match.differences and any(other.damaged for other in match.passages):
        notes.append("这一段的录入本有残缺，不同之处可能是录入的错误。")
    return "".join(notes)
