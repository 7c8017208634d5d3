"""Django's pages for staff accounts and groups, with each change in the audit log."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest

from assistant import audit
from assistant.backoffice.pages import actor_of
from assistant.models import Event


class AuditedAccess(admin.ModelAdmin):
    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        _record(request, obj, "added")
        return super().log_addition(request, obj, message)

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        _record(request, obj, "changed")
        return super().log_change(request, obj, message)

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        for deleted in queryset:
            _record(request, deleted, "deleted")
        return super().log_deletions(request, queryset)


class AuditedUserAdmin(AuditedAccess, UserAdmin):
    # One step makes a colleague who can sign in and work.
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2", "groups"]})]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_staff or not change
        super().save_model(request, obj, form, change)


class AuditedGroupAdmin(AuditedAccess, GroupAdmin):
    pass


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
