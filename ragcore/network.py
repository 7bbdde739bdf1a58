"""How requests leave the machine: through the user's proxy, trusting the system's certificates."""

from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2


def proxy_for(url: str) -> str | None:
    """By the usual variables, or on Windows and macOS by the system's settings."""
    address, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(address.netloc.rpartition("@")[2]):
        return None
    # Desktop settings export socks://, and some programs no scheme at all.
    return proxy.replace("socks://", "socks5://", 1) if "://" in proxy else f"http://{proxy}"


def transport(url: str) -> httpx2.HTTPTransport:
    """Only the one proxy that this address needs is read, so a slip in another variable does no harm."""
    return httpx2.HTTPTransport(proxy=proxy_for(url))
