"""The team's tags. A name may tell of a customer, so the log holds only ids."""

import unicodedata
from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from assistant import audit
from assistant.language.card_numbers import mask_card_numbers
from assistant.models import Conversation, Event, Tag
from assistant.plumbing.typed_text import InvalidText
from orders.actors import Actor
from orders.characters import storable

_JOINER = "\N{ZERO WIDTH JOINER}"  # Unseen, but part of some emoji.


def names_in(typed: str) -> list[str]:
    """Several tags are typed with commas between them."""
    return [name for name in map(_tidy, typed.split(",")) if name]


def checked_name(typed: str) -> str:
    name = mask_card_numbers(_tidy(typed))
    if not name:
        raise InvalidText(_("Type a tag first."))
    if "," in name:
        raise InvalidText(_("A tag cannot hold a comma, since commas separate tags."))
    if len(name) > Tag.MAX_CHARACTERS:
        message = _("This tag is too long: %(length)s characters, and the limit is %(limit)s.")
        raise InvalidText(message % {"length": len(name), "limit": Tag.MAX_CHARACTERS})
    return name


def find_tags(names: Iterable[str]) -> set[Tag]:
    """Compared here, since SQLite knows the case of ASCII only. There are `Tag.MAX_COUNT` at most."""
    keys = set(map(_key, names))
    return {tag for tag in Tag.objects.all() if _key(tag.name) in keys} if keys else set()


@transaction.atomic
def make_tags(names: Iterable[str], *, actor: Actor) -> set[Tag]:
    """Those that exist keep their spelling, and cannot be deleted until the caller's transaction ends."""
    if not (checked := list(map(checked_name, names))):
        return set()
    audit.lock_chain(audit.SHOP_CHAIN)
    known = {_key(tag.name): tag for tag in Tag.objects.all()}
    for name in checked:
        if _key(name) in known:
            continue
        if len(known) >= Tag.MAX_COUNT:
            message = _("There are already %(limit)s tags, which is the limit. A supervisor can delete some.")
            raise InvalidText(message % {"limit": Tag.MAX_COUNT})
        known[_key(name)] = Tag(name=name)
        save_tag(known[_key(name)], actor=actor)
    return {known[_key(name)] for name in checked}


@transaction.atomic
def save_tag(tag: Tag, *, actor: Actor) -> None:
    tag.save()
    audit.record(audit.SHOP_CHAIN, Event.TAG_SAVED, actor=actor, data={"tag": tag.pk})


@transaction.atomic
def delete_tag(tag: Tag, *, actor: Actor) -> None:
    audit.record(audit.SHOP_CHAIN, Event.TAG_DELETED, actor=actor, data={"tag": tag.pk})
    tag.delete()


def erase_tags(locked: Conversation) -> None:
    """Takes its tags off, and deletes any that it ever had and that no other conversation has."""
    logged = locked.entries.filter(event=Event.TAGGED).values_list("data", flat=True)
    ever = {pk for data in logged for pk in data["added"]} | {tag.pk for tag in locked.tags.all()}
    if ever:
        audit.lock_chain(audit.SHOP_CHAIN)
        locked.tags.clear()
        Tag.objects.filter(pk__in=ever, conversations=None).delete()


def _tidy(typed: str) -> str:
    seen = (each for each in typed if unicodedata.category(each) != "Cf" or each == _JOINER)
    spaced = storable(" ".join("".join(seen).split()))
    return unicodedata.normalize("NFC", " ".join(spaced.split()).strip(_JOINER + " "))


def _key(name: str) -> str:
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", _tidy(name)).casefold())
