"""Telling the asker how a respelled question was read."""

from ..question.intent import Respelled

WHAT_WOULD_WORK = (
    "tcm answers in Chinese, from the classics of Chinese medicine, and found no name that it knows in this question. "
    "Name a formula, herb, point, complaint or book, in English or pinyin: “ingredients of gui zhi tang”, "
    "“where is ST36”, “insomnia”, “Shanghan Lun clause 12”. With a chat model (tcm config), you can ask freely."
)


def how_it_was_read(respelled: Respelled) -> str:
    """Empty for a question that was taken as it was typed."""
    if not respelled.changes:
        return ""
    if not respelled.is_english:
        return "已把" + "，".join(f"“{typed}”理解为“{name}”" for typed, name in respelled.changes) + "。"
    names = "; ".join(f"{typed} = {name}" for typed, name in respelled.changes)
    unread = f" Not understood, and not answered: {', '.join(respelled.unread[:8])}." if respelled.unread else ""
    return (
        f"Read as {respelled.text} ({names}).{unread} The answer is from old Chinese books, and is not medical advice."
    )
