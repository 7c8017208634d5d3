"""The page on which supervisors rename and delete tags. Agents make them as they tag."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from assistant import audit
from assistant.backoffice.edits.stock import GuardedAdmin
from assistant.backoffice.pages import actor_of
from assistant.conversations.tags import checked_name, delete_tag, find_tags, save_tag
from assistant.models import Conversation, Entry, Event, Tag
from assistant.plumbing.typed_text import InvalidText


class TagForm(forms.ModelForm):
    class Meta:
        model = Tag
        fields = ["name"]
        help_texts = {"name": _("The new name shows on every conversation that has this tag.")}

    def clean_name(self) -> str:
        try:
            name = checked_name(self.cleaned_data["name"])
        except InvalidText as error:
            raise forms.ValidationError(str(error)) from error
        if find_tags([name]) - {self.instance}:
            raise forms.ValidationError(gettext("Another tag already has this name."))
        return name


class TagAdmin(GuardedAdmin):
    form = TagForm
    list_display = ["name", "conversations_link"]
    list_per_page = Tag.MAX_COUNT

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def lock(self) -> None:
        audit.lock_chain(audit.SHOP_CHAIN)

    def history_of(self, ids: list[int]) -> QuerySet[Entry]:
        return Entry.objects.filter(chain=audit.SHOP_CHAIN, event=Event.TAG_SAVED, data__tag__in=ids)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        made = _("A tag is made by typing it on a conversation.")
        return super().changelist_view(request, {"title": _("Tags"), "subtitle": made})

    @admin.display(description=_("conversations"))
    def conversations_link(self, tag: Tag) -> str:
        address = f"{reverse('admin:assistant_conversation_changelist')}?tab=all&tag={tag.pk}"
        return format_html('<a href="{}">{}</a>', address, _("See its conversations"))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list each link to a conversation, as if the conversations went too."""
        links, lines = Conversation.tags.through.objects, []
        for tag in objs:
            count = links.filter(tag=tag).count()
            line = ngettext(
                "The tag “%(name)s”. It comes off %(count)s conversation, which stays.",
                "The tag “%(name)s”. It comes off %(count)s conversations, which stay.",
                count,
            )
            lines.append(line % {"name": tag, "count": count})
        return lines, {self.opts.verbose_name_plural: len(lines)}, set(), []

    def save_model(self, request: HttpRequest, obj: Tag, form: Any, change: bool) -> None:
        save_tag(obj, actor=actor_of(request))

    def delete_model(self, request: HttpRequest, obj: Tag) -> None:
        delete_tag(obj, actor=actor_of(request))
