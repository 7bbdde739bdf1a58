"""Finding books by title, short name or author, and offering the nearest real name for a wrong one."""

from collections.abc import Iterable, Sequence

from ..books import Book
from ..books.filenames import display_name, path_named
from ..errors import NotFoundError
from ..lexicon import lexicon
from ..store import Snapshot, StoredBook
from ..text import key

# In a question these begin with a disease's name, so they count as a book only when they stand alone.
_ALONE = {"伤寒": ["伤寒论"]}


def titles_for(name: str) -> list[str]:
    """The keys of the titles that a name may stand for, whether or not the library has them."""
    wanted = key(name)
    return lexicon().book_names.get(wanted) or _ALONE.get(wanted) or [wanted]


def books_named(name: str, snapshot: Snapshot) -> list[Book]:
    """The library's books that a title, short name, author or edition stands for, oldest first."""
    if not (wanted := key(name)):
        return []
    books, titles = [stored.book for stored in snapshot.books], titles_for(name)
    witnesses = snapshot.other_editions()
    return (
        [stored.book for stored in snapshot.all_books if stored.id == name]
        or [book for book in books if wanted in (key(book.title), key(book.title + book.edition))]
        or _with_the_authors_others(name, [book for book in books if _usual_title(book) in titles], snapshot)
        or [book for book in (*books, *witnesses) if book.origin == "user" and wanted == key(book.edition)]
        or [book for book in witnesses if wanted in (key(book.title), key(book.title + book.edition))]
        or _by_another_title(name, (*books, *witnesses))
    )


def books_by(name: str, snapshot: Snapshot) -> list[Book]:
    """Under any of the author's names, alone or with others. A book that is only ascribed to him is not his."""
    from ..lexicon.physicians import physician

    names = set(known.names) if (known := physician(name)) else {key(name)}
    return [s.book for s in snapshot.books if not names.isdisjoint(map(key, s.book.author.split("、")))]


def _with_the_authors_others(name: str, books: list[Book], snapshot: Snapshot) -> list[Book]:
    """The lexicon lists only an author's books in the default library."""
    found = {*books, *books_by(name, snapshot)}
    return [stored.book for stored in snapshot.books if stored.book in found]


def _by_another_title(name: str, books: Sequence[Book]) -> list[Book]:
    from ..books.works import work_named

    work = work_named(name)
    return [book for book in books if work and book.title == work.title][:1]


def _usual_title(book: Book) -> str:
    """A user's edition may carry the full title: 八十一难经 is 难经."""
    own = key(book.title)
    usual, *others = titles_for(own)
    return usual if usual in own and not others else own


def nearest(name: str, names: Iterable[str], limit: int = 3) -> list[str]:
    from rapidfuzz import fuzz, process

    found = process.extract(
        name, list(dict.fromkeys(names)), scorer=fuzz.ratio, processor=key, score_cutoff=60, limit=limit
    )
    return [candidate for candidate, score, _ in found if score >= found[0][1] - 10]


def no_such_book(name: str, snapshot: Snapshot) -> str:
    similar = nearest(name, (stored.book.title for stored in snapshot.books))
    hint = f"相近的有{''.join(f'《{title}》' for title in similar)}。" if similar else "tcm books 可列出现有的书。"
    return f"书库里没有《{name}》。{hint}"


def no_such_name(name: str, snapshot: Snapshot, others: Iterable[str] = ()) -> str:
    known = lexicon()
    # The lexicon's names are the well-known ones, so they are offered before the books' obscure ones.
    usual = [
        *(f"{point.name}穴" for point in known.points),
        *(c.name for c in (*known.formulas, *known.herbs)),
        *others,
    ]
    similar = nearest(name, usual) or nearest(name, snapshot.standard.entry_names())
    similar = [other for other in similar if key(other) != key(name)]
    return f"书库中没有“{name}”。" + (f"名称相近的有：{'、'.join(similar)}。" if similar else "")


def removable(name: str, books: Sequence[StoredBook]) -> StoredBook:
    """The one book that an exact title, file or id names. Short names are not enough for something so final."""
    path = display_name(path_named(name).resolve())
    found = [
        s for s in books if key(name) == key(s.book.title) or name in (s.id, s.book.edition) or path == s.book.source
    ]
    if not found:
        similar = "".join(f"《{title}》" for title in nearest(name, (stored.book.title for stored in books)))
        raise NotFoundError(f"书库里没有《{name}》。" + (f"相近的有{similar}。" if similar else ""))
    if len(found) > 1:
        editions = "".join(f"\n  {stored.id}  {stored.book.title}  {stored.book.source}" for stored in found)
        raise NotFoundError(f"“{name}”有几个版本，请改用其中一个 id：{editions}")
    return found[0]
