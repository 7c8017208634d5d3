"""No change to an account or a group may leave the shop with nobody to administer it."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _


class LockedOut(Exception):
    """The message is translated, for the admin."""


def lock_accounts() -> None:
    """Lock every account, so that two administrators cannot each demote the other."""
    list(User.objects.select_for_update(no_key=True).order_by("pk").values_list("pk"))


def require_standing(before: int) -> None:
    """Call it after a write: it judges the outcome, whichever field, group or deletion led to it."""
    if highest_standing() < before:
        raise LockedOut(
            _(
                "Nothing was saved: no administrator would be left who can sign in. "
                "Make someone else an administrator first."
            )
        )


def highest_standing() -> int:
    """2 if an administrator can sign in, and 1 if only someone who could make one can."""
    active = User.objects.filter(is_active=True, is_staff=True)
    staff = [each for each in active if each.has_usable_password()]
    if any(each.is_superuser for each in staff):
        return 2
    return int(any(each.has_perm("auth.change_user") for each in staff))
