"""Erases one person: all their text, files and names go, and the amounts stay."""

from collections.abc import Sequence
from datetime import date

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from assistant import audit
from assistant.conversations.log import lock_conversation
from assistant.customers.identity.access_tokens import revoke_token
from assistant.customers.rights import texts
from assistant.customers.rights.holdings import Holdings
from assistant.customers.rights.likely_mentions import MENTIONS, Mention
from assistant.customers.rights.mentions import erase_mentions
from assistant.customers.rights.names import Names
from assistant.customers.rights.owed import cancel_requests, erase_withdrawals
from assistant.customers.rights.uploads import discard_own_uploads
from assistant.gate.requests import DOUBT_REQUEST, SEND_REQUEST
from assistant.models import ERASED, AccessToken, Code, Event, Job, MemoryOptOut, SettlementStep, Visit
from assistant.plumbing import limits, live
from assistant.plumbing.outbox import GATHER_MISSED, SEND
from orders.actions.bulk import among
from orders.actions.customers import ensure_customer, lock_customer
from orders.actions.erasure import anonymise_customer, anonymise_orders
from orders.actors import Actor
from orders.models import Customer


def erase_on_request(holdings: Holdings, *, actor: Actor, mentions: Sequence[Mention] = ()) -> None:
    """Safe to repeat. If it is interrupted the customer is still there, to be erased again.

    The ids of `mentions` go in the log, since nothing will be left to find them by.
    """
    customer = holdings.customer or ensure_customer(holdings.email)  # The row that keeps the digest.
    if customer.erased_at:
        return
    to_read = {MENTIONS: [str(each.conversation.pk) for each in mentions]} if mentions else {}
    for each in (*holdings.others, customer):
        discard_own_uploads(Names(each.email, each.name))
        erase_mentions(each, actor=actor)
        erase_records(each, actor=actor, up_to=timezone.localdate(), cause="request", **to_read)
        erase_mentions(each, actor=actor)  # What was written about them meanwhile.


@transaction.atomic
def erase_records(customer: Customer, *, actor: Actor, up_to: date | None, **cause: object) -> None:
    """All that is filed under them, at once, behind the lock that every write on their behalf takes."""
    customer = lock_customer(customer.pk)
    if customer.erased_at:
        return
    everyone = Holdings.with_stand_ins(customer)
    counts = [_erase(each, actor) for each in everyone]
    chain, data = audit.customer_chain(customer.pk), {**counts[0], **cause}
    audit.record(chain, Event.CUSTOMER_ERASED, actor=actor, customer_id=customer.pk, data=data)
    for each in everyone:
        assert each.customer
        anonymise_customer(each.customer, up_to=up_to)


def _erase(holdings: Holdings, actor: Actor) -> dict[str, int]:
    assert holdings.customer
    customer = lock_customer(holdings.customer.pk)
    cancelled = cancel_requests(holdings.requests_to_cancel, actor=actor)
    for conversation in holdings.conversations.order_by("pk"):
        texts.close_conversation(lock_conversation(conversation))
    _delete_mails_and_jobs(holdings)
    _end_access(holdings, customer, actor)
    chain_keys = holdings.chain_keys  # While the withdrawals still have their address.
    erase_withdrawals(holdings, actor=actor)
    anonymise_orders(customer)
    texts.close_chains(chain_keys)
    texts.erase_request_texts(holdings.requests)
    SettlementStep.objects.filter(voucher__customer=customer).update(shop_said="")
    holdings.notes.delete()
    MemoryOptOut.objects.filter(customer=customer).delete()
    files = holdings.files.count()
    deleted = texts.delete_payloads(holdings.entries)
    return {"texts": deleted, "files": files, "cancelled_requests": cancelled}


def _delete_mails_and_jobs(holdings: Holdings) -> None:
    subjects: dict[str, QuerySet] = {
        SEND: holdings.mails,
        GATHER_MISSED: holdings.conversations,
        SEND_REQUEST: holdings.requests,
        DOUBT_REQUEST: holdings.requests,
    }
    for kind, rows in subjects.items():
        Job.objects.filter(among("subject", map(str, rows.values_list("pk", flat=True))), kind=kind).delete()
    holdings.mails.delete()


def _end_access(holdings: Holdings, customer: Customer, actor: Actor) -> None:
    visits = Visit.objects.filter(customer=customer)
    for visit_id in visits.values_list("pk", flat=True):
        live.dismiss_visit(visit_id)
    visits.delete()
    Code.objects.filter(email__in=holdings.emails).delete()
    limits.forget_codes(holdings.email)
    tokens = AccessToken.objects.filter(customer=customer)
    for token in tokens.order_by("pk"):
        revoke_token(token, actor=actor)
    tokens.update(name=ERASED)
