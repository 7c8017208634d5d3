"""The page on which staff start a request of any kind: first what it is, then its amount, then the step."""

import hashlib
import json
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext as _

from assistant import Json, gate
from assistant.backoffice.edits.guard import Fact, Guard, Subject
from assistant.backoffice.order_desk.actions import Action, with_records
from assistant.backoffice.order_desk.asking_messages import AskingMessages
from assistant.backoffice.order_desk.open_cards import OpenCards
from assistant.backoffice.pages import actor_of, staff_of, whole_number
from assistant.backoffice.telling import how_told
from assistant.conversations.handover import HandoverConflict
from assistant.customers.presentation.cards import RequestCard
from assistant.gate.requests import why_by_hand
from assistant.gate.staff_requests import StaffRequest, withdraw_cards
from assistant.integrations.shop.refresh import refresh_order
from assistant.models import Conversation, Entry, Request, ReviewReason, Rules
from assistant.plumbing.outbox import can_mail
from assistant.tools.editors import Page
from assistant.tools.kinds import kind_of
from assistant.tools.staff_forms import StaffForm
from orders.actions.customers import lock_customer
from orders.actions.vouchers import lock_order
from orders.models import Order, Reason
from orders.rules.eligibility import Doubt, find_doubt, withdrawal_deadline

CARD, NOW = "card", "now"  # The steps that make it. Any other only shows what they would do.


class RequestPage:
    def __init__(
        self, request: HttpRequest, action: Action, order: Order, conversation: Conversation | None
    ) -> None:
        self._request, self._action, self._conversation = request, action, conversation
        self._earlier = _earlier(request, action, order)
        history = Entry.objects.filter(customer=order.customer_id, data__order=order.pk)
        self._guard = Guard(request, Subject(order, _locked, history, _facts), self._form)
        self._error = ""

    def submit(self) -> HttpResponse | None:
        """None if nothing was made. The page then says why, and keeps what was typed."""
        step, is_refreshed = self._request.POST.get("step"), True
        is_making = step in (CARD, NOW) or self._action.form_class.is_unasked
        if is_making and step != CARD:
            is_refreshed = self._refresh()
        try:
            with self._guard.checked() as may_save:
                if not (may_save and is_making) or self._obstacle():
                    return None
                made = self._make(self._guard.form, step, is_refreshed=is_refreshed)
                ticked = OpenCards(self._guard.row).ticked(self._request.POST)
                withdraw_cards([each for each in ticked if each != made], actor=actor_of(self._request))
        except (gate.Conflict, gate.InvalidChoice, HandoverConflict) as error:
            self._error = str(error)
            return None
        messages.success(self._request, _report(made, staff_of(self._request)))
        if made.voucher_id and self._action.form_class.is_unasked and not self._conversation:
            return redirect("admin:orders_voucher_change", made.voucher_id)
        return redirect(way_back(self._request, self._guard.row.pk, self._conversation))

    def context(self) -> dict[str, Any]:
        order, form, obstacle = self._guard.row, self._guard.form, self._obstacle()
        if "message" in form.fields and self._messages:
            self._messages.record_reading(self._request)
        draft = None if obstacle or form.is_unasked else self._draft(form)
        seen_position = self._conversation.last_message_position if self._conversation else ""
        rules = Rules.current()
        return {
            "title": form.action,
            "order": order,
            "conversation": self._conversation,
            "way_back": way_back(self._request, order.pk, self._conversation),
            "guard": self._guard,
            "form": form,
            "obstacle": obstacle,
            "error": self._error,
            "seen_position": self._request.POST.get("seen_position", seen_position),
            "can_mail": can_mail(order.customer),
            "last_day": form.has_deadline and withdrawal_deadline(order.journey, rules.windows),
            "is_late_today": form.has_deadline and _is_late_today(order, rules),
            "earlier": self._earlier,
            "open_cards": OpenCards(order).boxes(self._request.POST),
            "is_from_a_card": bool(form.data) and form.data == self._on_card(order),
            "most_alone_cents": self._most_alone(rules) if form.is_unasked and not obstacle else None,
            **(self._forecast(draft) if draft else {}),
        }

    def _form(self, data: Any, order: Order) -> StaffForm:
        """The address may fill it in, so that a link can open on an amount."""
        form = self._action.form_class(data, order)
        if data is None and self._earlier:
            form = self._action.form_class(form.filled_from(self._earlier), order)
        elif data is None and form.fields.keys() & self._request.GET.keys():
            form = self._action.form_class(self._request.GET, order)
        elif data is None and (typed := self._on_card(order)):
            form = self._action.form_class(typed, order)
        if self._messages and self._messages.by_id:
            form.fields["message"] = self._messages.field()
        return form

    def _on_card(self, order: Order) -> Json:
        """What an open card of this kind asks for. It lends its contents, never its date."""
        card = OpenCards(order).latest_of(self._action.kind)
        return self._action.form_class.filled_from(card) if card else {}

    @cached_property
    def _messages(self) -> AskingMessages | None:
        order, may_read = self._guard.row, self._request.user.has_perm("assistant.view_conversation")
        is_asked = self._action.form_class.is_dated and may_read and order.customer and not self._earlier
        return AskingMessages(order) if is_asked else None

    def _obstacle(self) -> str:
        obstacle = self._action.obstacle(self._guard.row, Page(), Rules.current())
        return obstacle or self._guard.form.last_obstacle()

    def _intent(self, form: StaffForm) -> StaffRequest:
        message = self._messages.by_id.get(form.cleaned_data.get("message", "")) if self._messages else None
        seen = whole_number(self._request.POST.get("seen_position"))
        staff, kind = staff_of(self._request), self._action.kind
        arguments, conversation = form.arguments(), self._conversation
        return StaffRequest(kind, form.order, arguments, staff, conversation, message, seen, self._earlier)

    def _draft(self, form: StaffForm) -> Request | None:
        """A kind that has nothing to fill in shows its amount at once."""
        form = form if form.is_bound else self._form({}, form.order)
        try:
            return self._intent(form).draft() if form.is_valid() else None
        except (gate.Conflict, gate.InvalidChoice) as error:
            self._error = self._error or str(error)
            return None

    def _refresh(self) -> bool:
        """Before the transaction, since it calls the shop."""
        order = self._guard.row
        if not (order.customer and refresh_order(order)):
            return False
        draft = self._draft(self._form(self._request.POST, order))
        self._error = ""  # It is drafted again under the locks.
        return draft is None or self._action.kind.refresh(draft)

    def _make(self, form: StaffForm, step: str | None, *, is_refreshed: bool) -> Request:
        intent = self._intent(form)
        if form.is_unasked:
            return intent.grant(form.cleaned_data["remedy"], form.cleaned_data["reason"])
        if self._request.POST.get("seen") != _digest(intent.draft()):
            raise gate.Conflict(
                _("Nothing was done, because this is not what the page showed. Check it below.")
            )
        return intent.send_card() if step == CARD else intent.confirm(is_refreshed=is_refreshed)

    def _forecast(self, draft: Request) -> dict[str, Any]:
        is_in_shop = bool(kind_of(draft).shop_write(draft)) and not draft.customer.is_trial
        return {
            "card": RequestCard(draft),
            "is_in_shop": is_in_shop,
            "is_by_hand": is_in_shop and why_by_hand(draft),
            "must_precede_shipping": kind_of(draft).must_precede_shipping(draft),
            "seen": _digest(draft),
            "is_of_today": timezone.localdate(draft.asked_at) == timezone.localdate(),
            "is_late": ReviewReason.LATE in draft.review_reasons,
            "may_be_late": ReviewReason.POSSIBLY_LATE in draft.review_reasons,
            "is_a_statement": bool(draft.message_id) and kind_of(draft).is_withdrawal(draft),
        }

    def _most_alone(self, rules: Rules) -> int | None:
        """What this member of staff can grant without a supervisor. None is no limit."""
        if self._request.user.has_perm("assistant.supervise_request"):
            return None
        order = self._guard.row
        about = {"customer": order.customer, "order": order, "currency": order.currency, "rules": rules}
        return gate.most_without_supervisor(Request(tool=self._action.kind.name, amount_cents=0, **about))


def way_back(request: HttpRequest, order_id: int, conversation: Conversation | None) -> str:
    """To the order, or to the conversation with the list that the agent is working through."""
    if conversation is None:
        return reverse("admin:orders_order_change", args=[order_id])
    query = request.GET.get("list", "").removeprefix("?")
    return reverse("admin:assistant_conversation_change", args=[conversation.pk]) + (query and f"?{query}")


def address_to_make_again(request: Request, staff: User) -> str:
    """Empty unless staff can. It is made where the customer read that it was stopped."""
    form_class, order = kind_of(request).staff_form, request.order
    if not (request.was_stopped and form_class and not form_class.is_unasked):
        return ""
    if not (order and order.customer_id == request.customer_id and staff.has_perm("orders.view_order")):
        return ""
    query, chat = {"again": request.pk}, request.conversation
    may_reply = staff.has_perms(["assistant.view_conversation", "assistant.reply_conversation"])
    if (
        chat
        and may_reply
        and not chat.is_erased
        and (chat.last_message_position or request.customer.is_trial)
    ):
        query["conversation"] = chat.pk
    return f"{reverse('admin:orders_order_request', args=[order.pk, request.tool])}?{urlencode(query)}"


def _earlier(request: HttpRequest, action: Action, order: Order) -> Request | None:
    """The one to make again, if the address names one."""
    if "again" not in request.GET:
        return None
    own = (each for each in order.requests.all() if each.customer_id == order.customer_id)
    earlier = next((each for each in own if str(each.pk) == request.GET["again"]), None)
    if not (earlier and earlier.confirmed_at and kind_of(earlier) is action.kind):
        raise Http404
    return earlier if earlier.was_stopped else None  # Its voucher may have been restored meanwhile.


def _is_late_today(order: Order, rules: Rules) -> bool:
    return find_doubt(order.journey, Reason.CHANGED_MIND, timezone.localdate(), rules.windows) == Doubt.LATE


def _locked(order: Order) -> Order:
    if order.customer_id:
        lock_customer(order.customer_id)
    if lock_order(order.pk).customer_id != order.customer_id:
        raise Http404
    return with_records(Order.objects.all()).get(pk=order.pk)


def _facts(order: Order) -> dict[str, Fact]:
    """The first click adds a request, so the second is refused."""
    requests = list(order.requests.all())
    shown = [f"{kind_of(each).title_of(each)} ({each.get_state_display().lower()})" for each in requests[-3:]]
    states = [(each.pk, each.state, each.is_from_staff) for each in requests]
    return {"requests": Fact(_("Requests on this order"), states, ", ".join(shown))}


def _digest(draft: Request) -> str:
    """Of all that the page says of it, so that nobody makes what they have not seen."""
    seen = [draft.arguments, kind_of(draft).offer(draft), draft.review_reasons, draft.message_id]
    return hashlib.sha256(json.dumps(seen, sort_keys=True, default=str).encode()).hexdigest()[:32]


def _report(made: Request, staff: User) -> str:
    """What still waits is a click away for whoever may see to it."""
    text = f"{_outcome(made)} {how_told(made)}"
    if not (made.awaits_staff and staff.has_perm("assistant.view_request")):
        return text
    if gate.needs_supervisor(made) and not staff.has_perm("assistant.supervise_request"):
        return text + " " + _("Only a supervisor can grant it in full.")
    address = reverse("admin:assistant_request_change", args=[made.pk])
    label = _("Open the task") if made.is_task else _("Decide it now")
    return format_html('{} <a href="{}">{}</a>', text, address, label)


def _outcome(made: Request) -> str:
    if made.voucher:
        return _("Voucher %(code)s is issued.") % {"code": made.voucher.code}
    if made.state == Request.State.PROPOSED:
        return _("The card is sent. Nothing is done until the customer confirms it.")
    if made.state == Request.State.AWAITING_APPROVAL:
        return _("It is not done yet: it waits under Approvals.")
    if made.is_task:
        return _("It is granted, and someone must now do it in the shop: see the task under Approvals.")
    return _("It is being carried out in the shop.") if made.is_open else _("It is done.")
