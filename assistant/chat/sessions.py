"""The ways in, from the shop's site, from a mail or as a guest, and the way out."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_POST, require_safe

from assistant.chat.conversations import blank_for
from assistant.chat.pages import shop_context, signed_out
from assistant.conversations.visits import PROVED_STAY, begin_guest_visit, begin_visit
from assistant.customers.identity import passes
from assistant.customers.identity.links import conversation_behind
from assistant.customers.identity.tokens import InvalidToken, read_token
from assistant.customers.identity.visitors import Visitor, visitor_of
from assistant.customers.presentation.unread import unread_in
from assistant.models import Rules


@require_GET
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    if "token" in request.GET:  # Shops' sites still build such links.
        return _sign_in(request, request.GET["token"])
    if visitor := visitor_of(request, is_arrival=True):
        unread = unread_in(visitor.conversations)
        latest = next(iter(unread), None) or visitor.conversations.order_by("active_at").last()
        return redirect("chat:conversation", (latest or blank_for(visitor)).pk)
    if passes.shown_in(request).token or not Rules.current().welcomes_guests:
        return signed_out(request)
    visit, secret = begin_guest_visit(request.META.get("REMOTE_ADDR", ""))
    response = redirect("chat:conversation", blank_for(Visitor.of(visit)).pk)
    passes.hand_over(request, response, secret, is_guest=True)
    return response


@require_safe
@never_cache
def arrival(request: HttpRequest) -> HttpResponse:
    """Where a link lands. It begins no visit: its script posts the link's secret to `enter`."""
    return render(request, "chat/arrival.html", shop_context())


@sensitive_post_parameters()
@require_POST
@never_cache
def enter(request: HttpRequest) -> HttpResponse:
    if "key" in request.POST:
        return _return_to(request, request.POST["key"])
    return _sign_in(request, request.POST.get("token", ""))


@require_safe
@never_cache
def back(request: HttpRequest, key: str) -> HttpResponse:
    """Mails in customers' inboxes hold links with the key in the path."""
    return _return_to(request, key)


@require_GET
@never_cache
def ended(request: HttpRequest) -> HttpResponse:
    return signed_out(request, status=200)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    response = redirect("home" if settings.DEMO and not passes.is_from_widget(request) else "chat:ended")
    passes.sign_out(request, response)
    return response


def _sign_in(request: HttpRequest, token: str) -> HttpResponse:
    try:
        signed_in = read_token(token)
    except InvalidToken as error:
        response = signed_out(request, str(error))
        passes.sign_out(request, response)  # Whoever used this browser before is not who has just arrived.
        return response
    response = redirect("chat:home")
    passes.sign_in(request, response, signed_in)
    return response


def _return_to(request: HttpRequest, key: str) -> HttpResponse:
    """The browser keeps the #fragment, which names the card."""
    conversation = conversation_behind(key)
    if conversation is None:
        return signed_out(request, _("This link has expired. Sign in, and you will find your conversation."))
    response, visitor = redirect("chat:conversation", conversation.pk), visitor_of(request)
    if not (visitor and visitor.conversations.filter(pk=conversation.pk).exists()):
        until = timezone.now() + PROVED_STAY
        passes.end_visit_of(request)
        _visit, secret = begin_visit(conversation.customer, until, only_conversation=conversation)
        passes.hand_over(request, response, secret)
        response.set_cookie(settings.LANGUAGE_COOKIE_NAME, conversation.language, samesite="Lax")
    return response
