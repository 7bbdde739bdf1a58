"""Which of the books that a sentence names it credits a quotation to."""

import re
from bisect import bisect_left, bisect_right

from msgspec import Struct
from msgspec.structs import replace

from ..regex import regex
from ..text import ENDS, Span, fold, key
from .credits import Mention, mentions
from .cues import any_cue, has_cue, is_only
from .marks import NOTE_MARK

# How far from its quotation a credit may stand.
REACH = 120

# These read folded text, in which quotations are masked.
_SENTENCE_END = regex(rf"[{ENDS}]|(?<![:\s*>])[ *]*\n|[|\t]")
_SET_OFF = regex(r"[(\[【〔]|[—―─]+|--")
_STOP = regex(r"[)\]】〕 *_]*(?:[。;\n|]|$)")
# 汉·张仲景, 东汉, 明代医家: what stands before a title and changes nothing.
_DYNASTY = r"[^\W\d]{0,2}[汉晋隋唐宋金元明清]代?(?:[名医]家?){0,2}"
_BYLINE = rf"(?:[^\W\d曰云说]{{1,3}}[·・][^\W\d]{{0,4}}|{_DYNASTY}|[^\W\d对与和]{{2,3}}(?=$))??"
_MASK = "□"
_VERB_CHARS = 6
# 出自东汉著名医家张仲景的: what describes the source that follows.
_DESCRIPTION = r"[^\W对与和同]{0,16}"


class Source(Struct, frozen=True):
    """A mention after a quotation that is given as its source."""

    mention: Mention
    # Whether it is said to have the very words, and not perhaps only the idea.
    firm: bool


class Prose:
    def __init__(self, text: str, quoted: list[Span]) -> None:
        """`quoted` are the spans in quotation marks, whose titles and full stops are not the essay's own."""
        masked = list(text)
        for start, end in quoted:
            masked[start:end] = _MASK * (end - start)
        for mark in NOTE_MARK.finditer(text):
            masked[mark.start() : mark.end()] = " " * len(mark[0])
        own = "".join(masked)
        self.folded = fold(own)
        self._mentions = [mention for mention in mentions(own) if self._is_meant(mention)]
        self._starts = [mention.span[0] for mention in self._mentions]
        ends = [match.end() for match in _SENTENCE_END.finditer(self.folded)]
        # A quotation that closes with its own full stop ends the sentence too.
        self._breaks = sorted([0, *ends, *(end for _, end in quoted if text[end - 2] in ENDS), len(text)])

    def mentions_in(self, start: int, end: int) -> list[Mention]:
        return self._mentions[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def places_in(self, start: int, end: int) -> list[Mention]:
        """Clauses, chapters and volumes with no book of their own, but not 与第12条不同 or 共398条."""
        placed = (mention for mention in self.mentions_in(start, end) if not mention.credit.book)
        return [mention for mention in placed if not self._is_background(mention, self.folded[mention.span[1] : end])]

    def sentence_start(self, position: int) -> int:
        return max(self._breaks[bisect_right(self._breaks, position) - 1], position - REACH)

    def sentence_end(self, position: int) -> int:
        """The end of the sentence that has the character before this position."""
        index = min(bisect_left(self._breaks, position), len(self._breaks) - 1)
        return min(self._breaks[index], position + REACH)

    def speaker(self, start: int, end: int) -> Mention | None:
        """The book or author in this span that speaks at its end."""
        named = [mention for mention in self.mentions_in(start, end) if mention.credit.book]
        for mention in reversed(named):
            link = self.folded[mention.span[1] : end]
            if has_other_speaker(link):
                return None
            if self._is_denied(mention, link) or re.search(f"{any_cue('comments on')}$", self._phrase_before(mention)):
                continue
            # In 继承了《内经》“…”的思想, the words are 内经's, whoever the sentence is about.
            if ("," not in link and is_only(key(link), "says", "adverbs")) or not self._is_background(mention, link):
                return mention
        return None

    def source_after(self, end: int, limit: int) -> Source | None:
        """The source that follows the quotation which ends here. The next quotation starts at `limit`."""
        for mention in self.mentions_in(end, min(limit, end + REACH)):
            link = self.folded[end : mention.span[0]]
            if self._is_denied(mention, self.folded[mention.span[1] : limit]):
                continue
            return self._as_source(mention, link, limit, ended=self.sentence_end(end) <= mention.span[0], end=end)
        return None

    def _as_source(self, mention: Mention, link: str, limit: int, ended: bool, end: int) -> Source | None:
        stop = mention.span[1]
        if has_cue(link, "first") or has_cue(self.folded[stop : min(stop + 3, limit)], "first"):
            mention = replace(mention, credit=replace(mention.credit, first=True))
        speaks = self._speaks(mention, limit)
        if "|" in link or "\t" in link or has_cue(link, "likeness"):
            return None
        if _SET_OFF.search(link) and re.fullmatch(f"{any_cue('stands in')}?{_BYLINE}", key(link)):
            # In “……”——《灵枢》也说, the book is about to speak.
            return Source(mention, firm=True) if not speaks or self.folded[stop] in ")]】〕" else None
        if "\n" in link.strip("\n") or link.count("\n") > 1 or speaks:
            return None
        if is_only(key(link), "these words") and not key(link).endswith(("见", "出", "载")):
            if re.match(any_cue("its words"), self.folded[stop:limit]):
                return Source(mention, firm=True)
            after = key(self.folded[stop : self.sentence_end(stop + 1)])
            closes = _STOP.match(self.folded, stop) or (not ended and is_only(after, "says", "adverbs", "these words"))
            return Source(mention, firm=True) if closes and (mention.bracketed or not ended) else None
        rest = self.folded[self.sentence_end(end) : mention.span[0]]
        if ended and (_SENTENCE_END.search(rest.lstrip("。 \n")) or not re.match(any_cue("these words"), key(rest))):
            return None
        # In “……”，治用某汤，方出《灵枢》, it is the formula that comes from there.
        openers = any_cue("these words", "stands in", "comes from", "first", "adverbs", "turning")
        if "," in link and not re.match(openers, key(link.rpartition(",")[2])):
            return None
        for kind in ("stands in", "comes from"):
            if re.search(rf"{any_cue(kind)}[\W_]*(?:{_BYLINE}|{_DESCRIPTION})[\W_]*$", link):
                is_whole = kind == "stands in" or not _is_built_on(self.folded[stop : stop + 12])
                firm = kind == "stands in" or mention.credit.first or not mention.credit.book
                return Source(mention, firm) if is_whole else None
        return None

    def _speaks(self, mention: Mention, limit: int) -> bool:
        """Whether the next quotation is this mention's."""
        link = self.folded[mention.span[1] : limit]
        if limit == len(self.folded) or _SENTENCE_END.search(link) or re.search("[;)]", link):
            return False
        return "," not in link or bool(re.match(rf"{any_cue('adverbs')}*{any_cue('says')}", link))

    def _is_meant(self, mention: Mention) -> bool:
        """A short name without 《》 must be used as a book's: 千金难买 and 本经循行 name none."""
        start, end = mention.span
        if mention.bracketed or not mention.credit.book or end - start > 2:
            return True
        after = self.folded[end : end + 12]
        is_common = key(mention.credit.book) in ("千金", "本经", "纲目", "病源", "肘后", "备要", "条辨", "药王", "局方")
        return not is_common or bool(re.match(rf"{any_cue('adverbs')}*(?:{any_cue('says')}|\W|{_MASK}|$)", after))

    def _is_denied(self, mention: Mention, link: str) -> bool:
        before = self._phrase_before(mention)
        denies = re.search(rf"{any_cue('denied before')}{any_cue('stands in', 'comes from')}*$", before)
        return bool(denies or re.match(rf"{any_cue('adverbs')}*{any_cue('denied after')}", link))

    def _is_background(self, mention: Mention, link: str) -> bool:
        """In 《难经》沿用《素问》之说, the second book is the object, whatever the verb; unless that is to quote."""
        start = mention.span[0]
        for subject in self.mentions_in(start - _VERB_CHARS - 20, start)[-1:] if mention.credit.book else ():
            verb = self.folded[subject.span[1] : start]
            is_verb = verb.isalpha() and len(verb) <= _VERB_CHARS and not is_only(verb, "adverbs", "comes from")
            if subject.credit.book and subject.bracketed + len(verb) > 1 and is_verb and not has_cue(verb, "quotes"):
                return True
        is_object = re.search(rf"{any_cue('background before')}[了于]?$", self._phrase_before(mention))
        return bool(is_object) or _is_built_on(link)

    def _phrase_before(self, mention: Mention) -> str:
        return self.folded[max(mention.span[0] - 12, 0) : mention.span[0]].rstrip("*_ ")


def has_other_speaker(words: str) -> bool:
    """Whether someone else speaks here: 后世认为, but not 对后世影响深远."""
    return bool(re.search(rf"{any_cue('other speakers')}(?:\w{{0,3}}{any_cue('says', 'naming')}|\W*$)", words))


def _is_built_on(link: str) -> bool:
    """Whether the words after a title make it the background: 之后, 理论的发展."""
    return bool(re.match(rf"(?:的?\w{{2}})?的?{any_cue('background after')}(?![于了《])", link))
