from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from assistant.knowledge.skills import limits, skill_files
from assistant.knowledge.skills.types import Problem


class _TextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        try:
            return skill_files.checked(value or "")
        except Problem as problem:
            raise forms.ValidationError(problem.cause) from None


class _LineField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return skill_files.one_line(value or "")


class SkillForm(forms.Form):
    description = _LineField(
        label=_("When to use it"),
        max_length=limits.DESCRIPTION_CHARACTERS,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("The model reads this in every call, and decides from it whether to load the skill."),
    )
    body = _TextField(
        label=_("Instructions"),
        widget=forms.Textarea({"rows": 22}),
        help_text=_("Markdown. Any visitor may get the assistant to repeat this, so write no secret here."),
    )


class NewSkillForm(SkillForm):
    name = forms.RegexField(
        rf"\A{skill_files.NAME.pattern}\Z",
        label=_("Name"),
        strip=True,
        max_length=limits.NAME_CHARACTERS,
        help_text=_("Such as gift-wrap. It cannot be changed later."),
        error_messages={"invalid": _("Use lowercase letters and digits, with single hyphens between them.")},
    )
    field_order = ["name"]


class ReferenceForm(forms.Form):
    path = forms.CharField(label=_("File name"), max_length=limits.PATH_BYTES, initial="references/")
    text = _TextField(label=_("Text"), widget=forms.Textarea({"rows": 10}))


class SkillUploadForm(forms.Form):
    file = forms.FileField(
        label=_("A SKILL.md, or a zip of a skill's folder"),
        widget=forms.FileInput({"accept": ".md,.zip,.skill"}),
    )
    may_replace = forms.BooleanField(label=_("Replace the skill of that name, and its files"), required=False)
