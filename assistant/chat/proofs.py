"""The card on which a visitor proves their e-mail address. Nothing typed there reaches the model."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from django import forms
from django.core.validators import EmailValidator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from assistant.chat.pages import in_conversation
from assistant.conversations import guests
from assistant.customers.identity import passes
from assistant.customers.identity.visitors import Visitor
from assistant.models import Code, Conversation, Event
from assistant.plumbing.limits import LimitReached
from assistant.plumbing.outbox import can_send_mail
from orders.mailboxes import can_be_mailed


class _Address(forms.EmailField):
    def validate(self, value: str) -> None:
        super().validate(value)
        # Quotes would give one mailbox endless spellings, each with limits of its own.
        if '"' in value or not can_be_mailed(value):
            raise forms.ValidationError(EmailValidator.message)


_ADDRESS = _Address(max_length=254)


@dataclass(frozen=True)
class Proof:
    OPENED_BY: ClassVar[set[str]] = {Event.ADDRESS_ASKED, Event.HANDED_OFF}
    REDRAWN_AFTER: ClassVar[set[str]] = {
        *OPENED_BY,
        Event.GUEST_VERIFIED,
        Event.HANDED_BACK,
        Event.CLOSED,
        Event.REOPENED,
    }

    visitor: Visitor
    conversation: Conversation
    error: str = ""
    typed_email: str = ""

    @property
    def is_offered(self) -> bool:
        return not self.visitor.is_proved and can_send_mail()

    @cached_property
    def code(self) -> Code | None:
        return guests.pending_code(self.visitor.visit) if self.visitor.visit else None

    @property
    def is_open(self) -> bool:
        if self.error or self.code:
            return True
        if self.visitor.came_by_link:
            return not self.visitor.may_write_in(self.conversation)
        return self.conversation.entries.filter(event__in=self.OPENED_BY).exists()


@require_POST
@in_conversation
def ask_for_code(request: HttpRequest, visitor: Visitor, conversation: Conversation) -> HttpResponse:
    typed, error = request.POST.get("email", ""), ""
    if visitor.visit and Proof(visitor, conversation).is_offered:
        try:
            email = visitor.customer.email if visitor.customer else _ADDRESS.clean(typed)
            address = request.META.get("REMOTE_ADDR", "")
            guests.send_code(visitor.visit, conversation, email, actor=visitor.actor, address=address)
        except forms.ValidationError:
            error = _("That is not an e-mail address. Please check it.")
        except LimitReached as limit:
            error = str(limit)
    return _card(request, Proof(visitor, conversation, error, typed[:300]))


@require_POST
@in_conversation
def check_code(request: HttpRequest, visitor: Visitor, conversation: Conversation) -> HttpResponse:
    if visitor.visit is None or visitor.is_proved:  # A double click.
        return _card(request, None)
    code = guests.pending_code(visitor.visit)
    try:
        secret = guests.prove_address(
            visitor.visit, conversation, request.POST.get("code", ""), actor=visitor.actor
        )
    except guests.CodeRefused as refusal:
        return _card(request, Proof(visitor, conversation, str(refusal), code.email if code else ""))
    response = _card(request, None)
    passes.hand_over(request, response, secret)
    return response


def _card(request: HttpRequest, proof: Proof | None) -> HttpResponse:
    return render(request, "chat/proof.html", {"proof": proof})
