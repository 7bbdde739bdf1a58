"""Reading books into facts on a second core, while the first indexes them.

The helper is a plain subprocess: `multiprocessing` would either fork among threads or import the caller's script again.
"""

import gc
import os
import pickle
import sqlite3
import subprocess
import sys
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from msgspec.structs import astuple

from .. import extract
from ..books import Passage
from . import facts

# A smaller book is read sooner than a process starts.
_WORTH_A_PROCESS = 1500
# When this many passages are waiting for the helper, this process reads the next book itself.
_MOST_WAITING = 40_000


class FactReader:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._helper: subprocess.Popen[bytes] | None = None
        self._courier = ThreadPoolExecutor(1)
        self._waiting: deque[tuple[Sequence[Passage], Future[facts.Rows | None]]] = deque()

    def add(self, passages: Sequence[Passage]) -> None:
        """One book, whose passages have their rows. Its facts are in the store after `finish`."""
        while self._waiting and self._waiting[0][1].done():
            self._store_next()
        if not self._helper and len(passages) >= _WORTH_A_PROCESS and (os.cpu_count() or 1) > 1:
            self._helper = _start()
        if self._helper and sum(len(book) for book, _ in self._waiting) < _MOST_WAITING:
            self._waiting.append((passages, self._courier.submit(_ask, self._helper, passages)))
        else:
            facts.insert(self._connection, _read(passages))

    def finish(self) -> None:
        # The books that the helper has not begun are shared with it, from the other end.
        while self._waiting and self._waiting[-1][1].cancel():
            facts.insert(self._connection, _read(self._waiting.pop()[0]))
        while self._waiting:
            self._store_next()

    def close(self) -> None:
        if self._helper:
            self._helper.kill()
            self._courier.shutdown(cancel_futures=True)
            with suppress(OSError), self._helper:
                pass

    def _store_next(self) -> None:
        passages, answer = self._waiting.popleft()
        # Whatever stopped the helper will show itself here, if it is the book's doing.
        facts.insert(self._connection, answer.result() or _read(passages))


def _read(passages: Sequence[Passage]) -> facts.Rows:
    return facts.rows(extract.extract(passages))


def _start() -> subprocess.Popen[bytes] | None:
    # It imports from where this process does, and nothing from the working folder.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    try:
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)
    except OSError:
        return None


def _ask(helper: subprocess.Popen[bytes], passages: Sequence[Passage]) -> facts.Rows | None:
    assert helper.stdin and helper.stdout
    try:
        # Tuples are pickled several times faster than passages.
        helper.stdin.write(pickle.dumps(list(map(astuple, passages))))
        helper.stdin.flush()
        rows: facts.Rows = pickle.loads(pickle.load(helper.stdout))
    except (OSError, EOFError, pickle.UnpicklingError):
        return None
    return rows


def _serve() -> None:
    """Ends in an EOFError when the other end of the pipe is closed."""
    # Facts hold no cycles, and looking for some among them takes a fifth of the time.
    gc.set_threshold(500_000)
    while True:
        passages = [Passage(*values) for values in pickle.load(sys.stdin.buffer)]
        # As one string of bytes, the answer is taken from the pipe without waiting for the GIL at every frame.
        pickle.dump(pickle.dumps(_read(passages)), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
