"""Django's pages for staff accounts and groups, with each change in the audit log."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from assistant import audit
from assistant.backoffice.access.lockout import LockedOut, highest_standing, lock_accounts, require_standing
from assistant.backoffice.edits.guard import Fact, Guard
from assistant.backoffice.edits.stock import GuardedAdmin, hold_back, with_guard
from assistant.backoffice.pages import actor_of
from assistant.backoffice.two_factor.resets import reset_page
from assistant.conversations.teamwork import release_stranded
from assistant.models import Entry, Event, SecondFactor


class AuditedAccess(GuardedAdmin):
    def lock(self) -> None:
        lock_accounts()

    def history_of(self, ids: list[int]) -> QuerySet[Entry]:
        changes = Entry.objects.filter(chain=audit.SHOP_CHAIN, event=Event.ACCESS_CHANGED)
        return changes.filter(**{f"data__{self.opts.model_name}__in": ids})

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        view = partial(super().changeform_view, request, *args, **kwargs)
        if response := _unless_locked_out(request, view):
            return response
        hold_back(request, request.POST)
        return view()

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        view = partial(super().delete_view, request, *args, **kwargs)
        return _unless_locked_out(request, view) or redirect(f"admin:auth_{self.opts.model_name}_changelist")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        view = partial(super().changelist_view, request, extra_context)
        return _unless_locked_out(request, view) or redirect(f"admin:auth_{self.opts.model_name}_changelist")

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        super().delete_model(request, obj)
        _check(request)

    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        _record(request, obj, "added")
        return super().log_addition(request, obj, message)

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        _check(request)
        _record(request, obj, "changed")
        return super().log_change(request, obj, message)

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        for deleted in queryset:
            _record(request, deleted, "deleted")
        return super().log_deletions(request, queryset)


class AuditedUserAdmin(AuditedAccess, UserAdmin):
    # One step makes a colleague who can sign in and work.
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2", "groups"]})]
    list_display = ["username", "two_factor", "email", "first_name", "last_name", "is_staff"]
    list_select_related = ["second_factor"]
    readonly_fields = ["last_login", "date_joined"]  # A form would put back the last sign-in that it saw.
    routes = {"two_factor": "<int:user_id>/two-factor/"}
    two_factor_view = staticmethod(reset_page)

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> Any:
        view = partial(super().user_change_password, request, id, form_url)
        staff = self.get_object(request, unquote(id))
        if not staff or not self.has_change_permission(request, staff):
            return view()
        subject = self.subject_of(staff, facts=lambda now: {"password": Fact(_("Password"), now.password)})
        guard = Guard(request, subject)
        with guard.checked():
            response = None if guard.is_refused else _unless_locked_out(request, view)
        return with_guard(guard, response or redirect(request.path))

    @admin.display(description=_("two-factor login"), ordering="second_factor__turned_on_at")
    def two_factor(self, staff: User) -> str:
        if not SecondFactor.of(staff).is_on:
            return pgettext("two-factor login", "Off")
        address = reverse("admin:auth_user_two_factor", args=[staff.pk])
        return format_html('<a href="{}">{}</a>', address, pgettext("two-factor login", "On"))

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_staff or not change
        super().save_model(request, obj, form, change)


class AuditedGroupAdmin(AuditedAccess, GroupAdmin):
    pass


def _unless_locked_out(request: Any, view: Callable[[], Any]) -> Any:
    """Run a view, but undo its work and give None if it would lock the administrators out."""
    if request.method != "POST":
        return view()
    try:
        with transaction.atomic():
            lock_accounts()
            request.standing_before = highest_standing()
            return view()
    except LockedOut as refusal:
        messages.error(request, str(refusal))
        return None


def _check(request: Any) -> None:
    """After the write, and before Django says that all went well."""
    require_standing(request.standing_before)


def _record(request: HttpRequest, subject: User | Group, change: str) -> None:
    if isinstance(subject, User):
        rights = {
            "user": subject.pk,
            "can_sign_in": subject.is_active and subject.is_staff,
            "is_superuser": subject.is_superuser,
            "groups": [group.pk for group in subject.groups.all()],
            "permissions": [permission.codename for permission in subject.user_permissions.all()],
        }
    else:
        rights = {"group": subject.pk, "permissions": [each.codename for each in subject.permissions.all()]}
    data, content = {"change": change, **rights}, {"text": str(subject)}
    audit.record(audit.SHOP_CHAIN, Event.ACCESS_CHANGED, actor=actor_of(request), data=data, content=content)
    transaction.on_commit(release_stranded, robust=True)
