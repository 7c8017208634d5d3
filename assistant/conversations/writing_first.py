"""A message from staff to a customer who has asked nothing."""

from collections.abc import Sequence

from django.conf import settings
from django.db import transaction

from assistant import Json
from assistant.conversations.attachments.from_staff import StaffFile
from assistant.conversations.handover import mark_answered
from assistant.conversations.log import append, lock_conversation
from assistant.conversations.staff_messages import StaffMessage
from assistant.models import Conversation, Event, Handover
from orders.actions.customers import lock_unerased_customer
from orders.actors import Actor
from orders.models import Customer, Order

LATEST = 10  # Among which a form that is sent again is looked for.


def language_of(customer: Customer) -> str:
    """That of their latest conversation, or else the shop's."""
    begun = customer.conversations.exclude(first_message=None).order_by("active_at")
    return begun.values_list("language", flat=True).last() or settings.LANGUAGE_CODE[:2]


@transaction.atomic
def write_first(
    customer: Customer,
    text: str,
    *,
    actor: Actor,
    language: str,
    order: Order | None = None,
    files: Sequence[StaffFile] = (),
    client_id: str = "",
) -> Conversation:
    """The conversation is this agent's, so the customer's answer comes to them. Raises `Erased`."""
    assert order is None or order.customer_id == customer.pk, "The order is the customer's."
    message = StaffMessage.checked(text, files, client_id)
    theirs = lock_unerased_customer(customer.pk).conversations.filter(erased_at=None).order_by("-active_at")
    if sent := next(filter(message.is_in, theirs[:LATEST]), None):
        return sent
    # Never one that awaits a reply or is snoozed: this message answers nothing, and would hide that.
    at_rest = theirs.exclude(handover="").filter(waiting_since=None, snoozed_until=None)
    same = at_rest.filter(assignee=actor.id, order=order, language=language).first()
    conversation = lock_conversation(same) if same else _begin(customer, language, order, actor)
    data: Json = {"is_unasked": True} | ({"order": order.pk} if order else {})
    message.add_to(
        conversation, actor=actor, data=data, content={"order_number": order.number} if order else {}
    )
    mark_answered(conversation, None)
    return conversation


def _begin(customer: Customer, language: str, order: Order | None, actor: Actor) -> Conversation:
    """Not through `start_conversation`, which counts towards the customer's limits."""
    cause = Handover.WRITTEN_FIRST
    conversation = Conversation.objects.create(
        customer=customer, language=language, order=order, handover=cause, assignee_id=actor.id
    )
    append(conversation, Event.HANDED_OFF, actor=actor, data={"cause": cause})
    append(conversation, Event.ASSIGNED, actor=actor, data={"taken_from": None})
    return conversation
