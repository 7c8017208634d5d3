"""The way in from the shop's site, and the way out."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from assistant.actions.conversations import blank_conversation
from assistant.chat.pages import signed_in_customer, signed_out
from assistant.identity import cookies
from assistant.identity.tokens import InvalidToken, read_token


@require_GET
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    if "token" in request.GET:
        return _sign_in(request)
    customer = signed_in_customer(request)
    if customer is None:
        return signed_out(request)
    latest = customer.conversations.order_by("active_at").last()
    return redirect("chat:conversation", (latest or blank_conversation(customer, get_language())).pk)


def _sign_in(request: HttpRequest) -> HttpResponse:
    try:
        signed_in = read_token(request.GET["token"])
    except InvalidToken as error:
        response = signed_out(request, str(error))
        cookies.sign_out(response)  # Whoever used this browser before is not who has just arrived.
        return response
    response = redirect("chat:home")  # Takes the token out of the address bar.
    cookies.sign_in(response, signed_in)
    return response


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    response = redirect("home")
    cookies.sign_out(response)
    return response
