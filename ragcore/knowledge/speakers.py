"""What one man says on a point, wherever his words stand: in his comments, in his books, or as others quote him."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ..books import Book, Passage
from ..encoders.static import builtin, unit
from ..extract.comments import Comment, marks
from ..extract.running import Running
from ..lexicon.physicians import Physician, names_in, usual_name
from ..question.authors import LEEWAY
from ..regex import regex
from ..store import Snapshot
from ..store.words import TEXT
from ..text import bigrams, fold
from .commentary import Remark
from .stretches import Stretch, Wanted, nearest, placed

_SPEAKS = regex(r"(?:先生|氏)?(?:[又尝亦]|《\w+》)?(?:\w{0,6}[曰云]|[谓言按称]|(?<=[评按])[\s:])")
_MOST_READ, _GIST, _MOST_SHOWN = 40, 130, 6
# What the likeness of meaning adds to the share of the words, and how near the best another remark must be.
_MEANING, _NEARLY = 0.6, 0.8
_SHORTEST, _LEAST_SHARE = 14, 0.2


def words_of(
    man: Physician, wanted: Wanted, about: Sequence[str], snapshot: Snapshot, books: Sequence[Book] = ()
) -> list[tuple[float, Remark]]:
    """Each with its share of the wanted words, the best first. `about` are the names of the men whom he judges."""
    weights = {(TEXT, gram): 1.0 for word in wanted.words for gram in bigrams(word) or [word]}
    weights |= {(TEXT, name): 2.0 for name in about}
    shelf = [book for book in books or (stored.book for stored in snapshot.books) if not book.is_canon]
    comments = snapshot.facts(Comment, [man.name], books)
    where = list(dict.fromkeys(snapshot.book_at(comment.row) for comment in comments))
    # His comment may share no word with the question, which has those of the clause before it.
    near = {row + step for row in _ranked(weights, where, snapshot) for step in range(3)}
    remarks = _commented([c for c in comments if any(piece.row in near for piece in c.pieces)], snapshot)
    others = [book for book in shelf if book.year > man.year - LEEWAY and usual_name(book.author) != man.name]
    named = weights | {(TEXT, name): 3.0 for name in man.names}
    rows = _ranked(named, [book for book in others if fold(usual_name(book.author)) in about], snapshot)
    for passage in snapshot.passages(dict.fromkeys([*rows, *_ranked(named, others, snapshot)])):
        remarks += _quoted(man, passage)
    own = [book for book in shelf if usual_name(book.author) == man.name and not book.comments_on]
    for passage in snapshot.passages(_ranked(weights, own if about else [], snapshot)):
        remarks += (Remark(man.name, [line]) for line in _own_lines(passage))
    if about:
        remarks = [remark for remark in remarks if any(name in remark.key + _in_whose_book(remark) for name in about)]
    return [(share, _read_on(remark, snapshot)) for share, remark in _best(remarks, wanted, is_of_a_man=bool(about))]


def _read_on(remark: Remark, snapshot: Snapshot) -> Remark:
    """A long paragraph is cut into passages, and his words may go on in the next."""
    last = remark.stretches[-1]
    if remark.lemma or last.end < len(last.passage.text):
        return remark
    running = Running([p for p in snapshot.around(last.passage, 0, 1) if p.section == last.passage.section])
    if len(running.passages) < 2 or not running.is_cut_at(running.starts[1]):
        return remark
    following = running.passages[1]
    text = fold(following.text)
    end = min([len(text.partition("\n")[0]), *(n.start for n in names_in(text) if _SPEAKS.match(text, n.end))])
    return replace(remark, stretches=[*remark.stretches, *[Stretch(following, 0, end)] * (end > _SHORTEST)])


def _in_whose_book(remark: Remark) -> str:
    """A note that is written into another man's book is about him, though it does not name him."""
    author = usual_name(remark.book.author)
    return "" if author == remark.speaker else fold(author)


def _ranked(weights: dict[tuple[str, str], float], books: Sequence[Book], snapshot: Snapshot) -> list[int]:
    return snapshot.words.ranked(weights, snapshot.numbers(books), _MOST_READ) if books and weights else []


def _commented(comments: Sequence[Comment], snapshot: Snapshot) -> list[Remark]:
    passages = snapshot.passages({p.row for c in comments for p in (*c.pieces, *filter(None, [c.lemma]))})
    return [
        Remark(c.speaker, placed(c.pieces, passages), lemma=placed([c.lemma], passages)[0] if c.lemma else None)
        for c in comments
    ]


def _quoted(man: Physician, passage: Passage) -> Iterator[Remark]:
    """From his name to the next speaker, or to the end of the paragraph or of the brackets."""
    text = fold(passage.text)
    speaking = [name for name in names_in(text) if _SPEAKS.match(text, name.end)]
    for name in (name for name in speaking if name.meaning == man):
        stop = re.compile(r"\n|$").search(text, name.end + 1)
        ends = [other.start for other in speaking if other.start > name.end + _SHORTEST]
        ends += [mark.start for mark in marks(text, passage.book) if mark.start > name.end]
        if text.rfind("(", 0, name.start) > text.rfind(")", 0, name.start) and (close := text.find(")", name.end)) > 0:
            ends.append(close)
        end = min([stop.start() if stop else len(text), *ends])
        if end - name.start > _SHORTEST:
            yield Remark(man.name, [Stretch(passage, name.start, end)], is_commentary=False)


def _own_lines(passage: Passage) -> Iterator[Stretch]:
    """Another's preface is not the author's, nor is a paragraph that opens with another's words."""
    for line in () if passage.front_matter else re.finditer(".+", passage.text):
        if not any(mark.start == 0 for mark in marks(fold(line[0]), passage.book)):
            yield Stretch(passage, *line.span())


def _best(remarks: Sequence[Remark], wanted: Wanted, *, is_of_a_man: bool) -> list[tuple[float, Remark]]:
    def with_lemma(remark: Remark, words: str) -> str:
        return (remark.lemma.key[:_GIST] if remark.lemma else "") + words

    remarks = sorted(remarks, key=lambda remark: -wanted.share(with_lemma(remark, remark.key)))[: _MOST_READ // 2]
    if not remarks:
        return []
    gists = [with_lemma(r, "".join(part.key for part in nearest(r.stretches, wanted, _GIST))) for r in remarks]
    encoder = builtin()
    cosines = (unit(encoder.sum_characters(gists)) @ unit(encoder.encode([" ".join(wanted.words)])[0])).tolist()
    weighed = [(wanted.share(gist), cosine, r) for gist, cosine, r in zip(gists, cosines, remarks, strict=True)]
    weighed.sort(key=lambda entry: -entry[0] - _MEANING * entry[1])
    chosen: list[tuple[float, Remark]] = []
    # Whatever one man says of another is to the point.
    least = 0 if is_of_a_man else max(_NEARLY * weighed[0][0], _LEAST_SHARE)
    for share, _, remark in weighed:
        is_new = not any(remark.stretches[0].overlaps(part) for _, other in chosen for part in other.stretches)
        if is_new and len(chosen) < _MOST_SHOWN and share >= least:
            chosen.append((share, remark))
    return chosen
