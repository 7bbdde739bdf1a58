"""Answers from the classics of Chinese medicine, quoted exactly.

from ragcore import Library

library = Library()
library.ingest()
answer = library.ask("失眠怎么治")
print(answer.text, [citation.address for citation in answer.citations])
"""

from typing import TYPE_CHECKING, Any

from .errors import TcmError, UsageError

if TYPE_CHECKING:
    from .library import Library

__version__ = "0.2.0"
__all__ = ["Library", "TcmError", "UsageError"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `tcm --help` pays nothing for it.
    if name == "Library":
        from .library import Library

        return Library
    raise AttributeError(name)
