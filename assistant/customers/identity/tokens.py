"""The JSON Web Token that a shop signs for an address it has verified."""

import time
from dataclasses import dataclass

import jwt
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from orders.actions.erasure import signed_in_customer
from orders.characters import storable
from orders.languages import LANGUAGES
from orders.models import Customer

MAX_LIFETIME_SECONDS = 24 * 3600
CLOCK_DRIFT_SECONDS = 60
MAX_TOKEN_CHARACTERS = 8192
# Shops' libraries add claims of their own, which mean nothing here.
_IGNORED_CLAIMS = ("aud", "iat", "iss", "jti", "nbf", "sub")


class InvalidToken(Exception):
    pass


@dataclass(frozen=True)
class SignIn:
    customer: Customer
    expires_at: int
    language: str = ""


@dataclass(frozen=True)
class Claims:
    email: str
    name: str
    expires_at: int
    language: str


def sign_token(email: str, *, lifetime_seconds: int, **claims: str) -> str:
    expires_at = int(time.time()) + lifetime_seconds
    return jwt.encode({"email": email, "exp": expires_at, **claims}, settings.SHOP_SECRET, "HS256")


def read_token(token: str, *, is_arrival: bool = True) -> SignIn:
    """Raises `Erased` unless they are opening the chat: a page left open must not undo an erasure."""
    claims = read_claims(token)
    customer = signed_in_customer(claims.email, claims.name, may_return=is_arrival)
    return SignIn(customer, claims.expires_at, claims.language)


def read_claims(token: str) -> Claims:
    """Every check that a token must pass. It writes nothing."""
    claims = _verified_claims(token)
    expires_at = int(claims["exp"])
    if expires_at > time.time() + MAX_LIFETIME_SECONDS + CLOCK_DRIFT_SECONDS:
        raise InvalidToken(_("The token must expire within 24 hours."))
    if not is_address(claims["email"]):
        raise InvalidToken(_("The token's e-mail address is not valid."))
    email, name, language = (_text(claims.get(claim)) for claim in ("email", "name", "lang"))
    language = language[:2].lower()
    return Claims(email, name[:200], expires_at, language if language in LANGUAGES else "")


def _verified_claims(token: str) -> dict:
    if len(token) > MAX_TOKEN_CHARACTERS:
        raise InvalidToken(_("The token is too long."))
    options: dict = {"require": ["email", "exp"], **{f"verify_{claim}": False for claim in _IGNORED_CLAIMS}}
    try:
        return jwt.decode(token, settings.SHOP_SECRET, ["HS256"], options)  # type: ignore[arg-type]
    except jwt.ExpiredSignatureError:
        raise InvalidToken(_("The token has expired.")) from None
    except jwt.MissingRequiredClaimError as error:
        raise InvalidToken(_("The token lacks the claim %(claim)s.") % {"claim": error.claim}) from None
    except (jwt.InvalidTokenError, TypeError, ValueError, OverflowError):
        raise InvalidToken(_("The token is not signed with the shop's secret, by HS256.")) from None


def _text(claim: object) -> str:
    return storable(claim).strip() if isinstance(claim, str) else ""


def is_address(claim: object) -> bool:
    email = _text(claim)
    if email != str(claim).strip() or len(email) > 254:
        return False
    try:
        validate_email(email)
    except ValidationError:
        return False
    return True
