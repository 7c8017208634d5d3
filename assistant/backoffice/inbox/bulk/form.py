"""The rows that were ticked, and what to do with them."""

import re
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django import forms
from django.contrib.auth.models import User
from django.http import QueryDict
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.audit_log.form import DayField
from assistant.backoffice.pages import name_of
from assistant.backoffice.paging import ROWS
from assistant.conversations import snoozes
from assistant.conversations.tags import checked_name, names_in
from assistant.models import Conversation, Tag, Topic
from assistant.plumbing.typed_text import InvalidText

MOST_ROWS = ROWS
_ACTIONS = {
    "assign": _("Assign"),
    "add_tag": _("Add a tag"),
    "remove_tag": _("Remove a tag"),
    "set_topic": _("Set the topic"),
    "snooze": _("Snooze until a date"),
    "await_reply": _("Snooze until the customer replies"),
    "wake": _("Wake now"),
    "close": pgettext_lazy("conversation", "Close"),
    "reopen": _("Reopen"),
}
# The field that an action needs, and what to say if it is empty.
_NEEDS = {
    "assign": ("colleague", _("Choose a colleague, or nobody.")),
    "add_tag": ("new_tags", _("Type a tag first.")),
    "remove_tag": ("old_tag", _("Choose the tag to remove.")),
    "set_topic": ("new_topic", _("Choose a topic from the list.")),
    "snooze": ("day", _("Choose the day on which they come back.")),
}
_CHOOSE = ("", _("Choose…"))


@dataclass(frozen=True)
class Tick:
    """A row as it was drawn, so that nothing is done over a message or a colleague that nobody saw."""

    conversation_id: UUID
    seen_position: int
    seen_assignee_id: int | None

    def __str__(self) -> str:
        return f"{self.conversation_id.hex}:{self.seen_position}:{self.seen_assignee_id or 0}"

    @classmethod
    def of(cls, conversation: Conversation) -> "Tick":
        return cls(conversation.pk, conversation.last_message_position, conversation.assignee_id)

    @classmethod
    def all_in(cls, posted: QueryDict) -> list["Tick"]:
        read = (
            re.fullmatch("([0-9a-f]{32}):([0-9]{1,9}):([0-9]{1,18})", each) for each in posted.getlist("row")
        )
        ticks = [cls(UUID(found[1]), int(found[2]), int(found[3]) or None) for found in read if found]
        return list({tick.conversation_id: tick for tick in ticks}.values())


class BulkForm(forms.Form):
    action = forms.ChoiceField(
        label=_("Action"),
        choices=[_CHOOSE, *_ACTIONS.items()],
        widget=forms.Select({"data-key": "a"}),
        error_messages=dict.fromkeys(["required", "invalid_choice"], _("Choose what to do with them.")),
    )
    colleague = forms.ChoiceField(label=_("Assign to"), required=False)
    new_tags = forms.CharField(
        label=_("Tag to add"),
        required=False,
        max_length=(Tag.MAX_CHARACTERS + 2) * Tag.MOST_ON_A_CONVERSATION,
        widget=forms.TextInput({"list": "known-tags", "autocomplete": "off"}),
    )
    old_tag = forms.ChoiceField(label=_("Tag to remove"), required=False)
    new_topic = forms.ChoiceField(label=_("New topic"), required=False, choices=[_CHOOSE, *Topic.choices])
    day = DayField(_("Snooze until"))

    def __init__(self, posted: QueryDict | None, colleagues: list[User], tags: list[Tag]) -> None:
        super().__init__(posted, auto_id="bulk-%s", label_suffix="")
        self.ticks = Tick.all_in(posted) if posted else []
        self._colleagues = {str(each.pk): each for each in colleagues}
        self._tags = {str(each.pk): each for each in tags}
        people = [(pk, name_of(each)) for pk, each in self._colleagues.items()]
        self.fields["colleague"].choices = [_CHOOSE, ("nobody", _("Nobody")), *people]  # type: ignore[attr-defined]
        self.fields["old_tag"].choices = [_CHOOSE, *self._tags.items()]  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        """Gives the action and its one `value`. What is left in another action's field does not count."""
        action = self.cleaned_data.get("action", "")
        needed, if_empty = _NEEDS.get(action, ("", ""))
        for name in set(self.errors) - {"action", needed}:
            del self.errors[name]
        if not self.ticks:
            raise forms.ValidationError(gettext("Tick at least one conversation."))
        if len(self.ticks) > MOST_ROWS:
            message = gettext("Tick %(limit)s conversations at most.")
            raise forms.ValidationError(message % {"limit": MOST_ROWS})
        if self.errors or not needed:
            return {"action": action, "value": None}
        try:
            if not (typed := self.cleaned_data[needed]):
                raise InvalidText(if_empty)
            return {"action": action, "value": self._value_of(needed, typed)}
        except InvalidText as error:
            raise forms.ValidationError({needed: str(error)}) from None

    def _value_of(self, name: str, typed: Any) -> Any:
        match name:
            case "colleague":
                return self._colleagues.get(typed)
            case "new_tags":
                return [checked_name(each) for each in names_in(typed) or [""]]
            case "old_tag":
                return self._tags[typed]
            case "day":
                if fault := snoozes.fault_in(until := snoozes.moment_on(typed)):
                    raise InvalidText(fault)
                return until
        return typed
