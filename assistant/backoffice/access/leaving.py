"""A colleague who leaves is deactivated: the records go on naming them, and they can come back."""

from django.contrib.auth.models import User
from django.db.models import F

from assistant.customers.identity.access_tokens import revoke_token
from assistant.models import AccessToken, Entry, SecondFactor
from orders.actors import Actor


def can_sign_in(staff: User) -> bool:
    return staff.is_active and staff.is_staff


def is_in_the_log(staff: User) -> bool:
    return Entry.objects.filter(actor_kind="staff", actor_id=staff.pk).exists()


def end_access(staff: User, *, actor: Actor) -> None:
    """For good. Otherwise reactivating the account would revive a session on a laptop that was given away."""
    SecondFactor.objects.get_or_create(staff_id=staff.pk)
    SecondFactor.objects.filter(staff_id=staff.pk).update(epoch=F("epoch") + 1)
    for token in AccessToken.objects.filter(staff=staff, revoked_at=None):
        revoke_token(token, actor=actor)
