"""Writes and deletes the team's saved replies, and fills in their placeholders."""

import re

from django.db import transaction
from django.utils.translation import gettext as _

from assistant import audit
from assistant.models import Event, SavedReply
from assistant.plumbing.typed_text import InvalidText, checked_text
from orders.actors import Actor

PLACEHOLDERS = ("first_name", "full_name", "agent_name", "shop_name")
LISTED_PLACEHOLDERS = ", ".join(f"{{{name}}}" for name in PLACEHOLDERS)
_PLACEHOLDER = re.compile(r"( ?)\{([^{}]{1,40})\}")


def checked_reply(text: str) -> str:
    """One language's text, which may be empty. A mistyped placeholder would reach customers as it is."""
    text = checked_text(text, SavedReply.MAX_CHARACTERS) if text.strip() else ""
    for _space, name in _PLACEHOLDER.findall(text):
        if name not in PLACEHOLDERS:
            message = _("There is no placeholder %(name)s. Choose from: %(known)s.")
            raise InvalidText(message % {"name": f"{{{name}}}", "known": LISTED_PLACEHOLDERS})
    return text


def filled_in(text: str, **values: str) -> str:
    """What is unknown goes with the space before it, so that a guest is greeted with "Hello,"."""
    return _PLACEHOLDER.sub(lambda found: found[1] + values[found[2]] if values.get(found[2]) else "", text)


@transaction.atomic
def save_reply(reply: SavedReply, *, actor: Actor) -> None:
    reply.text_en, reply.text_fr = checked_reply(reply.text_en), checked_reply(reply.text_fr)
    reply.save()
    _record(Event.REPLY_SAVED, reply, actor)


@transaction.atomic
def delete_reply(reply: SavedReply, *, actor: Actor) -> None:
    _record(Event.REPLY_DELETED, reply, actor)
    reply.delete()


def _record(event: Event, reply: SavedReply, actor: Actor) -> None:
    content = {"text": reply.title, "en": reply.text_en, "fr": reply.text_fr}
    audit.record(audit.SHOP_CHAIN, event, actor=actor, data={"reply": reply.pk}, content=content)
