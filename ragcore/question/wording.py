"""A question cut into words, and what those words show before any topic is chosen."""

from collections.abc import Iterable
from functools import cache, cached_property
from itertools import chain

from msgspec import Struct

from ..lexicon import lexicon
from ..regex import regex
from ..text import key
from .intent import Topic
from .references import BLANK
from .segment import Word, segment

_PARTICLES = frozenset("的了吗呢啊呀吧嘛啦我你是这那")
QUOTED = regex(r"[“「『\"‘]([^“”「」『』\"‘’]{2,200})[”」』\"’]")
_YOUNG = regex(r"(?<![十\d])(?:[一二两三四五六七八九\d]|1[0-2])岁")
_SIMILE = regex(r"(?:[得的就]像|好像|仿佛|如同|跟)是?[含吃喝嚼][了着]个?$|得像个?$")
_LIKENED = regex("皮?(?:似的|一个色|一样[大黄红白黑硬]|那么大|大小?的)")
_TRIED_IN_VAIN = regex(r"\w{0,8}(?:[天顿]{2}[吃喝]|[吃喝][了过]\w{0,4})[,，]\w{0,3}(?:还是|仍然?)[不没]")
# In these the child is not the patient.
_BEARING = regex(r"(?:生完?|生了|怀着?|怀了|给|喂)(?:孩子|小孩|宝宝|娃|二宝)")


@cache
def empty_words() -> frozenset[str]:
    """Words that ask, chat or point, and so are never searched for."""
    known = lexicon()
    groups = ("chatter", "fillers", "interrogatives", "negators", "classical")
    return frozenset(chain(*known.asks.values(), *(known.words[group] for group in groups)))


def is_asking(text: str) -> bool:
    known = lexicon()
    return any(word in text for word in chain(known.words["interrogatives"], *known.asks.values()))


def joined(words: Iterable[Word]) -> list[Word]:
    """Words that touch, as single stretches."""
    stretches: list[Word] = []
    for word in words:
        if stretches and stretches[-1].end == word.start:
            stretches[-1] = Word(stretches[-1].text + word.text, stretches[-1].start)
        else:
            stretches.append(word)
    return stretches


class Sentence(Struct, frozen=True, dict=True):
    question: str
    # The question normalized, with the books that it names blanked out. Offsets are the same in both.
    text: str
    formulas: dict[Word, Topic]

    @cached_property
    def words(self) -> list[Word]:
        """Without the symptoms that it denies (不发烧)."""
        masked = list(self.text)
        for formula in self.formulas:
            masked[formula.start : formula.end] = BLANK * len(formula.text)
        found = [word for word in segment("".join(masked)) if word.text != BLANK]
        words, known = sorted([*found, *self.formulas], key=lambda word: word.start), lexicon()
        denied = {
            index
            for index in range(1, len(words))
            if words[index - 1].text in known.words["negators"]
            and words[index].text in known.subjects_by_name
            # 发不发烧 asks, and so does 有没发烧.
            and not (index > 1 and words[index - 2].text in (words[index].text[0], "有"))
        }
        return [word for index, word in enumerate(words) if index not in denied and index + 1 not in denied]

    def is_in_passing(self, word: Word) -> bool:
        """Whether a thing is named only in a simile (苦得像含了黄连), or as what was tried in vain."""
        is_simile = _SIMILE.search(self.text[: word.start]) or _LIKENED.match(self.text, word.end)
        return bool(is_simile or _TRIED_IN_VAIN.match(self.text, word.end))

    @cached_property
    def who(self) -> frozenset[str]:
        text = _BEARING.sub(lambda match: match[0][0] + "完产后" * (match[0][0] == "生"), self.text)
        for denied in ("没有怀孕", "没怀孕", "不是怀孕"):
            text = text.replace(denied, "")
        who = {group for group, words in lexicon().who.items() if any(word in text for word in words)}
        return frozenset(who | ({"child"} if _YOUNG.search(text) else set()))

    @cached_property
    def stretches(self) -> list[Word]:
        """The runs of words that say something."""
        return joined(word for word in self.words if self.is_name(word) or self._is_telling(word))

    @cached_property
    def wide_stretches(self) -> list[Word]:
        """The same, keeping the small words that are empty today but not in the classics (中, 过, 得)."""
        return joined(word for word in self.words if self._is_kept(word))

    @cached_property
    def classical_phrases(self) -> tuple[str, ...]:
        """The wide stretches as keys, with everyday words put as the books would put them."""
        plain = lexicon().plain_words
        kept = [word for word in self.words if word.text in plain or self._is_kept(word)]
        phrases = []
        for index, word in enumerate(kept):
            gap = " " if index and kept[index - 1].end != word.start else ""
            phrases.append(gap + plain.get(word.text, key(word.text)))
        return tuple("".join(phrases).split())

    def has(self, group: str) -> bool:
        """Whether it holds a word of that group of wording.toml."""
        return any(word in self.text for word in lexicon().words[group])

    def said(self, word: Word) -> str:
        """The word as the asker wrote it."""
        return self.question[word.start : word.end] or word.text

    def is_name(self, word: Word) -> bool:
        known = lexicon()
        listed = word.text in known.subjects_by_name or word.text in known.remedies_by_name
        return (listed and len(word.text) > 1) or word in self.formulas

    def _is_telling(self, word: Word) -> bool:
        return word.text.isalnum() and word.text not in empty_words()

    def _is_kept(self, word: Word) -> bool:
        small = len(word.text) == 1 and word.text.isalnum() and word.text not in _PARTICLES
        return small or self.is_name(word) or self._is_telling(word)
