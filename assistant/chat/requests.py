"""The buttons on a card. The card itself is redrawn from the log, like any other change."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from assistant import gate
from assistant.chat.pages import for_visitor, problem
from assistant.conversations.languages import answer_in_language_of
from assistant.customers.identity.visitors import Visitor
from assistant.models import Request
from assistant.request_kinds.returns import customer_returns
from assistant.tools.kinds import kind_of
from orders.queries import orders_of


def _button(act: Callable[..., HttpResponse | None]) -> Callable[..., HttpResponse]:
    @require_POST
    @for_visitor
    @wraps(act)
    def view(request: HttpRequest, visitor: Visitor, **arguments: Any) -> HttpResponse:
        try:
            return act(request.POST, visitor, **arguments) or HttpResponse(status=204)
        except gate.InvalidChoice as error:
            return problem(error, 422)
        except gate.Conflict as error:
            return problem(error, 409)

    return view


@_button
def confirm(form: QueryDict, visitor: Visitor, request_id: UUID) -> None:
    card = _card(visitor, request_id)
    has_fields = card.state == Request.State.PROPOSED and form.keys() - {"remedy", "csrfmiddlewaretoken"}
    if has_fields and kind_of(card).corrected(card, form) is not None:
        gate.correct(card, form, actor=visitor.actor)
        raise gate.Conflict(_("You have changed the card. Check its new amount, then choose again."))
    gate.confirm(card, form.get("remedy", ""), actor=visitor.actor)


@_button
def correct(form: QueryDict, visitor: Visitor, request_id: UUID) -> None:
    gate.correct(_card(visitor, request_id), form, actor=visitor.actor)


@_button
def cancel(form: QueryDict, visitor: Visitor, request_id: UUID) -> None:
    gate.cancel(_card(visitor, request_id), actor=visitor.actor)


@_button
def start_return(form: QueryDict, visitor: Visitor, conversation_id: UUID) -> HttpResponse | None:
    conversation = get_object_or_404(visitor.conversations, pk=conversation_id)
    answer_in_language_of(conversation)
    if not (visitor.customer and visitor.is_proved):
        return problem(_("Please confirm your e-mail address first."), 403)
    order_id = customer_returns.whole_number(form.get("order", ""))
    order = get_object_or_404(orders_of(visitor.customer), pk=order_id)
    customer_returns.start_return(
        conversation, order, customer_returns.Pick.entered(form), actor=visitor.actor
    )
    return None


def _card(visitor: Visitor, request_id: UUID) -> Request:
    card = get_object_or_404(visitor.requests.select_related("conversation"), pk=request_id)
    answer_in_language_of(card.conversation)
    return card
