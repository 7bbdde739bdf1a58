from typing import Annotated

import typer

from .. import options, output


def books(
    dynasty: options.Dynasty = None,
    genre: options.Genre = None,
    author: options.Author = None,
    years: options.Years = None,
    as_json: options.Json = False,
) -> None:
    """列出书库里的书：年代、类别、版本、篇幅和来源。"""
    from ragcore import Library, reports

    from ..views import library as view

    result = reports.books_json(Library().books(dynasty=dynasty, genre=genre, author=author, years=years))
    output.write_json(result) if as_json else output.show(view.book_lines(result), page=True)


def remove(
    name: Annotated[str, typer.Argument(metavar="书名", help="书名、文件路径，或 tcm books 列出的 id")],
    as_json: options.Json = False,
) -> None:
    """把一部书移出书库和所有索引。原文件不受影响。"""
    from ragcore import Library
    from ragcore.books.filenames import display_name

    from ..views import library as view

    library = Library()
    copies = {stored.book.source: stored.copies for stored in library.books()}
    book = library.remove(display_name(name))
    result = {"removed": [book.title], "edition": book.edition, "copies": list(copies.get(book.source, ()))}
    output.write_json(result) if as_json else output.show(view.removal(result))
