"""A shop's own statuses, such as a carrier's plugin adds, and what the shop says that they mean."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from orders.imports.errors import BadValue
from orders.imports.text_cells import keyword, read_status, read_text, status_key, tidy
from orders.models import StatusMapping

MOST_STATUSES = 100
STATUS_CHARACTERS = 100


def read_meaning(written: str) -> tuple[str, str]:
    """The shop's word and our status, from "At the relay point=shipped"."""
    word, _sign, status = tidy(written).rpartition("=")
    if not keyword(word):
        raise BadValue(_("is not written as 'their status=shipped'"))
    return read_text(word.strip(), STATUS_CHARACTERS), read_status(status)


def statuses_of(source: str) -> dict[str, str]:
    mapping = StatusMapping.objects.filter(source=source).first()
    return mapping.statuses if mapping else {}


def with_meanings(statuses: Mapping[str, str], newer: Mapping[str, str]) -> dict[str, str]:
    """A newer meaning replaces that of the same word, however it was spelt."""
    by_key = {status_key(word): (word, status) for word, status in (*statuses.items(), *newer.items())}
    return dict(by_key.values())


def keep_statuses(source: str, statuses: Mapping[str, str]) -> None:
    """Store what the source's own status words mean, in place of the earlier meanings."""
    StatusMapping.objects.update_or_create(source=source, defaults={"statuses": dict(statuses)})
