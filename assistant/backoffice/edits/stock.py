"""The guard on Django's own pages: the change form, and the two that confirm a deletion."""

from collections.abc import Callable
from typing import Any

from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.utils import unquote
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, QueryDict

from assistant.backoffice.edits import values
from assistant.backoffice.edits.guard import FIELD, Fact, Guard, Subject
from assistant.backoffice.pages import OwnPages
from assistant.models import Entry


class GuardedAdmin(OwnPages):
    def lock(self) -> None:
        """Takes the lock that every writer of these rows takes."""
        raise NotImplementedError

    def history_of(self, ids: list[int]) -> QuerySet[Entry]:
        raise NotImplementedError

    def subject_of(self, row: Model, **options: Any) -> Subject:
        def lock(row: Model) -> Model:
            self.lock()
            return self.model._default_manager.get(pk=row.pk)  # type: ignore[no-any-return]

        return Subject(row, lock, self.history_of([row.pk]), **options)

    def changeform_view(self, request: HttpRequest, object_id: Any = None, *args: Any, **kwargs: Any) -> Any:
        def page() -> Any:
            return super(GuardedAdmin, self).changeform_view(request, object_id, *args, **kwargs)

        if not object_id or not self.has_change_permission(request):
            return page()
        if not (row := self.get_object(request, unquote(object_id))):
            if FIELD in request.POST:
                raise Http404
            return page()
        form = self.get_form(request, row, change=True)
        guard = Guard(request, self.subject_of(row), lambda data, row: form(data, instance=row))
        with guard.checked():
            if guard.is_refused:
                hold_back(request, guard.data)
            return with_guard(guard, page())

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, *args, **kwargs)
        if getattr(request, "is_held_back", False):
            return type(form.__name__, (form,), {"is_valid": lambda _form: False})
        return form

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        row = self.get_object(request, unquote(object_id))
        rows = self.get_queryset(request).filter(pk=row.pk if row else None)
        view = super().delete_view
        return self._confirm(request, rows, lambda: view(request, object_id, extra_context), QueryDict())

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for row in queryset:
            self.delete_model(request, row)

    def response_action(self, request: HttpRequest, queryset: QuerySet[Any]) -> Any:
        view = super().response_action
        if "post" not in request.POST:  # The list's own form, which leads to the confirmation.
            page = view(request, queryset)
            chosen = getattr(page, "context_data", {}).get("queryset")
            if chosen is None:
                return page
            return with_guard(self._deletion(request, chosen, is_sent=False), page)
        unconfirmed = request.POST.copy()
        del unconfirmed["post"]
        rows = queryset.filter(pk__in=request.POST.getlist(ACTION_CHECKBOX_NAME))
        return self._confirm(request, rows, lambda: view(request, queryset), unconfirmed)

    def _confirm(
        self, request: HttpRequest, rows: QuerySet[Any], page: Callable[[], Any], unconfirmed: QueryDict
    ) -> Any:
        if not self.has_delete_permission(request):
            return page()
        guard = self._deletion(request, rows)
        with guard.checked():
            if guard.is_refused:
                hold_back(request, unconfirmed)
            return with_guard(guard, page())

    def _deletion(self, request: HttpRequest, rows: QuerySet[Any], *, is_sent: bool = True) -> Guard:
        def lock(_rows: list[Model]) -> list[Model]:
            self.lock()
            return list(rows.all())

        def facts(chosen: list[Model]) -> dict[str, Fact]:
            form = self.get_form(request, chosen[0], change=True) if chosen else None
            return {str(row.pk): Fact(str(row), _contents(form, row)) for row in chosen}

        chosen = list(rows.all())
        history = self.history_of([row.pk for row in chosen])
        return Guard(request, Subject(chosen, lock, history, facts), is_sent=is_sent)


def hold_back(request: Any, data: QueryDict | None) -> None:
    """Django's view then draws its page with this data, and saves nothing."""
    request.POST, request.is_held_back = data, True


def with_guard(guard: Guard, response: Any) -> Any:
    if context := getattr(response, "context_data", None):
        context["guard"] = guard
    return response


def _contents(form: Any, row: Model) -> list[values.Value]:
    return [values.stored(field) for field in values.editable_fields(form(instance=row))]
