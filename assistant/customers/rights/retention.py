"""Sets the retention periods, and applies them: once a day, a bounded batch at a time."""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import transaction

from assistant import audit
from assistant.conversations.log import lock_conversation
from assistant.customers.rights import free_pages
from assistant.customers.rights.erasure import erase_records
from assistant.customers.rights.mentions import erase_mentions
from assistant.customers.rights.periods import NOTE_VERSIONS, SWEEPS, Period
from assistant.customers.rights.texts import delete_payloads, erase_conversation, erase_request_texts
from assistant.gate.rules import change_rules
from assistant.knowledge.memory.notes import delete_note
from assistant.models import Attachment, Conversation, Entry, Event, Mail, Note, Request, Retention, Rules
from assistant.plumbing import jobs
from orders.actions.customers import lock_customer
from orders.actions.labels import delete_labels
from orders.actors import SYSTEM, Actor
from orders.models import Customer, Voucher

APPLY = "indexing.apply_retention"
SUBJECT = "shop"
TIME_TO_RECONSIDER = timedelta(hours=1)
BATCH = 200
SECONDS_PER_PERIOD = 5
BETWEEN_BATCHES = timedelta(seconds=10)
INTERVAL = timedelta(days=1)


def has_periods(rules: Rules) -> bool:
    return any(getattr(rules, name) for name in Retention.PERIODS)


@transaction.atomic
def change_periods(*, actor: Actor, **days: int | None) -> None:
    """Nothing is deleted at once, so that a mistyped period can be corrected."""
    if has_periods(change_rules(actor=actor, **days)):
        jobs.enqueue(APPLY, SUBJECT, delay=TIME_TO_RECONSIDER)


@jobs.chore
def watch_retention() -> None:
    """The job repeats by itself. This starts it if it is missing, or was given up."""
    if has_periods(Rules.current()) and not ((job := jobs.find(APPLY, SUBJECT)) and job.due_at):
        jobs.enqueue(APPLY, SUBJECT)


@jobs.job(APPLY)
def apply_retention(_subject: str) -> timedelta | None:
    rules = Rules.current()
    if not has_periods(rules):
        return None
    free_pages.overwrite_what_is_deleted()
    if sum(_apply(period, rules) for period in SWEEPS):
        return BETWEEN_BATCHES
    free_pages.clear_files(rewrite=False)
    return INTERVAL


def _apply(period: Period, rules: Rules) -> int:
    """How many rows were due. Each has a transaction of its own, in which it must still be due."""
    deadline, batch = time.monotonic() + SECONDS_PER_PERIOD, list(period.due(rules)[:BATCH])
    for row in batch:
        if time.monotonic() > deadline or Rules.current().pk != rules.pk:
            break
        cause = {"cause": "retention", "period": period.name, "rules": rules.pk}
        _DELETERS[type(row)](row, period.due(rules).filter(pk=row.pk).exists, cause)
    return len(batch)


IsDue = Callable[[], bool]
Cause = dict[str, Any]


@transaction.atomic
def _erase_conversation(conversation: Conversation, is_due: IsDue, cause: Cause) -> None:
    lock_conversation(conversation)
    if is_due():
        erase_conversation(conversation, actor=SYSTEM, **cause)


@transaction.atomic
def _delete_file(file: Attachment, is_due: IsDue, cause: Cause) -> None:
    conversation = lock_conversation(file.conversation)
    if is_due():
        delete_payloads(Entry.objects.filter(pk=file.payload_id))
        _record(conversation.chain_key, conversation.customer_id, attachment=str(file.pk), **cause)


@transaction.atomic
def _delete_label(voucher: Voucher, is_due: IsDue, cause: Cause) -> None:
    customer = lock_customer(voucher.customer_id)
    if is_due():
        delete_labels(customer.vouchers.filter(pk=voucher.pk))
        _record(audit.customer_chain(customer.pk), customer.pk, voucher=voucher.pk, **cause)


@transaction.atomic
def _erase_request(request: Request, is_due: IsDue, cause: Cause) -> None:
    customer = lock_customer(request.customer_id)
    if is_due():
        erase_request_texts(customer.requests.filter(pk=request.pk))
        _record(audit.customer_chain(customer.pk), customer.pk, request=str(request.pk), **cause)


@transaction.atomic
def _erase_entry(entry: Entry, is_due: IsDue, cause: Cause) -> None:
    customer = lock_customer(entry.customer_id) if entry.customer_id else None
    if not is_due():
        return
    about = {"entry": entry.pk}
    if customer and entry.event in NOTE_VERSIONS:
        about = {"note": entry.data["note"], "version": entry.pk}
        if note := Note.objects.filter(customer=customer, version=entry).first():
            delete_note(customer, note.pk, actor=SYSTEM)
    delete_payloads(Entry.objects.filter(pk=entry.pk))
    _record(entry.chain_id, entry.customer_id, **about, **cause)


@transaction.atomic
def _delete_mail(mail: Mail, is_due: IsDue, cause: Cause) -> None:
    if Mail.objects.filter(pk=mail.pk).delete()[0]:
        chain = audit.customer_chain(mail.customer_id) if mail.customer_id else audit.SHOP_CHAIN
        _record(chain, mail.customer_id, mail=str(mail.pk), **cause)


def _erase_customer(customer: Customer, is_due: IsDue, cause: Cause) -> None:
    if not is_due():
        return
    erase_mentions(customer, actor=SYSTEM, spares_open=True)
    with transaction.atomic():
        lock_customer(customer.pk)
        if is_due():
            # They may have placed an order that has not been imported yet.
            erase_records(customer, actor=SYSTEM, up_to=None, **cause)


def _record(chain: str, customer_id: int | None, **data: Any) -> None:
    audit.record(chain, Event.RETENTION_APPLIED, actor=SYSTEM, customer_id=customer_id, data=data)


_DELETERS: dict[type, Callable[[Any, IsDue, Cause], None]] = {
    Conversation: _erase_conversation,
    Attachment: _delete_file,
    Voucher: _delete_label,
    Request: _erase_request,
    Entry: _erase_entry,
    Mail: _delete_mail,
    Customer: _erase_customer,
}
