"""One thing about a herb: how it is prepared, what else it is called, or which channels it enters."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from ..books import Book
from ..extract.entries import Entry
from ..lexicon import lexicon
from ..lexicon.channels import Channel, channels
from ..regex import regex
from ..store import Snapshot
from ..text import fold, key
from .remedies import Account
from .stretches import Stretch, sentences_of, whole

PREPARATION, NAMES, CHANNELS = "炮制", "别名", "归经"
_ASKED = {
    PREPARATION: "炮[制炙]|修治|制法|加工|(?:怎么|如何|怎样)[制炒炙煅蒸]|[生熟炒炙煅制]用",
    NAMES: "别[名称]|异名|俗[名称]|[又还也][名叫]|(?:其他|别的)名",
    CHANNELS: "归经|[归入走](?:哪.{0,2}|什么|何)经",
}
_LABEL = regex("【(..)】")
# What follows these labels is about recipes, or about other drugs.
_NOT_OF_THE_HERB = ("附方", "附录", "集解", "正误")
_ASIDE = regex(r"\([^()]*\)")
_PREPARES = regex(
    "[生熟炒炙煅煨炮蒸焙研煮]过?用|[酒醋蜜盐姜汁水泔土麸脂便][浸炒炙蒸洗制飞拌]|火煅|面裹煨|九蒸|去[皮心芦毛核节]"
)
_A_STEP = regex("[洗浸炮炒炙煅煨蒸焙捣研切飞]|去[皮心芦毛核节]|打碎|[生熟]用")
_ALSO_CALLED = regex(r"(?:一|又|俗|亦)名(\w{1,5})(?!\w)")
_LONGEST_NAME = 6

_STAGE = "太阴|少阴|厥阴|太阳|少阳|阳明"
_ONE = regex(f"(?P<limbs>手?、?足?)(?P<stage>{_STAGE})|(?P<organ>心包|大肠|小肠|膀胱|三焦|[心肝脾肺肾胃胆])")
_SEVERAL = f"(?:(?:手?、?足?(?:{_STAGE})|心包|大肠|小肠|膀胱|三焦|命门|[心肝脾肺肾胃胆])经?[、,]?)+"
# Only a drug enters after these words; a disease does so too after others (邪入肺).
_ENTERS = regex(
    rf"(?<![^\W兼专能故并又亦而性味甘苦辛酸咸淡寒温平凉白赤青黄黑])(?<![风伤])[入归]{_SEVERAL}"
    rf"|(?<![^\W乃为虽是]){_SEVERAL}[二三四]?经?(?:[气血]分|本|大?[寒热])?(?:之?药|引经)"
)
_ALL_TWELVE = regex("[行入]十二经")
# An entry names its channels within so many characters of its taste.
_OPENING, _MOST_HERBALS = 90, 4


class Aspect(Struct, frozen=True):
    """What the entries say of one thing, the oldest first."""

    name: str
    sentences: list[Stretch]


def aspects_asked(question: str) -> list[str]:
    return [name for name, words in _ASKED.items() if re.search(words, key(question))]


def aspect_of(name: str, found: Sequence[Account]) -> Aspect:
    own_label = {PREPARATION: "修治", NAMES: "释名"}.get(name)
    sentences = []
    for account in found:
        labelled = list(_labelled(account))
        under_label = [sentence for label, sentence in labelled if label == own_label]
        under_label = [sentence for sentence in under_label if name == NAMES or steps_in(sentence)]
        # After its list of names, 释名 goes on to explain them.
        sentences += under_label[: 1 if name == NAMES else None] or [
            sentence
            for label, sentence in labelled
            if label not in _NOT_OF_THE_HERB and not (label and name == NAMES) and _speaks_of(name, sentence)
        ]
    return Aspect(name, sentences)


def _labelled(account: Account) -> Iterator[tuple[str, Stretch]]:
    """Each sentence under its label, until a label comes again for another part of the plant."""
    seen = [""]
    for sentence in sentences_of(map(whole, account.passages)):
        if label := _LABEL.match(fold(sentence.text)):
            if label[1] in seen:
                return
            seen.append(label[1])
        yield seen[-1], sentence


def _plain(sentence: Stretch) -> str:
    """Folded, without its asides, the last of which may run on past the sentence."""
    return _ASIDE.sub("", fold(sentence.text)).partition("(")[0]


def _speaks_of(aspect: str, sentence: Stretch) -> bool:
    if aspect == CHANNELS:
        return bool(channels_entered(sentence))
    return bool((_ALSO_CALLED if aspect == NAMES else _PREPARES).search(_plain(sentence)))


def steps_in(sentence: Stretch) -> int:
    """How many steps of preparation it names."""
    return len(_A_STEP.findall(_plain(sentence)))


def other_names(sentence: Stretch) -> list[str]:
    text = _plain(sentence)
    if not text.startswith("【释名】"):
        return _ALSO_CALLED.findall(text)
    names = re.split(r"[、,。\s]", text.removeprefix("【释名】"))
    return [name for name in names if 1 < len(name) <= _LONGEST_NAME and not re.search(r"[名曰\W]", name)]


def channels_entered(sentence: Stretch) -> list[str]:
    """By their short names: 肺经."""
    text = _plain(sentence)
    return ["十二经"] if _ALL_TWELVE.search(text) else [f"{channel.names[-1]}经" for channel in _entered(text)]


def _entered(text: str) -> list[Channel]:
    names = []
    for run in _ENTERS.finditer(text):
        limbs = ""
        for one in _ONE.finditer(run[0]):
            # In 足厥阴、少阴 the second is of the foot too.
            limbs = (one["limbs"] or "").replace("、", "") or limbs
            names += [one["organ"]] if one["organ"] else [limb + one["stage"] for limb in limbs]
    return [channel for name in dict.fromkeys(names) for channel in channels() if name in channel.names]


def herbs_entering(channel: Channel, snapshot: Snapshot, books: Sequence[Book] = ()) -> dict[str, Stretch]:
    """The herbs whose entries open by giving them this channel, the lexicon's first; each with the sentence."""
    herbals = books or [s.book for s in snapshot.books if s.book.genre == "herbal" and not s.book.supplementary]
    found: dict[str, Stretch] = {}
    # The later a herbal, the more often it names channels.
    for book in sorted(herbals, key=lambda book: -book.year)[:_MOST_HERBALS]:
        entries = [e for e in snapshot.facts_in(Entry, snapshot.stored(book).rows) if e.kind == "herb" and e.nature]
        passages = {passage.row: passage for passage in snapshot.passages({e.nature[0].row for e in entries})}
        for entry in entries:
            passage, start = passages[entry.nature[0].row], entry.nature[0].start
            if not any(name in passage.key for name in (channel.names[-1], channel.name[1:3])):
                continue
            for sentence in sentences_of([Stretch(passage, start, len(passage.text))]):
                if sentence.start < start + _OPENING and channel in _entered(_plain(sentence)):
                    found.setdefault(entry.name, sentence)
    order = {herb.name: number for number, herb in enumerate(lexicon().herbs)}
    # An unknown name of one character has lost the rest in transcription.
    named = (pair for pair in found.items() if len(pair[0]) > 1 or pair[0] in order)
    return dict(sorted(named, key=lambda pair: order.get(pair[0], len(order))))
