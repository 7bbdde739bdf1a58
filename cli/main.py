"""How the program starts and ends."""

import gc
import os
import sys

from ragcore import TcmError

from .output import prepare_streams, warn

_PLAIN_FLAGS = {"--json", "--offline", "--trace"}


def run() -> None:
    # Start-up makes many objects and no garbage; collecting meanwhile costs a sixth of a cold question.
    gc.set_threshold(500_000, 20, 20)
    # The matrices here are tiny, and a pool of threads for them takes longer to start than they do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Huge pages are zeroed whole, though a question touches only a few rows of a large array.
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    prepare_streams()
    code = _exit_code()
    # Everything is on disk by now, and unloading Chroma would take another tenth of a second.
    os._exit(code)


def _exit_code() -> int:
    try:
        try:
            _dispatch(sys.argv[1:])
        finally:
            sys.stdout.flush()
    except SystemExit as finished:
        return finished.code if isinstance(finished.code, int) else 1
    except TcmError as error:
        warn(str(error))
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 0
    except OSError as error:
        warn(f"{error.filename or ''} {error.strerror or error}".strip())
        return 1
    except MemoryError:
        warn("内存不足")
        return 1
    return 0


def _dispatch(arguments: list[str]) -> None:
    """Typer takes a quarter of a cold question to load, so a question with no options but flags goes without it."""
    words = [word for word in arguments[1:] if word not in _PLAIN_FLAGS]
    if arguments[:1] == ["ask"] and words and not any(word.startswith("-") for word in words):
        from ragcore import Library

        from .asking import Asking

        library = Library(offline="--offline" in arguments)
        sys.exit(Asking(library, as_json="--json" in arguments, trace="--trace" in arguments).one(words))
    from .app import app

    app(prog_name="tcm")
