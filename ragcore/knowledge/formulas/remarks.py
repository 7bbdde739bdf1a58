"""What the books add to a recipe: why each drug is in it, and how it is changed."""

import re
from collections.abc import Iterable, Sequence

from ...lexicon.drugs import vocabulary
from ...regex import regex
from ...store import Snapshot
from ...text import bigrams, fold, key
from ...text.doses import DOSE_SIGN
from .endings import end_of_entry
from .lineages import Lineage, core
from .texts import PASSES_ON, Piece

_EXPLAINS = regex(
    "[为之][君臣佐使]|[君臣佐使]以|故[以用]|[者之]也|之[辛甘苦酸咸]|[,之。]以|[辛甘苦酸咸][温寒凉热平]|[补泻散清敛润养][气血肺肝脾肾心火寒热]"
    "|为\\w{1,5}之药|能[引载]"
)
_NO_EXPLANATION = regex(r"[上右]\w{1,3}味|本方[加去除合]|【方歌】|加减法")
_OF_THE_WHOLE = regex(
    r"\W*(?:方论|方解|(?:集[注解]】)?\w{2,3}曰:|按\W?(?:此|本)方|[此本是]方(?![专主]?治)|方中|[^,。]{0,6}(?:立|制)此[方汤])"
)
# Pairs that commentators run together.
_PAIRED = {
    "姜枣": ("生姜", "大枣"),
    "硝黄": ("芒硝", "大黄"),
    "麻桂": ("麻黄", "桂枝"),
    "芩连": ("黄芩", "黄连"),
    "知柏": ("知母", "黄柏"),
    "姜附": ("干姜", "附子"),
    "参芪": ("人参", "黄芪"),
    "参术": ("人参", "白术"),
    "归芍": ("当归", "白芍"),
    "芎归": ("川芎", "当归"),
    "升柴": ("升麻", "柴胡"),
}
_CHANGES = regex("(?<![不勿])[加去减倍除易]入?")
_LONGEST_EXPLANATION, _SHORTEST_ACCOUNT, _MOST_EXPLANATIONS = 220, 30, 4
# What the account of the man who made a formula is worth, in drugs explained.
_BY_ITS_MAKER = 3


def drugs_named(text: str, herbs: Iterable[str]) -> set[str]:
    """Which of a recipe's drugs a text names, in full or by one character, as commentators do (芩、连)."""
    known, folded = vocabulary(), fold(text)
    terms = known.matcher.find(folded)
    found = {term.meaning for term in terms}
    named = {at for term in terms for at in range(term.start, term.end)}
    rest = "".join(character for at, character in enumerate(folded) if at not in named)
    found |= {known.names[c] for c in re.findall(r"\w(?=、)|(?<=、)\w", rest) if c in known.names}
    found |= {herb for pair in bigrams(rest) for herb in _PAIRED.get(pair, ())}
    cores = {core([herb]) for herb in found}
    return {herb for herb in herbs if core([herb]) in cores}


def explanations(lineage: Lineage, entries: Sequence[Piece], herbs: Sequence[str] = ()) -> list[Piece]:
    """The fullest accounts of why the drugs are there; with `herbs`, what is said of those."""
    runs = [run for entry in of_itself(entries) for run in _explaining_runs(entry, lineage, herbs)]
    chosen: list[Piece] = []
    told: set[str] = set()

    def worth(piece: Piece) -> float:
        drugs = drugs_named(piece.text, herbs or lineage.herbs)
        reasons = min(len(_EXPLAINS.findall(fold(piece.text))), 2 if herbs else 6)
        own = _BY_ITS_MAKER * (piece.passage.book == lineage.source.book)
        return len(drugs) + len(drugs - told) + 0.5 * reasons + own - 0.5 * piece.passage.damaged

    while runs and len(chosen) < _MOST_EXPLANATIONS:
        chosen.append(best := max(runs, key=worth))
        told |= drugs_named(best.text, lineage.herbs)
        runs.remove(best)
    return sorted(chosen, key=lambda piece: (piece.passage.book.year, piece.passage.row, piece.start))


def explains(piece: Piece) -> bool:
    return bool(_EXPLAINS.search(text := fold(piece.text)) or re.search("[盖故]|所以", text))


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
        elif is_running and not herbs and piece.end - runs[-1].start <= _LONGEST_EXPLANATION:
            runs[-1] = Piece(piece.passage, runs[-1].start, piece.end)
        elif drugs_named(text, herbs or lineage.herbs) or (not herbs and _is_of_the_whole(text, lineage)):
            runs.append(piece)
            is_running = True
    if herbs:
        return [run for run in runs if _EXPLAINS.search(fold(run.text)) and _is_of_its_drugs(run, lineage)]
    return [run for run in runs if _is_an_account(run, lineage)]


def _is_of_the_whole(text: str, lineage: Lineage) -> bool:
    return bool(_OF_THE_WHOLE.match(text) or re.search(f"[以用]{re.escape(lineage.name)}.*(?:盖|者.*也)", text))


def _is_an_account(run: Piece, lineage: Lineage) -> bool:
    """It gives reasons for two drugs, or goes through more of them at some length, or speaks of the whole."""
    text, drugs = fold(run.text), len(drugs_named(run.text, lineage.herbs))
    if _EXPLAINS.search(text) and (drugs > 1 or "为君" in text):
        return True
    return len(key(text)) > max(_SHORTEST_ACCOUNT, 4 * drugs) and (drugs > 2 or _is_of_the_whole(text, lineage))


def _is_of_its_drugs(run: Piece, lineage: Lineage) -> bool:
    """What is said of a drug among others that are not in the formula is about a change to it."""
    own = {alike for witness in lineage.witnesses for herb in witness.recipe.herbs for alike in core([herb])}
    named = {term.meaning for term in vocabulary().matcher.find(re.sub(r"\(.*", "", fold(run.text)))}
    return 3 * sum(not core([herb]) <= own for herb in named) < max(len(named), 1)


def leading_up(lineage: Lineage, snapshot: Snapshot) -> list[Piece]:
    """A book of clauses explains a formula under the clause that prescribes it, before it gives the drugs."""
    found = []
    for witness in (witness for witness in lineage.witnesses if not witness.book.is_canon):
        own = snapshot.passages([witness.recipe.row])[0]
        before = [
            p for p in snapshot.around(own, 3, 0) if p.section[:-1] == own.section[:-1] or p.section == own.section[:-1]
        ]
        running = False
        for passage in before:
            end = witness.recipe.start if passage.row == own.row else len(passage.text)
            at = fold(passage.text).find(f"{witness.recipe.name}主之", 0, end)
            running |= at >= 0
            if running:
                own_end = end_of_entry(passage, max(at, 0), end, [witness.recipe.name])
                found.append(Piece(passage, max(at, 0), own_end))
                running = own_end == end
    return found


def of_itself(entries: Sequence[Piece]) -> list[Piece]:
    """The entries, each up to where it passes on to the formulas made from this one (本方加某药，名某汤)."""
    found, passed = [], -1
    for piece in entries:
        if piece.passage.row == passed + 1:
            passed += 1
        elif derived := PASSES_ON.search(fold(piece.passage.text), piece.start, piece.end):
            found.append(Piece(piece.passage, piece.start, derived.start()))
            passed = piece.passage.row
        else:
            found.append(piece)
    return found


def _is_terse_change(text: str, verbs: Sequence[re.Match[str]]) -> bool:
    """A finding and its drug with no word between (气虚加人参), which is no direction for the pot."""
    adds = [verb for verb in verbs if verb[0] == "加" and text[max(verb.start() - 2, 0) : verb.start()].isalpha()]
    return bool(adds) and not re.search("[煎煮]|[汤丸散饮]加|故|也", text)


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
        if (
            not is_cooking
            and not re.search("^本云|以其|者,以|所以|亦有加|^\\W*加[姜枣、]+煎|(?:加|名.?)$", text)
            and (re.search("[者若如名]|,[加去]", text) or _is_terse_change(text, verbs))
        ):
            found.append(piece)
    return found
