"""Whether someone tells of feeling unwell after taking a remedy."""

from ..question.intent import Intent, Kind
from ..regex import regex
from .wordlists import typed

_TOOK = regex("[吃喝服泡用](?:了|完)|服用.{0,8}后|[吃喝].{0,8}[之以]后|一[吃喝].{0,8}就")
_UNWELL = regex("不舒服|难受|不对劲|不适|过敏|起疹|上火|[嘴口]干|恶心|头晕|心慌|拉肚子|胃[疼痛]|肚子[疼痛]")
# The remedy only failed, or is asked about beforehand.
_NO_REACTION = regex("还[是在]|仍|依然|照样|[没不无].{0,2}(?:效|好转|见好|用)|[没不][好解消]|好[了多]|[能会治]|可以")
_NEAR = 9
_ONLY_ASKS = regex(r"[吗么嘛不]\W*$")
_HAS_HAPPENED = regex("正常|有关|关系|要紧|副作用|还[能要]|继续|接着|停")


def tells_of_a_reaction(intent: Intent, remedy: str) -> bool:
    text = typed(intent.question)
    # 吃了火锅拉肚子，有什么方子 has a remedy too, but not as what was taken.
    beside = (t for t in _TOOK.finditer(text) if typed(remedy)[:2] in text[max(t.start() - _NEAR, 0) : t.end() + _NEAR])
    if (intent.kind == Kind.CASE_RECORD and "案" in text) or not (took := next(beside, None)):
        return False
    after = text[took.start() :]
    named = (typed(topic.said) for topic in intent.topics if topic.kind == "complaint" and topic.said)
    # What was there before the remedy is what it was taken for.
    signs = [sign for sign in (*named, *_UNWELL.findall(after)) if sign in after and sign not in text[: took.start()]]
    if not signs:
        return False
    last = max(after.index(sign) + len(sign) for sign in signs)
    if _NO_REACTION.search(after[:last]):
        return False
    return not _ONLY_ASKS.search(after) or bool(_HAS_HAPPENED.search(after))
