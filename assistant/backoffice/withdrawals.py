"""Statements of withdrawal. Those made on the page, and those that are only possible, wait for a person."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant import gate
from assistant.backoffice.deadlines import deadline_badge
from assistant.backoffice.edits.guard import Fact, Guard, Subject
from assistant.backoffice.fields import UnitsForm
from assistant.backoffice.list_filters import WorkFirstFilter
from assistant.backoffice.pages import PageAdmin, actor_of, require, whole_number
from assistant.backoffice.paging import sought_in
from assistant.backoffice.work import OF_A_TRIAL
from assistant.conversations.withdrawals import (
    WrongReturnStands,
    is_from_the_page,
    link_order,
    lock_withdrawal,
    mark_handled,
    order_named_by,
    order_of,
    reopen,
    return_to_stop,
)
from assistant.customers.presentation.tags import state_label
from assistant.customers.presentation.withdrawal_receipts import receipt_rows
from assistant.integrations.shop.refresh import refresh_order
from assistant.models import Entry, Event, Rules, Withdrawal
from assistant.models.withdrawals import WithdrawalQuerySet
from assistant.plumbing.outbox import can_mail
from assistant.request_kinds.returns.stated_returns import return_for_withdrawal
from assistant.request_kinds.returns.terms import returnable_units
from orders.actions.customers import lock_customer
from orders.admin import SearchesEachSpelling
from orders.characters import storable
from orders.dates import date_column
from orders.mailboxes import spellings
from orders.models import Line, Order, Voucher
from orders.references import is_number, of_orders_meant
from orders.rules.eligibility import withdrawal_deadline

LISTED_ORDERS = 10
QUOTED_MESSAGES = 5


class HandledFilter(WorkFirstFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("waiting", _("To handle")), ("all", _("All"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet[Withdrawal]:
        every: WithdrawalQuerySet = queryset
        return every.waiting().exclude(OF_A_TRIAL) if self.value() == "waiting" else every


class WithdrawalAdmin(SearchesEachSpelling, PageAdmin):
    list_title = _("Withdrawals")
    list_display = ["name", "email", "order_number", "stated", "kind", "standing"]
    list_filter = [HandledFilter]
    list_select_related = ["request__voucher"]
    search_fields = ["name", "email", "order_number", "id__startswith"]
    stated = date_column(Withdrawal, "stated_at")

    def get_ordering(self, request: HttpRequest) -> list[str]:
        return ["-stated_at"] if request.GET.get("state") == "all" or sought_in(request) else ["stated_at"]

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        found, may_repeat = super().get_search_results(request, queryset, search_term)
        if search_term.strip():  # By the number that the customer gave, or by the order that it is linked to.
            found |= queryset.filter(
                is_number("order_number", search_term) | of_orders_meant("order", search_term)
            )
        return found, may_repeat

    @admin.display(description=_("statement"))
    def kind(self, withdrawal: Withdrawal) -> str:
        return str(_("Possible withdrawal") if withdrawal.is_possible else _("Confirmed by the customer"))

    @admin.display(description=_("state and legal deadline"))
    def standing(self, withdrawal: Withdrawal) -> str:
        return format_html("{} {}", state_in_words(withdrawal), _deadline(withdrawal))

    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        withdrawal, step = self.viewable(request, object_id), request.POST.get("step")
        order = order_of(withdrawal)
        guard = Guard(request, _subject(withdrawal, order))
        if request.method == "POST":
            require(request, "assistant.decide_request")
        is_refreshed = bool(step == "return" and order and refresh_order(order))
        with guard.checked() as may_save:
            withdrawal = guard.row
            order = order_of(withdrawal) if request.method == "POST" else order
            units = UnitsForm(request.POST if step == "return" else None, _returnable(withdrawal, order))
            if may_save and step == "handled":
                mark_handled(withdrawal, actor=actor_of(request))
                done = gettext("%(withdrawal)s is marked as handled.") % {"withdrawal": withdrawal}
                way_back = format_html('<a href="{}">{}</a>', request.path, gettext("If this was a mistake"))
                messages.success(request, format_html("{} {}", done, way_back))
                return redirect("admin:assistant_withdrawal_changelist")
            if may_save and step == "reopen":
                reopen(withdrawal, actor=actor_of(request))
                return redirect(request.path)
            if may_save and step in ("link", "unlink"):
                _link(request, withdrawal, _chosen_order(request, withdrawal) if step == "link" else None)
                return redirect(request.path)
            if may_save and order and units.is_valid():
                return _make_return(request, withdrawal, order, units.quantities, is_refreshed=is_refreshed)
        last_day = order and withdrawal_deadline(order.journey, Rules.current().windows)
        return self.page(
            request,
            "backoffice/withdrawal.html",
            title=str(withdrawal),
            withdrawal=withdrawal,
            rows=receipt_rows(withdrawal),
            written=_written(withdrawal) if request.user.has_perm("assistant.view_conversation") else [],
            receipt=withdrawal.mails.first(),
            deadline=_deadline(withdrawal),
            order=order,
            state=state_in_words(withdrawal),
            is_mailed=bool(order and can_mail(order.customer) and not order.erased_at),
            **_linking(request, withdrawal, order),
            last_day=last_day,
            is_in_time=last_day and timezone.localdate(withdrawal.stated_at) <= last_day,
            units=units,
            guard=guard,
        )


def state_in_words(withdrawal: Withdrawal) -> str:
    if withdrawal.is_waiting:
        return gettext("To handle")
    is_returned = withdrawal.request and withdrawal.request.confirmed_at and not withdrawal.is_possible
    if withdrawal.request and (
        not withdrawal.handled_at or (is_returned and not withdrawal.has_cancelled_voucher)
    ):
        return state_label(withdrawal.request)
    return gettext("Handled")


def _deadline(withdrawal: Withdrawal) -> str:
    return deadline_badge(withdrawal.refund_by) if withdrawal.is_waiting else ""


def _linking(request: HttpRequest, withdrawal: Withdrawal, order: Order | None) -> dict[str, Any]:
    if not is_from_the_page(withdrawal):
        return {}
    sought = storable(request.GET.get("q", withdrawal.order_number))[:254].strip()
    links = Entry.objects.filter(chain=f"withdrawal:{withdrawal.pk}", event=Event.WITHDRAWAL_LINKED)
    former = {each.data.get("former_order") for each in links} - {None, order and order.pk}
    return {
        "can_link": True,
        "sought": sought,
        "candidates": [each for each in _candidates(sought, withdrawal) if each != order],
        "can_unlink": order != order_named_by(withdrawal),
        "return_to_stop": return_to_stop(withdrawal),
        "misdated": Voucher.objects.live().filter(order__in=former, asked_at=withdrawal.stated_at),
    }


def _link(request: HttpRequest, withdrawal: Withdrawal, order: Order | None) -> None:
    try:
        link_order(withdrawal, order, actor=actor_of(request))
    except WrongReturnStands as error:
        messages.warning(request, str(error))


def _subject(withdrawal: Withdrawal, order: Order | None) -> Subject:
    def lock(withdrawal: Withdrawal) -> Withdrawal:
        if order and order.customer_id:  # A statement that came before its order has no customer yet.
            lock_customer(order.customer_id)
        return lock_withdrawal(withdrawal)

    def facts(now: Withdrawal) -> dict[str, Fact]:
        found = order if now is withdrawal else order_of(now)
        return {
            "state": Fact(_("state"), now.is_waiting, state_in_words(now)),
            "order": Fact(_("order"), found and found.pk, found.number if found else ""),
        }

    return Subject(withdrawal, lock, Entry.objects.filter(chain=f"withdrawal:{withdrawal.pk}"), facts)


def _written(withdrawal: Withdrawal) -> list[str]:
    """The customer's last messages in the open card's conversation: a later one may take an earlier back."""
    if not (withdrawal.is_possible and withdrawal.request and withdrawal.request.conversation):
        return []
    typed = withdrawal.request.conversation.entries.filter(event=Event.MESSAGE_RECEIVED)
    return [
        each.text
        for each in typed.order_by("-position")[:QUOTED_MESSAGES]
        if each.text and not each.is_erased
    ][::-1]


def _candidates(sought: str, withdrawal: Withdrawal) -> QuerySet[Order]:
    """By what staff typed, as a number or an address, and by the statement's own address."""
    emails = spellings(sought) + spellings(withdrawal.email)
    is_close = of_orders_meant("pk", sought) | Q(customer__email__in=emails)
    if withdrawal.is_erased:
        is_close |= Q(customer=withdrawal.customer_id)
    return (
        _real_orders(withdrawal)
        .filter(is_close)
        .select_related("customer")
        .order_by("-ordered_on")[:LISTED_ORDERS]
    )


def _chosen_order(request: HttpRequest, withdrawal: Withdrawal) -> Order:
    return get_object_or_404(_real_orders(withdrawal), pk=whole_number(request.POST.get("order")) or 0)


def _real_orders(withdrawal: Withdrawal) -> QuerySet[Order]:
    may_be_meant = Q(erased_at=None) | Q(customer=withdrawal.customer_id)
    return Order.objects.filter(may_be_meant, customer__isnull=False, customer__trial_of=None)


def _returnable(withdrawal: Withdrawal, order: Order | None) -> list[tuple[Line, int, int]]:
    """The whole order is filled in, or a card's own counts. Staff must read items that were typed."""
    if order is None:
        return []
    units = returnable_units(order)
    left = [(line, units.get(line.number, 0)) for line in order.lines.all()]
    asked = {} if withdrawal.items else units
    is_priced = withdrawal.is_possible or withdrawal.has_cancelled_voucher
    if is_priced and withdrawal.request and withdrawal.request.order == order:
        asked = withdrawal.request.quantities
    return [(line, count, min(asked.get(line.number, 0), count)) for line, count in left if count]


def _make_return(
    request: HttpRequest,
    withdrawal: Withdrawal,
    order: Order,
    quantities: dict[int, int],
    *,
    is_refreshed: bool,
) -> HttpResponse:
    try:
        made = return_for_withdrawal(
            withdrawal, order, quantities, actor=actor_of(request), is_refreshed=is_refreshed
        )
    except gate.Conflict as error:
        messages.warning(request, str(error))
        return redirect(request.path)
    if made.voucher:
        return redirect("admin:orders_voucher_change", made.voucher.pk)
    return redirect("admin:assistant_request_change", made.pk)
