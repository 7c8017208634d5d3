"""The fields with which a customer starts a request, or changes its card."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from django import forms

from assistant import Json
from assistant.models import Entry, Request


class InvalidChoice(Exception):
    """The message is translated, for the customer."""


@dataclass(frozen=True)
class Page:
    """The part of a conversation that is being drawn. A kind keeps in `shared` what all its cards need."""

    entries: Sequence[Entry] = ()
    shared: dict[str, Any] = field(default_factory=dict)
    orders: Sequence[int] = ()  # The ids of those that it shows apart from its entries.

    @property
    def order_ids(self) -> set[int]:
        return {*self.orders, *(entry.data["order"] for entry in self.entries if entry.data.get("order"))}


class Editor(Protocol):
    @property
    def template(self) -> str:
        """It is given the editor as `picker`."""

    @property
    def api_fields(self) -> Json: ...


class FormEditor:
    """A Django form whose fields bear the names of arguments."""

    template = "customers/fields.html"

    def __init__(self, form: forms.Form, request: Request) -> None:
        form.auto_id, form.label_suffix = f"%s-{request.place}", ""  # A page may hold several cards.
        self.form, self._request = form, request

    @property
    def api_fields(self) -> Json:
        return {"fields": list(map(_described, self.form))}

    def corrected_arguments(self) -> Json | None:
        if not self.form.has_changed():
            return None
        arguments = self._request.arguments | checked_values(self.form)
        return {name: value for name, value in arguments.items() if value not in (None, "")}


def checked_values(form: forms.Form) -> Json:
    if not form.is_valid():
        faults = [f"{each.label} – {fault}" for each in form for fault in each.errors]
        raise InvalidChoice(" ".join([*faults, *map(str, form.non_field_errors())]))
    return form.cleaned_data


def _described(bound: forms.BoundField) -> Json:
    choices = getattr(bound.field, "choices", ())
    return {
        "name": bound.name,
        "label": str(bound.label),
        "value": "" if bound.value() is None else str(bound.value()),
        "choices": [{"value": str(value), "label": str(label)} for value, label in choices],
    }
