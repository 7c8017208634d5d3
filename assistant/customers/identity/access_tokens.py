"""Makes, finds and revokes the tokens that open `/mcp`. Only a digest of each secret is stored."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from assistant import audit
from assistant.models import AccessToken, Event
from assistant.tools import Audience
from assistant.tools.kinds import KINDS, kind_tools
from orders.actors import Actor
from orders.models import Customer

PREFIX = "comptoir_"  # So that a person, or a scanner, knows a leaked one for what it is.
_SEEING_ORDERS = ["orders.view_customer", "orders.view_order"]
_PROPOSING = [
    *_SEEING_ORDERS,
    "assistant.view_conversation",
    "assistant.reply_conversation",
    "assistant.decide_request",
]


class TokenRefused(Exception):
    """The message is translated, for whoever asked for the token."""


def token_tools() -> dict[str, list[str]]:
    """Every tool that a token can have, with what staff need in order to do the same in the admin."""
    return {
        "list_orders": _SEEING_ORDERS,
        "lookup_order": _SEEING_ORDERS,
        "search_help": ["assistant.view_article"],
        "search_products": ["orders.view_product"],
        "list_waiting_approvals": ["assistant.view_request"],
    } | {name: _PROPOSING for name in kind_tools() if Audience.TOKENS in KINDS[name].audience}


def tools_of(token: AccessToken) -> frozenset[str]:
    """By its holder's rights as they are now. The shop's settings may still have some of them off."""
    if token.state != AccessToken.State.ACTIVE:
        return frozenset()
    staff = token.staff
    return frozenset(name for name, needed in token_tools().items() if not staff or staff.has_perms(needed))


def may_make_for_colleagues(maker: User) -> bool:
    """Equal rights today would not do: the token follows its holder's, and acts in their name."""
    return maker.is_superuser


def may_make_for_customers(maker: User) -> bool:
    return all(maker.has_perms(needed) for needed in token_tools().values())


@transaction.atomic
def make_token(
    name: str, holder: User | Customer, *, maker: User, lifetime: timedelta | None = None
) -> tuple[AccessToken, str]:
    """Also gives the secret, which cannot be had again."""
    if isinstance(holder, Customer):
        is_within_rights = may_make_for_customers(maker)
    else:
        is_within_rights = holder == maker or may_make_for_colleagues(maker)
    if not (maker.has_perm("assistant.add_accesstoken") and is_within_rights):
        raise TokenRefused(_("You cannot make a token that has more rights than you have."))
    secret = PREFIX + secrets.token_urlsafe(32)
    try:
        token = AccessToken.objects.create(
            name=name,
            digest=_digest(secret),
            staff=holder if isinstance(holder, User) else None,
            customer=holder if isinstance(holder, Customer) else None,
            made_by=maker,
            expires_at=timezone.now() + lifetime if lifetime else None,
        )
    except IntegrityError:  # Which is also what a reload or a second click comes to.
        raise TokenRefused(_("A token already has this name. Choose another, or revoke that one.")) from None
    _record(Event.TOKEN_MADE, token, Actor("staff", maker.pk))
    return token, secret


@transaction.atomic
def revoke_token(token: AccessToken, *, actor: Actor) -> None:
    if AccessToken.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        _record(Event.TOKEN_REVOKED, token, actor)


def find_token(secret: str) -> AccessToken | None:
    return AccessToken.objects.select_related("staff", "customer").filter(digest=_digest(secret)).first()


def note_use(token: AccessToken) -> None:
    AccessToken.objects.filter(pk=token.pk).update(last_used_at=timezone.now())


def _digest(secret: str) -> str:
    """The secret is 256 random bits, so neither a salt nor a slow hash would add anything."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _record(event: Event, token: AccessToken, actor: Actor) -> None:
    expires_at = token.expires_at and token.expires_at.isoformat()
    data = {"mcp_token": token.pk, "user": token.staff_id, "expires_at": expires_at}
    content = {"text": token.name}
    audit.record(
        audit.SHOP_CHAIN, event, actor=actor, customer_id=token.customer_id, data=data, content=content
    )
