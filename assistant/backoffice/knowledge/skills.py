"""The shop's skills: what each costs, what is wrong with any, and the forms that write them."""

from dataclasses import replace
from functools import partial
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from assistant import audit
from assistant.backoffice.edits.guard import FIELD, Fact, Guard, Subject
from assistant.backoffice.knowledge.skill_forms import NewSkillForm, ReferenceForm, SkillForm, SkillUploadForm
from assistant.backoffice.pages import SettingsAdmin, actor_of, require
from assistant.customers.presentation.skills import report_on, reports_on
from assistant.harness.prompts import skills_section
from assistant.harness.sizes import estimate
from assistant.knowledge.skills import actions, limits
from assistant.knowledge.skills.library import SKILLS_CHAIN, fresh_library
from assistant.knowledge.skills.types import Problem, Skill, Source
from assistant.knowledge.skills.uploads import read_upload
from assistant.models import Permission, Rules
from assistant.tools.skills import load_skill

CHANGING = "assistant.change_rules"  # A skill steers the model as the prompt does.
LIST = "admin:assistant_storedskill_changelist"
SKILL = "admin:assistant_storedskill_change"
WARNINGS_SHOWN = 10
SAVED = _("The skill is saved, and counts from the next message.")


class SkillAdmin(SettingsAdmin):
    routes = {"upload": "upload/"}

    def settings_view(self, request: HttpRequest) -> HttpResponse:
        library = fresh_library()
        if request.method == "POST":
            for state in ("on", "off"):
                if (name := request.POST.get(state, "")) in library.by_name:
                    actions.switch_skill(name, is_on=state == "on", actor=actor_of(request))
            return redirect(LIST)
        return self.page(
            request,
            "backoffice/knowledge/skills.html",
            title=_("Skills"),
            reports=reports_on(library),
            faults=library.faults,
            folder=settings.SKILLS_DIR,
            tokens=estimate(skills_section()),
            budget_tokens=settings.CONTEXT_TOKENS,
            is_guided=settings.MODEL == "guided",
            is_tool_off=load_skill.permission(Rules.current()) == Permission.OFF,
        )

    def add_view(self, request: HttpRequest, *_args: Any, **_kwargs: Any) -> HttpResponse:
        require(request, CHANGING)
        form = NewSkillForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                actions.add_skill(Skill(**form.cleaned_data), actor=actor_of(request))
            except Problem as problem:
                form.add_error("name", problem.cause)
            else:
                return _saved(request, form.cleaned_data["name"])
        return self.page(request, "backoffice/knowledge/skill.html", title=_("Write a skill"), form=form)

    def upload_view(self, request: HttpRequest) -> HttpResponse:
        require(request, CHANGING)
        form = SkillUploadForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
        if form.is_valid():
            file, may_replace = form.cleaned_data["file"], form.cleaned_data["may_replace"]
            try:
                skill = read_upload(file, file.name)
                actions.add_skill(skill, actor=actor_of(request), may_replace=may_replace)
            except Problem as problem:
                form.add_error("file", str(problem))
            else:
                _warn(request, skill)
                return _saved(request, skill.name)
        context = {"title": _("Upload a skill"), "form": form, "megabytes": limits.UPLOAD_MEGABYTES}
        return self.page(request, "backoffice/knowledge/skill_upload.html", **context)

    def change_view(self, request: HttpRequest, object_id: str, *_args: Any, **_kwargs: Any) -> HttpResponse:
        self.require_view(request)
        library = fresh_library()
        skill = library.by_name.get(object_id)
        if "delete" in request.POST and not (skill and skill.source == Source.ADMIN):  # A second tap.
            require(request, CHANGING)
            return redirect(LIST)
        if skill is None:
            raise Http404
        editor = _Editor(request, skill)
        if request.method == "POST":
            require(request, CHANGING)
            if done := editor.submit():
                return done
        is_editable = skill.source == Source.ADMIN and request.user.has_perm(CHANGING)
        return self.page(
            request,
            "backoffice/knowledge/skill.html",
            title=skill.name,
            report=report_on(skill, library),
            form=editor.text.form if is_editable or editor.text.form.is_bound else None,
            guard=editor.text,
            whole=editor.whole,
            references=editor.references,
            new_reference=editor.new_reference,
        )


class _Editor:
    """The forms of one skill's page. The button that was pressed names the one that was sent."""

    def __init__(self, request: HttpRequest, skill: Skill) -> None:
        self._request, self._skill, self._actor = request, skill, actor_of(request)
        subject, posted = _subject(skill), request.POST
        self.text = Guard(request, subject, _skill_form, is_sent="save" in posted)
        self.whole = Guard(request, replace(subject, facts=_everything), is_sent="delete" in posted)
        self.new_reference = ReferenceForm(posted if "add_file" in posted else None, auto_id="new_%s")
        self.references = {
            name: Guard(
                request,
                subject,
                partial(_reference_form, name, f"file_{index}_%s"),
                is_sent=name in (posted.get("save_file"), posted.get("delete_file")),
            )
            for index, name in enumerate(skill.files)
        }

    def submit(self) -> HttpResponse | None:
        """None if the page must come back, with what was typed."""
        every = (self.text, self.whole, *self.references.values())
        guard = next((each for each in every if each.data is not None), None)
        if guard is None:
            return self._attempt(self.new_reference if self.new_reference.is_bound else None)
        with guard.checked() as may_save:
            if guard.is_stale:
                return None
            if {"delete", "delete_file"} & self._request.POST.keys():
                return self._attempt(None)
            return self._attempt(guard.form) if may_save else None

    def _attempt(self, sent: forms.Form | None) -> HttpResponse | None:
        try:
            if sent is None:
                return self._press_button()
            return self._save(sent) if sent.is_valid() else None
        except Problem as problem:
            if sent:
                sent.add_error(None, problem.cause)
            else:
                messages.error(self._request, problem.cause)
            return None

    def _save(self, form: forms.Form) -> HttpResponse:
        name, typed = self._skill.name, form.cleaned_data
        if isinstance(form, SkillForm):
            actions.rewrite_skill(name, **typed, actor=self._actor)
        else:
            may_replace = typed["path"] == form.initial.get("path")
            actions.save_reference(name, **typed, actor=self._actor, may_replace=may_replace)
        return _saved(self._request, name)

    def _press_button(self) -> HttpResponse:
        name, pressed = self._skill.name, self._request.POST
        if "delete" in pressed:
            actions.delete_skill(name, actor=self._actor)
            messages.success(self._request, _("The skill is deleted. Its text stays in the audit log."))
            return redirect(LIST)
        if "delete_file" in pressed:
            actions.delete_reference(name, pressed["delete_file"], actor=self._actor)
        elif "copy" in pressed:
            actions.add_skill(self._skill, actor=self._actor)
        elif "save_file" in pressed and FIELD in pressed:
            raise Http404  # The file was deleted meanwhile.
        else:
            raise Problem(_("The skill has changed since you opened this page."))
        return _saved(self._request, name)


def _subject(skill: Skill) -> Subject:
    def lock(skill: Skill) -> Skill:
        audit.lock_chain(SKILLS_CHAIN)
        if now := fresh_library().by_name.get(skill.name):
            return now
        raise Http404

    return Subject(skill, lock, actions.saves_of(skill.name))


def _everything(skill: Skill) -> dict[str, Fact]:
    return {"skill": Fact(skill.name, [skill.description, skill.body, dict(skill.files)])}


def _skill_form(data: Any, skill: Skill) -> SkillForm:
    return SkillForm(data, initial=vars(skill))


def _reference_form(path: str, auto_id: str, data: Any, skill: Skill) -> ReferenceForm:
    return ReferenceForm(data, initial={"path": path, "text": skill.files.get(path, "")}, auto_id=auto_id)


def _warn(request: HttpRequest, skill: Skill) -> None:
    for warning in skill.warnings[:WARNINGS_SHOWN]:
        messages.warning(request, f"{warning.cause} ({warning.file})")  # The admin capitalises its start.
    if len(skill.warnings) > WARNINGS_SHOWN:
        messages.warning(request, _("More files were left out. Those that were kept are listed below."))


def _saved(request: HttpRequest, name: str) -> HttpResponse:
    messages.success(request, SAVED)
    return redirect(SKILL, name)
