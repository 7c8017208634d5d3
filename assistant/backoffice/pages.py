"""What our admin pages share."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.template.response import TemplateResponse

from orders.actors import Actor
from orders.admin import ReadOnly


def staff_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User), "The admin lets in signed-in staff only."
    return request.user


def actor_of(request: HttpRequest) -> Actor:
    return Actor("staff", staff_of(request).pk)


def require(request: HttpRequest, permission: str) -> None:
    if not request.user.has_perm(permission):
        raise PermissionDenied


class PageAdmin(ReadOnly, admin.ModelAdmin):
    """A stock list, whose rows open on a page of our own."""

    list_title: Any

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": self.list_title})

    def viewable(self, request: HttpRequest, object_id: str) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if row := self.get_object(request, object_id):
            return row
        raise Http404

    def page(self, request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
        return TemplateResponse(
            request, template, {**self.admin_site.each_context(request), "opts": self.opts, **context}
        )


class WorkFirstFilter(admin.SimpleListFilter):
    """Opens on its first choice, the work to do, where Django's filters open on everything."""

    def value(self) -> str:
        return super().value() or str(self.lookup_choices[0][0])

    def choices(self, changelist: Any) -> Iterator[Any]:
        _everything, *choices = super().choices(changelist)
        yield from choices
