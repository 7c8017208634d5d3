"""For Django's own lists: a filter that opens on the work to do, and the names of the filters in force."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from django import template
from django.contrib import admin
from django.contrib.admin.views.main import SEARCH_VAR, ChangeList
from django.utils.text import capfirst

from assistant.backoffice.paging import sought_in

register = template.Library()


class WorkFirstFilter(admin.SimpleListFilter):
    """Opens on its first choice, the work to do. A search opens on its choice named "all"."""

    def value(self) -> str:
        offered, chosen = [str(value) for value, _label in self.lookup_choices], super().value()
        if chosen in offered:
            return str(chosen)
        return "all" if sought_in(self.request) else offered[0]

    def choices(self, changelist: Any) -> Iterator[Any]:
        _everything, *choices = super().choices(changelist)
        yield from choices


@register.simple_tag
def filters_in_force(changelist: ChangeList) -> dict[str, Any]:
    """Their names, what a new search keeps of them, and the address that has none."""
    named, lifted = [], {}
    for spec in changelist.filter_specs:
        choices = list(spec.choices(changelist))
        if isinstance(spec, WorkFirstFilter):  # It is a tab, and a search looks in every tab.
            lifted[str(spec.parameter_name)] = "all"
            narrowing = [] if spec.value() == "all" else choices
        else:
            narrowing = choices[1:]
        named += [(capfirst(spec.title), each["display"]) for each in narrowing if each["selected"]]
    kept = {name: value for name, value in changelist.params.items() if name not in (SEARCH_VAR, *lifted)}
    return {"named": named, "kept": kept, "show_all": f"?{urlencode(lifted)}"}
