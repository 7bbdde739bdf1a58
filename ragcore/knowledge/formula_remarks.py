"""What the books add to a recipe: why each drug is in it, how it is changed, when it is forbidden, and its verse."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from ..books import Book
from ..lexicon.drugs import vocabulary
from ..store import Snapshot
from ..text import fold, key
from ..text.doses import DOSE_SIGN
from ..text.formula_names import name_stem
from .formula_texts import Piece, all_names, mentions, pieces
from .formulas import Lineage, core

_EXPLAINS = re.compile(
    "[为之][君臣佐使]|[君臣佐使]以|故[以用]|[者之]也|之[辛甘苦酸咸]|[,之]以|[辛甘苦酸咸][温寒凉热平]|[补泻散清敛润养][气血肺肝脾肾心火寒热]"
)
_NO_EXPLANATION = re.compile(r"[上右]\w{1,3}味|本方|【方歌】|加减法")
_PASSES_ON = re.compile("本方[加去除合][^。]{1,40}名")
_CHANGES = re.compile("(?<![不勿])[加去减倍除易]入?")
_WARNS = re.compile(
    "[忌禁]|勿[服用与]|不可[服用与下汗多久过轻妄]|不[宜中]|非所宜|慎[用服之]|堕胎|孕妇|误[服用投与]|服之则"
)
# How a clause says that a formula works by sweating, purging or vomiting, and how the book then forbids that.
_METHODS = {
    "发汗": ("发其?汗", "不可发汗|汗家,?重发汗"),
    "攻下": ("下之|攻之", "不可[下攻]"),
    "涌吐": ("吐之", "不可吐"),
}
_VERSE_LINES = re.compile(r"【方歌】[^\n]+|(?m:^(?:\w{7} \w{7}\n){2,})")
_LONGEST_EXPLANATION, _MOST_EXPLANATIONS = 260, 4


def drugs_named(text: str, herbs: Iterable[str]) -> set[str]:
    """Which of a recipe's drugs a text names, in full or by one character, as commentators do (芩、连)."""
    known, folded = vocabulary(), fold(text)
    terms = known.matcher.find(folded)
    found = {term.meaning for term in terms}
    rest = "".join(c for n, c in enumerate(folded) if not any(term.start <= n < term.end for term in terms))
    found |= {known.names[c] for c in re.findall(r"\w(?=、)|(?<=、)\w", rest) if c in known.names}
    return {herb for herb in herbs if any(core([herb]) == core([other]) for other in found)}


def explanations(lineage: Lineage, entries: Sequence[Piece], herbs: Sequence[str] = ()) -> list[Piece]:
    """The fullest accounts of why the drugs are there; with `herbs`, what is said of those."""
    runs = [run for entry in of_itself(entries) for run in _explaining_runs(entry, lineage, herbs)]
    chosen: list[Piece] = []
    told: set[str] = set()

    def worth(piece: Piece) -> float:
        drugs = drugs_named(piece.text, herbs or lineage.herbs)
        reasons = min(len(_EXPLAINS.findall(fold(piece.text))), 2 if herbs else 6)
        return len(drugs) + len(drugs - told) + 0.5 * reasons - 0.5 * piece.passage.damaged

    while runs and len(chosen) < _MOST_EXPLANATIONS:
        chosen.append(best := max(runs, key=worth))
        told |= drugs_named(best.text, lineage.herbs)
        runs.remove(best)
    return sorted(chosen, key=lambda piece: (piece.passage.book.year, piece.passage.row, piece.start))


def _explaining_runs(entry: Piece, lineage: Lineage, herbs: Sequence[str]) -> list[Piece]:
    runs: list[Piece] = []
    is_running = False
    for piece in entry.statements():
        text = fold(piece.text)
        added = (text[verb.end() : verb.end() + 3] for verb in re.finditer("[者,)]去|[者,]加", text))
        if (
            ")" in text.partition("(")[0]
            or len(DOSE_SIGN.findall(text)) > 1
            or _NO_EXPLANATION.match(text)
            or any(map(vocabulary().matcher.find, added))
        ):
            is_running = False
        elif drugs_named(text, herbs or lineage.herbs):
            if is_running and not herbs and piece.end - runs[-1].start <= _LONGEST_EXPLANATION:
                runs[-1] = Piece(piece.passage, runs[-1].start, piece.end)
            else:
                runs.append(piece)
            is_running = True
    explained = [run for run in runs if _EXPLAINS.search(fold(run.text))]
    return [run for run in explained if herbs or len(drugs_named(run.text, lineage.herbs)) > 1]


def of_itself(entries: Sequence[Piece]) -> list[Piece]:
    """The entries, each up to where it passes on to the formulas made from this one (本方加某药，名某汤)."""
    found, passed = [], -1
    for piece in entries:
        if piece.passage.row == passed + 1:
            passed += 1
        elif derived := _PASSES_ON.search(fold(piece.passage.text), piece.start, piece.end):
            found.append(Piece(piece.passage, piece.start, derived.start()))
            passed = piece.passage.row
        else:
            found.append(piece)
    return found


def changes(entries: Sequence[Piece]) -> list[Piece]:
    """The statements that add a drug or take one away: 若渴，去半夏，加栝楼根三两."""
    found = []
    for piece in (piece for entry in entries for piece in entry.statements()):
        text = re.sub(r"\([^()]*\)", "", fold(piece.text)) or fold(piece.text)
        starts = {term.start for term in vocabulary().matcher.find(text)}
        verbs = [
            verb for verb in _CHANGES.finditer(text) if verb.end() in starts or text[verb.end() :][:1] in "桂枣姜术"
        ]
        is_cooking = re.search("[煎煮]", text[: verbs[0].start()]) if verbs else True
        if not is_cooking and not re.search("^本云|以其|者,以|所以", text) and re.search("[者若如名]|,[加去]", text):
            found.append(piece)
    return found


def prohibition(names: Sequence[str]) -> re.Pattern[str]:
    """Matches folded text that forbids this formula. The canon shortens 桂枝汤 to 桂枝 when it does."""
    stems = "|".join(re.escape(name.removesuffix("汤")) for name in names)
    forbids = "(?:不[可宜得中]|[勿忌禁]|误)[更复再妄轻]?[与用服行投]?"
    return re.compile(rf"{forbids}(?:{stems})(?:汤|\W|$)|(?:^|\W)(?:{stems})汤?(?:不中与|下咽|本为.*不可与)")


def cautions(lineage: Lineage, entries: Sequence[Piece], snapshot: Snapshot, books: Sequence[Book]) -> list[Piece]:
    """The source's prohibitions first, and then the warnings of later books."""
    names, source = all_names(lineage), lineage.source
    forbids, any_name = prohibition(names), "|".join(map(re.escape, names))
    after_use = re.compile(
        rf"(?<![加去])(?:{any_name})(?:主之)?[。,]\W?(?:若|凡|但)[^。]*(?:{_WARNS.pattern})|凡服(?:{any_name})"
    )
    passages = [*mentions([name_stem(names[0])], snapshot, [source.book]), *mentions(names, snapshot, books)]
    found = []
    for passage in {passage.row: passage for passage in passages}.values():
        text = fold(passage.text)
        if match := forbids.search(text) or after_use.search(text):
            found.append(_around(Piece(passage, *match.span())))
    own = [*pieces(source.recipe.heading, snapshot), *of_itself(entries)]
    found += (piece for part in own for piece in part.statements() if _WARNS.search(fold(piece.text)))
    return sorted(found, key=lambda piece: (piece.passage.book != source.book, piece.passage.book.year))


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
    if passage.clause and len(passage.text) < _LONGEST_EXPLANATION // 2:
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
            passages = islice(snapshot.containing(forbidden.partition("[")[0].partition("|")[0], [book]), 200)
            bans = [p for p in passages if p.clause and re.search(forbidden, fold(p.text))]
            # The short ones state a rule, and the long ones a case.
            shortest = sorted(bans, key=lambda passage: len(passage.text))[:10]
            return method, [Piece(p, 0, len(p.text)) for p in sorted(shortest, key=lambda passage: passage.row)]
    return "", []


def verses(
    name: str, names: Sequence[str], own: Sequence[Piece], snapshot: Snapshot, books: Sequence[Book]
) -> list[Piece]:
    """From the books of verses, and from beside the formula's recipes."""
    shelf = [
        stored.book for stored in snapshot.books if stored.book.genre == "verse" and (not books or stored.book in books)
    ]
    stems = [name_stem(other) for other in names]
    entries = [entry for entry in snapshot.entries([*names, *stems]) if entry.book in shelf]
    entries = [
        entry
        for entry in entries
        if _is_verse(entry.text) and entry.section[-1:] and key(entry.section[-1]) == entry.entry
    ]
    found = [Piece(entry, 0, _verse_end(entry.text)) for entry in entries]
    for passage in {piece.passage.row: piece.passage for piece in own}.values():
        lines = (line for line in _VERSE_LINES.finditer(passage.text) if name_stem(name)[:2] in fold(line[0]))
        found += (Piece(passage, *line.span()) for line in islice(lines, 1))
    return found


def bare_verse(text: str) -> str:
    """Without the notes in brackets. The last character of a name, which the book also brackets, is not sung."""
    while (shorter := re.sub(r"（[^（）]*）|〔[^〔〕]*〕", "", text)) != text:
        text = shorter
    return "".join(re.sub("[（〔].*", "", text).split())


def _is_verse(text: str) -> bool:
    return sum(len(line) == 7 for line in re.split(r"\W+", bare_verse(text))) > 1


def _verse_end(text: str) -> int:
    """After the last line that is sung."""
    sung = bare_verse(text)
    last = re.findall(r"\w{2}\W*$", sung)
    return text.rfind(last[0]) + len(last[0]) if last and last[0] in text else len(text)
