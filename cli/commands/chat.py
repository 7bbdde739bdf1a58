from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ragcore import TcmError

from .. import inputs, options, output

if TYPE_CHECKING:
    from ragcore.conversation import Conversation

    from ..answering import Screen

_HELP = "可以接着追问；输入引文的编号可打开原文。/new 换话题，/quit 或 Ctrl-D 退出。"
_QUIT = ("/quit", "/exit", "/q", "quit", "exit", "退出")


def chat(
    book: options.Books = None,
    trace: options.Trace = False,
    as_json: options.Json = False,
    history: Annotated[bool, typer.Option(help="是否把问过的话存在本机，供上下键调出")] = True,
    provider: options.Provider = None,
    base_url: options.BaseUrl = None,
    model: options.Model = None,
    context: options.Context = None,
    timeout: options.Timeout = None,
    offline: options.Offline = False,
    embedder: options.Embedder = None,
    reranker: options.Reranker = None,
) -> None:
    """连续提问，可以追问。

    \b
    示例：
      问> 桂枝汤治什么
      问> 它的组成呢
      问> 1
    """
    from ragcore import Library
    from ragcore.conversation import Conversation
    from ragcore.settings import ModelChoice

    from ..answering import Screen

    choice = ModelChoice(provider, base_url, model, context=context, timeout=timeout)
    library = Library(embedder=embedder, reranker=reranker, model=choice, offline=offline)
    conversation = Conversation(library, books=book or ())
    screen = Screen(trace, live_text=not as_json, hint="输入编号可打开原文")
    interactive = output.is_interactive()
    if interactive and not as_json:
        mode = f"模型 {library.endpoint.model}" if library.endpoint else "摘录模式"
        output.show([output.line(f"tcm · {mode}", "bold"), output.line(_HELP, "dim")])
    for message in _typed(library.store.home if history else None) if interactive else _piped(echo=not as_json):
        if message in _QUIT:
            break
        try:
            (_respond_in_json if as_json else _respond)(message, conversation, screen)
        except TcmError as error:
            failure = {"question": message, "status": "error", "error": str(error)}
            output.write_json(failure) if as_json else output.warn(str(error))
        except KeyboardInterrupt:
            if not interactive:
                raise
            output.warn("已中止。")
        if not as_json:
            output.write("")


def _respond(message: str, conversation: Conversation, screen: Screen) -> None:
    from ragcore import reports

    from ..views.passages import opened_lines

    if message == "/new":
        conversation.reset()
        return output.show([output.line("好，换个话题。", "dim")])
    if message.startswith("/"):
        return output.show([output.line(_HELP, "dim")])
    turn = conversation.say(message)
    if not isinstance(turn, tuple):
        return output.show(opened_lines(reports.opened_json(turn, False)))
    question, events = turn
    if question != message:
        output.show([output.line(f"（理解为：{question}）", "dim")])
    answer = screen.follow(events)
    if not answer.candidates:
        return screen.finish(answer)
    output.write(answer.text)
    output.show(
        output.line(f"{number}. {choice.label}", indent=2) for number, choice in enumerate(answer.candidates, 1)
    )


def _respond_in_json(message: str, conversation: Conversation, screen: Screen) -> None:
    """One line for each question; a command gets none."""
    from ragcore import reports

    if message.startswith("/"):
        return conversation.reset() if message == "/new" else None
    turn = conversation.say(message)
    reply = screen.follow(turn[1]).to_json() if isinstance(turn, tuple) else reports.opened_json(turn, False)
    output.write_json({"message": message, **reply})


def _typed(home: Path | None) -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.history import FileHistory

    path = home and _private_file(home / "chat_history")
    session = PromptSession[str]("问> ", history=FileHistory(path) if path else None)
    while True:
        try:
            if message := session.prompt().strip():
                yield message
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _piped(echo: bool) -> Iterator[str]:
    for data in sys.stdin.buffer:
        if message := inputs.text_argument([os.fsdecode(data)], "问题").strip():
            if echo:
                output.show([output.line(f"问> {message[:200]}", "bold")])
            yield message


def _private_file(path: Path) -> Path | None:
    """Health questions are private. None if the folder is read-only."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(0o600)
        path.chmod(0o600)
    except OSError:
        return None
    return path
