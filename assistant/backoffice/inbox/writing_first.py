"""“New message”: find a customer, then write to them. `?customer=ID` or `?order=ID` skips the search."""

import uuid
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assistant.backoffice.pages import PageAdmin, actor_of, require, whole_number
from assistant.conversations.attachments.from_staff import read_staff_files
from assistant.conversations.attachments.reading import FileRefused
from assistant.conversations.writing_first import language_of, write_first
from assistant.customers.mail.paper import can_link
from assistant.models import Conversation, Handover, Job, Mail
from assistant.plumbing.outbox import SEND, can_send_mail
from assistant.plumbing.typed_text import InvalidText
from orders.characters import storable
from orders.languages import LANGUAGES
from orders.mailboxes import can_be_mailed
from orders.models import Customer, Order
from orders.queries import orders_of
from orders.references import of_orders_meant
from orders.search import MOST_WORDS, holding

LISTED = 20
SOUGHT_CHARACTERS = 200
_TEMPLATE = "backoffice/inbox/write.html"


class AboutForm(forms.Form):
    about = forms.TypedChoiceField(label=gettext_lazy("About"), required=False, coerce=int, empty_value=None)
    language = forms.ChoiceField(label=gettext_lazy("Language of the e-mail"), choices=LANGUAGES.items())

    def __init__(self, data: Any, customer: Customer, order: Order | None) -> None:
        initial = {"about": order and order.pk, "language": language_of(customer)}
        super().__init__(data, initial=initial, label_suffix="")
        listed = [*([order] if order else []), *orders_of(customer)[:LISTED]]
        self.orders = {each.pk: each for each in listed}
        choices = [(pk, _("Order %(number)s") % {"number": each.number}) for pk, each in self.orders.items()]
        self.fields["about"].choices = [("", _("No order")), *choices]  # type: ignore[attr-defined]


class WritingFirstPage(PageAdmin):
    routes = {"write": "write/"}

    def write_view(self, request: HttpRequest) -> HttpResponse:
        self.require_view(request)
        require(request, "assistant.reply_conversation")
        title, (customer, order) = _("New message"), _addressee(request)
        if customer is None:
            sought = storable(request.GET.get("q", "")).strip()[:SOUGHT_CHARACTERS]
            return self.page(request, _TEMPLATE, title=title, sought=sought, **_found(sought))
        if customer.erased_at:
            return self.page(request, _TEMPLATE, title=title, is_erased=True)
        form, error = AboutForm(request.POST or None, customer, order), ""
        if form.is_valid():
            try:
                return _send(request, customer, form)
            except (InvalidText, FileRefused) as refusal:
                error = str(refusal)
        with_staff = customer.conversations.filter(erased_at=None).exclude(handover="")
        return self.page(
            request,
            _TEMPLATE,
            title=title,
            customer=customer,
            form=form,
            error=error,
            hitch=_hitch(customer),
            with_staff=with_staff.select_related("order").order_by("-active_at")[:LISTED],
            client_id=request.POST.get("client_id") or uuid.uuid4(),  # Makes a double click one message.
        )


def mail_trouble(conversation: Conversation) -> str:
    """Why the mail has not gone, while it is all that could bring the customer here."""
    if conversation.handover != Handover.WRITTEN_FIRST or conversation.seen_position:
        return ""
    unsent = Mail.objects.filter(kind=Mail.Kind.MISSED, conversation=conversation, sent_at=None)
    sendings = Job.objects.filter(kind=SEND, subject__in=[str(each.pk) for each in unsent])
    if (failed := sendings.exclude(last_error="").last()) is None:
        return ""
    if failed.due_at:
        return _("The e-mail has not gone out yet, and will be tried again. %(cause)s") % {
            "cause": failed.last_error
        }
    return _("The e-mail could not be sent, so reach the customer another way. %(cause)s") % {
        "cause": failed.last_error
    }


def _addressee(request: HttpRequest) -> tuple[Customer | None, Order | None]:
    if "order" in request.GET:
        theirs = Order.objects.exclude(customer=None).select_related("customer")
        order = get_object_or_404(theirs, pk=whole_number(request.GET["order"]))
        return order.customer, order
    if "customer" in request.GET:
        return get_object_or_404(Customer, pk=whole_number(request.GET["customer"])), None
    return None, None


def _found(sought: str) -> dict[str, Any]:
    if not sought:
        return {}
    named = Q(*(holding(Customer, ("name", "email"), word) for word in sought.split()[:MOST_WORDS]))
    customers = list(
        Customer.objects.filter(named, erased_at=None, trial_of=None).order_by("-pk")[: LISTED + 1]
    )
    real = Q(customer__isnull=False, customer__erased_at=None, customer__trial_of=None)
    orders = list(
        Order.objects.filter(of_orders_meant("pk", sought), real)
        .select_related("customer")
        .order_by("-pk")[: LISTED + 1]
    )
    has_more = max(len(customers), len(orders)) > LISTED
    return {"customers": customers[:LISTED], "orders": orders[:LISTED], "has_more": has_more}


def _send(request: HttpRequest, customer: Customer, form: AboutForm) -> HttpResponse:
    conversation = write_first(
        customer,
        request.POST.get("text", ""),
        files=read_staff_files(request.FILES.getlist("file")),
        actor=actor_of(request),
        language=form.cleaned_data["language"],
        order=form.orders.get(form.cleaned_data["about"]),
        client_id=request.POST.get("client_id", ""),
    )
    if hitch := _hitch(customer):
        messages.warning(request, _("The message is in their chat. %(cause)s") % {"cause": hitch})
    else:
        news = _("The message is in their chat, and an e-mail is on its way to %(email)s.")
        messages.success(request, news % {"email": customer.email})
    return redirect("admin:assistant_conversation_change", conversation.pk)


def _hitch(customer: Customer) -> str:
    """Why it may not reach someone who is not in the chat."""
    if customer.is_trial:
        return _("This is a trial, so no e-mail is sent.")
    if not can_send_mail():
        return _("Mail is not set up, so the customer will see this only if they open the chat.")
    if not can_be_mailed(customer.email):
        return _("No mail can go to this address, so the customer will see this only if they open the chat.")
    if not can_link():
        return _(
            "The e-mail has no link to the conversation. "
            "Ask an administrator to give Comptoir its public web address."
        )
    return ""
