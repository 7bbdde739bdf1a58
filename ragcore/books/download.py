"""Fetching a catalog's files into a cache that is named by checksum."""

import os
import ssl
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import partial
from hashlib import sha256
from pathlib import Path
from threading import Event

import httpx2
from socksio import SOCKSError

from .. import network
from ..errors import TcmError
from ..limits import FILE_BYTES, MB
from ..progress import Progress
from . import pacing
from .catalog import SourceFile
from .mirrors import file_url, is_url, mirror_folder

CONNECT_SECONDS, READ_SECONDS = 5.0, 20.0
# Until the host has answered once, silence most likely means that it is blocked.
FIRST_ANSWER_SECONDS = 6.0
WORKERS, ATTEMPTS = 8, 5

# Adds the rest of a file to what there is of it.
Read = Callable[[SourceFile, bytearray], None]


class UnreachableError(TcmError):
    """The host never answered at all."""


class _PassingError(Exception):
    """A fault that may be gone at the next attempt."""


class Downloader:
    def __init__(self, cache: Path, host: str) -> None:
        self._cache, self._host = cache, host
        self._pace = pacing.Pace()
        self._answered = False
        # Set when it is known whether the host answers.
        self._known = Event()
        self._silence: TcmError = UnreachableError("连不上下载地址")
        self._failed_in_a_row = 0

    def path(self, file: SourceFile) -> Path:
        return self._cache / file.sha256

    def fetch(self, files: Iterable[SourceFile], progress: Progress) -> dict[SourceFile, TcmError]:
        """Caches every file that it can, in order, and returns what went wrong with the rest. OSError: the cache."""
        wanted = [file for file in files if not self._is_cached(file)]
        if not wanted:
            return {}
        self._cache.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            try:
                read = self._reader(stack)
            except TcmError as error:
                return dict.fromkeys(wanted, error)
            pool = ThreadPoolExecutor(WORKERS)
            stack.callback(pool.shutdown, wait=False, cancel_futures=True)
            stack.callback(self._pace.stop, "下载已取消")
            outcomes = {file: pool.submit(self._fetch_one, read, file) for file in wanted}
            # No timeout of the client's covers a name look-up that hangs.
            self._known.wait(FIRST_ANSWER_SECONDS)
            if not self._answered:
                return dict.fromkeys(wanted, self._silence)
            self._follow(list(outcomes.values()), progress)
            return {file: failure for file, outcome in outcomes.items() if (failure := outcome.result())}

    def _follow(self, outcomes: list[Future[TcmError | None]], progress: Progress) -> None:
        pending = set(outcomes)
        while pending:
            pending = wait(pending, timeout=0.2).not_done
            pause = self._pace.seconds_left if pending else 0
            message = f"下载地址要求暂停，{pause:.0f} 秒后继续" if pause else "下载"
            progress(message, len(outcomes) - len(pending), len(outcomes))

    def _reader(self, stack: ExitStack) -> Read:
        if not is_url(self._host):
            folder = mirror_folder(self._host)
            self._hear_answer()
            return partial(_from_folder, folder)
        try:
            client = httpx2.Client(
                transport=network.transport(str(httpx2.URL(file_url(self._host, "a/b/c/d")))),
                follow_redirects=True,
                timeout=httpx2.Timeout(READ_SECONDS, connect=CONNECT_SECONDS),
                event_hooks={"response": [self._hear_answer]},
            )
        except (ValueError, OSError, httpx2.InvalidURL) as error:
            # The error's own text may hold a proxy's password.
            raise TcmError("下载地址、代理或证书的设置无法使用；代理应以 http:// 或 socks5:// 开头") from error
        return partial(self._from_host, stack.enter_context(client))

    def _is_cached(self, file: SourceFile) -> bool:
        return self.path(file).is_file() and sha256(self.path(file).read_bytes()).hexdigest() == file.sha256

    def _fetch_one(self, read: Read, file: SourceFile) -> TcmError | None:
        begun = self.path(file).with_suffix(".part")
        data = bytearray(begun.read_bytes() if begun.is_file() else b"")
        try:
            self._complete(read, file, data)
        except TcmError as failure:
            self._known.set()
            self._save(begun, data) if data else begun.unlink(missing_ok=True)
            return failure
        self._save(self.path(file), data)
        begun.unlink(missing_ok=True)
        return None

    def _complete(self, read: Read, file: SourceFile, data: bytearray) -> None:
        """Attempts that bring nothing are counted, and each is followed by a longer wait."""
        fruitless = 0
        while True:
            had = len(data)
            try:
                read(file, data)
            except _PassingError as error:
                fruitless += len(data) <= had
                self._failed_in_a_row += len(data) <= had
                if self._failed_in_a_row >= WORKERS * ATTEMPTS:
                    self._pace.stop(f"{error}。{pacing.RESUME}")
                if fruitless >= ATTEMPTS:
                    raise TcmError(f"{error}：{file.location}。再运行一次即可接着下载") from error
                self._pace.sleep(pacing.FIRST_PAUSE_SECONDS * 2 ** (fruitless - 2) if self._answered else 0)
                continue
            self._failed_in_a_row = 0
            if len(data) <= FILE_BYTES and sha256(data).hexdigest() == file.sha256:
                return
            fault = f"超过 {FILE_BYTES // MB} MB 的上限" if len(data) > FILE_BYTES else "校验和不符，文件已损坏或被改动"
            data.clear()
            # What was resumed may have been the faulty part, so that gets one fresh start.
            if not had or fruitless >= ATTEMPTS:
                raise TcmError(f"{fault}：{file.location}")
            fruitless = ATTEMPTS

    def _from_host(self, client: httpx2.Client, file: SourceFile, data: bytearray) -> None:
        # A range counts bytes as they are stored, so the rest of a file must not come compressed.
        headers = {"Range": f"bytes={len(data)}-", "Accept-Encoding": "identity"} if data else {}
        url = file_url(self._host, file.location)
        try:
            while True:
                with self._pace.turn(), client.stream("GET", url, headers=headers) as response:
                    if not self._asks_for_pause(response):
                        return _receive(response, file, data)
        except (httpx2.TransportError, SOCKSError, OSError) as error:
            raise self._explain(error, url) from error
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise TcmError(f"下载失败（{error}）：{file.location}") from error

    def _asks_for_pause(self, response: httpx2.Response) -> bool:
        asked = pacing.retry_after(response.headers.get("retry-after", ""))
        if response.status_code == 429 or (response.is_error and asked is not None):
            self._pace.refused(asked)
            return True
        self._pace.served()
        return False

    def _explain(self, error: Exception, url: str) -> Exception:
        cause: BaseException | None = error
        while cause and not isinstance(cause, ssl.SSLCertVerificationError):
            cause = cause.__cause__ or cause.__context__
        if cause:
            self._silence = TcmError("下载地址的证书未通过验证。请把所用的根证书装进系统，或用 SSL_CERT_FILE 指明")
            return self._silence
        if network.proxy_for(url):
            self._silence = UnreachableError("经代理连不上下载地址，请检查代理是否在运行")
        return _PassingError("下载中断")

    def _save(self, path: Path, data: bytearray) -> None:
        unfinished = self._cache / f"{os.urandom(8).hex()}.new"
        try:
            unfinished.write_bytes(data)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)

    def _hear_answer(self, response: object = None) -> None:
        self._answered = True
        self._known.set()


def _receive(response: httpx2.Response, file: SourceFile, data: bytearray) -> None:
    status = response.status_code
    if response.is_server_error or status == 408:
        raise _PassingError(f"下载失败（HTTP {status}）")
    # There is nothing past what we have; the checksum will say whether that is right.
    if status == 416:
        return
    if not response.is_success:
        raise TcmError(f"下载失败（HTTP {status}）：{file.location}")
    if status != 206:
        data.clear()
    for chunk in response.iter_bytes():
        data += chunk
        if len(data) > FILE_BYTES:
            break


def _from_folder(folder: Path, file: SourceFile, data: bytearray) -> None:
    try:
        with (folder / os.fsdecode(file.location.encode())).open("rb") as source:
            data[:] = source.read(FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise TcmError(f"下载失败（{getattr(error, 'strerror', error)}）：{file.location}") from error
