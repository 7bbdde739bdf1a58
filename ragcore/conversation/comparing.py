"""Supplying the side that a comparison leaves out: 和麻黄汤比呢, 有什么区别."""

from ..regex import regex
from ..text import key
from .memory import Completed
from .message import Message, Sort
from .pointers import pointer_in
from .scene import Scene

_AGAINST = regex(r"^.{0,5}?(?:比起|相比于?|[对]比一?下?(?=..)|[和跟与]|(?<![不异相])同)")
_ONE_SIDED = regex("(?:怎么|如何)?[和跟与][^和跟与，,]{2,16}(?:比|鉴别|区分|有(?:什么|何|啥)(?:区别|不同|异同))")
_DIFFERENCE = regex("区别|不同|异同|差|分|鉴别|一样|哪个|关系|合[起在用]|共同")
_COMPARED = regex(r"[相对]?比.{0,5}$|呢?\W*$")


def lacks_a_side(message: Message) -> bool:
    """和李东垣的思路比有什么不同 names much, but not what is to be compared with it."""
    return bool(_ONE_SIDED.match(message.text))


def is_worded_as_one(text: str) -> bool:
    return bool(_AGAINST.match(text) or _DIFFERENCE.search(text) or "比" in text)


def compared(scene: Scene) -> Completed:
    talk, memory = scene.talk, scene.memory
    if against := _AGAINST.match(scene.text):
        others = scene.message.subjects
        # After a case, 和麻黄汤比呢 is asked of the formula that was offered.
        formula = memory.in_view(Sort.FORMULA, scene.snapshot) if others and others[0].sort == Sort.FORMULA else ""
        one = formula if formula and talk.sort != Sort.FORMULA else (talk.sides or [talk.words])[0]
        # One physician is compared with another, on what the talk was of.
        if scene.message.named(Sort.SOURCE) and (sources := scene.before.named(Sort.SOURCE)):
            one = one if sources[0].said in one else f"{sources[0].said}论{one}"
        return _as_a_comparison(f"{one}和{scene.text[against.end() :]}")
    sides = memory.several(talk.sort, 2, scene.snapshot).sides
    return _as_a_comparison("和".join(sides) + scene.text) if len(sides) > 1 else scene.about(talk)


def with_pointer(scene: Scene, beginning: str, rest: str) -> Completed:
    """`beginning` ends with what a pointer meant. The rest may hold a second one."""
    if (against := _AGAINST.match(beginning)) and len(key(against[0])) <= 2:
        return compared(scene.saying(beginning + rest))
    if key(rest) and (second := pointer_in(scene.saying(rest))):
        rest = rest[: second.start] + second.meant.words + rest[second.end :]
    return _as_a_comparison(beginning + rest)


def _as_a_comparison(question: str) -> Completed:
    return Completed(question if _DIFFERENCE.search(question) else _COMPARED.sub("", question) + "有什么区别")
