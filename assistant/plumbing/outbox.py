"""Queues mail in the transaction of what it tells of. `assistant.customers.mail` words and sends it."""

from typing import Any

from django.conf import settings
from django.db import transaction

from assistant.models import Mail
from assistant.plumbing import jobs
from orders.models import Customer

SEND = "mail.send"
GATHER_MISSED = "mail.gather_missed"
WATCH_WORK = "mail.watch_work"


def can_send_mail() -> bool:
    """The demo has no server: it shows its mail on a page."""
    return bool(settings.EMAIL_URL or settings.DEMO)


def can_mail(customer: Customer | None) -> bool:
    """A guest has no address that we can trust."""
    return can_send_mail() and customer is not None and not customer.is_trial


@transaction.atomic
def queue_mail(
    kind: Mail.Kind, recipient: str, *, language: str, customer: Customer | None = None, **about: Any
) -> Mail | None:
    if customer and (customer.is_trial or customer.erased_at):
        return None
    if not can_send_mail() and kind != Mail.Kind.RECEIPT:  # A receipt is owed by law, so it waits.
        return None
    language = language or settings.LANGUAGE_CODE
    mail = Mail.objects.create(kind=kind, recipient=recipient, language=language, customer=customer, **about)
    jobs.enqueue(SEND, mail.pk)
    return mail


@jobs.chore
def watch_work() -> None:
    """The job then repeats by itself. Asking again revives it if it was given up."""
    if can_send_mail():
        jobs.enqueue(WATCH_WORK, "staff")


def send_again() -> int:
    """Whatever has not gone out, now that its server may have been mended."""
    unsent = Mail.objects.filter(sent_at=None).values_list("pk", flat=True)
    for mail_id in unsent:
        jobs.enqueue(SEND, mail_id)
    return len(unsent)
