"""Counts the streams that are open, in this process and in all of them."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant.models import OpenStream
from assistant.plumbing.limits.keys import key_of, network_of
from assistant.plumbing.limits.rates import LimitReached

RENEW_SECONDS = 15
LIFETIME = timedelta(seconds=3 * RENEW_SECONDS)
_open_here: set[UUID] = set()


def open_stream(owner: object, address: str) -> UUID:
    owner_key, address_key = key_of("streams of", owner), key_of("streams from", network_of(address))
    # Added before it is counted, so that two processes cannot both take the last place.
    stream = OpenStream.objects.create(
        owner_key=owner_key, address_key=address_key, until=timezone.now() + LIFETIME
    )
    live = OpenStream.objects.filter(until__gt=timezone.now())
    if (
        len(_open_here) >= settings.STREAMS_PER_PROCESS
        or live.filter(owner_key=owner_key).count() > settings.STREAMS_PER_CUSTOMER
        or live.filter(address_key=address_key).count() > settings.STREAMS_PER_ADDRESS
    ):
        stream.delete()
        raise LimitReached(_("Too many chats are open at once. Please close one."), RENEW_SECONDS)
    _open_here.add(stream.pk)
    return stream.pk


def close_stream(stream_id: UUID) -> None:
    _open_here.discard(stream_id)
    OpenStream.objects.filter(pk=stream_id).delete()


def renew_streams() -> None:
    OpenStream.objects.filter(pk__in=list(_open_here)).update(until=timezone.now() + LIFETIME)
