"""The chat on the shop's own site: a script for its pages, and a frame that only they may show."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from csp.constants import NONE, SELF
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from assistant.chat.pages import problem
from assistant.conversations.visits import end_visit, find_visit
from assistant.customers.identity import passes
from assistant.customers.identity.tokens import InvalidToken, read_claims
from assistant.customers.identity.visitors import visitor_for
from assistant.customers.presentation.colours import DEFAULT, Palette
from assistant.customers.presentation.promises import shop_name
from assistant.customers.presentation.unread import recent, unread_in
from assistant.models import Conversation, Rules
from orders.actions.customers import stored_email
from orders.languages import LANGUAGES

View = Callable[[HttpRequest], HttpResponse]


def frame_requests(get_response: View) -> View:
    """Middleware for what the frame sends, which is known by its header."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not passes.is_from_widget(request):
            return get_response(request)
        # No other site can set that header, and no cookie counts beside it, so there is nothing to forge.
        request.COOKIES = {}
        vars(request).update(in_widget=True, csrf_processing_done=True)
        response = get_response(request)
        response.cookies.clear()
        if response.status_code == 302:  # The frame follows it itself: a new pass may come with it.
            response.status_code = 204
        return response

    return middleware


@require_safe
@cache_control(public=True, max_age=600)
def script(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_script(), content_type="text/javascript; charset=utf-8")


@require_safe
@never_cache
@xframe_options_exempt
def frame(request: HttpRequest) -> HttpResponse:
    """The same for everyone. Its script fetches each page, with the pass that the shop's page gives."""
    rules = Rules.current()
    response = render(request, "chat/widget_frame.html", {"rules": rules, "shop_name": shop_name(rules)})
    ancestors = [*rules.allowed_origins, *([SELF] if settings.DEMO else [])]
    vars(response)["_csp_replace"] = {"frame-ancestors": ancestors or [NONE], "img-src": [SELF, "blob:"]}
    return response


@csrf_exempt  # It reads no cookie.
@require_POST
@never_cache
def status(request: HttpRequest) -> HttpResponse:
    """What the closed widget shows. A plain form, so that the browser sends no CORS preflight."""
    rules, origin = Rules.current(), request.headers.get("Origin", "")
    language = request.POST.get("lang")
    with translation.override(language if language in LANGUAGES else "en"):
        is_the_demo = settings.DEMO and f"{origin}/" == request.build_absolute_uri("/")
        if origin in rules.allowed_origins or is_the_demo:
            response: HttpResponse = JsonResponse(_status(request, rules))
        else:
            message = _("This site is not among the allowed origins, under “On your site” in the admin.")
            response = problem(message, 403)
    response["Access-Control-Allow-Origin"] = "*"  # So that a refused site can tell its developer why.
    return response


@require_safe
@cache_control(public=True, max_age=24 * 3600)
def colours(request: HttpRequest, colour: str) -> HttpResponse:
    return HttpResponse(Palette(f"#{colour}").stylesheet, content_type="text/css")


def _status(request: HttpRequest, rules: Rules) -> dict[str, Any]:
    if retired := find_visit(passes.Pass.read(request.POST.get("retired", "")).secret):
        end_visit(retired)
    shown, refusal = passes.Pass.read(request.POST.get("pass", "")), ""
    conversations, visitor = Conversation.objects.none(), None
    if shown.token:  # Someone who only browses the shop is not stored as a customer.
        try:
            email = stored_email(read_claims(shown.token).email)
            conversations = Conversation.objects.filter(customer__email=email, erased_at=None)
        except InvalidToken as error:
            refusal = str(error)
    elif visitor := visitor_for(shown):
        conversations = visitor.conversations
    unread, palette = unread_in(conversations).total(), Palette(rules.colour or DEFAULT)
    news = ngettext("%(count)s unread reply", "%(count)s unread replies", unread) % {"count": unread}
    return {
        "is_shown": rules.welcomes_guests or bool(shown.token or visitor),
        "refusal": refusal,
        "unread": unread,
        "expects_news": recent(conversations).exists(),
        "colour": palette.colour,
        "ink": palette.text_on_it,
        "title": _("Chat with %(shop)s") % {"shop": shop_name(rules)},
        "news": news if unread else "",
    }


@cache
def _script() -> bytes:
    return (Path(settings.PACKAGE_DIR) / "static/comptoir/chat/widget.js").read_bytes()
