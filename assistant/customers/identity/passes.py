"""How a pass travels: in a cookie, or in a header for the widget, whose frame can count on no cookie."""

from datetime import UTC, datetime
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from assistant.conversations.visits import GUEST_STAY, begin_visit, end_visit, find_visit
from assistant.customers.identity.tokens import SignIn

COOKIE = "comptoir_customer"  # Apart from the staff's session.
HEADER = "Comptoir-Pass"


class Pass(NamedTuple):
    secret: str = ""
    token: str = ""

    @classmethod
    def read(cls, text: str) -> "Pass":
        """The widget sends "visit SECRET", "token JWT" or "none"."""
        kind, _space, value = text.partition(" ")
        return cls(secret=value if kind == "visit" else "", token=value if kind == "token" else "")


def is_from_widget(request: HttpRequest) -> bool:
    return HEADER in request.headers


def shown_in(request: HttpRequest) -> Pass:
    """The widget never falls back on the cookie: only the shop's page says who is there."""
    if is_from_widget(request):
        return Pass.read(request.headers[HEADER])
    return Pass(secret=request.COOKIES.get(COOKIE, ""))


def hand_over(request: HttpRequest, response: HttpResponse, secret: str, *, is_guest: bool = False) -> None:
    if is_from_widget(request):
        response[HEADER] = f"visit {secret}"
        return
    max_age = GUEST_STAY if is_guest else None  # A customer's goes when the browser closes.
    response.set_cookie(
        COOKIE, secret, max_age, secure=settings.SESSION_COOKIE_SECURE, httponly=True, samesite="Lax"
    )


def sign_in(request: HttpRequest, response: HttpResponse, signed_in: SignIn) -> None:
    end_visit_of(request)
    _visit, secret = begin_visit(signed_in.customer, datetime.fromtimestamp(signed_in.expires_at, UTC))
    hand_over(request, response, secret)
    if signed_in.language:
        response.set_cookie(settings.LANGUAGE_COOKIE_NAME, signed_in.language, samesite="Lax")


def sign_out(request: HttpRequest, response: HttpResponse) -> None:
    end_visit_of(request)
    if is_from_widget(request):
        response[HEADER] = "none"
    else:
        response.delete_cookie(COOKIE, samesite="Lax")


def end_visit_of(request: HttpRequest) -> None:
    """Which also closes the earlier customer's chat in this browser's other tabs."""
    secret = shown_in(request).secret
    if visit := secret and find_visit(secret):
        end_visit(visit)
