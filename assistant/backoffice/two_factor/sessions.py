"""Keeps one rule: a session is signed in only while it has shown all that its account must show.

Until then it is anonymous to every view, in the admin or outside it, and merely notes who is halfway.
"""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib import auth
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import AnonymousUser, User
from django.contrib.auth.signals import user_logged_in
from django.db.models import Subquery
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.functional import SimpleLazyObject

from assistant.backoffice.two_factor.actions import new_key
from assistant.models import Rules, SecondFactor
from orders.encryption import decrypt, encrypt

View = Callable[[HttpRequest], HttpResponse]

PATIENCE = timedelta(minutes=15)  # For the second step, and for scanning a new key.
_EPOCH, _HALFWAY, _NEW_KEY = "two_factor_epoch", "two_factor_halfway", "two_factor_new_key"


class StaffBackend(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        """The factor and the shop's setting come with the account, so that they cost a page no query."""
        is_required = Subquery(Rules.objects.order_by("-id").values("requires_two_factor")[:1])
        accounts = User.objects.select_related("second_factor").annotate(needs_two_factor=is_required)
        return accounts.filter(pk=user_id, is_active=True, is_staff=True).first()


def complete_sign_ins_only(get_response: View) -> View:
    """Middleware. It is lazy, as Django's is, so that a customer's page reads no staff session."""

    def middleware(request: HttpRequest) -> HttpResponse:
        request.user = SimpleLazyObject(partial(_admitted, request))  # type: ignore[assignment]
        return get_response(request)

    return middleware


def _admitted(request: HttpRequest) -> User | AnonymousUser:
    staff: Any = auth.get_user(request)
    if not staff.is_authenticated:
        return AnonymousUser()
    factor = SecondFactor.of(staff)
    if request.session.get(_EPOCH, 0) != factor.epoch:
        request.session.flush()
        return AnonymousUser()
    if staff.needs_two_factor and not factor.is_on:
        request.session.clear()  # Under the same cookie, which its other tabs are sending too.
        hold_halfway(request, staff)
        return AnonymousUser()
    return staff  # type: ignore[no-any-return]


@receiver(user_logged_in)
def keep_signed_in(request: HttpRequest, user: User, **_: Any) -> None:
    """After a sign-in, or a change of key that this session made. The account's other sessions then end."""
    request.session[_EPOCH] = SecondFactor.of(user).epoch
    for finished in (_HALFWAY, _NEW_KEY):
        request.session.pop(finished, None)


def hold_halfway(request: HttpRequest, staff: User) -> None:
    request.session[_HALFWAY] = _note(staff)


def who_is_halfway(request: HttpRequest) -> User | None:
    note = request.session.get(_HALFWAY, {})
    staff: Any = note and StaffBackend().get_user(note["staff"])
    has_step_left = staff and (staff.needs_two_factor or SecondFactor.of(staff).is_on)
    return staff if has_step_left and _still_holds(note, staff) else None


def offer_new_key(request: HttpRequest, staff: User) -> None:
    """Only to someone who has just proved who they are. Sessions are in the database, so it is encrypted."""
    request.session.cycle_key()  # Whoever has a copy of the cookie has proved nothing.
    request.session[_NEW_KEY] = _note(staff) | {"key": encrypt({"key": new_key()})}


def offered_key(request: HttpRequest, staff: User) -> str:
    note = request.session.get(_NEW_KEY)
    return decrypt(note["key"])["key"] if note and _still_holds(note, staff) else ""


def withdraw_new_key(request: HttpRequest) -> None:
    request.session.pop(_NEW_KEY, None)


def _note(staff: User) -> dict[str, Any]:
    return {"staff": staff.pk, "state": _state(staff), "until": (timezone.now() + PATIENCE).timestamp()}


def _still_holds(note: dict[str, Any], staff: User) -> bool:
    return timezone.now().timestamp() < note["until"] and constant_time_compare(note["state"], _state(staff))


def _state(staff: User) -> str:
    """A value that changes with the password and with the two-factor key."""
    return f"{staff.pk}:{SecondFactor.of(staff).epoch}:{staff.get_session_auth_hash()}"
