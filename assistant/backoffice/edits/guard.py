"""A form carries a digest of each thing that it showed, and is saved only while they all still hold."""

import copy
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core import signing
from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, QueryDict
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.html import format_html

from assistant.backoffice.edits import values
from assistant.models import Entry

FIELD = "opened"


@dataclass(frozen=True)
class Fact:
    """What a write depends on besides its form's fields. Only `shown` reaches the page."""

    label: Any
    value: Any
    shown: Any = None


@dataclass(frozen=True)
class Subject:
    """What a form writes to."""

    row: Any
    lock: Callable[[Any], Any]  # Takes the lock that its writers take, and gives the row as it is now.
    history: QuerySet[Entry]  # Its changes, to name their authors.
    facts: Callable[[Any], Mapping[str, Fact]] = lambda _row: {}  # A secret's fact has its field's name.


@dataclass(frozen=True)
class Version:
    at: str
    fields: dict[str, str]
    facts: dict[str, str]

    @classmethod
    def sent_with(cls, request: HttpRequest) -> "Version | None":
        """The version that the form was opened on, or None if it sent none. A damaged one matches nothing."""
        if FIELD not in request.POST:
            return None
        try:
            return cls(**signing.loads(request.POST[FIELD], salt=FIELD))
        except signing.BadSignature:
            return cls(timezone.now().isoformat(), {}, {})


@dataclass(frozen=True)
class Change:
    label: Any
    now: Any
    is_contested: bool = False  # The sender changed it too, and the form still holds their value.


class Guard:
    """One form of a page. Write inside `checked()`, and put `{{ guard }}` in the form's markup."""

    def __init__(
        self,
        request: HttpRequest,
        subject: Subject,
        make_form: Callable[[Any, Any], Any] = lambda data, _row: forms.Form(data),
        *,
        is_sent: bool = True,
    ) -> None:
        self._request, self._subject, self._make_form = request, subject, make_form
        self._is_sent = is_sent and request.method == "POST"
        self.row, self.is_stale, self.is_refused = subject.row, False, False
        self.data: QueryDict | None = request.POST if self._is_sent else None

    @cached_property
    def form(self) -> Any:
        return self._form_with(self.data)

    @contextmanager
    def checked(self) -> Iterator[bool]:
        """Whether the form may be saved. The block is a transaction, and holds the subject's lock."""
        if not self._is_sent:
            yield False
            return
        with transaction.atomic():
            try:
                self.row = self._subject.lock(self.row)
            except ObjectDoesNotExist:
                raise Http404 from None
            self.form = self._form_with(self.data)
            if opened := Version.sent_with(self._request):
                self._compare(opened)
            yield self.form.is_valid() and not self.is_refused

    def __str__(self) -> str:
        """The hidden field. A form that comes back with other errors keeps the version it was opened on."""
        kept = self._is_sent and not self.is_refused and self._request.POST.get(FIELD)
        version = kept or signing.dumps(vars(self._version()), salt=FIELD, compress=True)
        return format_html('<input type="hidden" name="{}" value="{}">', FIELD, version)

    def _form_with(self, data: QueryDict | None) -> Any:
        return self._make_form(data, copy.copy(self.row))  # A model's form writes to its instance.

    def _stored_fields(self) -> list[forms.BoundField]:
        blank = self.form if self.data is None else self._form_with(None)
        return [each for each in values.editable_fields(blank) if not values.is_secret(each)]

    def _version(self) -> Version:
        fields = {each.name: _digest(values.stored(each)) for each in self._stored_fields()}
        facts = {name: _digest(fact.value) for name, fact in self._subject.facts(self.row).items()}
        return Version(timezone.now().isoformat(), fields, facts)

    def _compare(self, opened: Version) -> None:
        posted, merged = self._request.POST, self._request.POST.copy()
        secrets = [each for each in self.form if values.is_secret(each) and each.data]
        entered = {each.name: each.data for each in secrets}
        changes = [
            Change(fact.label, fact.shown)
            for name, fact in self._subject.facts(self.row).items()
            if opened.facts.get(name) != _digest(fact.value) and (name, fact.value) not in entered.items()
        ]
        for field in self._stored_fields():
            was, now, typed = opened.fields.get(field.name), values.stored(field), values.typed(field, posted)
            # After a double click, it has changed to what was typed.
            if was == _digest(now) or (was and values.mean_the_same(field, typed, now)):
                continue
            is_touched = _digest(typed) != was if was else bool(typed)
            if not is_touched:
                values.put(field, now, merged)
            changes.append(Change(field.label, values.readable(field, now), is_touched))
        if not changes:
            return
        form, self.is_stale = self._form_with(merged), True
        if form.is_valid() or self.form.is_valid():  # Else the sender's own mistakes come first.
            self.form, self.data, self.is_refused = form, merged, True
            context = {"changes": changes, "authors": self._authors(opened), "secrets": secrets}
            context["has_fields"] = form.visible_fields()
            messages.warning(self._request, render_to_string("backoffice/edits/refusal.html", context))

    def _authors(self, opened: Version) -> list[str]:
        since = self._subject.history.filter(at__gte=datetime.fromisoformat(opened.at), actor_kind="staff")
        staff = User.objects.filter(pk__in=since.values("actor_id")).order_by("username")
        return [each.get_full_name() or each.get_username() for each in staff]


def _digest(value: Any) -> str:
    """Keyed, so that a secret cannot be guessed from it."""
    text = json.dumps(value, sort_keys=True, default=str)
    return salted_hmac(FIELD, text, algorithm="sha256").hexdigest()[:16]
