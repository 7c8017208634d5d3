"""Adds and removes the shop's examples for the guided model."""

from django.db import transaction
from django.utils.translation import gettext as _

from assistant import audit
from assistant.models import Event, Example
from assistant.plumbing.typed_text import InvalidText, checked_text
from orders.actors import Actor


@transaction.atomic
def save_example(text: str, intent: str, *, actor: Actor) -> Example:
    """The same text again, in any letter case, changes its intent. Raises `InvalidText`."""
    text = checked_text(" ".join(text.split()), Example.MAX_CHARACTERS)
    if not any(map(str.isalpha, text)):
        raise InvalidText(_("An example needs at least one word."))
    audit.lock_chain(audit.SHOP_CHAIN)  # Two at once must not both pass the cap.
    known = list(Example.objects.all())
    example = next((each for each in known if each.text.casefold() == text.casefold()), Example(text=text))
    if not example.pk and len(known) >= Example.MAX_COUNT:
        message = _("There are already %(limit)s examples, which is the limit. Delete one first.")
        raise InvalidText(message % {"limit": Example.MAX_COUNT})
    if example.intent != intent:
        example.intent = Example.Intent(intent)
        example.save()
        _record(Event.EXAMPLE_SAVED, example, actor)
    return example


@transaction.atomic
def delete_example(example_id: int, *, actor: Actor) -> None:
    audit.lock_chain(audit.SHOP_CHAIN)
    if example := Example.objects.filter(pk=example_id).first():
        _record(Event.EXAMPLE_DELETED, example, actor)
        example.delete()


def _record(event: Event, example: Example, actor: Actor) -> None:
    data = {"example": example.pk, "intent": str(example.intent)}
    audit.record(audit.SHOP_CHAIN, event, actor=actor, data=data, content={"text": example.text})
