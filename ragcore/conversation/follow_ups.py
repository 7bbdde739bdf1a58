"""Turning what someone types in a conversation into a question that can stand alone."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from ..knowledge.formulas.lineages import standard_drugs
from ..lexicon.everyday import things_by_name
from ..lexicon.physicians import physicians_in
from ..question.intent import Kind
from ..question.options import parse_options
from ..question.wording import is_asking
from ..regex import regex
from ..store import Snapshot
from ..text import key, simplify
from . import comparing, swaps, symptoms
from .citations import name_of
from .members import members_in_view
from .memory import Completed, Memory
from .message import OF_THE_ILL, REMEDIES, SOURCES, Sort, message_of
from .moves import Move, move_of
from .pointers import Pointer, neighbour, pointer_in
from .scene import FEW_WORDS, Scene
from .subject import Subject, without_its_request

_LEAD = regex(r"^(?:(?:那么|那(?![个种味条句首段本两])|还有[，,]|(?:好的?|嗯+|哦+|谢谢|明白了|懂了)[，,。])[，,\s]*)+")
_LACKS_ITS_REMEDY = regex(
    "(?:能|可以)[用吃喝服][吗么不嘛]?$|^[喝吃服][完后]|开始[吃喝服]|送[服下]|疗程|^煎药的"
    "|哪.?味|^除了.*还能?治|[加减]量|量要?[加减]"
)
_ITS_FELLOW = regex(r"^[和跟与]它.{1,4}?的(?![那这])(?=.{2,8}呢\W*$)")
_INSIDE = regex("^(?:里面|里头|其中|上面|方[中里])的?")
_IN_IT = regex("在(?:里面|这里|其中|方[中里])")
_OF_A_HERB_ALONE = regex("单[用独味]|本身|性味|药性|归.?.?经|产地|别名")
_ITS_FORMULA = regex("[里中]?用?的那?个?方子?(?=[怎如的有要])的?")
_PREPARED = regex("(?:[酒醋盐蜜姜]?[制炒炙蒸煅]过?|[生熟]用?)(?:的|以后|之后)")
_HE = regex("^他(?!们)")
_WHY = regex("(?:这是)?为(?:什么|啥|何)[呢啊]?")


def in_full(typed: str, memory: Memory, snapshot: Snapshot) -> Completed:
    alone, text = Completed(typed, follows=False), simplify(typed)
    if not memory.turns or not key(_LEAD.sub("", text)) or parse_options(text):
        return alone
    message = message_of(text, snapshot)
    formulas = (*memory.last.subject.sides, memory.in_view(Sort.FORMULA, snapshot)) if message.named(Sort.HERB) else ()
    move = move_of(message, memory.last.subject.sort, {drug for name in formulas for drug in standard_drugs(name)})
    scene = Scene(message_of(_LEAD.sub("", text), snapshot), memory, snapshot)
    # 和它相对的外关呢 asks nothing of 它.
    if fellow := _ITS_FELLOW.match(scene.text):
        return swaps.of_another_subject(scene.saying(scene.text[fellow.end() :])) or alone
    if key(scene.text).endswith("呢") and (name := swaps.namesake(scene, scene.text)):
        return swaps.of_another_subject(scene.saying(name)) or alone
    if _HE.match(scene.text) and (physician := _physician_in_view(scene)):
        scene, move = scene.saying(_HE.sub(physician, scene.text)), move if scene.message.subjects else Move.ASPECT
        alone = Completed(scene.text)
    if pointer := pointer_in(scene):
        return _pointed(scene, pointer, move) or alone
    if move == Move.NEW and comparing.lacks_a_side(scene.message):
        move = Move.COMPARE
    if move == Move.NEW and _leans_back(scene):
        move = Move.ASPECT
    if move == Move.ASPECT and key(scene.text).endswith("呢") and (question := swaps.of_one_family(scene)):
        return Completed(question)
    return (_COMPLETIONS[move](scene) if move != Move.NEW and scene.talk.words else None) or alone


def _physician_in_view(scene: Scene) -> str:
    """Who 他 is, unless the talk is of someone who is ill."""
    if scene.talk.sort == Sort.CASE or (any(scene.message.findings) and not is_asking(scene.text)):
        return ""
    return next((name.said for name in scene.before.named(Sort.SOURCE) if physicians_in(name.said)), "")


def _leans_back(scene: Scene) -> bool:
    """What the classifier cannot see: a verb that lacks its remedy, or a word taken from the last turn."""
    message, talk = scene.message, scene.talk
    if talk.sort in REMEDIES and not message.named(*REMEDIES) and _LACKS_ITS_REMEDY.search(key(scene.text)):
        return message.first_words not in things_by_name()
    if talk.sort == Sort.HERB and _PREPARED.match(scene.text):
        return True
    words = message.first_words
    if message.named(*REMEDIES, *SOURCES, Sort.COMPLAINT) or len(words) < 2:
        return False
    # 三仁 after 三仁汤, and 坏病 after the clause that speaks of it.
    quoted = (citation.quote for citation in scene.memory.citations[:1] if talk.sort == Sort.TEXT)
    return any(words in text for text in (talk.words * (talk.sort == Sort.FORMULA), *quoted))


def _pointed(scene: Scene, pointer: Pointer, move: Move) -> Completed | None:
    meant, talk = pointer.meant, scene.talk
    lead, rest = scene.text[: pointer.start], scene.text[pointer.end :]
    question = lead + meant.words + pointer.ending + rest
    if meant == talk and not lead and (name := swaps.namesake(scene, rest)):
        return swaps.of_another_subject(scene.saying(name))
    if meant.sort == Sort.TEXT and meant == talk and (formula := _ITS_FORMULA.match(rest)):
        return _of_a_remedy(scene.saying(rest[formula.end() :] or "组成"), Sort.FORMULA)
    if meant.sort in OF_THE_ILL and move == Move.FINDING:
        return symptoms.with_finding(scene.saying(rest.lstrip("，,") or scene.text), meant)
    if meant.sort in OF_THE_ILL and move == Move.OF_FORMULA and scene.text.startswith("它"):
        return _of_a_remedy(scene.saying(rest.lstrip("的")), Sort.FORMULA)
    if meant.sort == Sort.CASE:
        return Completed(f"{meant.words}，{lead}{rest.lstrip('，,') or '用什么方'}", meant)
    if move == Move.COMPARE and not meant.sides and comparing.is_worded_as_one(scene.text):
        return comparing.with_pointer(scene, lead + meant.words, rest)
    # 第二个方呢 asks of the second what was asked of the first.
    left = swaps.new_thing(lead + rest)
    says_nothing_else = not scene.message.names and len(left) <= FEW_WORDS + 1 and not is_asking(left)
    if move == Move.CORRECT and not swaps.new_thing(lead):
        question = question.removeprefix(lead)
    asks_the_same = key(lead + rest) == "呢" or (move in (Move.SWAP, Move.CORRECT) and says_nothing_else)
    if asks_the_same and meant.sort == talk.sort and talk.words in scene.before.text:
        question = scene.before.text.replace(talk.words, meant.words)
    # 它配合谷 is about both.
    return Completed(question, None if scene.message.named(Sort.POINT) else meant, cited=pointer.cited)


def _of_the_subject(scene: Scene) -> Completed:
    # 其中消法是什么意思 has left the set for one of its members.
    inside = _INSIDE.sub("", scene.text)
    points = [name.said for name in scene.message.named(Sort.POINT) if scene.talk.sort == Sort.IDEA]
    if inside.startswith((*members_in_view(scene.memory), *points)):
        return Completed(inside)
    # A bare 为什么 is asked of the last answer.
    if _WHY.fullmatch(key(scene.text)):
        return Completed(f"{scene.before.text.rstrip('？?')}，为什么", scene.talk)
    return scene.about(scene.talk)


def _of_a_remedy(scene: Scene, *sorts: Sort) -> Completed:
    last, herbs = scene.memory.last, {name.usual for name in scene.message.named(Sort.HERB)}
    # Of two formulas, 为什么用饴糖 is asked of the one that has it.
    if len(own := [side for side in scene.talk.sides if herbs & standard_drugs(side)]) == 1:
        return scene.about(Subject(Sort.FORMULA, own[0]))
    inside = scene.saying(_INSIDE.sub("", scene.text))
    if scene.talk.sort == Sort.FORMULA and any(herb.start == 0 for herb in inside.message.named(Sort.HERB)):
        if _OF_A_HERB_ALONE.search(inside.text):
            return Completed(inside.text)
        return Completed(f"{scene.talk.words}中的{_IN_IT.sub('', inside.text)}", scene.talk)
    # 用什么方 asks for one, and 吃了桂枝汤不好呢 names its own.
    needs_none = scene.message.named(Sort.FORMULA) or not without_its_request(scene.text)
    if scene.talk.sort in (*OF_THE_ILL, Sort.IDEA) and needs_none:
        return scene.about(scene.talk)
    # Under a red flag no remedy was offered, and none from before it is meant.
    if scene.talk.sort in sorts or (last.answer.urgency and scene.talk.sort == Sort.CASE and not last.answer.matches):
        return scene.about(scene.talk)
    if sorts == REMEDIES:
        sorts = (Sort.POINT,) if last.intent.kind == Kind.POINTS else (Sort.FORMULA, Sort.HERB)
    in_view = (Subject(sort, scene.memory.in_view(sort, scene.snapshot)) for sort in sorts)
    return scene.about(next((remedy for remedy in in_view if remedy.words), scene.talk))


def _corrected(scene: Scene) -> Completed | None:
    question, right = swaps.instead(scene.before.text, scene.text)
    if question:
        return Completed(question)
    meant = scene.saying(swaps.new_thing(right) or right)
    names = [name.said for name in meant.message.subjects]
    is_another_complaint = names == [meant.text] and scene.talk.sort == Sort.COMPLAINT
    if scene.memory.patient and any(meant.message.findings) and not is_another_complaint:
        return symptoms.with_finding(scene.saying(symptoms.only_findings(right)))
    if meant.message.references.clauses or (names and len(key(meant.text)) > len(names[0]) + FEW_WORDS):
        return Completed(meant.text)
    if question := swaps.swapped(scene.before, meant.message):
        return Completed(question)
    return swaps.of_another_source(meant)


def _more(scene: Scene) -> Completed:
    if re.search("别的|其[他余]|谁", scene.text) and scene.talk.sort not in (Sort.TEXT, Sort.SOURCE):
        return Completed(swaps.without_sources(scene.before), scene.talk, wants_more=True)
    return replace(scene.memory.last.asked, subject=scene.talk, follows=True, cited=None, wants_more=True)


def _explained(scene: Scene) -> Completed:
    if scene.talk.sort == Sort.TEXT or not scene.memory.citations:
        return scene.about(scene.talk)
    citation = scene.memory.citations[0]
    word = scene.message.first_words
    if len(word) > 1 and any(word in other.passage.key for other in scene.memory.citations):
        return Completed(f"{word}是什么意思", scene.talk)
    words = name_of(citation)
    return Completed(f"{words}是什么意思", Subject(Sort.TEXT, words), cited=citation)


def _onward(scene: Scene) -> Completed | None:
    words = neighbour(scene, -1 if re.search("[前上]", scene.text) else 1)
    return Completed(words, Subject(Sort.TEXT, words)) if words else None


# None means that the message stands alone after all.
_COMPLETIONS: dict[Move, Callable[[Scene], Completed | None]] = {
    Move.ASPECT: _of_the_subject,
    Move.OF_FORMULA: lambda scene: _of_a_remedy(scene, Sort.FORMULA),
    Move.OF_POINT: lambda scene: _of_a_remedy(scene, Sort.POINT),
    Move.OF_REMEDY: lambda scene: _of_a_remedy(scene, *REMEDIES),
    Move.SWAP: swaps.of_another_subject,
    Move.SOURCE: swaps.of_another_source,
    Move.COMPARE: comparing.compared,
    Move.FINDING: symptoms.with_finding,
    Move.CORRECT: _corrected,
    Move.MORE: _more,
    Move.EXPLAIN: _explained,
    Move.ONWARD: _onward,
}
