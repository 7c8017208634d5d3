"""Begins, finds and ends visits. Only the digest of a pass is stored."""

import secrets
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from assistant.models import Code, Conversation, Mail, Visit
from assistant.plumbing import jobs, limits, live
from orders.models import Customer

GUEST_STAY = timedelta(days=14)  # Long enough to come back for a person's reply.
PROVED_STAY = timedelta(hours=4)  # Short, since a guest has no account to sign out of on a shared computer.


def begin_visit(
    customer: Customer | None, expires_at: datetime, *, only_conversation: Conversation | None = None
) -> tuple[Visit, str]:
    """The visit, and its pass."""
    secret = secrets.token_urlsafe(32)
    visit = Visit.objects.create(
        key=_key_of(secret), customer=customer, expires_at=expires_at, only_conversation=only_conversation
    )
    return visit, secret


def begin_guest_visit(address: str) -> tuple[Visit, str]:
    limits.count_guest(address)
    return begin_visit(None, timezone.now() + GUEST_STAY)


def find_visit(secret: str) -> Visit | None:
    current = Visit.objects.select_related("customer").filter(expires_at__gt=timezone.now())
    return current.filter(key=_key_of(secret)).first()


def promote_visit(visit: Visit, customer: Customer) -> str:
    """Give it the customer, and a new pass: whoever copied the guest's gains nothing."""
    secret = secrets.token_urlsafe(32)
    visit.key, visit.expires_at = _key_of(secret), timezone.now() + PROVED_STAY
    visit.customer, visit.only_conversation = customer, None
    visit.save()
    live.dismiss_visit(visit.pk)
    return secret


@transaction.atomic
def end_visit(visit: Visit) -> None:
    live.dismiss_visit(visit.pk)
    _forget([visit.pk])


@jobs.chore
def forget_lapsed_visits() -> None:
    now = timezone.now()
    Code.objects.filter(expires_at__lt=now - timedelta(hours=1)).delete()
    # Their recipients may be strangers to the shop.
    Mail.objects.filter(kind=Mail.Kind.CODE, queued_at__lt=now - timedelta(days=1)).delete()
    lapsed = Visit.objects.filter(expires_at__lt=now).values_list("pk", flat=True)
    while batch := list(lapsed[:500]):
        _forget(batch)


@transaction.atomic
def _forget(visit_ids: list[UUID]) -> None:
    """With the conversations that a guest opened and left blank."""
    unused = Conversation.objects.filter(guest__in=visit_ids, customer=None, first_message=None)
    for conversation in unused.select_for_update():
        if not conversation.entries.exists():
            conversation.delete()
    Visit.objects.filter(pk__in=visit_ids).delete()


def _key_of(secret: str) -> str:
    # Changing the shop's secret signs out everyone who came in with the old one.
    value = secret.encode(errors="replace")
    return salted_hmac(f"comptoir.visit:{settings.SHOP_SECRET}", value, algorithm="sha256").hexdigest()
