"""An order's own page, and those that it leads to."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from assistant import gate
from assistant.backoffice.order_desk.actions import staff_actions, with_records
from assistant.backoffice.order_desk.panels import panels_of
from assistant.backoffice.order_desk.request_page import RequestPage, way_back
from assistant.backoffice.pages import OwnPages, actor_of, require, staff_of, whole_number
from assistant.gate.staff_requests import take_back
from assistant.models import Conversation, Request
from orders.admin import OrderAdmin
from orders.models import Order


class OrderDeskAdmin(OwnPages, OrderAdmin):
    routes = {
        "request": "<int:object_id>/request/<slug:kind>/",
        "take_back": "cards/<uuid:request_id>/take-back/",
    }

    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        require(request, "orders.view_order")
        if request.method == "POST":
            raise PermissionDenied  # Orders come from the shop.
        order = get_object_or_404(with_records(self.get_queryset(request)), pk=whole_number(object_id) or 0)
        [panel] = panels_of([order], staff_of(request))
        title = _("Order %(number)s") % {"number": order.number}
        return self.page(request, "backoffice/order_desk/order.html", title=title, order=order, panel=panel)

    def request_view(self, request: HttpRequest, object_id: int, kind: str) -> HttpResponse:
        require(request, "orders.view_order")
        require(request, "assistant.decide_request")
        order = get_object_or_404(with_records(Order.objects.all()), pk=object_id)
        conversation = _conversation(request, request.GET.get("conversation"), order.customer_id)
        is_trial_alone = order.customer and order.customer.is_trial and not conversation
        if is_trial_alone or (action := staff_actions().get(kind)) is None:
            raise Http404
        page = RequestPage(request, action, order, conversation)
        if request.method == "POST" and (done := page.submit()):
            return done
        return self.page(request, "backoffice/order_desk/request.html", **page.context())

    def take_back_view(self, request: HttpRequest, request_id: UUID) -> HttpResponse:
        require(request, "assistant.decide_request")
        if request.method != "POST":
            return HttpResponseNotAllowed(["POST"])
        card = get_object_or_404(Request.objects.exclude(order=None), pk=request_id)
        conversation = _conversation(request, request.POST.get("conversation"), card.customer_id)
        try:
            take_back(card, actor=actor_of(request))
            messages.success(request, _("The card is cancelled, and the customer can no longer confirm it."))
        except gate.Conflict as error:
            messages.error(request, str(error))
        return redirect(way_back(request, card.order_id or 0, conversation))


def _conversation(request: HttpRequest, typed_id: str | None, customer_id: int | None) -> Conversation | None:
    if not typed_id:
        return None
    require(request, "assistant.view_conversation")
    require(request, "assistant.reply_conversation")
    try:
        return get_object_or_404(Conversation, pk=UUID(typed_id), customer=customer_id or 0)
    except ValueError:
        raise Http404 from None
