"""Staff close a task: a granted request that a person had to carry out in the shop. The first to do so wins.

`seen_warnings` are the codes of the warnings that their page showed.
"""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from assistant.gate.decisions import MAX_REASON_CHARACTERS, optional_reason
from assistant.gate.requests import Conflict, lock_request, make_task, refresh_order_of, save_change
from assistant.gate.shop_writes import finish
from assistant.integrations.shop.refresh import refresh_order
from assistant.models import Event, Request, TaskCause
from assistant.plumbing.typed_text import checked_text
from assistant.tools import Refusal
from assistant.tools.kinds import SHOWS_AS_DONE, kind_of
from orders.actors import Actor


def finish_task(
    request: Request, *, staff: User, reason: str = "", seen_warnings: Collection[str] = ()
) -> Request:
    refresh_order_of(request)
    with transaction.atomic():
        # They have just done it, so it is no news that the shop shows it.
        request = _take(request, staff, {*seen_warnings, SHOWS_AS_DONE})
        request.staff_reason = optional_reason(reason) or request.staff_reason
        try:
            finish(request, Event.REQUEST_FOUND_DONE, actor=Actor("staff", staff.pk))
        except Refusal as refusal:
            raise Conflict(_("This could not be carried out: %(cause)s") % {"cause": refusal}) from None
    return request


def give_up_task(
    request: Request, reason: str, *, staff: User, seen_warnings: Collection[str] = ()
) -> Request:
    refresh_order_of(request)
    with transaction.atomic():
        request = _take(request, staff, seen_warnings)
        request.state = Request.State.FAILED
        request.staff_reason = checked_text(reason, MAX_REASON_CHARACTERS)
        save_change(request, Event.REQUEST_FAILED, actor=Actor("staff", staff.pk))
        kind_of(request).on_not_done(request)
    return request


def can_be_reopened(request: Request) -> bool:
    is_marked = request.state == Request.State.COMPLETED and Event.REQUEST_FOUND_DONE in request.staff_names
    return is_marked and request.is_in_shop and kind_of(request).can_be_unmarked(request)


def reopen_task(request: Request, *, staff: User) -> Request:
    """It was marked as done by mistake."""
    if not staff.has_perm("assistant.decide_request"):
        raise PermissionDenied
    if request.order:
        refresh_order(request.order)
    with transaction.atomic():
        request = lock_request(request)
        if not can_be_reopened(request):
            raise Conflict(_("The order has changed since you opened this page. Please check it again."))
        actor = Actor("staff", staff.pk)
        kind_of(request).unmark(request, actor=actor)
        request.state, request.staff_reason = Request.State.UNDER_WAY, ""
        del request.staff_names[Event.REQUEST_FOUND_DONE]
        make_task(request, TaskCause(request.task_cause))
        save_change(request, Event.REQUEST_LEFT_TO_STAFF, actor=actor, cause="reopened")
    return request


def _take(request: Request, staff: User, seen_warnings: Collection[str]) -> Request:
    if not staff.has_perm("assistant.decide_request"):
        raise PermissionDenied
    request = lock_request(request)
    if not request.is_task:
        raise Conflict(_("This request is no longer waiting, so nothing was changed."))
    if not set(kind_of(request).task_warnings(request)).issubset(seen_warnings):
        raise Conflict(_("The order has changed since you opened this page. Please check it again."))
    return request
