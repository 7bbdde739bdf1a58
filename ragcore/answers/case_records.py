"""Case records, each whole."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..knowledge.case_records import Case
from ..knowledge.stretches import size
from ..question.remedies import herbs_in
from ..regex import regex
from ..text import Span, fold, squeeze
from ..text.formula_names import formula_spans
from .credit import listed, quoted, titled
from .draft import Claim, Draft

_MOST_CASES, _ROOM = 3, 600
# A record must have this much of a story that is told in the question, and the next must be nearly as good.
_SAME_STORY, _NEARLY = 0.22, 0.8
_CLEAR, _HALF_THE_TOPICS, _LONGEST_PART = 0.3, 0.5, 18
_ONLY_A_VERB = regex("[不未消发解涣走即自渐][散饮]$")
# A treatment that is denied, or is another doctor's, and the words after one that failed.
_NOT_HIS = regex("^[非不未勿莫误]|^(?:[前他诸众某]?医者?|[前曾屡迭历])(?:[用投与以服进]|治以)|不[可宜敢][用与投服]")
_FAILED = regex("[^。]{0,12}(?:不见?效|[无罔]效|不应|[益愈转更反][甚剧]|随止随发)")
_AFTER_IT = 20


def lay_out_cases(cases: Sequence[Case], subject: str, is_told: bool) -> Draft:
    """`is_told` says that the question describes one case, and does not only name a complaint or a formula."""
    fitting = [case for case in cases if case.on_topic or case.share >= _SAME_STORY * (0.5 if is_told else 2)]
    if not (fitting or (cases and cases[0].score >= _HALF_THE_TOPICS)):
        return Draft()
    best, *others = fitting or cases
    shown = [best]
    # Everyday words share little with a record, so one that stands well clear of the rest is the one meant.
    stands_out = (
        best.on_topic and best.share > _SAME_STORY / 2 and all(best.score > c.score + _CLEAR for c in others[:1])
    )
    is_found = bool(fitting) and (best.share >= _SAME_STORY or stands_out if is_told else best.on_topic)
    for case in others:
        fits = size(stretch for other in (*shown, case) for stretch in other.stretches) <= _ROOM
        near = case.score >= _NEARLY * best.score and (not is_told or case.share >= _NEARLY * best.share)
        if len(shown) < _MOST_CASES and fits and (near or not is_found):
            shown.append(case)
    doctors = listed(case.record.physician for case in shown if case.record.physician)
    books = listed(titled(case.stretches[0].book) for case in shown)
    summary = f"以下是{doctors}{f'有关{subject}' * bool(subject)}的医案 {len(shown)} 则，录自{books}。"
    if not is_found:
        return Draft(tuple(map(_claim, shown)), "不能确定哪一则是所问的。" + summary, fit="partial")
    return Draft(tuple(map(_claim, shown)), summary)


def _claim(case: Case) -> Claim:
    record, passage = case.record, case.stretches[0].passage
    given = _short(case, record.prescription)
    # 孺子苦服药 has the words of a treatment, but names none.
    formulas = [fold(given)[start:end] for start, end in formula_spans(fold(given))]
    # 抱怀不散 only looks like a formula.
    is_named = herbs_in(given) or any(not _ONLY_A_VERB.search(name) for name in formulas)
    heading = " · ".join(filter(None, [record.physician, *passage.section[-1:], record.patient]))
    claim = Claim(quoted(case.stretches, speaker=record.physician), heading=heading)
    if is_named and _is_not_the_cure(case):
        # Nor is what followed it the end of the case.
        return claim
    parts = [f"处治：{given}"] if is_named else []
    outcome = _short(case, record.outcome)
    # 此妇愈后 only leads to something else, and a treatment's own sentence may already tell how it ended.
    # That no ending was read does not show that the record has none, so nothing is said of it.
    if record.outcome[1] and not (outcome.endswith("后") or (is_named and outcome in given)):
        parts.append(f"结果：{outcome}")
    return replace(claim, remarks=("；".join(parts),) * bool(parts))


def _is_not_the_cure(case: Case) -> bool:
    start, end = case.record.prescription
    given, after = fold(case.part((start, end))).strip(), fold(case.part((end, end + _AFTER_IT)))
    return bool(_NOT_HIS.search(given) or _FAILED.match(after))


def _short(case: Case, span: Span) -> str:
    text = squeeze(case.part(span)).removeprefix("处方").removeprefix("效果").strip("。 ")
    cut = max(text.rfind(mark, 0, _LONGEST_PART + 1) for mark in "，；、 ")
    return text if len(text) <= _LONGEST_PART else f"{text[: cut if cut > 0 else _LONGEST_PART]}……"
