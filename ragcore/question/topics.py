"""What a question is about: the remedies that it names, the words that it quotes, its complaint or doctrine."""

from functools import cached_property
from itertools import chain

from msgspec.structs import replace

from ..lexicon import lexicon
from ..lexicon.physicians import names_in
from ..store import Snapshot
from ..text import key, key_offsets
from . import comparison, groups, unknown
from .intent import OF_THE_ILL, Kind, Topic
from .references import References
from .remedies import remedy_topic
from .segment import Word
from .subjects import Match, likeliest, match_subjects
from .wording import QUOTED, Sentence, joined

# These are answered from the remedies that they name, so no complaint is guessed at.
_OF_REMEDIES_ALONE = (Kind.COMPOSITION, Kind.DIRECTIONS, Kind.VERSE, Kind.LOCATION, Kind.FORMULA_LIST, Kind.IDENTIFY)
# In these, words of the books may be quoted without quotation marks.
_OF_WORDS = (Kind.SOURCE, Kind.MEANING, Kind.COMMENTARY, Kind.VARIANTS, Kind.REFERENCE)
_MOST_REMEDIES, _BARE_NAME = 40, 4


class Named:
    def __init__(self, sentence: Sentence, references: References, snapshot: Snapshot) -> None:
        self._sentence, self._snapshot = sentence, snapshot
        unlisted, self.invented = unknown.unlisted_names(sentence, snapshot)
        self.has_clause = bool(references.clauses)
        of_a_herbal = any(book.genre == "herbal" for book in references.books)
        self.remedies = [*unlisted, *_remedies(sentence, of_a_herbal)][:_MOST_REMEDIES]

    def topics(self, kind: Kind) -> list[Topic]:
        """The chief one first."""
        sentence, remedies = self._sentence, self.remedies
        if remedies and kind in _OF_REMEDIES_ALONE:
            return remedies
        if kind in (Kind.CAUTION, Kind.NEXT_STEP) and len("".join(sentence.classical_phrases)) > _BARE_NAME:
            # The canon warns and advises by a family's name (呕家不可用建中汤), so no one member is meant.
            remedies = [replace(topic, kind="term") if _is_family_name(topic) else topic for topic in remedies]
        names_only = len(sentence.stretches) == 1 and any(key(r.said) == sentence.stretches[0].text for r in remedies)
        sayings = _sayings(sentence, kind in _OF_WORDS and not names_only, self._snapshot)
        # In a large library, some book has a formula's name with the question's next character after it.
        names = [key(remedy.said) for remedy in remedies if remedy.kind == "formula"]
        sayings = [s for s in sayings if not any(name in (s.terms[0], s.terms[0][:-1]) for name in names)]
        if sayings and kind in _OF_WORDS:
            return sayings
        if names_only:
            return remedies
        matches = likeliest(self._matches, kind, beside_remedy=bool(remedies))
        subjects = [match.topic(sentence.question) for match in matches]
        if subjects and subjects[0].kind == "complaint" and kind in (*OF_THE_ILL, Kind.GENERAL):
            # A food or a drug in the story of a complaint (吃了生姜就烧心) is not what is being asked about.
            opening = sentence.stretches[0].text if sentence.stretches else ""
            leads = bool(remedies) and opening.startswith(key(remedies[0].said))
            short = len(sentence.text) < 25 or kind == Kind.NEXT_STEP
            if not leads and not (short and any(remedy.kind == "formula" for remedy in remedies)):
                return [*sayings, *subjects]
        return [*remedies, *sayings, *subjects[:1]]

    def sides(self) -> list[Topic]:
        """The things that are compared, or nothing if there are not two."""
        if self.group:
            others = (r for r in self.remedies if r.kind == self.group[0].kind and r.name in lexicon().remedies_by_name)
            return list({topic.name: topic for topic in (*self.group, *others)}.values())
        alike = [remedy for remedy in self.remedies if remedy.kind == self.remedies[0].kind]
        if len(alike) > 1:
            return alike
        doctrines = {m.word: m for m in reversed(self._matches) if m.word and m.concept.kind == "doctrine"}
        if len(doctrines) == 2:
            return [doctrines[word].topic(self._sentence.question) for word in sorted(doctrines, key=lambda w: w.start)]
        sides = comparison.sides(self._sentence, self._matches, self._snapshot)
        # In 大黄生用和熟用 the sides are two ways with one drug, and 黄生用 is no term.
        text, drugs = self._sentence.question, [remedy.said for remedy in alike if remedy.kind == "herb"]
        cuts_a_drug = any(s.said[:1] == d[-1:] and d[:-1] + s.said in text for d in drugs for s in sides if d[1:])
        return [] if cuts_a_drug else sides

    @cached_property
    def group(self) -> list[Topic]:
        return groups.members(self._sentence.text)

    @cached_property
    def _matches(self) -> list[Match]:
        return match_subjects(self._sentence)


def _remedies(sentence: Sentence, of_a_herbal: bool) -> list[Topic]:
    """A name of one character (茶, 艾) counts only by itself, or in a question about a herbal."""
    known, found = (
        lexicon(),
        {word.start: replace(t, said=sentence.said(word)) for word, t in sentence.formulas.items()},
    )
    stretches = [stretch.text for stretch in sentence.stretches]
    for word in sentence.words:
        for concept in known.remedies_by_name.get(word.text, ()):
            by_itself = stretches == [word.text] and word.text not in known.subjects_by_name
            needled = sentence.text.startswith(("穴", "配"), word.end) or (
                sentence.has("needling") and word.text in stretches
            )
            is_plain = len(word.text) > 1 and word.text not in known.words["everyday_points"]
            # 百合病 is a disease, and 带脉 a vessel before it is a point.
            is_plain &= not sentence.text.startswith("病", word.end)
            is_plain &= not sentence.is_in_passing(word)
            # 苹果手机 is no fruit.
            is_plain &= not sentence.text.startswith(tuple(known.words["goods"]), word.end)
            is_plain &= concept.kind != "point" or word.text not in known.subjects_by_name
            in_herbal = of_a_herbal and concept.kind == "herb" and any(word.text in stretch for stretch in stretches)
            if by_itself or is_plain or (needled and concept.kind == "point") or (in_herbal and len(stretches) == 1):
                found.setdefault(word.start, remedy_topic(concept, sentence.said(word)))
    return list({topic.name: topic for _, topic in sorted(found.items())}.values())


def _is_family_name(topic: Topic) -> bool:
    known, name = lexicon(), key(topic.said)
    return name not in known.remedies_by_name and sum(f.terms[0].endswith(name) for f in known.formulas) > 1


def _sayings(sentence: Sentence, unmarked: bool, snapshot: Snapshot) -> list[Topic]:
    quoted = [Word(match[1], match.start(1)) for match in QUOTED.finditer(sentence.text)]
    if not quoted and unmarked:
        # Unquoted, a saying is the longest run of words up to the question about it, if the books have part of it.
        asking = {*lexicon().words["interrogatives"], *chain(*lexicon().asks.values()), "是", "的", "这", "这是"}
        named = {at for name in names_in(sentence.text) for at in range(name.start, name.end)}
        words = (word for word in sentence.words if word.text not in asking and word.start not in named)
        for run in sorted(joined(words), key=lambda run: -len(run.text))[:1]:
            bare = key(run.text)[:40]
            known = [start for start in range(len(bare) - 3) if unknown.in_library(bare[start : start + 4], snapshot)]
            # A formula's name is in the books too, but a few words around it make no saying.
            names = [(bare.find(word.text), len(word.text)) for word in sentence.formulas if word.text in bare]
            apart = [start for start in known if not any(at - 2 <= start < at + size - 1 for at, size in names)]
            if names and len(apart) < 4 and not (len(bare) > names[0][1] + 2 and unknown.in_library(bare, snapshot)):
                continue
            # A stray character or two may be a misquotation; more is the asker's own talk.
            first, last = (known[0], known[-1] + 4) if known else (0, 0)
            first, last = first * (first > 1), last if len(bare) - last > 3 else len(bare)
            offsets = key_offsets(run.text)
            if known:
                quoted = [Word(run.text[offsets[first] : offsets[last - 1] + 1], run.start + offsets[first])]
    saids = (sentence.said(word).strip("，,。 ") for word in quoted[:2])
    return [Topic("saying" if len(key(s)) > 3 else "term", s, (key(s),), said=s) for s in saids if len(key(s)) > 1]
