"""The formulas that fit a case, and those that follow another."""

from collections.abc import Iterable, Iterator, Sequence

from ..knowledge.cases.case import Case
from ..knowledge.cases.matching import SURE, Match, Matching
from ..knowledge.cases.sequels import LikeCase
from ..lexicon.findings import everyday_name, read_findings
from ..lexicon.vocabulary import vocabulary
from ..notes import Note
from ..text import key
from .credit import listed, quoted
from .draft import CitedMatch, Claim, Draft, Fit, Quote

# How sure the matcher must be of its candidates to call them an answer at all.
_PARTIAL = 0.45
_FEWEST_SIGNS = 3
_MOST_LISTED = 4
_USAGE = Note("usage", "证型和“今说”依据今天教材的用法（由模型整理），不是古籍原文。")
WITHHELD = Note("withheld", "另有更相近的方子含毒药或不适合这种情况，没有列出。")


def lay_out_matching(matching: Matching, like: LikeCase | None, is_learned: bool) -> Draft:
    """`is_learned` says that the asker writes as a clinician does, and needs no everyday names."""
    case, matches = matching.case, matching.matches
    if not matches:
        return Draft()
    words = Words(is_learned)
    has_enough = len(case.findings.signs) >= _FEWEST_SIGNS or len(case.findings.present) > _FEWEST_SIGNS
    fit: Fit = "direct" if matching.confidence >= SURE and has_enough else "partial"
    summary = _verdict(matching, has_enough)
    if fit != "direct" and matching.deciding:
        summary += f"若能补充有没有{words.of(matching.deciding)}，会更好分辨。"
    claims = list(_claims(case, matches, words))
    if like:
        quotes = quoted(like.stretches, speaker=like.record.physician)
        claims.append(Claim(quotes, heading=f"用{matches[0].formula}的相似医案"))
    return Draft(
        tuple(claims),
        f"{summary}这不是诊断。\n{_understood(case, words)}",
        notes=(*[_USAGE] * any(match.picture for match in matches), *[WITHHELD] * matching.withheld),
        fit=fit if matching.confidence >= _PARTIAL else "related",
        matches=tuple(cited(case, match) for match in matches),
    )


def lay_out_sequels(taken: str, case: Case, matches: Sequence[Match]) -> Draft:
    if case.findings.signs:
        summary = f"服{taken}之后出现所述情形，书中用{matches[0].formula}。这不是诊断。"
    else:
        summary = f"服{taken}之后用什么，要看当时的证候；书中接着用的有{listed(m.formula for m in matches)}。"
    claims = _claims(case, matches, Words(is_learned=True))
    return Draft(tuple(claims), summary, matches=tuple(cited(case, match) for match in matches))


class Words:
    """Findings by their learned or their everyday names."""

    def __init__(self, is_learned: bool) -> None:
        self.is_learned = is_learned

    def of(self, names: Iterable[str], most: int = 0) -> str:
        return listed(list(map(self._name, names))[: most or None])

    def _name(self, name: str) -> str:
        if name not in vocabulary().findings:
            # A denial, as `Case.opposed` writes it.
            return name if self.is_learned else f"没有{everyday_name(name[1:])}"
        return name if self.is_learned else everyday_name(name)


def _verdict(matching: Matching, has_enough: bool) -> str:
    first, *others = matching.matches
    if not has_enough or matching.confidence < _PARTIAL:
        return f"所述还不足以分辨，暂时较接近的是{listed(match.formula for match in matching.matches)}。"
    pattern = first.picture and first.picture.pattern
    verdict = f"所述与{first.formula}最相近" + (f"，像是{pattern.name}（{pattern.plain}）" if pattern else "")
    verdict += f"；其次是{listed(match.formula for match in others)}。" if others else "。"
    lacking = matching.not_in_library
    return verdict + f"今天的教材多用{lacking}，书库中没有此方。" * bool(lacking)


def _understood(case: Case, words: Words) -> str:
    denied = f"；没有：{words.of(case.findings.denied)}" * bool(case.findings.denied)
    return f"读到的表现：{words.of(case.findings.narrowest)}{denied}。"


def _claims(case: Case, matches: Sequence[Match], words: Words) -> Iterator[Claim]:
    for number, match in enumerate(matches, 1):
        quoted_too = case.shared(match.clause.findings)
        today = [name for name in case.shared(match.findings) if name not in vocabulary().with_kinds(quoted_too)]
        # The first is told from the second, and each other from the first.
        rival = matches[0] if number > 1 else matches[min(1, len(matches) - 1)]
        theirs = vocabulary().with_kinds(rival.findings.present)
        apart = [name for name in case.lacking(match.findings) if name not in theirs]
        lines = (
            {"与原文相符": words.of(quoted_too), "与今说相符": words.of(today)},
            {
                "相反": words.of(_opposed(case, match)),
                "原文另有": words.of(_also_quoted(case, match), _MOST_LISTED) if case.present else "",
                f"区别于{rival.formula}": words.of(apart, _MOST_LISTED - 1) if match.picture else "",
            },
        )
        remarks = ("；".join(f"{label}：{told}" for label, told in line.items() if told) for line in lines)
        yield Claim(
            (quote_of(match),),
            heading=f"{number} {title(match, words.is_learned)}",
            remarks=tuple(filter(None, remarks)),
        )


def _also_quoted(case: Case, match: Match) -> list[str]:
    """Only the signs that a reader can see there, by name or by its telling character (渴). Others were inferred."""
    text = key(match.clause.whole_sentences)
    return [
        name
        for name in case.lacking(match.clause.findings)
        if name in text or any(letter in text and name in read_findings(letter).present for letter in name)
    ]


def title(match: Match, with_partners: bool = False) -> str:
    """A formula's partners have not been screened, so they are named only to a clinician."""
    if not match.picture:
        return match.formula
    given = match.picture.first if with_partners and match.formula in match.picture.first else ()
    partners = [name for name in given if name != match.formula]
    return f"{match.formula} · {match.picture.pattern.name}" + f"（今常与{listed(partners)}合用）" * bool(partners)


def quote_of(match: Match) -> Quote:
    clause = match.clause
    return Quote(clause.passage, clause.whole_sentences, about="" if clause.names_formula else match.formula)


def _opposed(case: Case, match: Match) -> list[str]:
    return list(dict.fromkeys([*case.opposed(match.clause.findings), *case.opposed(match.findings)]))


def cited(case: Case, match: Match) -> CitedMatch:
    matched = tuple(dict.fromkeys([*case.shared(match.clause.findings), *case.shared(match.findings)]))
    unmatched = tuple(case.lacking(match.clause.findings))
    return CitedMatch(match.formula, quote_of(match), matched, unmatched, tuple(_opposed(case, match)))
