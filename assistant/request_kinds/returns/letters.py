"""Tells the customer of each step of their voucher: in the chat that shows its card, and by mail."""

from typing import Any

from django.dispatch import receiver
from django.utils.translation import gettext as _

from assistant import Json
from assistant.customers.mail.letters import WRITERS
from assistant.customers.mail.paper import Letter, listing, way_back
from assistant.customers.mail.requests import verdict_of, with_order
from assistant.customers.presentation.progress import voucher_heading
from assistant.gate.requests import save_change
from assistant.models import Event, Mail, Request, Rules
from assistant.plumbing.outbox import queue_mail
from assistant.request_kinds.returns.sheets import VoucherSheet
from assistant.tools.request_facts import voucher_standing
from orders.actions.changes import Change, changed
from orders.models import Voucher

_STEPS = (
    Event.VOUCHER_RECEIVED,
    Event.VOUCHER_SETTLED,
    Event.VOUCHER_CANCELLED,
    Event.VOUCHER_EXPIRED,
    Event.PARCEL_WAIVED,
    Event.PARCEL_ASKED,
    Event.FEE_WAIVED,
    Event.LABEL_ATTACHED,
    Event.LABEL_REMOVED,
    Event.CREDIT_REISSUED,
)
_UNDOINGS = (Event.RECEIPT_UNDONE, Event.SETTLEMENT_UNDONE, Event.VOUCHER_REINSTATED)


@receiver(changed)
def follow_up(change: Change, **_: Any) -> None:
    if change.event not in (Event.VOUCHER_ISSUED, *_STEPS, *_UNDOINGS):
        return
    voucher = Voucher.objects.select_related("customer").get(pk=change.data["voucher"])
    if change.event in _UNDOINGS and not voucher.correction:  # They were told nothing that is now untrue.
        return
    customer = voucher.customer
    queue_mail(
        Mail.Kind.VOUCHER, customer.email, language=voucher.language, customer=customer, voucher=voucher
    )
    if change.event != Event.VOUCHER_ISSUED and (request := Request.objects.filter(voucher=voucher).first()):
        news: Json = {"voucher_code": voucher.code, "progress": voucher_standing(voucher)}
        news |= {"remedy": voucher.remedy, "cancel_reason": voucher.cancel_reason}
        news |= {} if voucher.is_a_return else {"has_no_parcel": True}
        save_change(request, Event.REQUEST_FOLLOWED_UP, actor=change.actor, result=news)


def voucher_letter(mail: Mail, rules: Rules) -> Letter | None:
    """The first one also tells of the decision that issued the voucher."""
    voucher = mail.voucher
    assert voucher
    others = Mail.objects.filter(voucher=voucher).exclude(pk=mail.pk)
    if others.filter(queued_at__gt=mail.queued_at).exists():
        return None  # Both would tell where the return stands now.
    sheet, code = VoucherSheet(voucher, rules), voucher.usable_credit_code
    request = Request.objects.filter(voucher=voucher).first()
    is_first = not others.exclude(sent_at=None).exists()
    subject = voucher_heading(voucher.code, is_a_return=voucher.is_a_return, is_exchange=voucher.is_exchange)
    return Letter(
        with_order(subject, voucher.order) if voucher.is_exchange else subject,
        [
            *(verdict_of(request) if request and request.decided_at and is_first else []),
            sheet.progress,
            code and _("Your code for the checkout: %(code)s") % {"code": code},
            listing([(voucher.title, voucher.code), *sheet.facts_for(packing=False)]),
            listing([*sheet.sums, (sheet.amount_label, sheet.amount)]),
            *(f"{heading}\n{text}" for heading, text in sheet.sending_texts),
            (request and way_back(request.conversation, request.place)) or sheet.link,
        ],
        pdf=(f"{voucher.code}.pdf", sheet.as_pdf()) if voucher.awaits_parcel else None,
    )


WRITERS[Mail.Kind.VOUCHER] = voucher_letter
