"""Says whether a token would be accepted and, if not, how to mend it. It writes nothing.

The verdict is the sign-in's own. Only the explanation is worked out here, and it quotes nothing
from a refused token, which could hold the secret by mistake.
"""

import base64
import hmac
import json
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from django.conf import settings
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from assistant.customers.identity import tokens
from orders.actions.customers import stored_email
from orders.models import Order

_THREE_PARTS = re.compile(r"([\w+/=-]+)\.([\w+/=-]+)\.([\w+/=-]*)", re.ASCII)
_LEAST_MILLISECONDS = 10**11  # As seconds, this would be the year 5138.
_LEAST_TIMESTAMP = 10**9  # 2001.


@dataclass(frozen=True)
class Accepted:
    claims: tokens.Claims
    order_count: int

    @property
    def expiry(self) -> datetime:
        return datetime.fromtimestamp(self.claims.expires_at, UTC)


@dataclass(frozen=True)
class Refused:
    faults: list[str]


def examine(token: str) -> Accepted | Refused:
    try:
        claims = tokens.read_claims(token)
    except tokens.InvalidToken as refusal:
        return Refused(list(_faults(token)) or [str(refusal)])
    return Accepted(claims, Order.objects.filter(customer__email=stored_email(claims.email)).count())


def _faults(token: str) -> Iterator[str]:
    if settings.SHOP_SECRET in token:
        yield _("This is the secret itself. It must stay on your server, which signs tokens with it.")
    elif len(token) > tokens.MAX_TOKEN_CHARACTERS:
        message = _("It is over %(limit)s characters long. Keep only email, exp, name and lang.")
        yield message % {"limit": tokens.MAX_TOKEN_CHARACTERS}
    elif parts := _THREE_PARTS.fullmatch(token):
        yield from _faults_in_parts(*parts.groups())
    elif _THREE_PARTS.fullmatch("".join(token.split())):
        yield _("It has spaces or line breaks in or around it. Remove them.")
    else:
        yield _("A token is three parts joined by dots, with nothing around them: no quotes, tag or Bearer.")


def _faults_in_parts(head: str, body: str, signature: str) -> Iterator[str]:
    if set(head + body + signature) & {"+", "/"}:
        yield _("It is in plain base64. In each part, write - for + and _ for /, and drop the = signs.")
    elif any("=" in part and len(part) % 4 for part in (head, body, signature)):
        yield _("Its padding is wrong. Drop the = signs from each part, before signing.")
    header, claims = _json_object(head), _json_object(body)
    if header is None or claims is None:
        yield _("Its first two parts must each be a JSON object, in base64url. Use a JSON encoder.")
        return
    if header.get("alg") != "HS256":
        yield _("Its algorithm is not HS256. Sign with HS256, and name it as alg in the header.")
    elif fault := _signature_fault(head, body, signature):
        yield fault
    if claims.get("email") is None:
        yield _("It lacks the claim email, in lower case: the customer's verified address.")
    elif not tokens.is_address(claims["email"]):
        yield _("Its claim email is not an e-mail address. For a guest, give no token at all.")
    if fault := _expiry_fault(claims.get("exp")):
        yield fault


def _signature_fault(head: str, body: str, signature: str) -> str | None:
    def digest(key: bytes, signed: str = f"{head}.{body}") -> bytes:
        return hmac.digest(key, signed.encode(), "sha256")

    secret, given = settings.SHOP_SECRET.encode(), _decoded(signature)
    if hmac.compare_digest(given, digest(secret)):
        return None
    in_hexadecimal = digest(secret).hex().encode()
    if any(hmac.compare_digest(each.lower(), in_hexadecimal) for each in (signature.encode(), given)):
        return _("Its signature was taken in hexadecimal. Encode the digest's raw bytes in base64url.")
    padded = ".".join(part + "=" * (-len(part) % 4) for part in (head, body))
    for signed in (padded, padded.replace("-", "+").replace("_", "/")):
        if hmac.compare_digest(given, digest(secret, signed)):
            return _("It was changed after it was signed. Make the parts base64url, with no =, then sign.")
    for key, fault in _mistaken_keys(secret):
        if hmac.compare_digest(given, digest(key)):
            return fault
    return _("It is signed with another secret, or was cut or changed. Sign with COMPTOIR_SHOP_SECRET.")


def _mistaken_keys(secret: bytes) -> Iterator[tuple[bytes, str]]:
    yield b"", _("It is signed with an empty secret. Your site is not finding its setting.")
    for key in (secret + b"\n", secret + b"\r\n", secret + b" ", secret + b"\t", b" " + secret):
        yield key, _("Your copy of the secret has a space or a line break at one end. Trim it.")
    for quote in (b'"', b"'"):
        yield quote + secret + quote, _("Your copy of the secret has quotes around it. Remove them.")
    recoded = [_decoded(secret.decode()), base64.b64encode(secret)]
    with suppress(ValueError):
        recoded.append(bytes.fromhex(secret.decode()))
    for key in recoded:
        yield key, _("The secret was converted from or to base64 or hexadecimal. Use its text as it is.")
    for other in (settings.SECRET_KEY, settings.AUDIT_KEY):
        yield other.encode(), _("It is signed with another of Comptoir's keys. Use COMPTOIR_SHOP_SECRET.")


def _expiry_fault(claim: Any) -> str | None:
    if claim is None:
        return _("It lacks the claim exp: when it expires, in seconds since 1970.")
    try:
        expires_at = int(claim)
    except (TypeError, ValueError, OverflowError):
        return _("Its claim exp is not a number. Give seconds since 1970, not a written date.")
    if expires_at >= _LEAST_MILLISECONDS:
        return _("Its claim exp seems to be in milliseconds. Give seconds: divide it by 1000.")
    if expires_at < _LEAST_TIMESTAMP:
        return _("Its claim exp seems to be a duration. Add the present time, in seconds since 1970.")
    seconds_left = expires_at - time.time()
    if seconds_left > tokens.MAX_LIFETIME_SECONDS + tokens.CLOCK_DRIFT_SECONDS:
        return _("It lasts more than 24 hours. Shorten its life, and check your server's clock.")
    if seconds_left <= 0:
        message = _("It expired %(time)s ago. If it is new, check your server's clock and its page cache.")
        return message % {"time": timesince(datetime.fromtimestamp(expires_at, UTC))}
    return None


def _json_object(part: str) -> dict[str, Any] | None:
    try:
        value = json.loads(_decoded(part))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _decoded(text: str) -> bytes:
    """In either alphabet of base64, with any padding, so that one fault does not hide the next."""
    try:
        return base64.urlsafe_b64decode(text.rstrip("=") + "==")
    except ValueError:
        return b""
