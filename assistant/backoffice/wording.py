"""The shop's part of the system prompt, and the tools' descriptions, with their cost and their history."""

from itertools import pairwise
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.edits.guard import Guard
from assistant.backoffice.pages import SettingsAdmin, the_rules
from assistant.harness.prompts import CORE, Preamble
from assistant.harness.sizes import estimate
from assistant.models import Rules
from assistant.tools import REGISTRY, Audience
from assistant.tools.faults import MAX_DESCRIPTION_CHARACTERS

SEARCHED_VERSIONS = 200
MAX_BUDGET_SHARE = 0.6


def most_tokens() -> int:
    """For the prompt and the tools together."""
    return int(settings.CONTEXT_TOKENS * MAX_BUDGET_SHARE)


def too_many_tokens(tokens: int) -> str:
    return gettext(
        "The prompt and tools would take %(tokens)s tokens. Keep them under %(limit)s, to leave room "
        "for the conversation, or raise COMPTOIR_CONTEXT_TOKENS."
    ) % {"tokens": tokens, "limit": most_tokens()}


class WordingForm(forms.ModelForm):
    class Meta:
        model = Rules
        fields = ["tone", "instructions", "examples"]
        widgets = {name: forms.Textarea(attrs={"rows": 2 if name == "tone" else 6}) for name in fields}

    def __init__(self, data: Any, rules: Rules) -> None:
        super().__init__(data, instance=rules)
        self._tools = {name: tool for name, tool in REGISTRY.items() if tool.audience & Audience.ANYONE}
        for name, tool in sorted(self._tools.items()):
            self.fields[f"tool_{name}"] = forms.CharField(
                label=f"{tool.title} ({name})" if tool.has_kind else _("Tool %(name)s") % {"name": name},
                required=False,
                max_length=MAX_DESCRIPTION_CHARACTERS,
                initial=tool.spec_under(rules).description,
                widget=forms.Textarea(attrs={"rows": 3}),
            )

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        for name, value in self.new_values().items():
            setattr(self.instance, name, value)
        if (tokens := Preamble.under(self.instance).tokens) > most_tokens():
            raise forms.ValidationError(too_many_tokens(tokens))

    def new_values(self) -> dict[str, Any]:
        entered = {name: text.replace("\r\n", "\n") for name, text in self.cleaned_data.items()}
        typed = {name: entered[f"tool_{name}"] for name in self._tools}
        # A description left as it came is not stored, so that it follows Comptoir's own as that improves.
        own = {
            name: text for name, text in typed.items() if text not in ("", REGISTRY[name].spec.description)
        }
        return {name: entered[name] for name in self.Meta.fields} | {"tool_descriptions": own}

    def with_costs(self) -> list[tuple[forms.BoundField, int]]:
        return [(field, estimate(field.value() or "")) for field in self]


class WordingAdmin(SettingsAdmin):
    def settings_view(self, request: HttpRequest) -> HttpResponse:
        versions = _versions_that_changed_the_wording()
        opened = next((each for each in versions if str(each.pk) == request.GET.get("version")), None)
        guard = Guard(request, the_rules(Rules.WORDING), WordingForm)
        with guard.checked() as may_save:
            if may_save:
                return self.save_rules(request, guard.form.new_values())
        return self.page(
            request,
            "backoffice/wording.html",
            title=_("Prompt"),
            form=WordingForm(None, opened) if opened and not guard.form.is_bound else guard.form,
            guard=guard,
            versions=versions,
            opened=opened,
            core=CORE,
            core_tokens=estimate(CORE),
            total_tokens=Preamble.under(guard.row).tokens,
            budget_tokens=settings.CONTEXT_TOKENS,
            is_guided=settings.MODEL == "guided",
        )


def _versions_that_changed_the_wording() -> list[Rules]:
    versions = list(Rules.objects.select_related("changed_by").order_by("-id")[:SEARCHED_VERSIONS])
    changed = [
        newer
        for newer, older in pairwise(versions)
        if any(getattr(newer, name) != getattr(older, name) for name in Rules.WORDING)
    ]
    return [*changed, versions[-1]]
