"""Where things are, and the variables that move them."""

import os
from importlib.util import find_spec
from pathlib import Path

from .errors import TcmError


def home() -> Path:
    if chosen := os.environ.get("TCM_HOME"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("tcm", appauthor=False)


def packaged_corpus() -> Path:
    spec = find_spec("tcm_corpus")
    if spec is None or spec.origin is None:
        raise TcmError("安装不完整：缺少内置书目，请重新安装 tcm")
    return Path(spec.origin).parent


def mirror() -> str | None:
    return os.environ.get("TCM_MIRROR") or None


def chroma_url() -> str | None:
    return os.environ.get("TCM_CHROMA_URL") or None
