"""How the entry on a herb or a point changed from book to book."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..extract.comments import marks
from ..lexicon.physicians import physician
from ..text import fold
from .history import Stage
from .periods import period_of
from .remedies import Account
from .stretches import Stretch, Wanted, nearest, whole

_ASKED_ROOM, _MOST_STAGES, _A_PERIOD = 90, 7, 2
# A sentence with less of the question's own words than this does not answer it.
_ANSWERS = 0.3


def herb_stages(accounts: Sequence[Account], wanted: Wanted) -> list[Stage]:
    """Each book's entry; and for a period that has none, what a later herbal quotes from it."""
    found = _landmarks(accounts)
    stages, taste, poison = [], "", ""
    for account in found:
        entry = account.entry
        same = set(entry.taste) - set("，、性气") == set(taste) - set("，、性气")
        # An essay may be quoting another book's taste.
        is_own = bool(entry.taste) and "《" not in account.part(entry.nature)[0].text
        change = "" if not is_own else "性味同前" if same else f"性味{'改' * bool(taste)}记为{entry.taste}"
        taste = entry.taste if is_own else taste
        # An old book's 无毒 is no assurance, so it is quoted and never repeated.
        if is_own and entry.toxicity not in ("", "无毒", poison):
            change, poison = f"{change}，记为{entry.toxicity}", entry.toxicity
        nature, uses = account.part(entry.nature), account.part(entry.uses)
        overlap = any(part.overlaps(other) for part in nature for other in uses)
        is_of_taste = wanted and any(word in "".join(wanted.words) for word in "性味寒温")
        labelled = [replace(nature[0], end=len(nature[0].passage.text))] if nature and is_of_taste else [*nature, *uses]
        gist = uses if overlap else labelled or [whole(account.passages[0])]
        # Asked about one use, each book's words on that use are wanted.
        near = nearest(account.teaching, wanted, _ASKED_ROOM, _ANSWERS) if wanted and not is_of_taste else []
        stages.append(Stage(near or gist, change))
    covered = {period_of(stage.year) for stage in stages}
    for stage in (stage for account in found for stage in _quoted_in(account, wanted)):
        answers = wanted.share(stage.stretches[0].key) >= _ANSWERS and len(stages) < _MOST_STAGES
        if (answers or period_of(stage.year) not in covered) and not any(
            stage.stretches[0].overlaps(s.stretches[0]) for s in stages
        ):
            covered.add(period_of(stage.year))
            stages.append(stage)
    return sorted(stages, key=lambda stage: stage.year)


def _landmarks(found: Sequence[Account]) -> list[Account]:
    """The standard books' entries, and the earliest other herbals of each period until it has a few."""
    dated = [account for account in found if not account.book.doubtful]
    chosen = [account for account in dated if not account.book.supplementary]
    for account in sorted(dated, key=lambda account: account.book.genre != "herbal"):
        fellows = sum(period_of(other.book.year) == period_of(account.book.year) for other in chosen)
        chosen += [account] * (account.book.supplementary and fellows < _A_PERIOD)
    return sorted(chosen, key=lambda account: account.book.year)


def _quoted_in(account: Account, wanted: Wanted) -> list[Stage]:
    found = []
    for stretch in account.part(account.entry.discussion):
        named = marks(fold(stretch.text), account.book)
        for mark, end in zip(named, [*(mark.start for mark in named[1:]), len(stretch.text)], strict=False):
            if (known := physician(mark.speaker)) and known.year < account.book.year - 50 and end - mark.start > 20:
                words = Stretch(stretch.passage, stretch.start + mark.start, stretch.start + end)
                found.append(Stage([words], "", known.name, known.year))
    return sorted(found, key=lambda stage: -wanted.share(stage.stretches[0].key))
