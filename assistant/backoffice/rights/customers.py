"""A customer's page, from which an operator exports or erases them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from assistant.backoffice.pages import PageAdmin, actor_of, require
from assistant.customers.rights import free_pages
from assistant.customers.rights.erasure import erase_on_request
from assistant.customers.rights.export import Export
from assistant.customers.rights.holdings import Holdings
from assistant.customers.rights.likely_mentions import left_after_erasure, likely_mentions
from assistant.customers.rights.uploads import pending_uploads
from orders.admin import CustomerAdmin
from orders.mailboxes import mailbox
from orders.models import Customer

LISTED = 20
SEARCHED_MESSAGES = 100_000
_PAGE = "admin:orders_customer_change"


class ErasureForm(forms.Form):
    email = forms.CharField(
        label=_("To confirm, type the customer's e-mail address"),
        max_length=254,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}),
    )

    def __init__(self, data: Any, customer: Customer) -> None:
        super().__init__(data, label_suffix="")
        self._customer = customer

    def clean_email(self) -> None:
        if mailbox(self.cleaned_data["email"]) != mailbox(self._customer.email):
            raise forms.ValidationError(_("That is not this customer's address, so nothing was erased."))


class CustomerRightsAdmin(PageAdmin, CustomerAdmin):
    routes = {"export": "<path:object_id>/export/", "erase": "<path:object_id>/erase/"}

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Customer], search_term: str
    ) -> tuple[QuerySet[Customer], bool]:
        """The list leaves out those who were erased. Their orders still lead to their page."""
        return super().get_search_results(request, queryset.filter(erased_at=None), search_term)

    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        customer = self.viewable(request, object_id)
        if request.method == "POST":
            return HttpResponse(status=403)
        mentions = left_after_erasure([customer]) if customer.erased_at else []
        context = {"customer": customer, "counts": _counts(Holdings.of(customer)), "mentions": mentions}
        return self.page(request, "backoffice/rights/customer.html", title=str(customer), **context)

    @method_decorator(require_POST)
    def export_view(self, request: HttpRequest, object_id: str) -> Any:
        require(request, "orders.export_customer")
        customer = self.viewable(request, object_id)
        if customer.erased_at:
            return redirect(_PAGE, customer.pk)
        return Export(Holdings.of(customer), actor_of(request)).as_download(is_zip=True)

    def erase_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        require(request, "orders.erase_customer")
        customer = self.viewable(request, object_id)
        if customer.erased_at:
            return redirect(_PAGE, customer.pk)
        holdings = Holdings.of(customer)
        form = ErasureForm(request.POST if request.method == "POST" else None, customer)
        search = likely_mentions(holdings, most_messages=SEARCHED_MESSAGES)
        if form.is_valid():
            erase_on_request(holdings, actor=actor_of(request), mentions=search.mentions)
            if free_pages.clear_files(rewrite=True):
                messages.success(request, gettext("The customer is erased."))
            else:
                messages.warning(request, str(free_pages.NOT_CLEARED))
            return redirect(_PAGE, customer.pk)
        return self.page(
            request,
            "backoffice/rights/erase.html",
            title=_("Erase this customer"),
            customer=customer,
            form=form,
            counts=_counts(holdings),
            has_uploads=pending_uploads().exists(),
            search=search,
            mentions=search.mentions,
            searched_messages=SEARCHED_MESSAGES,
            **_still_open(holdings),
        )


def _counts(holdings: Holdings) -> dict[str, int]:
    names = ("orders", "vouchers", "withdrawals", "conversations", "files", "notes")
    return {name: getattr(holdings, name).count() for name in names}


def _still_open(holdings: Holdings) -> dict[str, Any]:
    kinds: dict[str, QuerySet[Any]] = {
        "open_requests": holdings.requests_to_cancel.select_related("order").order_by("proposed_at"),
        "owed_requests": holdings.owed_requests.select_related("order").order_by("proposed_at"),
        "open_withdrawals": holdings.waiting_withdrawals.order_by("stated_at"),
        "open_vouchers": holdings.unsettled_vouchers.order_by("issued_at"),
        "open_conversations": holdings.conversations.exclude(handover="").order_by("active_at"),
    }
    listed = {name: list(rows[:LISTED]) for name, rows in kinds.items()}
    lengths = list(map(len, listed.values()))
    return {**listed, "has_open": any(lengths), "listed_at_most": LISTED if LISTED in lengths else None}
