"""What the books say of one complaint: the statements that explain it, and those that treat it."""

import json
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from math import log
from pathlib import Path
from typing import NamedTuple

from ...books import Book, Passage
from ...books.damage import looks_damaged
from ...books.formulas import is_directions, is_ingredients
from ...lexicon import lexicon
from ...question.intent import Intent, Topic
from ...question.segment import segment
from ...regex import regex
from ...search.headings import heading_fit, heading_key, is_for_others, is_in_other_setting, term_weight
from ...store import Snapshot
from ...text import Span, fold, key, statement_spans
from .citing import rows_about

WEIGHTS = Path(__file__).with_name("accounts.json")
_PASSAGES_READ, _OWN_SECTION = 90, 0.6
# A statement's subject is named within so many characters. Later on, a name is one of a list of signs.
_OPENING = 10
_SHORTEST = 7
_WORDINGS = {
    "explains": regex("[由因属乃皆]|所[致生为成]|也[。.]|故令|谓之|名[曰为]"),
    "treats": regex("[宜用服敷涂搽洗擦含煎贴灸]|主之|[汤丸散饮丹膏]"),
    "gives a use": regex(r"^[^,。]{0,14}治"),
    "verse": regex(r"方歌|歌括|^.{7}, ?.{7}[,。]"),
    "story": regex("^一[男妇人女儿小老少]|[余予愚][治尝曾]|年[二三四五六七]十|^.氏 "),
    "points elsewhere": regex("见.{0,6}[卷门条类阵前后部]|方[见在]|俱见|同上|^方剂:"),
    "only announces": regex("方。$"),
    "bracketed": regex("^[(〔【].{0,3}部|^\\("),
    "pulse": regex("脉[浮沉弦数迟细微紧滑涩洪]|^[诊其]?脉|寸口"),
    "grave": regex("死|不治|难[治为]|危|绝|厥|痉|真[头心]痛|吐之|吐法"),
    "leans back": regex("^(?:此|故|是|则|宜|皆|亦|乃|其|并|即|又|若|如|或|及|而|然|盖|兼)"),
    "unfinished": regex(r"[^。.!)]$"),
    "other person": regex("小儿|婴儿|妇人|产后|妊娠|孕妇"),
    "other illness": regex("伤寒|痘|[太少厥]阴|[太少]阳|阳明病|霍乱|下利|[疟痢痈疽疸]|中风|瘵|[溃疮]疡"),
    "filth or charm": regex("屎|粪|尿|溺|尸|人中白|烧[灰研]|枕中|[悬置]|勿令|水银|铅丹|黄丹|轻粉|砒|乌头"),
    "asks": regex(r"\?|问曰"),
}
_NOT_PLANTS = regex("[土石器虫鳞介禽兽人]部")
_AS_SUBJECT = regex("者|:|之[证症病]|一[证症]|[,]?[乃由因属有皆]")


class Statement(NamedTuple):
    passage: Passage
    span: Span
    features: dict[str, float]

    @property
    def worth(self) -> float:
        """The log odds that someone with the complaint would find it to the point."""
        return sum(weights()[name] * value for name, value in self.features.items())


@cache
def weights() -> dict[str, float]:
    """Fitted by scripts/complaints/accounts.py."""
    fitted: dict[str, float] = json.loads(WEIGHTS.read_text("utf-8"))
    return fitted


def statements_on(topic: Topic, intent: Intent, snapshot: Snapshot, books: Sequence[Book]) -> Iterator[Statement]:
    """The asker's other words play no part: their talk of work and weather matches the books only by chance."""
    rows = rows_about(topic, snapshot if books else snapshot.standard, books)[:_PASSAGES_READ]
    told = key(intent.question) + "".join(topic.terms)
    for passage in snapshot.passages(rows):
        if passage.front_matter:
            continue
        place = _of_place(passage, topic, intent, told)
        for number, span in enumerate(statement_spans(passage.text)):
            written = passage.text[slice(*span)]
            naming = _of_naming(fold(written), topic)
            opens_its_section = number == 0 and place["heading"] >= _OWN_SECTION
            if (naming or opens_its_section) and _is_prose(passage, written):
                yield Statement(passage, span, place | naming | _of_wording(written, told) | {"first": number == 0})


def as_statement(passage: Passage, written: str, topic: Topic, intent: Intent) -> Statement:
    """Any words of a passage, judged as a statement on the complaint."""
    told = key(intent.question) + "".join(topic.terms)
    features = _of_place(passage, topic, intent, told) | _of_naming(fold(written), topic) | _of_wording(written, told)
    start = passage.text.find(written)
    return Statement(passage, (start, start + len(written)), features)


def _is_prose(passage: Passage, written: str) -> bool:
    is_damaged = passage.damaged and looks_damaged(written)
    return len(key(written)) >= _SHORTEST and not (is_damaged or is_ingredients(written) or is_directions(written))


def _of_place(passage: Passage, topic: Topic, intent: Intent, told: str) -> dict[str, float]:
    genre, fit = passage.book.genre, heading_fit(topic.terms, passage.section)
    return {
        "bias": 1,
        "heading": fit,
        "own section": heading_fit(topic.terms, passage.section[-1:]) >= _OWN_SECTION,
        "under another complaint": not fit and _names_a_complaint(passage.section[-2:]),
        "for others": is_for_others(intent, told, passage),
        "other setting": is_in_other_setting(told, passage),
        "case record": genre == "cases" or "案" in heading_key(passage.section),
        "herbal": genre == "herbal",
        "not a plant": genre == "herbal" and bool(_NOT_PLANTS.search(heading_key(passage.section))),
        "needling": genre == "acupuncture",
        "canon": passage.book.is_canon,
    }


@lru_cache(maxsize=4096)
def _names_a_complaint(section: tuple[str, ...]) -> bool:
    named = (lexicon().subjects_by_name.get(word.text, ()) for word in segment(heading_key(section)))
    return any(concept.kind == "complaint" for concepts in named for concept in concepts)


def _of_naming(text: str, topic: Topic) -> dict[str, float]:
    found = [(term_weight(rank), text.find(term), term) for rank, term in enumerate(topic.terms) if term in text]
    if not (found := [place for place in found if len(place[2]) > 1]):
        return {}
    first = min(at for _, at, _ in found)
    return {
        "names": max(weight for weight, _, _ in found),
        "names it best": any(weight == 1 for weight, _, _ in found),
        "names early": max(weight * (at < _OPENING) for weight, at, _ in found),
        "names in its first clause": "," not in text[:first],
        "name is its subject": any(_AS_SUBJECT.match(text, at + len(term)) for _, at, term in found),
        "name stands alone": any(text[at - 1 : at] in ",治:】、 " for _, at, _ in found),
        "clauses before the name": log(1 + text.count(",", 0, first)),
    }


def _of_wording(written: str, told: str) -> dict[str, float]:
    text = fold(written)
    signs = {name: any(hit not in told for hit in sign.findall(text)) for name, sign in _WORDINGS.items()}
    # A run of four-character clauses is a list of ills.
    listed = sum(len(clause) == 4 for clause in text.replace("、", ",").split(","))
    return {**signs, "length": log(len(text) / 30), "long": max(len(text) - 80, 0) / 40, "list": log(1 + listed)}
