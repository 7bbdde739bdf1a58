"""The agent's tools. Their docstrings are read by models, so they are in the language of the task.

Every question imports these modules, so a tool imports what it works with only when it is called.
"""

from . import (
    books,
    cases,
    commentary,
    daily_life,
    everyday,
    formulas,
    history,
    lists,
    meanings,
    passages,
    recipes,
    remedies,
    texts,
)

__all__ = [
    "books",
    "cases",
    "commentary",
    "daily_life",
    "everyday",
    "formulas",
    "history",
    "lists",
    "meanings",
    "passages",
    "recipes",
    "remedies",
    "texts",
]
