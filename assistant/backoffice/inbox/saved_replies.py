"""Saved replies: the pages on which they are written, and their text for one conversation."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import translation
from django.utils.text import Truncator, format_lazy
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from assistant import audit
from assistant.backoffice.edits.stock import GuardedAdmin
from assistant.backoffice.pages import actor_of
from assistant.conversations.saved_replies import (
    LISTED_PLACEHOLDERS,
    ORDER_PLACEHOLDERS,
    PLACEHOLDERS,
    checked_reply,
    delete_reply,
    filled_in,
    order_values,
    placeholders_in,
    save_reply,
)
from assistant.models import Conversation, Entry, Event, Rules, SavedReply
from assistant.plumbing.typed_text import InvalidText
from orders.models import Order

_HELP = format_lazy(_("These are filled in for you: {placeholders}."), placeholders=LISTED_PLACEHOLDERS)


class SavedReplyForm(forms.ModelForm):
    class Meta:
        model = SavedReply
        fields = ["title", "text_en", "text_fr"]
        help_texts = {"text_en": _HELP, "text_fr": _HELP}

    def clean(self) -> None:
        super().clean()
        for name in ("text_en", "text_fr"):
            try:
                self.cleaned_data[name] = checked_reply(self.cleaned_data.get(name, ""))
            except InvalidText as error:
                self.add_error(name, str(error))
        if not self.errors and not (self.cleaned_data["text_en"] or self.cleaned_data["text_fr"]):
            raise forms.ValidationError(gettext("Write the reply in at least one language."))
        if not self.instance.pk and SavedReply.objects.count() >= SavedReply.MAX_COUNT:
            message = _("There are already %(limit)s saved replies, which is the limit. Delete one first.")
            raise forms.ValidationError(message % {"limit": SavedReply.MAX_COUNT})


class SavedReplyAdmin(GuardedAdmin):
    form = SavedReplyForm
    list_display = ["title", "opening"]
    search_fields = ["title", "text_en", "text_fr"]

    def lock(self) -> None:
        audit.lock_chain(audit.SHOP_CHAIN)

    def history_of(self, ids: list[int]) -> QuerySet[Entry]:
        return Entry.objects.filter(chain=audit.SHOP_CHAIN, event=Event.REPLY_SAVED, data__reply__in=ids)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": _("Saved replies")})

    @admin.display(description=_("text"))
    def opening(self, reply: SavedReply) -> str:
        return Truncator(reply.text_in(get_language())).chars(120)

    def save_model(self, request: HttpRequest, obj: SavedReply, form: Any, change: bool) -> None:
        save_reply(obj, actor=actor_of(request))

    def delete_model(self, request: HttpRequest, obj: SavedReply) -> None:
        delete_reply(obj, actor=actor_of(request))


@dataclass(frozen=True)
class Offer:
    reply: SavedReply
    text: str

    @property
    def missing(self) -> list[str]:
        return [str(PLACEHOLDERS[name]) for name in placeholders_in(self.text)]


@dataclass(frozen=True)
class Offers:
    offers: list[Offer]
    needs_an_order: bool
    order: Order | None
    placeholders = tuple(PLACEHOLDERS)


def replies_for(conversation: Conversation, staff: User) -> Offers:
    """Each saved reply, filled in. Its dates are in the language of its text."""
    replies, rules = list(SavedReply.objects.all()), Rules.current()
    name = conversation.customer.name if conversation.customer else ""
    names = {
        "first_name": next(iter(name.split()), ""),
        "full_name": name.strip(),
        "agent_name": staff.first_name or rules.shop_name,  # Never the login, which is half of a sign-in.
        "shop_name": rules.shop_name,
    }
    used = {name for reply in replies for name in placeholders_in(reply.text_in(conversation.language))}
    needs_an_order = not used.isdisjoint(ORDER_PLACEHOLDERS)
    order = _order_of(conversation) if needs_an_order else None

    @cache
    def values_in(language: str) -> dict[str, str]:
        with translation.override(language):
            return names | (order_values(order, rules) if order else {})

    languages = ((reply, reply.language_for(conversation.language)) for reply in replies)
    offers = [Offer(reply, filled_in(reply.text_in(each), values_in(each))) for reply, each in languages]
    return Offers(offers, needs_an_order, order)


def _order_of(conversation: Conversation) -> Order | None:
    """Only if it is still theirs: an import can give an order to someone else."""
    if not (conversation.order_id and conversation.customer_id):
        return None
    theirs = Order.objects.filter(pk=conversation.order_id, customer=conversation.customer_id)
    return theirs.prefetch_related("shipments").first()
