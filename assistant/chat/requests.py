"""The buttons on a card. The card itself is redrawn from the log, like any other change."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from assistant import gate
from assistant.chat.pages import for_visitor, in_conversation, problem, shop_context
from assistant.conversations.languages import answer_in_language_of
from assistant.customers.identity.visitors import Visitor
from assistant.customers.presentation.receipts import RequestReceipt
from assistant.models import Conversation, Request
from assistant.request_kinds.returns import customer_returns
from assistant.tools.kinds import KINDS, kind_of, kind_tools
from orders.queries import orders_of


@require_POST
@for_visitor
def confirm(request: HttpRequest, visitor: Visitor, request_id: UUID) -> HttpResponse:
    card, form = _card(visitor, request_id), request.POST
    has_fields = card.state == Request.State.PROPOSED and form.keys() - {"remedy", "csrfmiddlewaretoken"}
    if has_fields and kind_of(card).corrected(card, form) is not None:
        gate.correct(card, form, actor=visitor.actor)
        if card.amount_cents is None:
            raise gate.Conflict(_("You have changed the card. Check it, then confirm again."))
        raise gate.Conflict(_("You have changed the card. Check its new amount, then choose again."))
    gate.confirm(card, form.get("remedy", ""), actor=visitor.actor)
    return HttpResponse(status=204)


@require_POST
@for_visitor
def correct(request: HttpRequest, visitor: Visitor, request_id: UUID) -> HttpResponse:
    gate.correct(_card(visitor, request_id), request.POST, actor=visitor.actor)
    return HttpResponse(status=204)


@require_POST
@for_visitor
def cancel(request: HttpRequest, visitor: Visitor, request_id: UUID) -> HttpResponse:
    gate.cancel(_card(visitor, request_id), actor=visitor.actor)
    return HttpResponse(status=204)


@require_POST
@in_conversation
def start(request: HttpRequest, visitor: Visitor, conversation: Conversation) -> HttpResponse:
    answer_in_language_of(conversation)
    if not (visitor.customer and visitor.is_proved):
        return problem(_("Please confirm your e-mail address first."), 403)
    if (name := request.POST.get("kind", customer_returns.TOOL)) not in kind_tools():
        raise Http404
    order_id = customer_returns.whole_number(request.POST.get("order", ""))
    order = get_object_or_404(orders_of(visitor.customer), pk=order_id)
    gate.start(conversation, KINDS[name], order, request.POST, actor=visitor.actor)
    return HttpResponse(status=204)


@require_GET
@never_cache
@for_visitor
def receipt(request: HttpRequest, visitor: Visitor, request_id: UUID) -> HttpResponse:
    confirmed = get_object_or_404(visitor.requests.exclude(confirmed_at=None), pk=request_id)
    # The link in a mail opens one conversation, and the threshold's sum tells of the others.
    context = {"receipt": RequestReceipt(confirmed), "hides_the_sum": not visitor.is_proved}
    return render(request, "chat/request_receipt.html", shop_context() | context)


def _card(visitor: Visitor, request_id: UUID) -> Request:
    card = get_object_or_404(visitor.requests.select_related("conversation"), pk=request_id)
    answer_in_language_of(card.conversation)
    return card
