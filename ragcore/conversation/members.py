"""What an ordinal counts after a question about a set or a channel: 第二种, 最后一个穴."""

from ..lexicon.channels import channel_names, channels
from ..text import fold
from .memory import Memory
from .message import Sort
from .words import sets


def members_in_view(memory: Memory) -> list[str]:
    """Those of the latest set that was asked about, in their order."""
    for turn in memory.thread:
        asked = " ".join([turn.question, *(topic.name for topic in turn.intent.topics)])
        for _, _, members in sets().find(asked):
            return members.split()
    return []


def channel_in_view(memory: Memory) -> tuple[str, list[str]]:
    """The latest channel that was asked about, or that a point asked about is on, and its points."""
    for turn in memory.thread:
        for _, _, channel in channel_names(False).find(fold(turn.question)):
            return channel.name, [point.name for point in channel.course]
        for channel in channels() if turn.subject.sort == Sort.POINT else ():
            if turn.subject.words.removesuffix("穴") in (points := [point.name for point in channel.course]):
                return channel.name, points
    return "", []
