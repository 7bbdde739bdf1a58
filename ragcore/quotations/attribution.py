"""Everything that an essay says about where each of its quotations comes from."""

import re
from collections.abc import Callable, Iterator

from msgspec import Struct, field
from msgspec.structs import replace

from ..regex import regex
from ..text import NUMERAL, Span, key, to_int
from .credits import Credit, Mention
from .cues import has_cue, is_only
from .layout import Layout
from .prose import REACH, Prose, has_other_speaker

# Given a credit and the words near a quotation, adds the chapter or entry of that book which they name.
Narrow = Callable[[Credit, str], Credit]

_LISTED = regex(r"[^\w\n]*(?:\n[^\w\n]*\d{0,2}[^\w\n]*|[又及和与或]|以及)?[^\w\n]*")
_SAME_AS_BEFORE = regex(r"[\W_]*(?:出处)?(?:同[上前书篇]|ibid)")
_ITS = regex("它|其(?![实次他它])|[书文篇]中|[该此本原全][书篇条文]")
_SAME_BOOK = regex("[同该本此]书|书中|[又还并再]")
# How many lines a 出处 line may stand from its quotation, and a heading.
_LABEL_LINES, _HEADING_LINES = 6, 60
# A heading gives a source when it has no more other characters than this: 《脉经》选读.
_HEADING_EXTRA = 4


class Attribution(Struct):
    outer: Span
    # Each must be right.
    credits: list[Credit] = field(default_factory=list)
    # Books listed with the first credit, any of which may be the one meant.
    alternatives: list[Credit] = field(default_factory=list)
    author: str = ""
    # Named nearby, but not as its source.
    nearby: list[Credit] = field(default_factory=list)
    # Whether its source came after it, and so is not the next quotation's too.
    closed: bool = False


class Attributor:
    """Takes the quotations in order, since a credit may carry over, and a source serves one side only."""

    def __init__(self, prose: Prose, layout: Layout, narrow: Narrow) -> None:
        self._prose, self._layout, self._narrow = prose, layout, narrow
        self._run: list[Attribution] = []
        # The text before this belongs to an earlier quotation or its source.
        self._used = 0

    def read(self, outer: Span, limit: int) -> Attribution:
        """The next quotation starts at `limit`. Nothing is remembered until `keep`."""
        start, end = outer
        found, prose = Attribution(outer), self._prose
        opening = max(prose.sentence_start(start), self._used)
        speaker, source = prose.speaker(opening, start), prose.source_after(end, limit)
        if source and (self._is_elsewhere(source.mention, end, limit) or (speaker and not source.firm)):
            source = None
        self._stop = source.mention.span[1] if source else end
        found.closed = bool(source)
        named = [*self._in_notes(outer, limit), *([source.mention] if source else []), *([speaker] if speaker else [])]
        named += self._in_table(start) or self._on_a_line(outer, limit, found)
        places = prose.places_in(opening, start)
        places += self._labelled_clause(start)
        places += prose.places_in(end, end + len(self._after(end, limit)))
        if not any(mention.credit.book for mention in named):
            named += self._carried(found, opening) or self._in_heading(start)
        if (number := self._layout.stray_number(end)) and any(key(m.credit.book).startswith("伤寒") for m in named):
            places.append(Mention(outer, Credit("", clause=number), False))
        self._gather(found, [*named, *places], prose.folded[opening:start] + " " + self._after(end, limit))
        near = prose.mentions_in(max(prose.sentence_start(max(opening - 1, 0)), self._used), start)
        near += prose.mentions_in(end, end + len(self._after(end, limit)) + (limit == len(prose.folded)))
        found.nearby = [c for m in near if m not in (*named, *places) for c in (m.credit, *m.others)]
        return found

    def keep(self, found: Attribution) -> None:
        link = self._prose.folded[self._used : found.outer[0]]
        listed = self._run and not self._run[-1].closed and len(link) < REACH and _LISTED.fullmatch(link)
        self._run = [*self._run[-8:], found] if listed else [found]
        self._used = self._stop
        # “甲”“乙”均出自《素问》
        for earlier in self._run[:-1] if found.closed and "\n" not in link else ():
            if not earlier.credits:
                earlier.credits, earlier.alternatives = found.credits, found.alternatives
        # 《素问》《灵枢》分别说“甲”“乙”
        books = [*self._run[0].credits[:1], *self._run[0].alternatives]
        around = self._prose.folded[self._prose.sentence_start(self._run[0].outer[0]) : self._stop]
        if len(books) == len(self._run) > 1 and "分别" in around:
            for each, book in zip(self._run, books, strict=True):
                each.credits, each.alternatives = [book], []

    def _gather(self, found: Attribution, named: list[Mention], words: str) -> None:
        books = [mention for mention in named if mention.credit.book]
        credits = [mention.credit for mention in books] or [Credit("")]
        for place in (mention.credit for mention in named if not mention.credit.book):
            # A second clause number is another claim, and must be right too.
            if place.clause and credits[0].clause:
                credits.append(Credit(credits[0].book).at(place))
            else:
                credits[0] = credits[0].at(place)
        credits[0] = self._narrow(credits[0], words)
        if has_cue(words.partition(" ")[0][-12:], "first") and books:
            credits[0] = replace(credits[0], first=True)
        others = [other for mention in books for other in mention.others]
        if has_cue(words, "all"):
            credits += others
        else:
            found.alternatives += others
        found.credits = [credit for credit in dict.fromkeys(credits) if str(credit)]
        found.author = next((mention.author for mention in books if mention.author), "")

    def _after(self, end: int, limit: int) -> str:
        """The rest of the sentence, unless it leads up to the next quotation."""
        stop = max(self._prose.sentence_end(end), self._prose.sentence_end(self._stop))
        return self._prose.folded[end : stop if stop <= limit else self._stop]

    def _in_notes(self, outer: Span, limit: int) -> Iterator[Mention]:
        """A mark straight after the quotation, or after its credit, or else at the end of its sentence."""
        start, end = outer
        prose = self._prose
        stop = min(prose.sentence_end(end), limit)
        # Marks are blanks in the masked text, and may follow the full stop.
        stop += len(prose.folded[stop:limit][:REACH]) - len(prose.folded[stop:limit][:REACH].lstrip("。 "))
        notes = list(self._layout.notes_marked(end - 4, stop)) or list(self._layout.notes_marked(end - 16, stop))
        notes = notes or list(self._layout.notes_marked(max(prose.sentence_start(start), self._used), start))
        for note in notes[:1]:
            cited = prose.mentions_in(*note)
            if _SAME_AS_BEFORE.match(prose.folded, *note) and self._run:
                yield from (Mention(note, credit, True) for credit in self._run[-1].credits[:1])
            elif "[j" in prose.folded[slice(*note)] or "[d" in prose.folded[slice(*note)]:
                # An article that quotes a classic is no source for it, whatever books its title names.
                continue
            yield from _reference(cited)

    def _in_table(self, start: int) -> list[Mention]:
        layout, found = self._layout, []
        for cell, header in layout.cells(layout.line_of(start)):
            words = self._prose.folded[slice(*cell)].strip()
            if cell[0] <= start < cell[1]:
                found += self._prose.mentions_in(*header)
            elif layout.heads(header, "clause labels") and re.fullmatch(NUMERAL, words):
                found.append(Mention(cell, Credit("", clause=to_int(words)), False))
            elif cited := _reference(self._prose.mentions_in(*cell)):
                found += cited if layout.heads(header, "source labels") or self._is_all(cited, cell) else []
            elif layout.heads(header, "source labels") and key(words):
                is_chapter = "篇" in self._prose.folded[slice(*header)]
                found.append(Mention(cell, Credit("", words) if is_chapter else Credit(words), False))
        return found

    def _on_a_line(self, outer: Span, limit: int, found: Attribution) -> list[Mention]:
        """A 出处 line before the quotation, if no other has used it; else one after it."""
        layout = self._layout
        first, last = layout.line_of(outer[0]), layout.line_of(outer[1])
        before = range(first - 1, max(first - _LABEL_LINES, 0) - 1, -1)
        after = range(last + 1, min(last + _LABEL_LINES + 1, len(layout.lines)))
        for lines in (before, after):
            spans = filter(None, (layout.labelled(line, "source labels") for line in lines))
            free = [span for span in spans if self._used <= span[0] and span[1] <= limit]
            # 书名 and 篇名 may have a line each; a line further on belongs to the next quotation.
            chapters = [span for span in free if "篇" in self._prose.folded[span[0] - 5 : span[0]]][:1]
            own = [span for span in free if span not in chapters and key(self._prose.folded[slice(*span)])][:1]
            if own or chapters:
                self._stop, found.closed = max(self._stop, max(own + chapters)[1]), lines is after
                named = [Mention(s, Credit("", key(self._prose.folded[slice(*s)])), False) for s in chapters if own]
                return [*self._labelled_source((own or chapters)[0]), *named]
        return []

    def _labelled_clause(self, start: int) -> list[Mention]:
        """条文号：180, on one of the two lines before."""
        here = self._layout.line_of(start)
        spans = filter(None, (self._layout.labelled(line, "clause labels") for line in range(max(here - 2, 0), here)))
        numbers = ((span, self._prose.folded[slice(*span)].strip("第条 ")) for span in spans if span[0] >= self._used)
        return [Mention(span, Credit("", clause=to_int(n)), False) for span, n in numbers if re.fullmatch(NUMERAL, n)]

    def _labelled_source(self, span: Span) -> list[Mention]:
        cited = _reference(self._prose.mentions_in(*span))
        name = re.search(r"[^\W\d]+", self._prose.folded[slice(*span)])
        # Without 《》, a known name may be only the start of another title: 黄帝内经太素.
        is_cut = cited and not cited[0].bracketed and self._prose.folded[cited[0].span[1] :][:1].isalpha()
        return cited if not name or (cited and not is_cut) else [Mention(span, Credit(name[0]), False)]

    def _is_elsewhere(self, mention: Mention, end: int, limit: int) -> bool:
        """Whether it is on a 出处 line; or is the next quotation's, as each has its title on the line above."""
        line = self._layout.line_of(mention.span[0])
        if line == self._layout.line_of(end - 1):
            return False
        if self._layout.labelled(line, "source labels"):
            return True
        if limit == len(self._prose.folded):
            return False
        is_own_line = self._is_all([mention], self._layout.lines[line]) and "—" not in self._line(line)
        return is_own_line and self._is_all(self._prose.mentions_in(self._used, mention.span[0])[:1], None)

    def _carried(self, found: Attribution, opening: int) -> list[Mention]:
        """The source of the quotation, or the sentence, before this one."""
        prose, (start, end) = self._prose, found.outer
        lead = prose.folded[opening:start]
        goes_on = is_only(re.sub(rf"第?{NUMERAL}[条难篇]?", "", key(lead)), "same source", "says", "adverbs")
        goes_on |= bool(_ITS.match(key(lead))) and not has_other_speaker(lead)
        has_place = bool(prose.places_in(opening, start))
        earlier = max(prose.sentence_start(len(prose.folded[:opening].rstrip("。:>*_ \n")) - 1), self._used)
        if (goes_on or has_place) and (speaker := prose.speaker(earlier, opening)):
            is_title = self._layout.is_heading(self._layout.line_of(speaker.span[0]))
            return [] if is_title else [speaker]
        last = self._run[-1] if self._run else None
        if not last or not last.credits:
            return []
        credit, link = last.credits[0], prose.folded[max(self._used, start - REACH) : start]
        if _SAME_AS_BEFORE.match(prose.folded, end, end + 12):
            return [Mention(found.outer, credit, True)]
        if has_place or (goes_on and key(lead) and start - self._used < 2 * REACH and _SAME_BOOK.search(lead)):
            return [Mention(found.outer, Credit(credit.book), True)]
        same_sentence = opening == self._used and prose.sentence_end(self._used) > start
        is_listed = _LISTED.fullmatch(link) and ("。" not in link or "\n" in link)
        continues = same_sentence and not has_other_speaker(link) and "《" not in link
        if (not last.closed and (is_listed or continues)) or (goes_on and re.search("篇|接着", lead)):
            credit = replace(credit, clause=None, more_clauses=(), entry="", first=False)
            return [Mention(found.outer, credit, True, others=tuple(last.alternatives))]
        return []

    def _in_heading(self, start: int) -> list[Mention]:
        """The heading above, or a line that is nothing but a reference; with the book of a higher one if need be."""
        layout, found = self._layout, list[Mention]()
        here = layout.line_of(start)
        if has_other_speaker(self._prose.folded[self._prose.sentence_start(start) : start]):
            return []
        depth = 7
        for line in range(here - 1, max(here - _HEADING_LINES, 0) - 1, -1):
            level = len(self._line(line)) - len(self._line(line).lstrip("#"))
            is_free = layout.lines[line][0] >= self._used and not found
            if not (0 < level < depth or (not level and is_free and depth == 7)):
                continue
            cited = self._prose.mentions_in(*layout.lines[line])
            depth = level or depth
            if self._is_all(cited, layout.lines[line]):
                found += cited
                if any(mention.credit.book for mention in cited):
                    break
        return found

    def _is_all(self, cited: list[Mention], span: Span | None) -> bool:
        """Whether the mentions are next to all that this span, or else their line, has to say."""
        if not cited:
            return False
        start, end = span or self._layout.lines[self._layout.line_of(cited[0].span[0])]
        rest = self._prose.folded[start : cited[0].span[0]] + self._prose.folded[cited[-1].span[1] : end]
        return len(re.sub(NUMERAL, "", key(rest))) <= _HEADING_EXTRA and "。" not in rest.rstrip("。")

    def _line(self, line: int) -> str:
        return self._prose.folded[slice(*self._layout.lines[line])]


def _reference(cited: list[Mention]) -> list[Mention]:
    """Of a bibliographic reference, the first title (or else name), and its places."""
    books = sorted((mention for mention in cited if mention.credit.book), key=lambda mention: not mention.bracketed)
    return [*books[:1], *(mention for mention in cited if not mention.credit.book)]
