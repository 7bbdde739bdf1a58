"""Formulas and drugs that the passages do not mention."""

import re
from collections.abc import Iterator

from ....lexicon import Concept
from ....question.remedies import formulas_in, herbs_in
from ....safety.hidden import formula_drugs, mentions
from ....safety.offering import must_not_offer
from ....safety.substances import listed
from ....text import key
from ....text.formula_names import formula_spans, name_key, name_stem
from .sources import without_sources
from .statement import Statement, joined, table, warns, without_verb

# Everyday speech that ends as a formula's name does: 米汤, 做成药丸, 阳气耗散.
_EVERYDAY = (
    "(?:[米热煎药喝熬温此该本这个菜肉鸡]汤|[药蜜为成作做]丸|[药成熬软石]膏|[水痰停寒留内热冷多喜欲想能支悬溢]饮|[久先同水再浓火熬]煎"
    "|[发消耗疏宣涣离扩分不而消温辛升外解驱为以能可来布行气开主易自得未失走溃弥吹松]散)$"
)
# What stands before a drug that a passage is said to lack: 没有茯苓、大枣.
_LACKS = r"(?:没有|[并而却]无|不含|未见|未用)(?:用|提到)?(?:\w{2,3}[、和与或])*$"


def unsupported_remedies(statement: Statement) -> Iterator[str]:
    # An answer has to name what was asked about, if only to say that the passages do not.
    known = f"{statement.evidence} {key(statement.asked.question) if statement.asked else ''}"
    text, evidence = without_sources(statement.folded), name_key(known)
    for start, end, formula in formulas_in(text, statement.snapshot):
        text = text[:start] + " " * (end - start) + text[end:]
        # The books shorten 桂枝汤 to 桂枝.
        names = (*formula.terms, formula.said, without_verb(formula.said))
        if not any(name_stem(name) in evidence for name in names):
            yield f"所引段落没有提到{formula.said}"
    for name in (text[start:end] for start, end in formula_spans(text)):
        if not re.search(_EVERYDAY, name) and name[-3:] not in evidence:
            yield f"所引段落没有提到{name}"
    text = re.sub("|".join(table()["drugs"]["look_alikes"].split()), " ", text)
    herbs = dict.fromkeys(herb for phrase in re.findall(r"\w+", text) for herb in herbs_in(phrase))
    if absent := [herb for herb in herbs if not _is_named(herb, known) and not _is_said_to_lack(herb, text)]:
        # A formula's name stands for its drugs.
        recipes = [formula_drugs(f"{p.entry}。{p.text}", statement.snapshot, p.book) for p in statement.passages]
        inside = " ".join(key(drug) for recipe in recipes for drugs in recipe.values() for drug in drugs)
        yield from (f"所引段落没有提到{herb.name}" for herb in absent if not any(t in inside for t in herb.terms))


def unfit_remedies(statement: Statement) -> Iterator[str]:
    """General knowledge may name any remedy, but what is kept from someone who is ill only in a warning."""
    for sentence in (joined(sentence) for sentence in statement.sentences if not warns(sentence)):
        if (asked := statement.asked) and must_not_offer(sentence, asked, statement.snapshot):
            found = mentions(sentence, statement.snapshot)
            unfit = listed(mention for mention in found if must_not_offer(mention.substance.name, asked))
            yield f"{unfit or f'“{sentence[:30]}”里的做法'}有毒或不适合这位提问者，只可在告诫时提到"


def _is_said_to_lack(herb: Concept, text: str) -> bool:
    names = "|".join(map(re.escape, sorted(herb.terms, key=len, reverse=True)))
    places = [match.start() for match in re.finditer(names, text)]
    return bool(places) and all(re.search(_LACKS, text[:place]) for place in places)


def _is_named(herb: Concept, evidence: str) -> bool:
    short = [name for name, drugs in table()["drugs"]["short"].items() if herb.name in drugs.split()]
    return any(name in evidence for name in (*herb.terms, *short))
