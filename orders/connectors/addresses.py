"""Which addresses may be sent secrets."""

from ipaddress import ip_address

import httpx
from django.utils.translation import gettext as _

from orders.connectors.errors import ShopError


def checked_url(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address)
        is_whole = url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 65536
    except (httpx.InvalidURL, ValueError):
        is_whole = False
    if not is_whole or any(character.isspace() for character in address):
        raise ShopError(_("Enter a whole address, starting with https://."))
    if url.userinfo:
        raise ShopError(_("The address must not hold a name or a password."))
    if url.scheme != "https" and not is_on_this_machine(url):
        raise ShopError(_("The address must start with https://, unless it is on this machine."))
    return url


def is_on_this_machine(url: httpx.URL) -> bool:
    try:
        return ip_address(url.host).is_loopback
    except ValueError:
        return url.host in ("localhost", "host.docker.internal")  # The second, from inside a container.
