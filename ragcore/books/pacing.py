"""Slowing down when a host asks for it. One pace is shared by all the threads that download."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from email.utils import parsedate_to_datetime
from threading import Event, Lock

from ..errors import TcmError

FIRST_PAUSE_SECONDS = 1.0
# A host that asks for more is not waited for.
LONGEST_PAUSE_SECONDS = 300
# Refusals with nothing fetched in between. The pauses double, so they come to about two minutes.
MOST_REFUSALS = 7
RESUME = "已下载的文件不会重下；稍后再运行一次即可接着下载，或用 TCM_MIRROR 换一个镜像"


class Pace:
    def __init__(self) -> None:
        self._resumes_at = 0.0
        self._refusals = 0
        self._limited = False
        self._state, self._one_at_a_time = Lock(), Lock()
        self._stopped, self._reason = Event(), ""

    @property
    def seconds_left(self) -> float:
        return max(self._resumes_at - time.monotonic(), 0)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Waits out any pause. Once a host has limited us, it gets one request at a time."""
        with self._one_at_a_time if self._limited else nullcontext():
            self.sleep(0)
            while self.seconds_left:
                self.sleep(self.seconds_left)
            yield

    def sleep(self, seconds: float) -> None:
        if self._stopped.wait(seconds):
            raise TcmError(self._reason)

    def refused(self, asked: float | None) -> None:
        """Everyone pauses, for as long as was asked, and longer each time."""
        with self._state:
            self._limited = True
            # Requests that were already under way are refused together, and count as one.
            self._refusals += not self.seconds_left
            seconds = max(asked or 0, FIRST_PAUSE_SECONDS * 2 ** (self._refusals - 1))
            if seconds > LONGEST_PAUSE_SECONDS:
                self.stop(f"下载地址限制了请求次数，要求约 {seconds / 60:.0f} 分钟后再试。{RESUME}")
            elif self._refusals > MOST_REFUSALS:
                self.stop(f"下载地址限制了请求次数。{RESUME}")
            self._resumes_at = max(self._resumes_at, time.monotonic() + seconds)

    def served(self) -> None:
        with self._state:
            self._refusals = min(self._refusals, bool(self.seconds_left))

    def stop(self, reason: str) -> None:
        """No further request is made."""
        self._reason = self._reason or reason
        self._stopped.set()


def retry_after(header: str) -> float | None:
    """The seconds that a Retry-After header asks for, which it may give as a date."""
    if header.strip().isdecimal():
        return float(header)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(header).timestamp() - time.time()
    return None
