"""A message together with all that it may lean on."""

from functools import cached_property

from msgspec import Struct

from ..store import Snapshot
from ..text import simplify
from .memory import Completed, Memory
from .message import Message, message_of
from .subject import Subject

# With no more characters than this beside a name, a message asks nothing of its own.
FEW_WORDS = 2


class Scene(Struct, frozen=True, dict=True):
    message: Message
    memory: Memory
    snapshot: Snapshot

    @property
    def text(self) -> str:
        return self.message.text

    @property
    def talk(self) -> Subject:
        """What the last turn was about."""
        return self.memory.last.subject

    @cached_property
    def before(self) -> Message:
        """The last question."""
        return self.read(simplify(self.memory.last.question))

    def read(self, text: str) -> Message:
        return message_of(text, self.snapshot)

    def saying(self, text: str) -> "Scene":
        return Scene(self.read(text), self.memory, self.snapshot)

    def about(self, subject: Subject) -> Completed:
        return Completed(f"{subject.words}，{self.text}", subject)
