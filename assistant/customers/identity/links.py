"""Links into the chat. Each has its secret in the fragment, which reaches no proxy's log."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.core import signing
from django.urls import reverse

from assistant.models import Conversation

LIFETIME = timedelta(days=7)


def sign_in_path(token: str) -> str:
    return reverse("chat:arrival", fragment=f"token={token}")


def link_back(conversation: Conversation, place: UUID | None = None) -> str:
    """For a mail. It opens this conversation, and no other."""
    card = f"&request={place}" if place else ""
    key = _signer().sign(conversation.pk.hex)
    return settings.PUBLIC_URL + reverse("chat:arrival", fragment=f"key={key}{card}")


def conversation_behind(key: str) -> Conversation | None:
    try:
        conversation_id = _signer().unsign(key, max_age=LIFETIME)
    except signing.BadSignature:
        return None
    owned = Conversation.objects.select_related("customer").exclude(customer=None)
    return owned.filter(pk=conversation_id, erased_at=None).first()


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"comptoir.link:{settings.SHOP_SECRET}", sep=".")
