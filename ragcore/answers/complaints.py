"""One complaint as a teacher would set it out: its main kinds, how each is recognised, and the books' words."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..knowledge.cases.complaints import FEWEST_KINDS, Kinds, telling_signs
from ..knowledge.cases.matching import Match
from ..notes import Note
from ..question.intent import Topic
from ..search.gaps import Gap
from .cases import Words, cited, quote_of, title
from .credit import listed
from .draft import Claim, Draft, Row, Table
from .summaries import explain_terms

_MOST_TELLING, _MOST_USUAL = 4, 4
_USAGE = Note("usage", "表中的分型和辨认要点依据今天教材的用法（由模型整理），不是古籍原文。")


def lay_out_kinds(topic: Topic, kinds: Kinds) -> Draft:
    matches, rows = kinds.matches, _rows(kinds.matches)
    claims = tuple(Claim((quote_of(match),), heading=title(match)) for match in matches)
    fitting = tuple(cited(kinds.case, match) for match in matches if kinds.is_sorted)
    summary = explain_terms(topic, [match.clause.passage for match in matches])
    # Where the books have few formulas for it, their account of it is searched for as well.
    gaps = (_cause(topic),) * (len(matches) < FEWEST_KINDS)
    if len(matches) == 1:
        summary += f"与所述较像的情形，书中用{matches[0].formula}。"
        return Draft(claims, summary, matches=fitting, gaps=(*gaps, Gap("别的治法", f"{topic.terms[0]}怎么治")))
    if len(rows) < 2:
        summary += f"书中按不同的表现，用{listed(match.formula for match in matches)}。"
        return Draft(claims, summary, matches=fitting, gaps=gaps)
    evidence = Words(is_learned=False).of(kinds.evidence)
    likeliest = f"；从“{evidence}”看，较像第一种（{matches[0].formula}）" * bool(evidence and matches[0].picture)
    summary += f"{topic.name}常见的有下面几种，各有各的方{likeliest}。说出还有哪些表现，可以再细分。"
    table = Table({"kind": "类型", "signs": "怎样辨认", "formula": "方"}, rows)
    return Draft(claims, summary, notes=(_USAGE,), table=table, matches=fitting, gaps=gaps)


def lay_out_causes(topic: Topic, kinds: Kinds) -> Draft:
    """The same kinds for someone who asks why, and not what to take."""
    patterns = [(match, match.picture.pattern) for match in kinds.matches if match.picture]
    if len(patterns) < FEWEST_KINDS:
        return Draft()
    summary = explain_terms(topic, [match.clause.passage for match, _ in patterns])
    return Draft(
        tuple(Claim((quote_of(match),), heading=pattern.name) for match, pattern in patterns[:FEWEST_KINDS]),
        f"{summary}中医看{topic.name}，常见的原因有下面几种，要凭别的表现来分。",
        notes=(_USAGE,),
        table=Table({"kind": "原因", "signs": "怎样辨认"}, _rows(kinds.matches, with_formula=False)),
        gaps=(_cause(topic),),
    )


def with_usual_kinds(draft: Draft, kinds: Kinds) -> Draft:
    """Where no table could be made from the books, one sentence still says what is held to cause the complaint."""
    patterns = list(dict.fromkeys(picture.pattern for picture in kinds.usual))[:_MOST_USUAL]
    if not draft or draft.table or len(patterns) < 2:
        return draft
    named = "；".join(f"{pattern.name}（{pattern.plain}）" for pattern in patterns)
    return replace(draft, summary=f"{draft.summary}\n今天的教材讲的常见原因（由模型整理）：{named}。")


def _cause(topic: Topic) -> Gap:
    return Gap("病因", f"{topic.terms[0]}的病因")


def _rows(matches: Sequence[Match], with_formula: bool = True) -> tuple[Row, ...]:
    """A formula that today's tables do not have for the complaint is only quoted."""
    words = Words(is_learned=False)
    return tuple(
        Row(
            {"kind": match.picture.pattern.plain, "signs": words.of(telling_signs(match, matches, _MOST_TELLING))}
            | ({"formula": match.formula} if with_formula else {}),
            (match.clause.passage,),
        )
        for match in matches
        if match.picture
    )
