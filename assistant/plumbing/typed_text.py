"""Checks and cleans what people type, before it is stored."""

from django.utils.translation import gettext as _

from assistant.language.card_numbers import mask_card_numbers
from orders.characters import storable


class InvalidText(Exception):
    """The message is translated, for whoever typed the text."""


class TextTooLong(InvalidText):
    pass


def checked_text(text: str, limit: int) -> str:
    text = storable(text).strip()
    if not text:
        raise InvalidText(_("Please write something first."))
    if len(text) > limit:
        message = _("This is too long: %(length)s characters, and the limit is %(limit)s.")
        raise TextTooLong(message % {"length": len(text), "limit": limit})
    return mask_card_numbers(text)
