"""The shop's examples for the guided model, and a box to see how it reads a message."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.knowledge.asked import message_asked
from assistant.backoffice.pages import SettingsAdmin, actor_of, whole_number
from assistant.harness.model_choice import all_who_answer, guided_model
from assistant.knowledge.guided_examples import delete_example, save_example
from assistant.models import Example
from assistant.plumbing.typed_text import InvalidText

ABOUT_MEMORY = _("About notes or earlier conversations")  # The intents that a shop cannot assign.


class ExampleForm(forms.Form):
    text = forms.CharField(
        label=_("Message"), max_length=Example.MAX_CHARACTERS, widget=forms.Textarea(attrs={"rows": 2})
    )
    intent = forms.ChoiceField(label=_("What it means"), choices=Example.Intent.choices)


class TryForm(forms.Form):
    message = forms.CharField(
        label=_("Message to try"), max_length=Example.MAX_CHARACTERS, widget=forms.Textarea(attrs={"rows": 2})
    )


class ExampleAdmin(SettingsAdmin):
    def may_write(self, request: HttpRequest) -> bool:
        """Whoever writes the help, too. An example only picks a subject: the gate checks each call."""
        return request.user.has_perm("assistant.change_article") or super().may_write(request)

    def settings_view(self, request: HttpRequest) -> HttpResponse:
        if "delete" in request.POST:
            if example_id := whole_number(request.POST["delete"]):
                delete_example(example_id, actor=actor_of(request))
                messages.success(request, _("The example is deleted."))
            return redirect(request.path)
        trial = TryForm(request.GET if "message" in request.GET else None)
        tried = trial.cleaned_data["message"] if trial.is_valid() else ""
        asked = message_asked(request)
        initial = {"text": asked.text[: Example.MAX_CHARACTERS] if asked else tried}
        form = ExampleForm(request.POST if request.method == "POST" else None, initial=initial)
        if form.is_valid():
            try:
                save_example(**form.cleaned_data, actor=actor_of(request))
            except InvalidText as error:
                form.add_error("text", str(error))
            else:
                messages.success(request, _("The example is saved, and counts from the next message."))
                return redirect(request.path)
        return self.page(
            request,
            "backoffice/knowledge/examples.html",
            title=_("Example messages"),
            form=form,
            may_write=self.may_write(request),
            trial=trial,
            examples=list(Example.objects.all()),
            limit=Example.MAX_COUNT,
            is_guided=any(each.is_built_in for each in all_who_answer()),
            **(_reading(tried) if tried else {}),
        )


def _reading(message: str) -> dict[str, Any]:
    model = guided_model()
    label = dict(Example.Intent.choices).get(model.intent_of(message), ABOUT_MEMORY)
    return {"reading": label, "is_by_spelling": not model.reads_meaning}
