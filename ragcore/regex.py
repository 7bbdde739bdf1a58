"""Patterns that are compiled when first used. A question imports hundreds of them and needs a few dozen."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        # Once it is set on the instance, the method is found without coming here.
        method = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, method)
        return method


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """`re.compile` for a module's constants. Call its methods; the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Uncompiled(pattern, flags))
