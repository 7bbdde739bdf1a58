"""How deep a point is needled and how much moxa it takes, book by book."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..knowledge.remedies import Account
from ..knowledge.stretches import joined, sentences_of, whole
from ..regex import regex
from ..text import fold
from .credit import listed, quoted, titled
from .draft import Claim, Draft

_AMOUNT = "[一二三四五六七八九十百]+"
# How a question asks for each, and how an entry gives it.
_WAYS = {
    "针刺深度": (
        regex("多深|[扎针刺]深|深度|深浅|[针扎刺]入?(?:几|多少)[分寸]|刺灸法"),
        regex(rf"[针刺]入?{_AMOUNT}(?:寸(?:{_AMOUNT}分|半)?|分)|禁不可刺|禁针|[针刺]太?深|深[刺针]"),
    ),
    "灸量": (regex("几壮|多少壮|壮数|刺灸法"), regex(rf"灸{_AMOUNT}壮|禁不可灸|禁灸")),
}
_MOST_BOOKS, _MOST_SENTENCES = 3, 3


def with_needling(draft: Draft, name: str, found: Sequence[Account], question: str) -> Draft:
    """If the question asks for either, the entries' words on it come first."""
    asked = {way: given for way, (asking, given) in _WAYS.items() if asking.search(fold(question))}
    claims, lines = list[Claim](), []
    for account in found if asked else ():
        entry = [*account.part(account.entry.nature), *account.teaching] or list(map(whole, account.passages[:1]))
        sentences = sorted(set(sentences_of(entry)), key=lambda s: (s.passage.row, s.start))
        telling = [s for s in sentences if any(given.search(fold(s.text)) for given in asked.values())]
        if telling and len(claims) < _MOST_BOOKS:
            claims.append(Claim(quoted(joined(telling[:_MOST_SENTENCES]), name), heading=listed(asked)))
            lines.append(titled(account.book))
    if not asked:
        return draft
    if not claims:
        return replace(draft, summary=f"条目中没有找到{name}的{listed(asked)}。{draft.summary}", fit="partial")
    shown = "".join(quote.text for claim in claims for quote in claim.quotes)
    rest = [claim for claim in draft.claims if not all(quote.text in shown for quote in claim.quotes)]
    summary = f"{name}的{listed(asked)}见{listed(lines)}，列在最前；这是古书的记载，针灸须由医师施行。\n{draft.summary}"
    return replace(draft, claims=(*claims, *rest), summary=summary)
