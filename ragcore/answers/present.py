"""Turning a checked draft into what the reader sees. Addresses come from the store, never from the draft's words."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import asdict

from ..books import Passage
from ..books.damage import looks_damaged
from ..books.headings import is_notes
from ..notes import Note
from ..question.intent import Intent, Kind
from ..safety.proportion import everyday_complaint
from ..store import Snapshot
from ..text import is_traditional, key, printable, simplify
from .absent_book import with_absent_book
from .answer import Answer, Block, Citation
from .cautions import for_the_screen, made_safe, safety_remarks, warnings
from .draft import CitedMatch, CitedRecipe, Claim, Draft, Quote, Row, Table
from .home_care import advice
from .plain import in_plain_words
from .tables import ShownTable

_SEE_A_DOCTOR = Note("see_doctor", "古籍记载不能代替诊疗，用药或针灸前请先看医生。")


def shown(text: str, passage: Passage, traditional_reader: bool) -> str:
    """A traditional book is simplified for those who write simplified. Never the other way: it corrupts 里, 云, 干."""
    return simplify(text) if passage.book.traditional and not traditional_reader else text


def present(draft: Draft, intent: Intent, snapshot: Snapshot) -> Answer:
    draft = with_absent_book(made_safe(draft, intent, snapshot), intent, snapshot)
    sheet = _Sheet(is_traditional(intent.question))
    summary = sheet.own_words(draft.summary)
    sheet.blocks += (Block("warning", warning) for warning in warnings(draft, intent, snapshot))
    sheet.blocks += [Block("text", summary)] * bool(summary)
    if care := advice(draft, intent, snapshot):
        sheet.blocks.append(Block("text", care))
    table = sheet.add_table(draft.table) if draft.table and not draft.table.last else None
    sheet.add_claims(draft.claims)
    table = sheet.add_table(draft.table) if draft.table and draft.table.last else table
    # Common advice with no quotation is still shown, but it is no answer from the books.
    is_unsourced = intent.everyday and not sheet.citations and not table
    answer = Answer(
        intent.question,
        "abstained" if is_unsourced else "answered",
        tuple(sheet.blocks),
        tuple(sheet.citations),
        notes=(*draft.notes, *safety_remarks(draft, intent, snapshot), *_notes(intent, sheet.citations)),
        summary=summary,
        fit=draft.fit if sheet.citations or table else None,
        table=table,
        recipes=tuple(filter(None, map(sheet.recipe_json, draft.recipes))),
        matches=tuple(filter(None, map(sheet.match_json, draft.matches))),
        choice=draft.choice,
    )
    has_home_care = bool(care and everyday_complaint(intent)) and "\n" in care
    return for_the_screen(in_plain_words(answer, intent, has_home_care=has_home_care), draft, intent, snapshot)


class _Sheet:
    """The blocks of an answer, and a citation for each quotation among them."""

    def __init__(self, traditional_reader: bool) -> None:
        self._traditional = traditional_reader
        self.blocks: list[Block] = []
        self.citations: list[Citation] = []
        self._numbers: dict[tuple[int, str], int] = {}

    def own_words(self, text: str) -> str:
        return printable(text if self._traditional else simplify(text))

    def add_claims(self, claims: Sequence[Claim]) -> None:
        heading = ""
        for claim in claims:
            if claim.heading and claim.heading != heading:
                self.blocks.append(Block("heading", self.own_words(claim.heading)))
            heading = claim.heading
            # A model's statement points back to a quotation that is already on the page.
            printed = {block.n for block in self.blocks if block.n} if claim.by_model and claim.statement else set()
            numbers = {quote: self._cite(quote) for quote in claim.quotes}
            above = _numbers(cited for cited in numbers.values() if cited.n in printed)
            if claim.statement:
                self.blocks.append(Block("statement", self.own_words(claim.statement) + above))
            self.blocks += (self._quotation(quote, claim) for quote in claim.quotes if numbers[quote].n not in printed)
            self.blocks += (Block("remark", self.own_words(remark)) for remark in claim.remarks)

    def add_table(self, table: Table) -> ShownTable:
        rows = [self._row_json(row) for row in table.rows]
        shown = ShownTable(table.columns, rows, table.total or len(rows), table.bars)
        self.blocks += [Block("table", shown.to_text())] * bool(rows)
        return shown

    def recipe_json(self, recipe: CitedRecipe) -> dict[str, Any] | None:
        """None if its quotation is not shown."""
        number = self._numbers.get(_identity(recipe.quote))
        drugs = [{name: self.own_words(text) for name, text in asdict(drug).items()} for drug in recipe.ingredients]
        named = {"name": recipe.name, "book": recipe.quote.passage.book.title}
        return named | {"citation": number, "ingredients": drugs} if number else None

    def match_json(self, match: CitedMatch) -> dict[str, Any] | None:
        number = self._numbers.get(_identity(match.quote))
        findings = {"matched": list(match.matched), "unmatched": list(match.unmatched), "opposed": list(match.opposed)}
        return {"formula": match.formula, "citation": number, **findings} if number else None

    def _quotation(self, quote: Quote, claim: Claim) -> Block:
        cited, book, said = self._cite(quote), quote.passage.book, claim.heading + claim.statement
        author = cited.speaker or ("" if book.author == "佚名" or book.author[:4] in book.title else book.author)
        credit = f" ——{author}{'，见' * bool(cited.speaker)}《{book.title}》"
        about = cited.about if cited.about not in said else ""
        return Block("quote", cited.quote, cited.n, about, "" if book.title in said else credit, _cut(quote))

    def _row_json(self, row: Row) -> dict[str, Any]:
        cells: dict[str, Any] = {n: self.own_words(c) if isinstance(c, str) else c for n, c in row.cells.items()}
        if row.quote:
            citation = self._cite(row.quote)
            cells |= {"quote": citation.quote, "citation": citation.n, "id": row.quote.passage.id}
        if row.passages:
            cells["id"] = row.passages[0].id
        if len(row.passages) > 1:
            cells["ids"] = [passage.id for passage in row.passages]
        return cells

    def _cite(self, quote: Quote) -> Citation:
        if _identity(quote) not in self._numbers:
            passage, number = quote.passage, len(self.citations) + 1
            text, address, section = (
                shown(words, passage, self._traditional) for words in (quote.text, passage.address, passage.heading)
            )
            also_in = tuple({other.book.title: other for other in quote.also_in if other.book != passage.book}.values())
            about, speaker = self.own_words(quote.about), self.own_words(quote.speaker)
            self.citations.append(Citation(number, passage, text, address, section, also_in, about, speaker))
            self._numbers[_identity(quote)] = number
        return self.citations[self._numbers[_identity(quote)] - 1]


def _cut(quote: Quote) -> tuple[bool, bool]:
    before, found, after = quote.passage.text.partition(quote.text)
    return bool(found and key(before.rpartition("\n")[2])), bool(key(after.partition("\n")[0]))


def _identity(quote: Quote) -> tuple[int, str]:
    return quote.passage.row, quote.text


def _notes(intent: Intent, citations: Sequence[Citation]) -> Iterator[Note]:
    if damaged := _numbers(c for c in citations if c.passage.damaged and looks_damaged(c.quote)):
        yield Note("damaged", f"{damaged} 的录入本疑有缺字或脱文。")
    if corrected := _numbers(c for c in citations if _is_corrected(c)):
        yield Note("corrected", f"{corrected} 已按勘误表改正录入错误；tcm show ID --uncorrected 可看原样。")
    apart = [citation for citation in citations if _stands_apart(citation.passage)]
    # A preface may be the author's own teaching, as that of 神农本草经 is.
    for notes, name in ((False, "序跋或凡例"), (True, "注释，不是该书正文")):
        if numbers := _numbers(c for c in apart if is_notes(c.passage.section) == notes):
            yield Note("front_matter", f"{numbers} 出自{name}。")
    about_care = any(topic.kind not in ("doctrine", "saying", "term") for topic in intent.topics)
    if about_care or intent.kind == Kind.TREATMENT or any("主之" in citation.quote for citation in citations):
        yield _SEE_A_DOCTOR


def _stands_apart(passage: Passage) -> bool:
    """Inside a volume, a heading that ends in 序 or 叙 opens a chapter of the book itself."""
    return passage.front_matter and (
        is_notes(passage.section) or not any("卷" in part for part in passage.section[:-1])
    )


def _is_corrected(citation: Citation) -> bool:
    uncorrected = citation.passage.uncorrected
    return uncorrected is not None and any(
        simplify(part) not in simplify(uncorrected) for part in citation.quote.split("……")
    )


def _numbers(citations: Iterator[Citation]) -> str:
    return "".join(f"[{citation.n}]" for citation in citations)
