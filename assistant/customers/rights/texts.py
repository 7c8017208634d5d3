"""Deletes the text behind entries and requests, for an erasure and for retention alike."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from assistant import audit
from assistant.conversations.log import lock_conversation, raise_epoch
from assistant.conversations.snoozes import leave_queue
from assistant.conversations.tags import erase_tags
from assistant.gate.requests import request_changed
from assistant.integrations.shop.events import TO_DO
from assistant.models import ERASED, Chain, Conversation, Entry, Event, Payload, Request, ShopEvent, Visit
from assistant.plumbing import live
from assistant.tools.kinds import kind_of
from orders.actors import Actor

PAYLOADS_AT_ONCE = 500
_ASKED = ("arguments", "calculation", "fingerprint")


def delete_payloads(entries: QuerySet[Entry]) -> int:
    """Through the ORM, so that their files and unanswered questions go too."""
    ids = list(entries.filter(payload__isnull=False).values_list("pk", flat=True))
    for start in range(0, len(ids), PAYLOADS_AT_ONCE):
        Payload.objects.filter(pk__in=ids[start : start + PAYLOADS_AT_ONCE]).only("pk").delete()
    return len(ids)


def close_chains(keys: Iterable[str]) -> None:
    """Whatever is logged there later, by a job or a call that was under way, is born erased."""
    for key in keys:
        if not audit.lock_chain(key).erased_at:
            Chain.objects.filter(key=key).update(erased_at=timezone.now())


def close_conversation(locked: Conversation) -> None:
    """Its turn can write nothing more, nobody owes it an answer, and its open pages leave."""
    locked.erased_at = locked.erased_at or timezone.now()
    locked.salt = locked.urgency = ""
    locked.order = locked.stating_position = locked.follow_up_position = locked.correction_position = None
    if locked.is_with_staff:
        locked.closed_at = timezone.now()
    locked.handover, locked.assignee = "", None
    locked.answered_position = locked.seen_position = locked.last_message_position
    leave_queue(locked)
    erase_tags(locked)
    raise_epoch(locked)
    close_chains([locked.chain_key])
    Visit.objects.filter(only_conversation=locked).delete()
    live.dismiss_conversation(locked.pk)


@transaction.atomic
def erase_conversation(conversation: Conversation, *, actor: Actor, **cause: object) -> None:
    conversation = lock_conversation(conversation)
    if conversation.erased_at:
        return
    close_conversation(conversation)
    texts = delete_payloads(conversation.entries)
    if conversation.customer:
        erase_request_texts(conversation.customer.requests.filter(conversation=conversation))
    audit.record(
        conversation.chain_key,
        Event.CONVERSATION_ERASED,
        actor=actor,
        customer_id=conversation.customer_id,
        data={"texts": texts, **cause},
    )


def erase_request_texts(requests: Iterable[Request]) -> None:
    """Under their customer's lock. One that is open keeps what it takes to carry it out, until it ends."""
    for request in requests:
        request.staff_reason = request.staff_reason and ERASED
        _drop_arguments(request)
        request.save(update_fields=[*_ASKED, "staff_reason"])


@receiver(request_changed)
def finish_erasing(request: Request, **_: Any) -> None:
    """For a request that has outlived its customer or its conversation."""
    if request.is_open:
        return
    if request.customer.erased_at:
        erase_request_texts([request])
    elif request.conversation and request.conversation.erased_at:
        _drop_arguments(request)  # Staff's reason is yet to be mailed.
        request.save(update_fields=_ASKED)


def _drop_arguments(request: Request) -> None:
    kind_of(request).erase(request)
    if not request.is_open:
        request.fingerprint = ""  # A digest of the arguments, which would confirm a guess.
        ShopEvent.objects.filter(request=request, name=TO_DO).delete()  # It is over, and may hold an address.
