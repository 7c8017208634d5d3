"""Writes, deletes and switches the shop's skills. Each raises `Problem` for what staff can correct."""

from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from assistant import audit
from assistant.knowledge.skills import bundles, limits, skill_files
from assistant.knowledge.skills.library import SKILLS_CHAIN, current_library, skill_of
from assistant.knowledge.skills.types import Problem, Skill
from assistant.models import Entry, Event, SkillSwitchedOff, StoredSkill
from orders.actors import Actor


@transaction.atomic
def add_skill(skill: Skill, *, actor: Actor, may_replace: bool = False) -> None:
    audit.lock_chain(SKILLS_CHAIN)
    others = StoredSkill.objects.exclude(name=skill.name)
    if not may_replace and StoredSkill.objects.filter(name=skill.name).exists():
        raise Problem(_("A skill named “%(name)s” was already written or uploaded here."), name=skill.name)
    if others.count() >= limits.SKILLS:
        message = _("There are already %(limit)s skills, which is the limit. Delete one first.")
        raise Problem(message, limit=limits.SKILLS)
    _save(skill, actor)


@transaction.atomic
def rewrite_skill(name: str, description: str, body: str, *, actor: Actor) -> None:
    _save(replace(_locked(name), description=description, body=body), actor)


@transaction.atomic
def save_reference(name: str, path: str, text: str, *, actor: Actor, may_replace: bool = False) -> None:
    skill, text = _locked(name), skill_files.checked(text)
    others = {other: kept for other, kept in skill.files.items() if other != path}
    if path in skill.files and not may_replace:
        raise Problem(_("This skill already has a file of that name."))
    bundles.check_path(path)
    bundles.check_room(others, text)
    _save(replace(skill, files=others | {path: text}), actor)


@transaction.atomic
def delete_reference(name: str, path: str, *, actor: Actor) -> None:
    skill = _locked(name)
    if path in skill.files:
        _save(replace(skill, files={key: text for key, text in skill.files.items() if key != path}), actor)


@transaction.atomic
def delete_skill(name: str, *, actor: Actor) -> None:
    """A shipped or folder skill that it was hiding serves again."""
    StoredSkill.objects.filter(name=_locked(name).name).delete()
    audit.record(SKILLS_CHAIN, Event.SKILL_DELETED, actor=actor, content={"text": name})
    if name not in current_library().by_name:  # Or a new skill of this name would start switched off.
        switch_skill(name, is_on=True, actor=actor)


@transaction.atomic
def switch_skill(name: str, *, is_on: bool, actor: Actor) -> None:
    audit.lock_chain(SKILLS_CHAIN)
    if is_on:
        has_changed = bool(SkillSwitchedOff.objects.filter(name=name).delete()[0])
    else:
        has_changed = SkillSwitchedOff.objects.get_or_create(name=name)[1]
    if has_changed:
        event = Event.SKILL_TURNED_ON if is_on else Event.SKILL_TURNED_OFF
        audit.record(SKILLS_CHAIN, event, actor=actor, content={"text": name})


def saves_of(name: str) -> QuerySet[Entry]:
    """The name is in the payload, which is stored as text."""
    saves = Entry.objects.filter(chain=SKILLS_CHAIN, event=Event.SKILL_SAVED)
    return saves.filter(payload__text__contains=f'"text":"{name}"')


def _locked(name: str) -> Skill:
    audit.lock_chain(SKILLS_CHAIN)
    if row := StoredSkill.objects.filter(name=name).first():
        return skill_of(row)
    raise Problem(_("Only a skill that was written or uploaded here can be changed."))


def _save(skill: Skill, actor: Actor) -> None:
    fields = {"description": skill.description, "body": skill.body, "files": dict(skill.files)}
    StoredSkill.objects.update_or_create(name=skill.name, defaults=fields)
    audit.record(SKILLS_CHAIN, Event.SKILL_SAVED, actor=actor, content={"text": skill.name, **fields})
