"""Where a catalog's file is to be had: on GitHub, on a mirror of it, or in a folder."""

import os
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from ..errors import TcmError

DEFAULT_HOST = "https://raw.githubusercontent.com"


def is_url(host: str) -> bool:
    return host.startswith(("http://", "https://"))


def file_url(host: str, location: str) -> str:
    """`location` is OWNER/REPO/COMMIT/path. A host may say where each part goes: …/{owner}/{repo}@{commit}/{path}."""
    if "{path}" not in host and "jsdelivr" in (urlsplit(host).hostname or ""):
        host = host.rstrip("/").removesuffix("/gh") + "/gh/{owner}/{repo}@{commit}/{path}"
    if "{path}" not in host:
        return f"{host.rstrip('/')}/{quote(location)}"
    for name, part in zip(("owner", "repo", "commit", "path"), location.split("/", 3), strict=False):
        host = host.replace(f"{{{name}}}", quote(part))
    return host


def mirror_folder(host: str) -> Path:
    folder = os.path.expanduser(unquote(host.removeprefix("file://")) if host.startswith("file://") else host)
    if not os.path.isdir(folder):
        raise TcmError(f"{host} 既不是 http(s) 网址，也不是文件夹")
    return Path(folder)
