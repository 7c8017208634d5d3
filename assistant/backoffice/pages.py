"""What our admin pages share."""

import re
from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _

from assistant import audit
from assistant.backoffice.edits.guard import Subject
from assistant.gate.rules import change_rules
from assistant.models import Entry, Event, Rules
from orders.actors import Actor
from orders.admin import ListAdmin


def staff_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User), "The admin lets in signed-in staff only."
    return request.user


def actor_of(request: HttpRequest) -> Actor:
    return Actor("staff", staff_of(request).pk)


def name_of(staff: User) -> str:
    return staff.get_full_name() or staff.get_username()


def whole_number(typed: str | None) -> int | None:
    return int(typed) if typed and re.fullmatch("[0-9]{1,18}", typed) else None


def require(request: HttpRequest, permission: str) -> None:
    if not request.user.has_perm(permission):
        raise PermissionDenied


def the_rules(fields: Iterable[str]) -> Subject:
    """Several tabs write to the rules, each to its own `fields`."""

    def lock(_rules: Rules) -> Rules:
        audit.lock_chain(audit.SHOP_CHAIN)
        return Rules.current()

    named = reduce(or_, (Q(data__fields__icontains=f'"{name}"') for name in fields))
    history = Entry.objects.filter(named, chain=audit.SHOP_CHAIN, event=Event.RULES_CHANGED)
    return Subject(Rules.current(), lock, history)


class OwnPages(admin.ModelAdmin):
    """Pages of our own, beside Django's."""

    routes: dict[str, str] = {}  # By name. The route named "trace" is served by `trace_view`.

    def get_urls(self) -> list[URLPattern]:
        prefix, guarded = f"{self.opts.app_label}_{self.opts.model_name}", self.admin_site.admin_view
        ours = [
            path(route, guarded(getattr(self, f"{name}_view")), name=f"{prefix}_{name}")
            for name, route in self.routes.items()
        ]
        return [*ours, *super().get_urls()]

    def page(self, request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
        frame = {**self.admin_site.each_context(request), "opts": self.opts}
        return TemplateResponse(request, template, frame | context)


class PageAdmin(OwnPages, ListAdmin):
    """A stock list, whose rows open on a page of our own."""

    def require_view(self, request: HttpRequest) -> None:
        if not self.has_view_permission(request):
            raise PermissionDenied

    def viewable(self, request: HttpRequest, object_id: str) -> Any:
        self.require_view(request)
        if row := self.get_object(request, object_id):
            return row
        raise Http404


class SettingsAdmin(PageAdmin):
    """A single page in place of a list. Operators read it, and administrators post to it."""

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("assistant.view_rules") or self.may_write(request)

    def may_write(self, request: HttpRequest) -> bool:
        return request.user.has_perm("assistant.change_rules")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self.require_view(request)
        if request.method == "POST" and not self.may_write(request):
            raise PermissionDenied
        return self.settings_view(request)

    def change_view(self, request: HttpRequest, *_args: Any, **_kwargs: Any) -> HttpResponse:
        return redirect(f"admin:assistant_{self.opts.model_name}_changelist")

    def settings_view(self, request: HttpRequest) -> HttpResponse:
        raise NotImplementedError

    def save_rules(self, request: HttpRequest, values: dict[str, Any]) -> HttpResponse:
        change_rules(actor=actor_of(request), **values)
        messages.success(request, _("The settings are saved."))
        return redirect(request.path)
