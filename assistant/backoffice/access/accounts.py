"""Django's pages for staff accounts and groups, with each change in the audit log."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.actions import delete_selected
from django.contrib.admin.utils import unquote
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from assistant import audit
from assistant.backoffice.access.account_forms import AccountForm, NewAccountForm, roles_of
from assistant.backoffice.access.leaving import can_sign_in, end_access, is_in_the_log
from assistant.backoffice.access.lockout import LockedOut, highest_standing, lock_accounts, require_standing
from assistant.backoffice.edits.guard import Fact, Guard
from assistant.backoffice.edits.stock import GuardedAdmin, hold_back, with_guard
from assistant.backoffice.pages import actor_of, require
from assistant.backoffice.two_factor.resets import reset_page
from assistant.conversations.teamwork import release_stranded
from assistant.models import Entry, Event, SecondFactor
from orders.dates import date_column

_PERSON: Any = (_("Who they are"), {"fields": ["first_name", "last_name", "email"]})
_ROLE: Any = (_("What they can do"), {"fields": ["groups", "is_superuser"]})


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
    form, add_form = AccountForm, NewAccountForm
    add_form_template = "admin/change_form.html"  # Django's announces a second step, and there is none.
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2"]}), _PERSON, _ROLE]
    fieldsets = [
        (None, {"fields": ["username", "password", "is_active", "signed_in", "joined"]}),
        _PERSON,
        _ROLE,
        (_("Advanced"), {"fields": ["is_staff", "user_permissions"], "classes": ["collapse"]}),
    ]
    filter_horizontal = ["user_permissions"]
    list_display = ["username", "name", "email", "role", "standing", "two_factor"]
    list_filter = ["is_active", "is_superuser", "groups"]
    list_select_related = ["second_factor"]
    actions = ["deactivate", "reactivate", "delete_selected"]
    readonly_fields = ["signed_in", "joined"]
    signed_in, joined = date_column(User, "last_login"), date_column(User, "date_joined")
    routes = {"two_factor": "<int:user_id>/two-factor/", "deactivate": "<int:user_id>/deactivate/"}
    two_factor_view = staticmethod(reset_page)

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("groups")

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

    @admin.display(description=_("name"), ordering="last_name")
    def name(self, staff: User) -> str:
        return staff.get_full_name()

    @admin.display(description=_("Role"))
    def role(self, staff: User) -> str:
        return ", ".join(roles_of(staff))

    @admin.display(description=_("Account"), ordering="is_active")
    def standing(self, staff: User) -> str:
        return pgettext("account", "Active") if can_sign_in(staff) else pgettext("account", "Deactivated")

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_staff or not change
        super().save_model(request, obj, form, change)
        if not can_sign_in(obj):
            end_access(obj, actor=actor_of(request))

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        context["show_delete"] = context["original"] and not self._kept(request, [context["original"]])
        return super().render_change_form(request, context, *args, **kwargs)

    def deactivate_view(self, request: HttpRequest, user_id: int) -> HttpResponse:
        require(request, "auth.change_user")
        chosen = User.objects.filter(pk=get_object_or_404(User, pk=user_id).pk)
        return self._ask_or_set_access(request, chosen)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        staff = self.get_object(request, unquote(object_id))
        if staff and self.has_delete_permission(request) and self._kept(request, [staff]):
            return self._ask_or_set_access(request, User.objects.filter(pk=staff.pk))
        return super().delete_view(request, object_id, extra_context)

    @admin.action(description=_("Deactivate the selected accounts"), permissions=["change"])
    def deactivate(self, request: HttpRequest, chosen: QuerySet[User]) -> HttpResponse:
        return self._ask_or_set_access(request, chosen)

    @admin.action(description=_("Reactivate the selected accounts"), permissions=["change"])
    def reactivate(self, request: HttpRequest, chosen: QuerySet[User]) -> None:
        self._set_access(request, chosen, is_on=True)

    @admin.action(description=_("Delete the selected accounts"), permissions=["delete"])
    def delete_selected(self, request: HttpRequest, chosen: QuerySet[User]) -> HttpResponse | None:
        if self._kept(request, chosen):
            return self._ask_or_set_access(request, chosen)
        return delete_selected(self, request, chosen)

    def _kept(self, request: HttpRequest, accounts: Iterable[User]) -> list[User]:
        """Those that cannot be deleted. One that was never used may still have been given work."""
        return [
            each for each in accounts if is_in_the_log(each) or self.get_deleted_objects([each], request)[3]
        ]

    def _ask_or_set_access(self, request: HttpRequest, chosen: QuerySet[User]) -> HttpResponse:
        if wanted := request.POST.get("access"):
            require(request, "auth.change_user")
            _unless_locked_out(request, partial(self._set_access, request, chosen, is_on=wanted == "on"))
            return redirect("admin:auth_user_changelist")
        has_access = any(map(can_sign_in, chosen))
        return self.page(
            request,
            "backoffice/access/deactivate.html",
            title=_("Deactivate") if has_access else _("Reactivate"),
            colleagues=chosen,
            kept=self._kept(request, chosen),
            has_access=has_access,
            is_bulk="action" in request.POST,
        )

    def _set_access(self, request: HttpRequest, chosen: QuerySet[User], *, is_on: bool) -> None:
        accounts = list(chosen.all())
        for staff in (each for each in accounts if can_sign_in(each) != is_on):
            staff.is_active, staff.is_staff = is_on, staff.is_staff or is_on
            self.save_model(request, staff, None, change=True)
            self.log_change(request, staff, [{"changed": {"fields": ["Active"]}}])
        done = _("Reactivated: %(names)s.") if is_on else _("Deactivated: %(names)s.")
        messages.success(request, done % {"names": ", ".join(map(str, accounts))})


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
            "can_sign_in": can_sign_in(subject),
            "is_superuser": subject.is_superuser,
            "groups": [group.pk for group in subject.groups.all()],
            "permissions": [permission.codename for permission in subject.user_permissions.all()],
        }
    else:
        rights = {"group": subject.pk, "permissions": [each.codename for each in subject.permissions.all()]}
    data, content = {"change": change, **rights}, {"text": str(subject)}
    audit.record(audit.SHOP_CHAIN, Event.ACCESS_CHANGED, actor=actor_of(request), data=data, content=content)
    transaction.on_commit(release_stranded, robust=True)
