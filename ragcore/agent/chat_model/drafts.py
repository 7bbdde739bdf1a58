"""Reading a model's answer, as JSON or as prose with “quotations” and [n] markers, into claims for the support gate."""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace
from pydantic import AliasChoices, BaseModel, Field

from ...answers.draft import Claim, Draft, Fit, Quote
from ...answers.excerpts import excerpt
from ...answers.passages import quote_of
from ...llm.replies import read_json
from ...llm.tokens import estimate
from ...question.intent import Intent
from ...quotations.locate import locate
from ...regex import regex
from ...search.rank import Hit
from ...text import key, squeeze
from .bearing import left_out, nearest, with_its_name

MOST_CLAIMS, MOST_QUOTES, MOST_BACKGROUND = 40, 12, 6
# In tokens, since English takes three times as many characters.
_HEADING_TOKENS, _STATEMENT_TOKENS = 28, 450
_EXCERPT_CHARS = 160

_NUMBERS = r"\s*[\[【]\^?(\d{1,6}(?:\s*[,，、]\s*\d{1,6})*)[\]】]"
_MARKER = regex(_NUMBERS)
_FACT_MARKER = regex(r"[〔\[【（(]事实\d+[〕\]】）)]")
_QUOTATION = regex(r"[“「『\"]([^“”「」『』\"\n]{4,})[”」』\"]")
# A full stop inside quotation marks ends a sentence only together with the marks. Markers after it still belong to it.
_SENTENCE = regex(
    rf"(?:[“「][^“”「」]*(?<![。！？])[”」]|[^。！？“「])*(?:[“「][^”」]*[”」]?|[。！？])?(?:{_NUMBERS})*[。；，]?"
)
_HEADING = regex(r"\s*(?:#+\s*(.+)|\*\*([^*。“]{1,12})\*\*[：:]?|([^。：“\[]{1,8})[：:])\s*")
_MARKUP = regex(r"[*`#]+|^\s*(?:[->•]|\d{1,2}[.、)](?!\d))\s*")
_ATTRIBUTION = regex(r"《[^《》]*》|古籍|原文|记载|写道|指出|认为|根据|[曰云说中里载据又有]")
_CHOICE = regex(r"(?:答案|应选|故选)[是为：:\s*]*([A-H])(?![A-Za-z])")


class _Cited(BaseModel):
    n: int | None = None
    text: str = Field(default="", validation_alias=AliasChoices("text", "quote"))


class _Written(BaseModel):
    heading: str | None = None
    statement: str | None = Field(default=None, validation_alias=AliasChoices("statement", "text", "claim"))
    quotes: list[_Cited | int | str] = Field(default=[], validation_alias=AliasChoices("quotes", "citations"))


class _Answer(BaseModel):
    claims: list[_Written] | None = None
    facts: list[int | str] | None = None
    summary: str | None = None
    lead: str | None = None
    background: list[str] | str | None = None
    fit: str | None = None
    answer: str = ""
    choice: str | None = None


class Written(Struct, frozen=True):
    """What a model wrote, before any check."""

    claims: list[Claim]
    # The fact tools' results that it chose to have in the answer.
    facts: list[Draft]
    summary: str
    fit: Fit
    choice: str | None
    background: list[str]
    # The point of `background` that answers the question, where the passages do not.
    lead: str


class Reader(Struct, frozen=True):
    intent: Intent
    # The passages, by the number that the model knows them by, and the facts in the order of theirs.
    hits: Mapping[int, Hit]
    facts: Sequence[Draft] = ()

    def read(self, text: str) -> Written | None:
        """None if it is no answer: neither our JSON, nor prose that cites something."""
        answer = read_json(text, _Answer) or _Answer(answer="" if re.search(r'\{\s*"', text) else text)
        claims = [self._claim(claim) for claim in (answer.claims or list(_prose(answer.answer)))[:MOST_CLAIMS]]
        if answer.claims is None and not answer.facts and not any(claim.quotes for claim in claims):
            return None
        said = _CHOICE.search(answer.answer)
        choice = (answer.choice or (said[1] if said else "")).strip().upper()
        letters = [option.letter for option in self.intent.options]
        # A model that gives no verdict has not said that the question is answered.
        fit: Fit = "direct" if answer.fit == "direct" else "related" if answer.fit == "related" else "partial"
        summary, facts = tidied(answer.summary or ""), self._chosen(answer.facts)
        points = answer.background.splitlines() if isinstance(answer.background, str) else answer.background or []
        background = list(dict.fromkeys(filter(key, map(tidied, [answer.lead or "", *points]))))[:MOST_BACKGROUND]
        lead = "" if letters else tidied(answer.lead or "")
        return Written(claims, facts, summary, fit, choice if choice in letters else None, background, lead)

    def _chosen(self, numbers: Sequence[int | str] | None) -> list[Draft]:
        if numbers is None:
            return [draft for draft in self.facts if draft.table or draft.recipes or draft.matches]
        wanted = dict.fromkeys(map(int, re.findall(r"\d{1,6}", str(numbers))))
        return [self.facts[number - 1] for number in wanted if 0 < number <= len(self.facts)]

    def _claim(self, written: _Written) -> Claim:
        statement = squeeze(written.statement or "")
        cited = [
            _Cited(n=item) if isinstance(item, int) else _Cited(text=item) if isinstance(item, str) else item
            for item in written.quotes
        ]
        quotes = [quote for item in cited or _cited_in(statement) if (quote := self._quote(item, statement))]
        heading, statement = _unmarked(written.heading or ""), _unmarked(statement)
        if (
            quotes
            and len(key(_ATTRIBUTION.sub("", _QUOTATION.sub("", statement)))) < 2
            and self._shows(quotes, statement)
        ):
            statement = ""
        heading = heading if estimate(heading) <= _HEADING_TOKENS else ""
        quotes += list(left_out(statement, quotes))
        return Claim(_joined(quotes)[:MOST_QUOTES], _unless_too_long(statement), heading, by_model=True)

    def _quote(self, cited: _Cited, statement: str) -> Quote | None:
        """A true quotation under the wrong number gets the right one. A number never given out gets nothing."""
        named = self.hits.get(cited.n or 0)
        if cited.n is not None and named is None:
            return None
        if not key(cited.text):
            return self._bearing_on(statement, named) if named else None
        for hit in filter(None, (named, *self.hits.values())):
            if spans := locate(cited.text, hit.passage.text):
                # Whole sentences, so that no condition or warning is cut away.
                quote = excerpt(hit.passage, (spans[0][0], spans[-1][1]), 0, hit.also_in)
                fact = self._fact_quote(hit, cited.text)
                return replace(quote, about=fact.about, speaker=fact.speaker) if fact else with_its_name(quote)
        # The gate will say what is wrong with it.
        return Quote(named.passage, squeeze(cited.text)) if named else None

    def _bearing_on(self, statement: str, hit: Hit) -> Quote:
        """For a passage cited by its number alone: the part that is worded most like the statement."""
        best, shared = nearest(statement, hit.passage)
        if not shared:
            return self._fact_quote(hit) or quote_of(hit, _EXCERPT_CHARS)
        fact = self._fact_quote(hit, hit.passage.text[slice(*best)])
        return fact or quote_of(replace(hit, span=best, sentences=()), _EXCERPT_CHARS)

    def _fact_quote(self, hit: Hit, words: str = "") -> Quote | None:
        """A fact knows whose words they are, and what they are about."""
        quotes = (quote for draft in self.facts for quote in draft.quotes if quote.passage.row == hit.passage.row)
        return next((quote for quote in quotes if not words or locate(words, quote.text)), None)

    def _shows(self, quotes: Sequence[Quote], statement: str) -> bool:
        return all(any(locate(words, quote.text) for quote in quotes) for words in _QUOTATION.findall(statement))


def tidied(text: str) -> str:
    return _unless_too_long(_unmarked(text))


def _unmarked(text: str) -> str:
    """The reader's numbers are not the model's."""
    return squeeze(_MARKUP.sub("", _FACT_MARKER.sub("", _MARKER.sub("", squeeze(text)))))


def _unless_too_long(text: str) -> str:
    """To cut it short might cut off its warning."""
    return text if estimate(text) <= _STATEMENT_TOKENS else ""


def _joined(quotes: Sequence[Quote]) -> tuple[Quote, ...]:
    """Quotations that overlap or touch become one, and those of a passage keep its order."""
    joined: list[Quote] = []
    for quote in quotes:
        text = quote.passage.text
        for index, other in enumerate(joined):
            if other.passage == quote.passage and quote.text in text and other.text in text:
                starts, ends = zip(*((at := text.find(q.text), at + len(q.text)) for q in (other, quote)), strict=True)
                if not key(text[min(ends) : max(starts)]):
                    joined[index] = replace(other, text=text[min(starts) : max(ends)])
                    break
        else:
            joined.append(quote)
    rows = [quote.passage.row for quote in joined]
    return tuple(sorted(joined, key=lambda quote: (rows.index(quote.passage.row), quote.passage.text.find(quote.text))))


def _prose(text: str) -> Iterator[_Written]:
    heading = ""
    for line in map(squeeze, text.splitlines()):
        if title := _HEADING.fullmatch(line):
            heading = "".join(title.groups(""))
            continue
        # What goes before a marker rests on it; what follows the last one rests on nothing.
        statement = ""
        for sentence in _SENTENCE.finditer(line):
            statement += sentence[0]
            if _MARKER.search(sentence[0]):
                yield _Written(heading=heading, statement=statement)
                statement = ""
        if key(statement):
            yield _Written(heading=heading, statement=statement)


def _cited_in(statement: str) -> Iterator[_Cited]:
    """Each quotation goes with the next marker. A marker with no quotation cites its passage as a whole."""
    pieces = _MARKER.split(statement)
    for words, marker in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        numbers = [int(number) for number in re.findall(r"\d+", marker)]
        quoted = _QUOTATION.findall(words)
        yield from (_Cited(n=numbers[0] if numbers else None, text=text) for text in quoted)
        yield from (_Cited(n=number) for number in numbers[len(quoted) :])
