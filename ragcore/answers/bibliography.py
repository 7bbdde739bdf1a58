"""Facts about books, and references for a paper."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ..books import Book, Passage
from ..books.dynasties import dated
from ..books.model import UNKNOWN_YEAR
from ..knowledge.bibliography import BookFacts, bibtex, gbt
from ..knowledge.stretches import Stretch
from ..lexicon.physicians import physician
from ..notes import Note
from ..regex import regex
from ..text import simplify
from ..text.references import volume_numbers
from .answer import Answer
from .credit import listed, quoted, titled
from .draft import Claim, Draft, Row, Table

_FROM_CATALOG = Note("catalog", "作者、年代和简介出自本工具的书目，不是原书的文字；年代是约数。")
NO_IMPRINT = Note("reference", "所据是电子录入本，没有出版社和页码。投稿前请核对纸本，并改引所用的版本。")
_SHOWN_HEADINGS = 4
_VOLUME = regex("卷[之第]?[上中下一二三四五六七八九十]+|第?[上中下一二三四五六七八九十]+卷")


def describe_books(found: Sequence[BookFacts], open_section: Callable[[int], Sequence[Passage]]) -> Draft:
    """One book with its contents, or several side by side, oldest first."""
    if not found:
        return Draft()
    if len(found) > 1:
        rows = tuple(
            Row(
                {"book": f.book.title, "author": f.book.author, "date": _when(f.book), "size": _size(f), "note": f.note}
            )
            for f in found
        )
        table = Table({"book": "书名", "author": "作者", "date": "年代", "size": "篇幅", "note": "内容"}, rows)
        told = "；".join(f"{titled(f.book)}，{f.book.author or '作者不详'}，{_when(f.book)}" for f in found[:4])
        return Draft(summary=f"从早到晚：{told}。", notes=(_FROM_CATALOG,), table=table)
    facts = found[0]
    book, known = facts.book, physician(facts.book.author)
    also = f"（又称{known.names[1]}）" if known and known.names[1:] and len(known.names[1]) > 2 else ""
    summary = f"{titled(book)}，作者{book.author or '不详'}{also}，成书于{_when(book)}。{facts.note}"
    summary += f"书库所收：{book.edition}，{_size(facts)}{_volumes(facts)}。"
    rows = tuple(
        Row(
            {"part": part.title, "contents": _headings([s.path[1] for s in part.sections if s.path[1:]])},
            tuple(open_section(part.sections[0].rows.start)),
        )
        for part in facts.parts
    )
    columns = {"part": "目录"} | ({"contents": "其下"} if any(row.cells["contents"] for row in rows) else {})
    return Draft(summary=summary, notes=(_FROM_CATALOG,), table=Table(columns, rows) if rows else None, is_final=True)


def with_mentions(draft: Draft, mentions: Sequence[Stretch]) -> Draft:
    claims = tuple(Claim(quoted([mention]), heading="书中的记述") for mention in mentions)
    return replace(draft, claims=claims, summary=draft.summary + "下面是序跋或别的书里说到它的话。" * bool(claims))


def _when(book: Book) -> str:
    year = f"（{dated(book.year)}）" if book.year != UNKNOWN_YEAR else ""
    return f"{book.dynasty}{year}" or "不详的年代"


def _size(facts: BookFacts) -> str:
    length = f"约 {facts.characters / 10_000:.1f} 万字" if facts.characters >= 1000 else f"{facts.characters} 字"
    parts = f"，目录 {len(facts.parts)} 项" * (len(facts.parts) > 1)
    return length + parts + f"，条文编到第 {facts.clauses} 条" * bool(facts.clauses)


def _volumes(facts: BookFacts) -> str:
    """A transcription may have lost a volume's heading, and then a count of the headings is not that of the volumes."""
    volumes = [part.title for part in facts.parts if _VOLUME.fullmatch(part.title)]
    numbers = [number for title in volumes for place in volume_numbers(title) for number in place.numbers]
    is_numbered = len(numbers) == len(volumes) > 1 and not any(part in "".join(volumes) for part in "上中下")
    if is_numbered and numbers[-1] - numbers[0] + 1 != len(volumes):
        return f"，卷次从{volumes[0]}到{volumes[-1]}（录入本的卷标题有缺漏或重复）"
    return f"，其中列出 {len(volumes)} 卷（{volumes[0]}至{volumes[-1]}）" if len(volumes) > 1 else ""


def _headings(headings: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(map(simplify, headings)))
    return listed(distinct[:_SHOWN_HEADINGS]) + f"等 {len(distinct)} 项" * (len(distinct) > _SHOWN_HEADINGS)


def reference(book: Book, passage: Passage | None, style: str, book_id: str = "") -> str:
    return bibtex(book, passage, passage.id if passage else book_id) if style == "bibtex" else gbt(book, passage)


def lay_out_references(stretches: Sequence[Stretch], books: dict[str, Book], style: str) -> Draft:
    """For the words quoted or, with none, for whole books, which are given by their ids."""
    name = "BibTeX" if style == "bibtex" else "GB/T 7714"
    if stretches:
        claims = tuple(
            Claim(quoted([s]), remarks=tuple(reference(s.book, s.passage, style).split("\n"))) for s in stretches
        )
        return Draft(claims, f"这段文字出自{stretches[0].passage.address}，{name} 的著录在原文之下。", (NO_IMPRINT,))
    references = " ".join(" ".join(reference(book, None, style, id_).split()) for id_, book in books.items())
    return Draft(summary=f"按 {name} 著录：{references}", notes=(NO_IMPRINT,), is_final=True) if books else Draft()


def references_of(answer: Answer, style: str) -> str:
    """A list of references for an answer's quotations, numbered as they are."""
    cited = [(citation.n, citation.passage) for citation in answer.citations]
    if style == "bibtex":
        passages = {passage.id: passage for _, passage in cited}.values()
        return "\n\n".join(reference(passage.book, passage, style) for passage in passages)
    numbers: dict[str, str] = defaultdict(str)
    for number, passage in cited:
        numbers[reference(passage.book, passage, style)] += f"[{number}]"
    return "\n".join(f"{marks} {text}" for text, marks in numbers.items())
