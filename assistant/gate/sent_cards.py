"""Takes a proposal that was made outside any chat to its customer, who alone can confirm it."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from assistant.conversations.log import lock_conversation
from assistant.gate.requests import lock_request, save_change, show_again
from assistant.models import Conversation, Event, Mail, Request
from assistant.plumbing.outbox import queue_mail
from orders.actors import SYSTEM, Actor
from orders.models import Customer

MAILS_A_DAY = 5  # To one customer, from all tokens together.


def send_card(request: Request, *, actor: Actor) -> Mail | None:
    """Call it in the transaction that made the proposal. Gives the mail that tells of it, if one goes."""
    request = lock_request(request)
    request.conversation = conversation = quiet_conversation(request.customer)
    show_again(conversation, request, actor=SYSTEM)
    # After the card, so that no typed word is taken for an answer to it.
    save_change(request, Event.CARD_SENT, actor=actor)
    bring_forward(conversation)
    return _mail(request, conversation)


def bring_forward(conversation: Conversation) -> None:
    """A card has come with no message. The locked conversation is listed from now on, as the latest."""
    first_id = conversation.first_message_id or conversation.entries.values_list("pk", flat=True).last()
    Conversation.objects.filter(pk=conversation.pk).update(first_message=first_id, active_at=timezone.now())


def quiet_conversation(customer: Customer) -> Conversation:
    """One that holds only such cards. No turn runs in it, and no question there awaits an answer."""
    begun = customer.conversations.filter(erased_at=None).exclude(first_message=None).order_by("active_at")
    if quiet := begun.filter(last_message_position=0, handover="", closed_at=None).last():
        return lock_conversation(quiet)
    language = begun.values_list("language", flat=True).last() or settings.LANGUAGE_CODE
    return Conversation.objects.create(customer=customer, language=language)


def _mail(request: Request, conversation: Conversation) -> Mail | None:
    customer, since = request.customer, timezone.now() - timedelta(days=1)
    earlier = Mail.objects.filter(kind=Mail.Kind.PROPOSAL, customer=customer, queued_at__gt=since)
    if earlier.count() >= MAILS_A_DAY:
        return None
    return queue_mail(
        Mail.Kind.PROPOSAL,
        customer.email,
        language=conversation.language,
        customer=customer,
        conversation=conversation,
        request=request,
    )
