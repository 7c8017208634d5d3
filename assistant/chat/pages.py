"""What the customer's pages share: the sign-in check, the frame around them, and errors."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from assistant.customers.identity.visitors import Visitor, visitor_of
from assistant.customers.presentation.promises import shop_name
from assistant.customers.presentation.refusals import STATUSES
from assistant.models import Rules
from orders.models import Customer

LISTED_CONVERSATIONS = 50


def signed_in_customer(request: HttpRequest) -> Customer | None:
    visitor = visitor_of(request)
    return visitor.customer if visitor and visitor.is_proved else None


def for_customer(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Pass the customer to the view, after the request, if they have proved who they are."""

    @never_cache
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponse:
        customer = signed_in_customer(request)
        return view(request, customer, **arguments) if customer else signed_out(request)

    return checked


def for_visitor(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Pass the visitor, who may be a guest, to the view, after the request. A refusal becomes its answer."""

    @never_cache
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponse:
        visitor = visitor_of(request)
        try:
            return view(request, visitor, **arguments) if visitor else signed_out(request)
        except tuple(STATUSES) as error:
            return problem(error, next(STATUSES[kind] for kind in STATUSES if isinstance(error, kind)))

    return checked


def in_conversation(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Pass the visitor, then the conversation that the address names, which must be theirs."""

    @wraps(view)
    def found(request: HttpRequest, visitor: Visitor, conversation_id: UUID) -> HttpResponse:
        return view(request, visitor, get_object_or_404(visitor.conversations, pk=conversation_id))

    return for_visitor(found)


def signed_out(request: HttpRequest, cause: str = "", status: int = 401) -> HttpResponse:
    if "HX-Request" in request.headers:
        return problem(_("You are signed out. Please open the chat again from the shop's site."), status)
    return render(request, "chat/signed_out.html", {**shop_context(), "cause": cause}, status=status)


def problem(message: object, status: int) -> HttpResponse:
    """The page's script shows this above the message box."""
    return JsonResponse({"detail": str(message)}, status=status)


def shop_context() -> dict[str, Any]:
    rules = Rules.current()
    return {"rules": rules, "shop_name": shop_name(rules), "is_demo": settings.DEMO}


def menu_context(visitor: Visitor) -> dict[str, Any]:
    begun = visitor.conversations.exclude(first_message=None).select_related("first_message__payload")
    listed = begun.order_by("-active_at")[:LISTED_CONVERSATIONS]
    return shop_context() | {"customer": visitor.customer, "visitor": visitor, "conversations": listed}
