"""A guest proves an address with a mailed code. Until they have, no customer is looked up."""

import re
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assistant.conversations.log import append, lock_conversation, lock_to_write_in, raise_epoch
from assistant.conversations.visits import promote_visit
from assistant.models import Code, Conversation, Event, Mail, Visit
from assistant.plumbing import limits
from assistant.plumbing.outbox import queue_mail
from orders.actions.customers import ensure_customer, lock_unerased_customer, stored_email
from orders.actors import Actor
from orders.models import Customer

CODE_LIFETIME = timedelta(minutes=10)
TRIES = 3
HIDDEN_CODE = "••••••"
_SIX_DIGITS = re.compile(r"(?<!\d)\d{3}[\s-]?\d{3}(?!\d)")


class CodeRefused(Exception):
    """The message is translated, for the guest."""


@transaction.atomic
def send_code(visit: Visit, conversation: Conversation, email: str, *, actor: Actor, address: str) -> Code:
    """The same for every address, known to the shop or not. It replaces the visit's earlier code."""
    conversation, email = lock_to_write_in(conversation), stored_email(email)
    Visit.objects.select_for_update().filter(pk=visit.pk).first()
    limits.count_code(email, address)
    Code.objects.filter(visit=visit).delete()
    code = Code.objects.create(
        visit=visit, email=email, tries_left=TRIES, expires_at=timezone.now() + CODE_LIFETIME
    )
    append(conversation, Event.CODE_SENT, actor=actor)
    queue_mail(Mail.Kind.CODE, email, language=conversation.language, code=code, conversation=conversation)
    return code


def pending_code(visit: Visit) -> Code | None:
    return Code.objects.filter(visit=visit, tries_left__gt=0, expires_at__gt=timezone.now()).first()


def prove_address(visit: Visit, conversation: Conversation, typed: str, *, actor: Actor) -> str:
    """Sign the visit in, and return its new pass."""
    digits = "".join(typed.split()).replace("-", "")
    if not re.fullmatch(f"[0-9]{{{Code.LENGTH}}}", digits):
        raise CodeRefused(_("The code has six digits."))
    code = _use_a_try(visit)
    if constant_time_compare(digits, code.digits):
        return _sign_in(visit, code, conversation)
    with transaction.atomic():
        append(lock_conversation(conversation), Event.CODE_REFUSED, actor=actor)
    if not code.tries_left:
        raise CodeRefused(_("That is not the code, and it was the last try. Please ask for a new one."))
    message = ngettext(
        "That is not the code. You have %(count)s try left.",
        "That is not the code. You have %(count)s tries left.",
        code.tries_left,
    )
    raise CodeRefused(message % {"count": code.tries_left})


def without_codes(text: str, conversation: Conversation) -> str:
    """A code typed as a message must not reach the model. Hiding only the right one would give it away."""
    is_awaited = Code.objects.filter(visit=conversation.guest, expires_at__gt=timezone.now()).exists()
    return _SIX_DIGITS.sub(HIDDEN_CODE, text) if is_awaited else text


@transaction.atomic
def _use_a_try(visit: Visit) -> Code:
    """Before the comparison, and committed, so that guesses made at the same moment all count."""
    code = Code.objects.select_for_update().filter(visit=visit).first()
    if code is None or not code.tries_left or code.expires_at <= timezone.now():
        raise CodeRefused(_("This code is no longer valid. Please ask for a new one."))
    code.tries_left -= 1
    code.save(update_fields=["tries_left"])
    return code


@transaction.atomic
def _sign_in(visit: Visit, code: Code, current: Conversation) -> str:
    customer = lock_unerased_customer(ensure_customer(code.email).pk)
    begun_as_guest = Conversation.objects.filter(guest=visit.pk, customer=None).order_by("pk")
    conversations = list(map(lock_conversation, begun_as_guest))
    if visit.only_conversation:
        conversations.append(lock_conversation(visit.only_conversation))
    locked = Visit.objects.select_for_update().filter(pk=visit.pk).first()
    if locked is None or not Code.objects.filter(pk=code.pk).delete()[0]:
        raise CodeRefused(_("This code is no longer valid. Please ask for a new one."))
    for conversation in conversations:
        _adopt(conversation, customer, is_in_view=conversation == current)
    return promote_visit(locked, customer)


def _adopt(conversation: Conversation, customer: Customer, *, is_in_view: bool) -> None:
    """Only the conversation in view goes on. In another, the guest may have changed their mind."""
    latest = conversation.entries.filter(event__in=(Event.ADDRESS_ASKED, Event.HANDED_OFF)).last()
    goes_on = is_in_view and not conversation.customer_id and latest and latest.event == Event.ADDRESS_ASKED
    conversation.customer = customer
    append(conversation, Event.GUEST_VERIFIED, actor=customer.actor, data={"goes_on": bool(goes_on)})
    if goes_on:  # The last message is open again, which gives it a turn.
        reopened = conversation.last_message_position - 1
        conversation.answered_position = min(conversation.answered_position, reopened)
    raise_epoch(conversation)  # A running turn has a guest's tools.
