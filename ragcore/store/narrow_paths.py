"""A path that Chroma can open. On Windows its hnswlib fails, with no word, on any path that is not ASCII."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from ..errors import TcmError

IS_WINDOWS = sys.platform == "win32"
# Folders that every user may write to, and whose names do not hold the user's.
_SHARED_FOLDERS = ("PROGRAMDATA", "PUBLIC")


def for_chroma(vectors: Path) -> Path:
    """The vectors' folder, by way of a link with a plain name where need be. Its own permissions still apply."""
    if not IS_WINDOWS or str(vectors).isascii():
        return vectors
    from hashlib import sha256

    # One link serves every generation.
    root = vectors.parents[1].resolve()
    name = f"tcm-{sha256(os.fsencode(root)).hexdigest()[:16]}"
    for shared in filter(None, map(os.environ.get, _SHARED_FOLDERS)):
        link = Path(shared) / name
        with suppress(OSError):
            _make_link(root, link)
        # A link that was already there may be someone else's.
        if str(link).isascii() and link.resolve() == root:
            return link / vectors.parent.name / vectors.name
    raise TcmError(f"Chroma 在 Windows 上打不开含中文的路径（{root}）。请把 TCM_HOME 设为纯英文的路径，如 C:\\tcm")


def _make_link(target: Path, link: Path) -> None:
    if sys.platform == "win32":
        import _winapi

        # Unlike a symbolic link, a junction needs no administrator.
        _winapi.CreateJunction(str(target), str(link))
    else:
        link.symlink_to(target)
