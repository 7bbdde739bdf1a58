"""When a formula is forbidden: by name, in its own entry, or by the method that it stands for."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from ...books import Book
from ...lexicon.drugs import vocabulary
from ...regex import regex
from ...store import Snapshot
from ...text import fold, key_offsets
from ...text.formula_names import name_stem
from .lineages import Lineage, known_formula
from .remarks import of_itself
from .texts import Piece, all_names, mentions, pieces

_WARNS = regex("[忌禁]|勿[服用与]|不可[服用与下汗多久过轻妄]|不[宜中]|非所宜|慎[用服之]|堕胎|孕妇|误[服用投与]|服之则")
_DENIED = regex(
    "(?:无有?|莫|岂|何|未尝|非)不[可宜中][服用与]?|(?:不必?|无所?|何|勿须|毋庸|百无)[禁]?[忌禁]|不可不[服用]?|不禁"
)
# A prohibition with an object of its own: 不可误用寒凉, 禁枳实, 忌潮热.
_OF_ANOTHER = regex(
    r"(?:不[可宜]误?|误|勿|禁|忌)[妄轻]?[服用投与](?![之此本者也矣则]|\W|$)|不可(?:不与|多与|下|汗)|禁(?![服用之忌]|\W|$)|忌(?=[潮发见脉])"
    "|不可过(?=[耳也])"
)
# How a clause says that a formula works by sweating, purging or vomiting, and how the book then forbids that.
_METHODS = {
    "发汗": ("发其?汗", "不可发汗|汗家,?重发汗"),
    "攻下": ("下之|攻之", "不可[下攻](?!表)"),
    "涌吐": ("吐之", "不可吐"),
}
_SHORT_CLAUSE, _MOST_READ = 130, 200
# How a question names a method, and how the books forbid it.
_FORBIDDEN = {
    "发汗": ("发汗|汗法|发表|解表", "不可发汗 不可汗 忌汗 汗家重发汗"),
    "攻下": ("攻下|下法|泻下|[可能]下|[可能]攻|吐下|承气", "不可下 不可攻"),
    "涌吐": ("吐法|涌吐|催吐|吐下", "不可吐 不可与瓜蒂散"),
    "灸": ("灸", "不可灸"),
    "利小便": ("利小便|利尿|淡渗", "不可利小便 淡渗不可"),
}


def is_no_warning(text: str) -> bool:
    """Whether the words that seem to forbid are all denied, or only asked about: 无有不可用者, 不必忌."""
    folded = fold(text)
    return bool(_DENIED.search(folded)) and not _WARNS.search(_DENIED.sub("", folded))


def _is_against_it(piece: Piece) -> bool:
    """A later book's entry runs on to what else a patient must not be given, and to the signs that bode ill."""
    text = fold(piece.text)
    return not is_no_warning(text) and (piece.passage.book.is_canon or bool(_WARNS.search(_OF_ANOTHER.sub("", text))))


def prohibition(names: Sequence[str]) -> re.Pattern[str]:
    """Matches folded text that forbids this formula. The canon shortens 桂枝汤 to 桂枝 when it does."""
    any_name = "|".join(map(re.escape, names))
    stems = "|".join(re.escape(name.removesuffix("汤")) for name in names)
    forbids = "(?:[不未][可宜得中]|[勿忌禁]|误)[更复再妄轻]?[与用服行投]?"
    outright = rf"{forbids}(?:{stems})(?:汤|\W|$)|(?:^|\W)(?:{stems})汤?(?:不中与|下咽|本为.*不可与)"
    after_use = rf"(?<![加去大小胃])(?:{any_name})(?:主之)?[。,](?:[若凡但][^。]*|[^。]{{0,10}})(?:{_WARNS.pattern})"
    return re.compile(f"{outright}|{after_use}|凡[服用](?:{any_name})")


def _short_names(name: str, source: Book) -> list[str]:
    """What the source may call it when it warns: 承气汤 for 大承气汤, 栀子汤 for 栀子豉汤."""
    shortened = name[1:] if name[0] in "大小" else name[:2] + name[-1] if source.is_canon else ""
    return [shortened] if shortened and len(name) == 4 and not known_formula(shortened) else []


def cautions(lineage: Lineage, entries: Sequence[Piece], snapshot: Snapshot, books: Sequence[Book]) -> list[Piece]:
    """The source's prohibitions first, and then the warnings of later books."""
    names, source = all_names(lineage), lineage.source
    short = _short_names(lineage.name, source.book)
    in_source = mentions([name_stem(name) for name in (lineage.name, *short)], snapshot, [source.book])
    found = []
    for passages, forbids in (
        (in_source, prohibition([*names, *short])),
        (mentions([f"{name_stem(lineage.name)}本为", *names], snapshot, books), prohibition(names)),
    ):
        matches = ((passage, forbids.search(fold(passage.text))) for passage in passages)
        found += [_around(Piece(passage, *match.span())) for passage, match in matches if match]
    by_name = [piece for piece in found if not is_no_warning(piece.text)]
    own = [*pieces(source.recipe.heading, snapshot), *of_itself(entries)]
    found += (piece for part in own for piece in part.statements() if _WARNS.search(fold(piece.text)))
    found = [piece for piece in found if piece in by_name or _is_against_it(piece)]
    return sorted(dict.fromkeys(found), key=lambda piece: (piece.passage.book != source.book, piece.passage.book.year))


def sets_a_condition(piece: Piece) -> bool:
    return bool(_WARNS.search(text := fold(piece.text)) or re.search("乃可|不得|未可|不中", text))


def waits_for_something(piece: Piece) -> bool:
    """表解者，乃可攻之."""
    return bool(re.search("者,?[乃方始]可", fold(piece.text)))


def each_books_first(warnings: Iterable[Piece]) -> list[Piece]:
    """Those that name most cases first. A story of someone who took it by mistake is no rule, and comes last."""
    ranked = sorted(warnings, key=lambda piece: -len(re.findall("不可|[忌禁勿]|不宜", piece.text)))
    firsts = {piece.passage.book: piece for piece in reversed(ranked)}.values()
    return sorted(ranked, key=lambda piece: (bool(re.search("误[服用投]", piece.text)), piece not in firsts))


def warnings_about(lineage: Lineage, terms: Sequence[str], snapshot: Snapshot, books: Sequence[Book]) -> list[Piece]:
    """The statements of any book that name the formula, or the drug that it is named after, and warn of `terms`."""
    namesake = [term for term in vocabulary().matcher.find(lineage.name) if term.meaning in lineage.herbs]
    subject = lineage.name[namesake[0].start : namesake[0].end] if len(namesake) == 1 else lineage.name
    found = []
    for passage in mentions([lineage.name], snapshot, books) + snapshot.entries([subject]) if terms else ():
        is_its_entry = passage.entry == subject and (not books or passage.book in books)
        for own in snapshot.around(passage, 0, 2) if is_its_entry else [passage] * (passage.entry != subject):
            for piece in Piece(own, 0, len(own.text)).statements() if own.section == passage.section else ():
                text = fold(piece.text)
                if (is_its_entry or subject in text) and _WARNS.search(text) and any(term in text for term in terms):
                    found.append(piece)
    return found


def _around(core_words: Piece) -> Piece:
    """A numbered clause whole, or else the statements that these words stand in."""
    passage = core_words.passage
    if passage.clause and "\n" not in passage.text and len(passage.text) < _SHORT_CLAUSE:
        return Piece(passage, 0, len(passage.text))
    statements = Piece(passage, 0, len(passage.text)).statements()
    own = [piece for piece in statements if piece.end > core_words.start + 1 and piece.start < core_words.end]
    return Piece(passage, own[0].start, own[-1].end) if own else core_words


def method_cautions(lineage: Lineage, snapshot: Snapshot) -> tuple[str, list[Piece]]:
    """Where the source says that the formula sweats, purges or vomits: that method, and the clauses that forbid it."""
    book, name = lineage.source.book, re.escape(lineage.name)
    texts = [fold(passage.text) for passage in mentions([lineage.name], snapshot, [book])]
    for method, (does, forbidden) in _METHODS.items():
        if any(re.search(rf"[可当须急](?:{does})\W{{1,2}}[宜属与]{name}", text) for text in texts):
            passages = islice(snapshot.containing(forbidden.partition("[")[0].partition("|")[0], [book]), _MOST_READ)
            bans = [p for p in passages if p.clause and re.search(forbidden, fold(p.text))]
            # The short ones state a rule, and the long ones a case.
            shortest = sorted(bans, key=lambda passage: len(passage.text))[:10]
            return method, [Piece(p, 0, len(p.text)) for p in sorted(shortest, key=lambda passage: passage.row)]
    return "", []


def methods_named(text: str) -> list[str]:
    return [method for method, (names, _) in _FORBIDDEN.items() if re.search(names, fold(text))]


def clauses_forbidding(method: str, snapshot: Snapshot, books: Sequence[Book]) -> list[Piece]:
    """The clauses that forbid a method, of the books that are in clauses. The short ones state a rule, and lead."""
    clinical = (stored.book for stored in snapshot.books if stored.book.genre == "clinical")
    where = books or [book for book in clinical if book.is_canon or snapshot.clauses(book, 1, 1)]
    found = []
    for words in _FORBIDDEN[method][1].split():
        for passage in islice(snapshot.containing(words, where), _MOST_READ):
            at = key_offsets(passage.text)[passage.key.index(words)]
            found.append(_around(Piece(passage, at, at + len(words))))
    return sorted(dict.fromkeys(found), key=lambda piece: (not piece.passage.clause, len(piece.text)))
