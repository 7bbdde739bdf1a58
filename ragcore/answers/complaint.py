"""An answer about a complaint: what the books say causes it, and how they treat it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..books.damage import looks_damaged
from ..books.formulas import formula_name
from ..lexicon import lexicon
from ..question.intent import Intent, Kind, Topic
from ..safety.offering import must_not_offer
from ..search.rank import Hit, closeness, heading_fit, mentions
from ..text import Span, fold, statement_spans
from .draft import Quote
from .excerpts import Page, excerpt, repeats, with_recipe

Role = Literal["cause", "treatment"]
HEADINGS: dict[Role, str] = {"cause": "病因病机", "treatment": "治法与方药"}

_TREATS = re.compile(
    r"主之|(?<![不消发解宣疏能])[汤丸散丹膏][,。;()加或]|[宜用服与投].{0,12}[汤丸散饮丹膏煎]|治法|治宜|法当|法宜|^.{0,9}[治疗]|[宜当][清温补泻和养疏滋利]"
    r"|[敷涂擦搽洗贴灸刺熏服]之|煮.{0,4}[食饮]|煎服|[汤酒水]下|为末|研末|捣"
)
_EXPLAINS = re.compile(
    r"由|因|所致|所生|所为|故令|故.{1,12}[也。]|者,.{2,30}也|属|盖|乃|谓之|名曰|则.{1,8}[也。]|之[病证状]"
)
_NO_ANSWER = re.compile(
    r"见.{0,4}[卷门条。)]|详.{0,6}[门条]|方在|\?|^\("  # a cross-reference, a question, an aside
    r"|方歌|^(?:\w{7}[ ,]){2}|^[\w ]+ \w{7}$"  # a mnemonic verse
    r"|举数案|一[人妇男儿女老少]|年.{1,4}岁|\(.{1,3}\) "  # a case record
    r"|[不难]治[也。]|者死"  # a prognosis
)
_PATTERN = re.compile(
    r"者[,。].*(?:宜|主之|用|[汤丸散饮])|[虚实寒热湿痰火瘀郁].*(?:宜|主之|当|须)|[属由因].{1,12}[,。].*[汤丸散饮]"
)
_OTHER_PATIENTS = re.compile("小儿|乳食|产后|妊娠|疮疡|血家|伤寒|痘")
_GROUP_WORDS = {"child": "小儿乳食", "pregnant": "妊娠", "postpartum": "产后"}
_CONCLUDES = re.compile("(?:故|则|令人?|致|名曰|名为|谓之)$")
_FORMULA_END = re.compile("[汤丸散饮丹煎]")
_PAUSE = re.compile("[,、;]")
_PASSAGES_READ, _QUOTES = 36, 5
_LEAST = 0.2
# How close a passage must be to the whole question to be shown before all else.
_CLOSEST = 0.55


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    hit: Hit
    span: Span
    role: Role
    score: float
    # Whether it prescribes a strong poison, a charm or filth.
    dangerous: bool

    @property
    def is_canon(self) -> bool:
        # The herbal lists a score of uses for each drug, none of them a prescription.
        return self.hit.passage.book.is_canon and self.hit.passage.book.genre != "herbal"


def write_complaint(intent: Intent, hits: Sequence[Hit], page: Page) -> None:
    complaints = [index for index, topic in enumerate(intent.topics) if topic.kind == "complaint"]
    candidates = _candidates(intent, complaints[0], hits)
    wants_cause = intent.kind == Kind.CAUSE or (intent.kind == Kind.GENERAL and Kind.GENERAL in intent.asks)
    lead: Role = "cause" if wants_cause else "treatment"
    _write_closest(intent, hits, page)
    chosen = _choose(intent, candidates, lead)
    # What was asked for comes first, unless the books have little on it.
    if sum(candidate.role == lead and not candidate.dangerous for candidate in list(chosen)[:3]) == 0:
        lead = "treatment" if wants_cause else "cause"
    for candidate in sorted(chosen, key=lambda candidate: candidate.role != lead):
        page.add(HEADINGS[candidate.role], chosen[candidate])
    for index in complaints[1:2]:
        topic = intent.topics[index]
        for quote in list(_choose(intent, _candidates(intent, index, hits), lead).values())[:1]:
            page.add(topic.said or topic.name, quote, always=True)


def _write_closest(intent: Intent, hits: Sequence[Hit], page: Page) -> None:
    """A question that lists several signs may be describing one clause."""
    if len("".join(intent.classical_phrases)) >= len(intent.topics[0].said) + 6 and "pregnant" not in intent.who:
        near = sorted(((closeness(hit) + hit.parts["age"], hit) for hit in hits), key=lambda pair: -pair[0])
        for score, hit in near[:3]:
            # Without the complaint's own name, the likeness must be greater.
            least = max(_CLOSEST + 0.05 * (not any(hit.fits)), near[0][0] - 0.04)
            if score >= least and len(page.claims) < 2 and not hit.passage.front_matter:
                quote = excerpt(hit.passage, hit.span, 90, hit.also_in)
                page.add("最贴近所问", None if _is_dangerous(quote.text, intent) else quote)


def _is_dangerous(text: str, intent: Intent) -> bool:
    """Whether it names a strong poison, a charm or filth or, to someone pregnant, a drug to be avoided then."""
    return must_not_offer(text, intent)


def _choose(intent: Intent, candidates: list[Candidate], lead: Role) -> dict[Candidate, Quote]:
    """The best few, from different books, with both roles and with the canon's own word where it has one."""
    chosen: dict[Candidate, Quote] = {}
    best_score = candidates[0].score if candidates else 0

    def worth(candidate: Candidate) -> float:
        passage = candidate.hit.passage
        same_book = sum(other.hit.passage.book is passage.book for other in chosen)
        same_section = sum(other.hit.passage.section == passage.section for other in chosen)
        same_role = sum(other.role == candidate.role for other in chosen)
        crowding = 0.14 * same_book + 0.14 * same_section + 0.05 * same_role**2
        return candidate.score + 0.15 * (candidate.role == lead) - crowding

    def take(share: float, role: Role | None = None, canon: bool = False) -> None:
        pool = [
            c for c in candidates if c.score >= share * best_score and role in (None, c.role) and c.is_canon >= canon
        ]
        for candidate in sorted(pool[:50], key=worth, reverse=True)[:12]:
            quote = None if any(_overlap(candidate, other) for other in chosen) else _quote(candidate)
            # The sentences around it may bring in a poison that it did not have.
            if (
                quote
                and _is_dangerous(quote.text, intent) <= candidate.dangerous
                and not repeats(quote, chosen.values())
            ):
                chosen[candidate] = quote
                return

    for _ in range(_QUOTES - 1):
        take(0.4)
    for role in HEADINGS:
        if not any(candidate.role == role and candidate.is_canon for candidate in chosen):
            take(0.55, role, canon=True)
        if not any(candidate.role == role for candidate in chosen):
            take(0.4, role)
    if len(chosen) < _QUOTES:
        take(0.4)
    return chosen


def _overlap(one: Candidate, other: Candidate) -> bool:
    return one.hit is other.hit and abs(one.span[0] - other.span[0]) < 90


def _quote(candidate: Candidate) -> Quote | None:
    hit = candidate.hit
    room = 110 if candidate.role == "cause" else 40 if candidate.is_canon else 80
    quote = excerpt(hit.passage, candidate.span, room, hit.also_in, forward_only=True)
    if candidate.role == "treatment":
        return with_recipe(quote)
    if len(quote.text) < 10:
        return None
    # An account of causes should not run on into one pattern's prescription.
    return excerpt(hit.passage, candidate.span, 0, hit.also_in) if "主之" in quote.text else quote


def _candidates(intent: Intent, index: int, hits: Sequence[Hit]) -> list[Candidate]:
    own = sorted((hit for hit in hits if hit.fits[index]), key=lambda hit: -hit.fits[index] - hit.parts["source"])
    read = [*own[:_PASSAGES_READ], *(hit for hit in own[_PASSAGES_READ:] if hit.passage.book.is_canon)]
    # Terms are weighed against the best one that these books use.
    topic = intent.topics[index]
    used = tuple(term for term in topic.terms if any(term in hit.passage.key + hit.passage.heading for hit in read))
    found = [candidate for hit in read for candidate in _sentences(intent, replace(topic, terms=used), hit)]
    if any(candidate.role == "treatment" and not candidate.dangerous for candidate in found):
        found = [candidate for candidate in found if not candidate.dangerous]
    return sorted(found, key=lambda candidate: -candidate.score)


def _sentences(intent: Intent, topic: Topic, hit: Hit) -> Iterator[Candidate]:
    passage, folded = hit.passage, fold(hit.passage.text)
    under = heading_fit(topic.terms, passage.section)
    is_formula = bool(formula_name(passage.entry))
    base = 0.15 + 0.4 * under + 1.5 * hit.parts["source"] + hit.parts["age"] / 2
    # The rest of the question may say which pattern is meant.
    closer = 0.6 * closeness(hit) * (len("".join(intent.classical_phrases)) >= len(topic.said) + 4)
    told = "".join([*topic.terms, *intent.classical_phrases, *(_GROUP_WORDS.get(who, "") for who in intent.who)])
    for start, end in statement_spans(passage.text):
        named = mentions(topic, folded[start:end])
        if not named and (under < 0.7 or end - start < 14 or is_formula):
            continue
        # A sentence of a few characters is read with what follows it.
        read = folded[start : max(end, start + 30)].partition("\n")[0]
        treats = bool(_TREATS.search(read)) or is_formula
        score = base + _focus(named, read, under) + (_as_treatment(read, hit) if treats else _as_cause(read))
        # A section opens with its definition.
        score += 0.2 * (start == 0 and bool(passage.entry) and under > 0.5 and not is_formula)
        score -= 0.25 * bool((other := _OTHER_PATIENTS.search(read)) and other[0] not in told)
        score -= 0.1 * (read.count("。") > 3)
        score += closer * (start < hit.span[1] and end > hit.span[0])
        score -= 0.5 * bool(_NO_ANSWER.search(read)) + max(len(read) - 100, 0) / 200
        if score > _LEAST:
            shown = passage.text[start : start + 170 if is_formula or "方" in read else end + 40]
            score -= 0.25 * (passage.damaged and looks_damaged(passage.text[start:end]))
            yield Candidate(hit, (start, end), "treatment" if treats else "cause", score, _is_dangerous(shown, intent))


def _focus(named: list[tuple[float, int]], sentence: str, under: float) -> float:
    """How much the sentence is about the complaint. One symptom among a dozen is a passing mention."""
    if not named:
        return 0.3 * under
    weight, place = max(named)
    listed = len(_PAUSE.findall(sentence, 0, place)) + 0.4 * len(_PAUSE.findall(sentence, place))
    if _CONCLUDES.search(sentence, 0, place) and not _PAUSE.search(sentence, place):
        # The sentence leads up to it: ……故目不瞑。
        return 0.8 * weight
    return 0.7 * weight / (1 + (0.25 if under < 0.5 else 0.05) * listed)


def _as_treatment(sentence: str, hit: Hit) -> float:
    """Best is a pattern with a well-known formula for it; least, a bare 治某病."""
    formulas = lexicon().remedies_by_name
    ends = (match.end() for match in _FORMULA_END.finditer(sentence))
    names = [formula_name(hit.passage.entry), *(sentence[max(end - n, 0) : end] for end in ends for n in range(3, 9))]
    well_known = any(name in formulas for name in names)
    reasoned = bool(_PATTERN.search(sentence))
    return 0.08 + 0.2 * well_known + 0.14 * reasoned - 0.15 * (len(sentence) < 16 and "主之" not in sentence)


def _as_cause(sentence: str) -> float:
    return 0.06 + 0.07 * min(len(_EXPLAINS.findall(sentence)), 3) if _EXPLAINS.search(sentence) else -0.2
