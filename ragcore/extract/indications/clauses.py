"""Clauses that name a formula: which findings belong to it, and what is done with it."""

import re
from collections.abc import Iterator

from ...lexicon.findings import Findings, read_folded
from ...lexicon.matcher import Terms
from ...lexicon.vocabulary import CONTEXT_GROUPS, vocabulary
from ...regex import regex
from ...text import Span
from ...text.formula_names import formula_spans, name_key
from .model import Indication, Role

LONGEST_CLAUSE = 140
_LONGEST_TAIL = 30
# A book that ends every phrase with a full stop has sentences shorter than this.
_SHORTEST_SENTENCE = 9

_FORBIDS_BEFORE = regex(r"(?:不可|不宜|不得|不当|不中|勿|忌|禁|无须|不必)[更复再妄轻]?[与服用行投以]?$")
_FORBIDS_AFTER = regex(r",?(?:不中与|不可[与服用]|非所宜)")
_TOOK_BEFORE = regex(r"(?:[服与得投用进]|^)$")
_TOOK_AFTER = regex(r"[^,。治产见 ]{0,3}(?:后|已,|[而,]?(?:不[应效愈瘥差解止]|无效|未[效愈]))")
_TOOK_FIRST = regex(r"(?:^|[,。\n、])[初已既若]?服$")
_TREATS_AFTER = regex(r"方?[ ,:。]?[主专通]?治(?![之也。,])")
# The formula is being discussed, or is only the vehicle of another.
_DISCUSSED_AFTER = regex(r"[证症中内之者则所]|[是乃为即亦](?![可主])|.?见|.?方见|[送调吞]?下")
_DISCUSSED_BEFORE = regex(r"(?:[即名曰于较非如]|本方|此)$")
_ALTERNATIVE = regex(r"[^者。;\n]{0,2}[,。、]?(?:或|及|并|合|兼|次|再)?[用以服与宜]?")
_TAIL = regex(rf"[^。;\n]{{0,{_LONGEST_TAIL}}}[。;]|[^,。;\n]{{0,{_LONGEST_TAIL}}}")
_PRESCRIBES = regex(r"主之|[宜与][^,。]{2,12}[汤丸散]")
_NO_NAME = regex("^.?$|[以亦皆并当则而也先后再更仲东丹河钱氏方]")
_PILLS_COUNTED = regex("服?[一二三四五六七八九十百]*[十百][一二三四五六七八九]?丸")
_STOPS = regex(r"[。;\n?!]+[”」』)]?|(?<!\d)\.")


def is_telling(findings: Findings) -> bool:
    known = vocabulary().findings
    return any(known[name].group not in CONTEXT_GROUPS for name in findings.present)


def clause_indications(row: int, text: str, formulas: Terms[str]) -> Iterator[Indication]:
    """`text` is folded. Each formula takes the findings between the one before it and itself."""
    mentions = _mentions(text, formulas)
    free, after, last = 0, "", None
    for index, (start, end) in enumerate(mentions):
        name = name_key(text[start:end])
        limit = mentions[index + 1][0] if index + 1 < len(mentions) else len(text)
        role = _role(text, start, end, has_next="。" not in text[end:limit] and limit < len(text))
        tail = _TAIL.match(text, end)
        stop = tail.end() if tail else end
        if role == "taken":
            first = _opening(text, free, start)
            ending = _STOPS.search(text, end)
            close = min(ending.end() if ending else len(text), limit, end + LONGEST_CLAUSE)
            if is_telling(findings := read_folded(text[end:close])):
                yield Indication(row, first, close, (name,), role, *findings)
            free, after, last = first, name, None
            continue
        if role and _TREATS_AFTER.match(text, end):
            ending = _STOPS.search(text, end + 2, end + LONGEST_CLAUSE)
            first, stop = start, min(ending.end(), limit) if ending else stop
            findings = read_folded(text[end:stop])
        elif last and _ALTERNATIVE.fullmatch(text, mentions[index - 1][1], start):
            first, findings = last.start, last.findings
        else:
            first = _opening(text, free, start)
            line = text.rfind("\n", 0, start) + 1
            # A clause that ends in 主之 is one statement, however many sentences it has.
            if (
                text.startswith("主之", end)
                and line >= max(free, start - LONGEST_CLAUSE)
                and "主之" not in text[line:start]
            ):
                first = line
            findings = read_folded(text[first:start]) if role else Findings()
        last = None
        if role and is_telling(findings):
            earlier = after if first <= mentions[index - 1][0] else ""
            last = Indication(row, first, first + len(text[first:stop].rstrip()), (name,), role, *findings, earlier)
            yield last
        free, after = stop if stop <= limit else _phrase_end(text, end, limit), ""


def _mentions(text: str, formulas: Terms[str]) -> list[Span]:
    """The known names, and any other that is plainly prescribed."""
    spans = [(term.start, term.end) for term in formulas.find(text)]
    for cue in _PRESCRIBES.finditer(text):
        first = max(cue.start() - 16, 0) if cue[0] == "主之" else cue.start()
        for start, end in formula_spans(text[first : cue.end() + 1]):
            if start or not first or not text[first - 1].isalnum():
                start, end = start + first, end + first
                inner = [span for span in spans if span[0] < end and span[1] > start]
                # 桂枝去芍药加附子汤 holds 附子汤, and is another formula.
                if not inner or (len(inner) == 1 and _is_part_of_name(text[start : inner[0][0]])):
                    spans = [span for span in spans if span not in inner] + [(start, end)]
    return sorted(span for span in spans if not _PILLS_COUNTED.fullmatch(text, *span))


def _is_part_of_name(words: str) -> bool:
    """厚朴 before 麻黄汤 is; the end of the findings, or 亦以, is not."""
    return bool(re.search("[加去]", words)) or not (_NO_NAME.search(words) or any(read_folded(words)))


def _role(text: str, start: int, end: int, has_next: bool) -> Role | None:
    before = text[max(start - 5, 0) : start]
    if _FORBIDS_BEFORE.search(before) or _FORBIDS_AFTER.match(text, end):
        return "forbidden"
    if (_TOOK_BEFORE.search(before) and _TOOK_AFTER.match(text, end)) or (
        has_next and text[end] == "," and _TOOK_FIRST.search(before) and "者" not in before
    ):
        return "taken"
    return None if _DISCUSSED_AFTER.match(text, end) or _DISCUSSED_BEFORE.search(before) else "prescribed"


def _opening(text: str, free: int, name: int) -> int:
    """Where the words begin that lead up to a name: its sentence, or more if that is only 宜某汤."""
    floor = max(free, text.rfind("\n", 0, name) + 1, name - LONGEST_CLAUSE)
    starts = [stop.end() for stop in _STOPS.finditer(text, floor, name)]
    if floor == name - LONGEST_CLAUSE and not starts:
        return max(text.find(",", floor, name) + 1, floor)
    first, following = name, name
    for start in [*reversed(starts), floor]:
        # Short phrases are gathered up. After a full sentence with findings, the clause is whole.
        if name - first >= _SHORTEST_SENTENCE and following - first >= _SHORTEST_SENTENCE and "," in text[first:name]:
            if is_telling(read_folded(text[first:name])) or name - first > LONGEST_CLAUSE // 3:
                break
        elif name - first > LONGEST_CLAUSE // 3:
            break
        first, following = start, first
    while first < name and not text[first].isalnum() and text[first] not in "《(【":
        first += 1
    return first


def _phrase_end(text: str, end: int, limit: int) -> int:
    """After 主之, or else at the name's own end."""
    return end + 2 if text.startswith("主之", end) and end + 2 <= limit else end
