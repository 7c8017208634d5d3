"""Keeps a customer signed in until their token expires. It is apart from the staff's session."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from django.conf import settings
from django.core import signing
from django.http import HttpResponse

from assistant.identity.tokens import SignIn

COOKIE = "comptoir_customer"


class Visitor(NamedTuple):
    customer_id: int
    expires_at: int


def _signer() -> signing.Signer:
    # Changing the shop's secret signs out everyone who came in with the old one.
    return signing.Signer(salt=f"{COOKIE}:{settings.SHOP_SECRET}")


def sign_in(response: HttpResponse, signed_in: SignIn) -> None:
    value = _signer().sign_object([signed_in.customer.pk, signed_in.expires_at])
    response.set_cookie(COOKIE, value, secure=settings.SESSION_COOKIE_SECURE, httponly=True, samesite="Lax")
    if signed_in.language:
        response.set_cookie(settings.LANGUAGE_COOKIE_NAME, signed_in.language, samesite="Lax")


def sign_out(response: HttpResponse) -> None:
    response.delete_cookie(COOKIE, samesite="Lax")


def read_visitor(cookies: Mapping[str, str]) -> Visitor | None:
    try:
        visitor = Visitor(*_signer().unsign_object(cookies.get(COOKIE, "")))
    except signing.BadSignature:
        return None
    return visitor if visitor.expires_at > time.time() else None
