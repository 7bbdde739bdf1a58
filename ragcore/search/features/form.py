"""What sort of sentence it is, whatever its subject."""

import re

import numpy as np

from ...compiled import compiled
from ...lexicon.famous import famous_lines
from ...question.intent import Intent, Kind
from ...regex import regex
from ...store import Snapshot
from ...text import key
from ..sentences import Features, Floats, Sentences, runs

_MOST_LOOKED_UP, _FAMOUS_CHARS, _MOST_FAMOUS = 20, 9, 12
_FORMS = {
    "prescribes": regex("主之|[宜用服与].{1,8}?[汤丸散饮丹]|治法|法当"),
    "explains": regex("由|所致|所生|故令|故[^曰]|盖|乃|者.{2,20}?也"),
    "defines": regex("名曰|名为|谓之|是谓|此为|之为病|之状"),
    "doses": regex("[一二三四五六半][两钱分枚]"),
    "refers": regex("见.{0,3}[卷门条]|方见|俱见|见[前上]"),
    "tells a case": regex("一[人妇男儿女]|年.{1,3}岁"),
}
# How the books say what each kind of question asks for.
_WORDING = {
    Kind.RATIONALE: "[为之][君臣佐使]|故[以用]|之[辛甘苦酸咸]|所以|[用加].{1,4}者|妙在|取其|方中",
    Kind.MODIFICATION: "[者若].{0,9}?[加去]|本方[加去除合]|名.{2,7}?[汤丸散]|[加去].{1,7}?汤主之",
    Kind.CAUTION: "[忌禁勿]|不[可宜得中][服用与下汗攻发吐灸过]|非所宜|慎",
    Kind.COMMENTARY: "按|[误谬]|非也|不知|盖|此言|者.{2,20}?也|当[作是]",
    Kind.CASE_RECORD: "一[人妇男儿女少老媪叟]|年.{1,3}[岁旬余]|[予余愚][尝曾]?[治诊]|而[愈安]|[全痊遂]愈",
    Kind.COMPARISON: "名[曰为]|谓之|此为|者.{2,20}?也|不同|[异辨别]|主之",
    Kind.NEXT_STEP: "不[差瘥解止愈]|[服与].{2,7}?汤[已后]?|主之|[更复][与作]",
    Kind.CLOSED_SET: "[一二三四五六][曰者]|有[三四五六七八九]|[三四五六七八九]种",
    Kind.POINTS: "[针灸刺穴]|主之",
}


def form(sentences: Sentences) -> Features:
    features: Features = {}
    for name, pattern in _FORMS.items():
        starts = [match.start() for match in pattern.finditer(sentences.text)]
        features[name] = np.bincount(sentences.sentence_at[starts], minlength=len(sentences)).clip(max=2) / 2
    ends = zip(sentences.owner.tolist(), sentences.spans, strict=True)
    asks = np.array([sentences.passages[owner].text[end - 1] in "？?" for owner, (_, end) in ends], np.float32)
    echoed, borrowed = sentences.echoes()
    return features | {
        "asks": asks,
        "replies": sentences.shifted(asks, -1),
        "length": np.log(sentences.lengths) / 3,
        "place": np.log1p(np.arange(len(sentences)) - sentences.firsts[sentences.owner]) / 2,
        "echoed": echoed,
        "borrowed": borrowed,
    }


def as_asked(intent: Intent, sentences: Sentences) -> Features:
    starts = [match.start() for match in re.finditer(_WORDING.get(intent.kind, "(?!)"), sentences.text)]
    count = np.bincount(sentences.sentence_at[starts], minlength=len(sentences)).astype(np.float32)
    return {
        "as asked": count.clip(max=2) / 2,
        "as asked before": sentences.shifted(count, -1).clip(max=2) / 2,
        "as asked in passage": np.log1p(np.add.reduceat(count, sentences.firsts))[sentences.owner] / 2,
    }


def well_known(sentences: Sentences) -> Features:
    """A broad question has a hundred answers, and wants the one that is taught."""
    count = sentences.count_runs(np.frombuffer(_famous_runs(), np.uint32))
    return {
        "well known": count / sentences.lengths,
        "well-known words": np.log1p(count) / 2,
        "well known in passage": np.log1p(sentences.best_of_passage(count)) / 2,
    }


@compiled
def _famous_runs() -> bytes:
    return np.unique(runs("".join(key(line) for line, _ in famous_lines()))).tobytes()


def fame(sentences: Sentences, promise: Floats, snapshot: Snapshot) -> Floats:
    """How often the library repeats the most promising sentences of the canon: a sign of the classic statement."""
    fame = np.zeros(len(sentences), np.float32)
    is_canon = np.array([passage.book.is_canon for passage in sentences.passages])[sentences.owner]
    for at in np.argsort(-promise * is_canon)[: min(_MOST_LOOKED_UP, is_canon.sum())].tolist():
        if len(words := sentences.keys[at][-_FAMOUS_CHARS:]) >= _FAMOUS_CHARS - 3:
            fame[at] = min(snapshot.words.count_holding(words, snapshot.standard.numbers(())), _MOST_FAMOUS)
    return (np.log1p(fame) / 2).astype(np.float32)
