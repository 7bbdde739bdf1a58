"""Books, physicians, places and quoted words that the passages neither are nor mention."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from ....lexicon import lexicon
from ....lexicon.matcher import Terms
from ....question.titles import titles_for
from ....quotations.locate import locate
from ....safety.wordlists import whole_words, words
from ....text import fold, key
from ....text.references import DIVIDER, places
from .known import without_the_known
from .statement import Statement, table

_QUOTED = r"[“「『\"‘]([^“”「」『』\"‘’]{4,})[”」』\"’]|[曰云][：:]\s*([^“「『\"‘'。\n]{4,})"
_SAYING = ("说", "曰", "云", "道", "言", "原文", "原文是", "所谓", "记载", "强调", "指出")
# Marks round fewer characters than this, with no word of saying before them, only set off a term.
_LONGEST_TERM = 8
_TITLE = "《([^《》]+)》"
_NOT_FOUND = "(?:没有?|未)能?(?:找到|查到|收录?)[^,。;]*"
_LINK = r"https?:|www\.|\w\.(?:com|cn|net|org)\b"
# Short names of books that are everyday words too.
_AMBIGUOUS = ("病源", "千金", "备要", "条辨", "纲目", "本经", "肘后", "心典")

_SAYS = "(?:也|还|则|曾|亦|都|早就|就)?(?:说|认为|指出|主张|称|曰|云|记载|载|提出|强调|写道|注|常用|用|推荐|创|在)"
_OPENS = "(?:^|(?<=[,。;:、的据按见如和与在于自代朝]))"
_CAPITALISED = r"((?:[A-Z][a-z]+[ -]?){1,5})"


def false_quotations(statement: Statement) -> Iterator[str]:
    at_hand = key(statement.grounds + (statement.asked.question if statement.asked else ""))
    for match in re.finditer(_QUOTED, statement.text):
        quoted, before = match[1] or match[2], fold(statement.text[: match.start()]).rstrip(":, ")
        is_term = (
            match[1]
            and quoted.replace("、", "").isalpha()
            and len(key(quoted)) <= _LONGEST_TERM
            and not before.endswith(_SAYING)
        )
        is_translation = quoted.isascii()
        # The asker's words and a fact's may be set off, but not given as a book's.
        is_at_hand = match[1] and not before.endswith(_SAYING) and key(quoted) in at_hand
        if not (is_term or is_translation or is_at_hand) and all(
            locate(quoted, p.text) is None for p in statement.passages
        ):
            yield f"“{quoted}”不是所引段落的原文"


def unsupported_sources(statement: Statement) -> Iterator[str]:
    text = statement.folded
    if re.search(_LINK, text):
        yield "解说里不能有网址"
    # To say that someone's words were not found is to credit him with none.
    credited = re.sub(_NOT_FOUND, " ", text)
    names = [part for title in re.findall(_TITLE, credited) for part in DIVIDER.split(title)]
    bare = re.sub(_TITLE, " ", credited)
    names += [term.meaning for term in whole_words(_known_names(), bare) if term.meaning]
    names += [stored.book.title for stored in statement.snapshot.books if fold(stored.book.title) in bare]
    names += [*_unknown_names(bare), *_unknown_english_names(statement.text)]
    yield from (f"所引段落不出自、也没有提到“{name}”" for name in dict.fromkeys(names) if not _holds(name, statement))
    clauses = {passage.clause for passage in statement.passages}
    for place in places(text):
        said = text[slice(*place.span)]
        is_count = said.endswith("条") and said[0] != "第" and not said[0].isdigit()
        if (
            not is_count
            and key(said) not in statement.evidence
            and not (place.kind == "clause" and clauses >= set(place.numbers))
        ):
            yield f"所引段落不出自{said}"


def invented_sources(statement: Statement) -> Iterator[str]:
    """General knowledge may also name the physicians and books that are known to exist."""
    for fault in unsupported_sources(replace(statement, text=without_the_known(statement.text))):
        yield f"{fault}，程序也不认得，请删去或改用泛称" if "“" in fault else fault


def without_sources(text: str) -> str:
    """Blanks the titles and the known names, in which a drug may seem to stand: 唐宗海参照 holds no 海参."""
    text = re.sub(_TITLE, lambda title: " " * len(title[0]), text)
    for start, end, name in whole_words(_known_names(), text):
        text = text[:start] + " " * (end - start) + text[end:] if name else text
    return text


def _holds(name: str, statement: Statement) -> bool:
    """Whether a passage is from this book or author, comments on it, or names it."""
    books = [passage.book for passage in statement.passages]
    works = {key(work) for book in books for work in (book.title, book.work, *book.comments_on.split())}
    titles = titles_for(name)
    if not works.isdisjoint(titles) or any(key(name) in key(book.title + book.author) for book in books):
        return True
    # The classics call 李东垣 plain 东垣, and 《黄帝内经》 plain 内经.
    others = [other for other, meant in lexicon().book_names.items() if meant == titles]
    short = key(name).removesuffix("篇")
    return any(word in statement.evidence for word in (short, *others, *[short[1:]] * (len(short) == 3)))


def _unknown_names(text: str) -> Iterator[str]:
    """What is spoken of as a book or a physician, though no list has it."""
    sources = table()["sources"]
    person = f"[{sources['surnames']}][^\\W的者是和与在用说也]{{1,2}}?"
    ending = f"{_any_of(sources['book_endings'])}|[^本此该这段原条][经论录集鉴]"
    era = f"(?:{_any_of(sources['dynasties'])}|近|当|现)[代朝]"
    for pattern in (
        rf"{_OPENS}([^\W的这那此该本同]{{2,8}})一书",
        rf"{_OPENS}([^\W的这那此该]{{2,6}}(?:{ending}))[中里上]?(?:也|还|则|亦)?(?:说|记载|载|写道|认为|指出|称)",
        rf"(?:名医|大医|神医|御医|太医|医学家|大师|名家|老中医)(?=[{sources['surnames']}])(\w{{2,3}})",
        rf"{era}医家(?=[{sources['surnames']}])(\w{{2,3}})",
        rf"(?:^|(?<=[,。;]))(?!\w?(?:{_any_of(sources['not_names'])}))(\w{{2,3}}?)(?:也|还|则)?(?:认为|主张|指出)",
        rf"(?:医家|{era}的?)({person})(?={_SAYS}|\W|的|$)",
        rf"{_OPENS}({person}|[{sources['surnames']}])(?:先生|大夫|教授|医师|真人|氏)",
        rf"{_OPENS}({person})(?:也|还|则|曾|亦)?(?:认为|指出|主张|写道|曾说|也说|说过|说)",
    ):
        yield from (name for name in re.findall(pattern, text) if without_sources(name).strip(" 的在也还"))


def _unknown_english_names(text: str) -> Iterator[str]:
    english = table()["english"]
    common = english["common"].split()
    patterns = (
        rf"\b(?i:{_any_of(english['before_a_source'])})\.? (?:the )?{_CAPITALISED}",
        rf"{_CAPITALISED}(?:also )?(?:{_any_of(english['after_a_source'])})",
    )
    # A name in pinyin is looked for by the characters that follow it.
    yield from re.findall(rf"[a-zü] \(([^\W\da-zA-Z]+)\),? (?:also )?(?:{_any_of(english['after_a_source'])})", text)
    for name in (name.strip() for pattern in patterns for name in re.findall(pattern, text)):
        rest = without_sources(fold(name))
        if any(word not in common for word in re.findall("[a-z]+", rest)):
            yield name


def _any_of(listed: str) -> str:
    return "|".join(words(listed))


@cache
def _known_names() -> Terms[str]:
    """Each name of a book or physician, with the name by which to look for it."""
    listed = lexicon().book_names
    names = [
        *listed,
        *(title for titles in listed.values() for title in titles),
        *table()["sources"]["physicians"].split(),
    ]
    english = {word: name for name, others in table()["english"]["sources"].items() for word in words(others)}
    return Terms({name: "" if name in _AMBIGUOUS else name for name in names} | english)
