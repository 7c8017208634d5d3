"""A field's value as stored and as typed, in forms that can be compared and shown."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

Value = bool | str | list[str]


def editable_fields(form: forms.BaseForm) -> list[forms.BoundField]:
    return [each for each in form.visible_fields() if not each.field.disabled]


def is_secret(field: forms.BoundField) -> bool:
    return isinstance(field.field.widget, forms.PasswordInput)


def stored(field: forms.BoundField) -> Value:
    """What a browser would send for this field of an unbound form, if nobody touched it."""
    return _plain(field, field.value())


def typed(field: forms.BoundField, data: QueryDict) -> Value:
    return _plain(field, field.field.widget.value_from_datadict(data, {}, field.html_name))


def mean_the_same(field: forms.BoundField, one: Value, other: Value) -> bool:
    """Whether two spellings are one value, as 100 and 100.00 are."""
    try:
        return one == other or field.field.clean(one) == field.field.clean(other)
    except forms.ValidationError:
        return False


def put(field: forms.BoundField, value: Value, data: QueryDict) -> None:
    if isinstance(value, bool):
        value = ["on"] if value else []
    data.setlist(field.html_name, value if isinstance(value, list) else [value])
    if not data.getlist(field.html_name):
        del data[field.html_name]


def readable(field: forms.BoundField, value: Value) -> str:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    labels = {str(key): str(label) for key, label in getattr(field.field, "choices", ())}
    return ", ".join(labels.get(each, each) for each in (value if isinstance(value, list) else [value]))


def _plain(field: forms.BoundField, value: Any) -> Value:
    if isinstance(field.field.widget, forms.CheckboxInput):
        return bool(value)
    if isinstance(field.field, forms.MultipleChoiceField | forms.ModelMultipleChoiceField):
        return sorted(map(str, value or ()))
    return "" if value is None else str(value).replace("\r\n", "\n").strip()
