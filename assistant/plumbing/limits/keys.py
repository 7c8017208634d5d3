from ipaddress import IPv6Address, IPv6Network, ip_address

from django.utils.crypto import salted_hmac


def key_of(*parts: object) -> str:
    """A keyed digest, so that no address or name is stored."""
    return salted_hmac("comptoir.limits", ascii(parts), algorithm="sha256").hexdigest()


def network_key(address: str) -> str:
    return key_of("network", network_of(address))


def network_of(address: str) -> str:
    """An IPv6 subscriber has a whole /64 to pick addresses from."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address
