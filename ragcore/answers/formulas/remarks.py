"""Why a formula is made as it is, how it is changed, when it is forbidden, and its verse."""

import re

from msgspec.structs import replace

from ...knowledge.formulas import cautions, remarks, verses
from ...knowledge.formulas.by_drugs import canon, family, is_made_from
from ...knowledge.formulas.focus import Focus
from ...knowledge.formulas.lineages import Lineage, core, known_formula, names_of
from ...knowledge.formulas.texts import Piece, all_names, entry_after, list_places, pieces
from ...knowledge.formulas.uses import uses
from ...lexicon.drugs import usual_name
from ...notes import Note
from ...text import fold, key
from ...text.formula_names import is_formula_name, name_stem
from ..draft import Claim, Draft
from ..excerpts import repeats
from .parts import CAUTIONS, USES, Asked, claims, listed, quote, recipe_claim, titles

_COUPLET, _ENOUGH_CAUTIONS, _LITTLE, _LONGEST_RUN = 16, 6, 300, 190


def rationale(asked: Asked, focus: Focus) -> Draft:
    lineage = asked.lineage
    herbs = [
        herb
        for herb in focus.herbs
        if any(core([herb]) == core([own]) for w in lineage.witnesses for own in w.recipe.herbs)
    ]
    herbs += sorted(remarks.drugs_named(" ".join(focus.words), lineage.herbs).difference(herbs))
    entries = [*asked.entries, *asked.within(remarks.leading_up(lineage, asked.snapshot))]
    # A copy that has lost its drugs passes for a namesake, but its account of them stands.
    copies = (
        w
        for other in asked.namesakes
        for w in other.witnesses
        if not w.recipe.is_whole or w.recipe.herbs <= lineage.herbs
    )
    entries += asked.within(piece for witness in copies for piece in entry_after(witness.recipe, asked.snapshot))
    whole = remarks.explanations(lineage, entries)
    of_herbs = remarks.explanations(lineage, entries, herbs) if herbs else []
    of_herbs = of_herbs or [piece for piece in whole if remarks.drugs_named(piece.text, herbs)]
    # A question may be about something else than a drug: its name, its cooking, the gruel after it.
    told = (piece for entry in entries for piece in entry.statements() if not herbs and remarks.explains(piece))
    on_the_point = [piece for piece in focus.first(list(told))[:2] if focus.answers(piece)]
    on_the_point = [_with_neighbours(piece, whole) for piece in on_the_point]
    if not (shown := claims("方解", of_herbs or [*on_the_point, *whole], 5, 760, asked.name)):
        return Draft()
    if of_herbs and sum(len(claim.quotes[0].text) for claim in shown) < _LITTLE:
        rest = [piece for piece in whole if all(claim.quotes[0].passage != piece.passage for claim in shown)]
        shown += claims(
            "全方的配伍", sorted(rest, key=lambda p: not remarks.drugs_named(p.text, herbs)), 2, 330, asked.name
        )
    books = titles(claim.quotes[0].passage.book for claim in shown)
    summary = f"{books}对{asked.name}" + (f"为什么用{listed(herbs)}" if of_herbs else "的配伍") + "有如下解释。"
    if absent := [herb for herb in focus.herbs if herb not in herbs]:
        summary = f"{asked.name}里没有{listed(absent)}。{summary}"
    if herbs and not of_herbs:
        summary = f"没有找到专讲{listed(herbs)}的话。{summary}"
    return Draft(tuple(shown), summary, fit="partial" if herbs and not of_herbs else "direct")


def modification(asked: Asked, focus: Focus) -> Draft:
    """The changes written under the formula, and the source's own formulas that are made by changing it."""
    source, snapshot = asked.lineage.source, asked.snapshot
    # A formula that is defined by another has its changes in the same breath.
    defined = pieces(list_places(source.recipe), snapshot) if source.recipe.base else []
    own = [*defined, *remarks.changes(entry_after(source.recipe, snapshot))]
    later = [piece for piece in remarks.changes(asked.entries) if piece not in own and not _is_of_another(piece, asked)]
    made = _made_from(asked)
    everything = [*own, *made, *later]
    with_herbs = [piece for piece in everything if focus.herbs and remarks.drugs_named(piece.text, focus.herbs)]
    bearing = [piece for piece in focus.first(with_herbs or everything) if with_herbs or focus.answers(piece)]
    if bearing:
        # A later book's wording is nearer to today's, but the source's own change goes first.
        original = [piece for piece in bearing if piece in (*own, *made) and focus.answers(piece)][:2]
        bearing = [*original, *(piece for piece in bearing if 3 * focus.fit(piece) >= 2 * focus.fit(bearing[0]))]
        bearing = [_with_neighbours(piece, [*own, *later]) for piece in bearing]
    shown = claims(
        "加减",
        bearing or _in_runs(own) + made + _in_runs(_apart_from(later, own)),
        4 if bearing else 10,
        620,
        asked.name,
    )
    if not shown:
        return Draft()
    # The clause of a formula made from this one names that formula, and is not this one's.
    of_others = {piece.text: Claim((quote(piece),), heading="加减") for piece in made if piece not in own}
    shown = [of_others.get(claim.quotes[0].text, claim) for claim in shown]
    books, topic = titles(claim.quotes[0].passage.book for claim in shown), focus.label or listed(focus.herbs)
    summary = f"{books}所载{asked.name}" + (f"与“{topic}”有关的加减如下。" if bearing and topic else "的加减如下。")
    is_missed = bool(topic) and not bearing
    return Draft(
        tuple(shown), f"没有找到针对“{topic}”的加减。" * is_missed + summary, fit="partial" if is_missed else "direct"
    )


def _is_of_another(piece: Piece, asked: Asked) -> bool:
    """An entry may run on into the changes of another formula: 六君子汤加藿香, 宜导痰汤加木香."""
    changed = re.split("[,:;宜用]", fold(piece.text).partition("加")[0])[-1]
    is_a_formula = is_formula_name(changed) or bool(known_formula(f"{changed}汤") and not usual_name(changed))
    is_this_one = changed[:1] in "本此前是" or name_stem(changed) in map(name_stem, all_names(asked.lineage))
    return is_a_formula and not is_this_one


def _apart_from(later: list[Piece], own: list[Piece]) -> list[Piece]:
    """A commentary only goes over the source's own changes again."""
    return [piece for piece in later if not (own and piece.passage.book.comments_on)]


def _made_from(asked: Asked) -> list[Piece]:
    lineage, snapshot = asked.lineage, asked.snapshot
    books = asked.books or (canon(snapshot) if lineage.source.book.is_canon else [lineage.source.book])
    stem = lineage.name[:-1]
    members = family(stem, (), lineage, snapshot, books)
    changed = [witness for witness in members if is_made_from(witness.recipe, lineage)]
    return [piece for witness in changed for piece in uses(Lineage((witness,)), snapshot)[:2]]


def _with_neighbours(piece: Piece, found: list[Piece]) -> Piece:
    """A change is read against those beside it: 土虚者加…，气虚者加…."""
    runs = (run for run in _in_runs(found) if run.passage == piece.passage and run.start <= piece.start < run.end)
    return next((run for run in runs if run.end >= piece.end), piece)


def _in_runs(found: list[Piece]) -> list[Piece]:
    """Neighbouring statements as one, up to a paragraph's length."""
    runs: list[Piece] = []
    for piece in found:
        is_next = bool(runs) and runs[-1].passage == piece.passage and 0 <= piece.start - runs[-1].end < 3
        if is_next and piece.end - runs[-1].start <= _LONGEST_RUN:
            runs[-1] = replace(runs[-1], end=piece.end)
        else:
            runs.append(piece)
    return runs


def caution(asked: Asked, focus: Focus) -> Draft:
    lineage, snapshot = asked.lineage, asked.snapshot
    found = cautions.cautions(lineage, asked.entries, snapshot, asked.books)
    found += (p for p in cautions.warnings_about(lineage, focus.terms, snapshot, asked.books) if p not in found)
    method, general = cautions.method_cautions(lineage, snapshot)
    own = [piece for piece in found if piece.passage.book == lineage.source.book]
    # A clause that prescribes it may also say when not to (表解者，乃可攻之), and so may its directions.
    told = [*uses(lineage, snapshot), *pieces(lineage.source.recipe.directions, snapshot)]
    own += (piece for piece in told if piece not in own and cautions.waits_for_something(piece))
    told = [piece for piece in told if focus.answers(piece) and cautions.sets_a_condition(piece)]
    bearing = [piece for piece in focus.first([*found, *told, *general]) if focus.fit(piece) > 0]
    is_answered = any(map(focus.answers, bearing))
    shown = claims(CAUTIONS, [*bearing[:2], *own], 6, 400)
    if not is_answered and len(shown) < _ENOUGH_CAUTIONS - 2:
        shown += claims(f"{method}的禁例", [piece for piece in general if piece not in bearing[:2]], 10, 400)
    if len(shown) < _ENOUGH_CAUTIONS:
        quoted = [claim.quotes[0] for claim in shown]
        later = cautions.each_books_first(p for p in found if p not in own and not repeats(quote(p), quoted))
        shown += claims(CAUTIONS, later, _ENOUGH_CAUTIONS - len(shown), 330)
    subject = f"{focus.label}能否用{asked.name}" if focus.label else f"{asked.name}的禁忌"
    unstated = Note("not_stated", f"没有找到{subject}的明文；没有找到，不等于安全。")
    if not shown:
        used = claims(USES, focus.first(uses(lineage, snapshot)), 2, 200, asked.name)
        claim, _ = recipe_claim(lineage.soundest, snapshot, "组成", directions=False)
        return Draft(tuple(used or [claim]), f"书中没有找到{subject}的明文。", (unstated,), fit="partial")
    summary = f"{titles(claim.quotes[0].passage.book for claim in shown)}说到{asked.name}不宜用或须当心的情形如下。"
    if any(claim.heading != CAUTIONS for claim in shown):
        summary += f"书中用此方{method}，所以一并列出不可{method}的条文。"
    if focus.label and not is_answered:
        return Draft(tuple(shown), f"书中没有找到{subject}的明文。{summary}", (unstated,), fit="partial")
    return Draft(tuple(shown), summary)


def verse(asked: Asked, focus: Focus) -> Draft:
    snapshot = asked.snapshot
    headings = pieces((place for witness in asked.lineage.witnesses for place in witness.recipe.heading), snapshot)
    names = list(dict.fromkeys([*names_of(asked.name), *all_names(asked.lineage)[:1]]))
    found = verses.verses(asked.name, names, asked.within(headings) + asked.entries, snapshot, asked.books)[:1]
    if not found:
        return Draft()
    shown = tuple(Claim((quote(piece, asked.name),), heading="方歌", remarks=_as_sung(piece)) for piece in found)
    return Draft(shown, f"{titles(piece.passage.book for piece in found)}有{asked.name}的歌诀。")


def _as_sung(piece: Piece) -> tuple[str, ...]:
    sung = verses.as_sung(piece) if piece.passage.book.genre == "verse" else ""
    return (f"不带夹注：{sung}",) if len(sung) > _COUPLET and key(piece.text) not in key(sung) else ()
