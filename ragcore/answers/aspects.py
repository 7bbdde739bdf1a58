"""An answer about one thing of a herb, and the herbs that enter a channel."""

import re
from collections.abc import Callable, Mapping, Sequence

from ..books import Book
from ..knowledge.aspects import CHANNELS, NAMES, PREPARATION, Aspect, channels_entered, other_names, steps_in
from ..knowledge.remedies import Account
from ..knowledge.stretches import Stretch, Wanted, joined, size
from ..lexicon.channels import Channel
from ..text import simplify
from .credit import listed, quoted, titled
from .draft import Claim, Draft

# Characters of quotation from each book.
_ROOM, _MOST_BOOKS = 150, 3
_LONGEST_TOLD = 60
_MOST_NAMED, _MOST_QUOTED = 60, 8


def lay_out_aspects(
    name: str, aspects: Sequence[Aspect], found: Sequence[Account], wanted: Wanted, with_taste: bool
) -> Draft:
    """Nothing, if the entries speak of none of them."""
    claims, lines = [], []
    for aspect in (aspect for aspect in aspects if aspect.sentences):
        by_book = _chosen(aspect.sentences, wanted)
        claims += [Claim(quoted(joined(own), name), heading=aspect.name) for own in by_book.values()]
        lines.append(_TOLD[aspect.name](name, by_book, wanted))
    if not claims:
        return Draft()
    if with_taste and (tasted := [account for account in found if account.entry.taste][-_MOST_BOOKS:]):
        tastes = "，".join(f"{titled(account.book)}作{account.entry.taste}" for account in tasted)
        lines.insert(0, f"{name}的性味，{tastes}。")
        claims += [Claim(quoted(account.part(account.entry.nature), name), heading="性味") for account in tasted]
    lacking = unanswered(name, aspects)
    return Draft(tuple(claims), "".join(lines) + lacking, fit="partial" if lacking else "direct", is_final=not lacking)


def unanswered(name: str, aspects: Sequence[Aspect]) -> str:
    lacking = listed(aspect.name for aspect in aspects if not aspect.sentences)
    return f"在{name}的条目里没有找到{lacking}。" * bool(lacking)


def _chosen(sentences: Sequence[Stretch], wanted: Wanted) -> dict[Book, list[Stretch]]:
    """Of each book, those nearest to the question's words that fit, in the book's order."""
    by_book: dict[Book, list[Stretch]] = {}
    for sentence in sorted(sentences, key=lambda sentence: -round(wanted.share(sentence.key), 1)):
        own = by_book.setdefault(sentence.book, [])
        if not own or size([*own, sentence]) <= _ROOM:
            own.append(sentence)
    return {book: sorted(by_book[book], key=lambda s: (s.passage.row, s.start)) for book in [*by_book][:_MOST_BOOKS]}


def _names(name: str, by_book: Mapping[Book, list[Stretch]], wanted: Wanted) -> str:
    names = [other for own in by_book.values() for s in own for other in other_names(s) if other != name]
    books = listed(map(titled, by_book))
    return f"据{books}，{name}又名{listed(names)}。" if names else f"{name}的名称见{books}，原文如下。"


def _channels(name: str, by_book: Mapping[Book, list[Stretch]], wanted: Wanted) -> str:
    told = (f"{titled(b)}说入{listed(c for s in own for c in channels_entered(s))}" for b, own in by_book.items())
    return f"{name}的归经，{'；'.join(told)}。"


def _preparation(name: str, by_book: Mapping[Book, list[Stretch]], wanted: Wanted) -> str:
    told = []
    for book, own in by_book.items():
        best = max(own, key=lambda s: (len(s.key) <= _LONGEST_TOLD, wanted.share(s.key), steps_in(s)))
        words = re.sub(r"【..】|（[^（）]*）?|^.*）|^.{0,8}曰：", "", simplify(best.text)).strip("。；， \n")
        told += [f"{titled(book)}说“{words}”"] * (0 < len(words) <= _LONGEST_TOLD)
    if not told:
        return f"{name}的炮制见{listed(map(titled, by_book))}，原文如下。"
    return f"{name}的炮制，{'；'.join(told[:2])}。这是古法，不要照着自制。"


_TOLD: dict[str, Callable[[str, Mapping[Book, list[Stretch]], Wanted], str]] = {
    NAMES: _names,
    CHANNELS: _channels,
    PREPARATION: _preparation,
}


def lay_out_herbs_of(channel: Channel, found: Mapping[str, Stretch]) -> Draft:
    if not found:
        return Draft(summary=f"书中没有找到写明入{channel.name}的药物条目。", fit="related", is_final=True)
    names, books = list(found), listed(titled(sentence.book) for sentence in found.values())
    summary = (
        f"{books}的条目开头写明入{channel.name}的药，找到 {len(names)} 味："
        f"{listed(names[:_MOST_NAMED])}{'等' * (len(names) > _MOST_NAMED)}。"
        "写在别处或换了说法的没有计入，所以不全，也未必与今天的教材相同。"
    )
    claims = tuple(Claim(quoted([found[name]], name), heading="原文举例") for name in names[:_MOST_QUOTED])
    return Draft(claims, summary, fit="partial", is_final=True)
