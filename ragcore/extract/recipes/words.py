"""Whether a word between two marks or doses is drugs or prose."""

from functools import lru_cache

from ...lexicon.drugs import Drug, read_drugs, vocabulary
from ...regex import regex
from ...text.formula_names import is_formula_name

# Next to no drug's name has these, and most phrases of prose have one.
_PROSE = regex(
    "[去同故之者也矣而则其不以为治服主曰云宜若如或此加减即所与可又作用及再至于有无是能病证症脉痛煎煮入方汤取右每各日二两十亦]"
)
_WATER = regex("[长流井新汲清冷温热泉河]*水调?|[温热]酒|上")
_OTHER_EDITION = regex("(?:外台|小品|千金翼|仲景|删繁|肘后|胡洽|一[本方]?)[作用无有云]|一方")
_LONGEST_WORD, _LONGEST_UNKNOWN = 60, 5


@lru_cache(maxsize=100_000)
def drugs_of(word: str) -> tuple[Drug, ...]:
    """The word as drugs, known or not; nothing if it is prose or says how the drug before is prepared."""
    known = vocabulary()
    if word in known.names or word in known.pairs:
        return read_drugs(word)
    names = known.matcher.find(word)
    if names and word.startswith(known.preparation, names[-1].end) and (drugs := drugs_of(word[: names[-1].end])):
        return drugs
    unnamed = len(word) - sum(name.end - name.start for name in names)
    if (
        len(word) > _LONGEST_WORD
        or unnamed > _LONGEST_UNKNOWN + len(names)
        or word.isdecimal()
        or _WATER.fullmatch(word)
    ):
        return ()
    if any(not any(name.start <= sign.start() < name.end for name in names) for sign in _PROSE.finditer(word)):
        return ()
    drugs = read_drugs(word)
    if all(drug.herb for drug in drugs) and (names or len(drugs) == 1):
        return drugs
    if word.startswith(known.preparation):
        # Where nothing parts the drugs, 擘甘草 is the end of one and the next.
        is_two = word[: drugs[0].end] in known.preparation and len(drugs) > 1
        return drugs[1:] if is_two and names and all(drug.herb for drug in drugs[1:]) else ()
    if is_formula_name(word):
        return (Drug(0, len(word), ""),)
    # A known name inside a short unknown one (土瓜蒌实) is more likely a part of it than another drug.
    if len(names) < 2 and len(word) <= _LONGEST_UNKNOWN and not (names and names[0].start == 0 and unnamed > 1):
        return (Drug(0, len(word), ""),)
    return tuple(drug for drug in drugs if drug.herb or drug.end - drug.start > 1) if names else ()


def drugs_if_any(word: str, is_measured: bool) -> list[Drug]:
    """The most that a word may hold, where the book's own count says that a drug is still missing."""
    known, word = vocabulary(), word[:_LONGEST_WORD]
    parts = [
        drug._replace(herb=drug.herb or known.names.get(word[drug.start : drug.end], "")) for drug in read_drugs(word)
    ]
    # What follows a drug may say how it is prepared: 䕡茹熬令烟尽.
    prepared = {drug for drug in parts[1:] if word.startswith(known.preparation, drug.start)}
    parts = [drug for drug in parts if drug.herb or (drug.end - drug.start > 1 and drug not in prepared)]
    if remarks := [remark.span() for remark in _OTHER_EDITION.finditer(word)]:
        # The drug that another edition has (一作矾石) is not one more.
        return [drug for drug in parts if drug.herb and not any(start <= drug.start <= end for start, end in remarks)]
    if drugs := drugs_of(word):
        return parts if len(parts) > len(drugs) else list(drugs)
    named = [drug for drug in parts if drug.herb and drug.end - drug.start > 1]
    is_drug = is_measured and 1 < len(word) <= _LONGEST_UNKNOWN and not word.startswith(known.preparation)
    return named or [Drug(0, len(word), "")] * (is_drug and not _WATER.search(word))
