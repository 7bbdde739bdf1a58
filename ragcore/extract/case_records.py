"""Case records: one patient, what was found, what was given and how it ended, kept together across passages."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from ..books import Passage
from ..books.formulas import is_directions, is_ingredients
from ..books.headings import subject
from ..lexicon.physicians import physician, physicians_in, usual_name
from ..regex import regex
from ..text import Span
from ..text.formula_names import formula_name, formula_spans, is_formula_name, name_key
from .fact import Fact
from .recipes import Place
from .running import Running, sections

LONGEST_RECORD, _LONGEST_NAME = 2400, 12

_PERSON = (
    "妇人|男子|女子|室女|小儿|童子|幼[子女童]|孺子|少[年妇]|老[人妇翁者]|产妇|孕妇|书生|儒者|[人妇男女儿媪叟翁妪童僧婢]"
)
_AGE = (
    r"(?:,?年[近过逾几将方甫约]?[二三四五六七八九十廿\d]{1,3}[岁余旬许时,。]|,方?[一二三四五六七八九十\d]{1,3}岁时?,)"
)
# 一妇人…, 余尝治一衰翁…, 天津李××，年三十二岁…; each where a sentence begins.
_STORY = regex(
    r"(?<![^\n。】: ])(?:又如?[:,]?)?(?:"
    rf"(?P<doctor>[^\W一]{{0,5}}?)(?:[尝曾昔]?[治诊见])?(?P<someone>一(?:[^\W一切般二三日名方法云由宿因岁]{{1,2}}?)??(?:{_PERSON}))(?![参之身中以一独为所])"
    rf"|(?:[^\W一]{{0,4}}治)?(?!妇人|男子|女子|\w*[岁至每服凡若])(?P<named>[\w×]{{1,14}}?{_AGE})"
    r"|[予余愚][尝曾昔]?治(?![此是斯之病法]|伤寒|\w{0,6}[证症病],)(?P<treated>\w{2,8})"
    r"|(?P<kin>(?:外甥|[族堂表]?[侄弟兄叔]|友人|门人)[\w×]{0,4}),(?=[素病患因得]))"
)
_MAY_TELL = regex(r"一\w?[妇男女人儿媪叟翁妪童僧婢少老]|[予余愚][尝曾昔]?治|年\w?[二三四五六七八九\d][十旬\d]|附案")
# What may stand before 一人: a time, a place, or who tells it. Anything else makes it "one man" in an argument.
_LEADS_TO_PATIENT = regex(r"|.*[治诊见有]|.*[年春夏秋冬月邑乡村郡城门]|[昔近]|邻\w?|族\w?|本\w|奉天|天津")
# A casebook opens each case with a surname or a kinsman, and a space: 严（二十） 胃痛半年。
_CASEBOOK = regex(
    r"^(?!又|按|.[评按]|附记|帮助|说明)([^\W\d]{1,3}(?: ?\([^()\n钱两分枚]{1,8}\))?) (?=[^ \n]{2,40}[。,]|\w{1,4}岁)",
    re.M,
)
_DATED = regex(
    r"[甲乙丙丁戊己庚辛壬癸][子丑寅卯辰巳午未申酉戌亥][年岁春夏秋冬正一二三四五六七八九十]\w{0,8}[, ](\w{1,12})", re.M
)
_CASE_HEADING = regex("[医脉验治]案|治验|所治病")
_TREATS = regex(
    r"[用投与服予拟宜议进以][^,。]{0,14}[汤丸散饮丹膏煎剂药末方]|[钱两分]\)|[针灸刺](?!可)|处方|遂用|治以|投以|[乃遂令俾][以与用服]"
)
_ENDS = regex(
    r"(?<![不未难无罔少稍可能救必当望])(?:[愈痊瘥瘳](?![者甚])|[而遂即乃得始渐顿]+[安止消平苏效解退定]|除根|如[常故失初]|而[康起]|[而遂果竟][死殁卒殂]|不[起救]|霍然)"
)
_GOES_ON = regex(
    r"又[ ,(]|[初一二三四五六七八九十廿复再]{1,3}[诊日] ?"
    r"|病因|证候|诊断|处方|效果|方解|共[煎药]|后|次[日早]|[翌越]|再|遂|乃|继|至|[予余愚][曰诊]"
)
_CURED = regex("(?<![不未难可能救必当望])[愈痊瘥瘳]|而[安死殁]")
_IN_VAIN = regex("[不罔无][效应愈]|误|医者|[前他众]医|[益愈更][甚剧]|自服")
# A record whose parts have labels runs to the last of them.
_FIRST_PARTS, _LAST_PART = ("病因", "证候"), "效果"


class CaseRecord(Fact, frozen=True, array_like=True, gc=False):
    physician: str
    patient: str
    # The whole record. The first is the fact's own span.
    pieces: tuple[Place, ...]
    # The formulas that it names or, where it says only 此汤, the one under which it stands.
    formulas: tuple[str, ...]
    # Where each part stands in the pieces' text, joined by line breaks. A casebook seldom gives the outcome.
    findings: Span
    prescription: Span
    outcome: Span

    def terms(self) -> Iterable[str]:
        return {self.physician, *self.formulas, *(row_term(piece.row) for piece in self.pieces)}


def row_term(row: int) -> str:
    """What finds the facts that run through a passage, wherever they began."""
    return f"@{row}"


class _Opening(Struct, frozen=True):
    start: int
    patient: str
    # Whether its place alone shows it to be a case. A story must also tell of a treatment and how it ended.
    certain: bool = False
    doctor: str = ""


def case_records(passages: Sequence[Passage], facts: Sequence[Fact]) -> Iterator[CaseRecord]:
    for section in sections(passages):
        book = section[0].book
        casebook = book.genre == "cases" or bool(_CASE_HEADING.search(section[0].heading))
        if book.is_canon or not (casebook or any(_MAY_TELL.search(passage.key) for passage in section)):
            continue
        running = Running(section)
        openings = _openings(running, casebook)
        limits = [*(opening.start for opening in openings[1:]), len(running.text)]
        for opening, limit in zip(openings, limits, strict=False):
            if record := _read(running, opening, min(limit, opening.start + LONGEST_RECORD)):
                yield record


def record_from(running: Running, start: int) -> CaseRecord | None:
    """A story that opens in no usual way, once it is known to begin at `start`."""
    patient = running.text[start : start + _LONGEST_NAME].split("，")[0]
    following = [opening.start for opening in _openings(running, False) if opening.start > start + _LONGEST_NAME]
    return _read(running, _Opening(start, patient), min([*following, len(running.text), start + LONGEST_RECORD // 3]))


def _openings(running: Running, casebook: bool) -> list[_Opening]:
    text, found = running.folded, {}
    for match in _STORY.finditer(text):
        patient = next(name for name in ("someone", "named", "treated", "kin") if match[name])
        before = text[match.start() : match.start(patient)].lstrip("又如:,")
        if patient == "someone" and not (_LEADS_TO_PATIENT.fullmatch(before) or physician(before)):
            continue
        doctors = physicians_in(before)
        words = running.text[slice(*match.span(patient))].strip("，,。")
        at_line_start = text[match.start() - 1 : match.start()] in ("", "\n")
        found[match.start()] = _Opening(
            match.start(), words, casebook and at_line_start, doctors[0].name if doctors else ""
        )
    for match in (*_CASEBOOK.finditer(text), *_DATED.finditer(text)) if casebook else ():
        if not is_formula_name(match[1]) and not _GOES_ON.match(match[0]):
            found[match.start()] = _Opening(match.start(), running.text[slice(*match.span(1))], certain=True)
    return [found[start] for start in sorted(found)]


def _read(running: Running, opening: _Opening, limit: int) -> CaseRecord | None:
    start = opening.start
    pieces = running.pieces(start, _end(running, opening, limit))
    text = running.folded[start : running.starts[pieces[-1].row - running.passages[0].row] + pieces[-1].end]
    prescription = _prescription(text)
    endings = list(_ENDS.finditer(text, prescription[0])) if prescription else []
    # A story with no word for its end is a case all the same, if the teller examined the patient.
    if not prescription or not (endings or opening.certain or "诊" in text):
        return None
    # In a casebook's notes 安 and 止 are hopes, unless they follow the drugs.
    endings = [ending for ending in endings if not opening.certain or ending.start() > prescription[0] + 3]
    outcome = _phrase_at(text, endings[-1].start()) if endings else (0, 0)
    if (label := text.rfind(f"\n{_LAST_PART}")) >= 0:
        outcome = _sentence_at(text, label + 1)
    formulas = [name_key(text[first:last]) for first, last in formula_spans(text)]
    if re.search("此[汤方丸散丹]|[本原]方", text) and (own := _formula_above(running.passage_at(start))):
        formulas.append(own)
    first = pieces[0]
    doctor = opening.doctor or usual_name(running.passages[0].book.author)
    return CaseRecord(
        first.row, first.start, first.end, doctor, opening.patient, pieces,
        tuple(dict.fromkeys(formulas)), (0, prescription[0]), prescription, outcome,
    )  # fmt: skip


def _end(running: Running, opening: _Opening, limit: int) -> int:
    """The end of the line that closes the record, unless the next line goes on with it."""
    text, end = running.folded, opening.start
    treated = closed = labelled = False
    for start, stop in running.lines(opening.start, limit):
        line = text[start:stop]
        is_recipe = is_ingredients(running.text[start:stop]) or is_directions(line)
        opens_entry = start > opening.start and start in running.starts and running.passage_at(start).entry
        if line.startswith(("〔", "【")) and start > opening.start:
            break
        if (closed or (opens_entry and not opening.certain)) and not is_recipe and not _GOES_ON.match(line):
            break
        end = stop
        if line.startswith(_LAST_PART):
            break
        treatment = _TREATS.search(line)
        since = 0 if treated else treatment.end() if treatment else None
        ended = _CURED.search(line) if since is None else _ENDS.search(line, since)
        treated = treated or is_recipe or bool(treatment)
        names_remedy = len(line) < 40 and bool(formula_spans(line))
        labelled = labelled or line.startswith(_FIRST_PARTS)
        # A long paragraph is cut into passages, so there a passing 痛止 is no end.
        if ended and running.is_cut_at(stop + 1):
            ended = _CURED.search(line, ended.start())
        closed = not labelled and (bool(ended) or (opening.certain and (is_recipe or names_remedy)))
    return end


def _prescription(text: str) -> Span | None:
    """The first list of drugs or, where there is none, the first sentence that gives something and not in vain."""
    offset = 0
    for number, line in enumerate(text.split("\n")):
        if line.startswith("处方") or (
            number and line.count(" ") > 1 and is_ingredients(line.replace("(", "（").replace(")", "）"))
        ):
            return offset, offset + len(line)
        offset += len(line) + 1
    places = sorted(
        [*(match.start() for match in _TREATS.finditer(text)), *(start for start, _ in formula_spans(text))]
    )
    given = [(max(text.rfind(mark, 0, at) for mark in "。,;\n") + 1, _sentence_at(text, at)[1]) for at in places]
    helping = (
        (start, end) for start, end in given if not _IN_VAIN.search(text, max(start - 14, 0), min(start + 30, end))
    )
    return next(helping, given[0] if given else None)


def _phrase_at(text: str, offset: int) -> Span:
    start, end = _sentence_at(text, offset)
    return max(text.rfind(",", start, offset) + 1, start), stop if (stop := text.find(",", offset, end)) > 0 else end


def _sentence_at(text: str, offset: int) -> Span:
    start = max(text.rfind(mark, 0, offset) for mark in "。\n") + 1
    ends = [end + (mark == "。") for mark in "。\n" if (end := text.find(mark, offset)) >= 0]
    return start, min(ends, default=len(text))


def _formula_above(passage: Passage) -> str | None:
    name = formula_name(subject(passage.section[-1])) if passage.section else None
    return name and name_key(name)
