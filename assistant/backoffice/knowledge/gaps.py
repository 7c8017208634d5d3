"""What customers asked that the help did not answer."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.pages import PageAdmin, actor_of, require
from assistant.knowledge.help import gaps

LISTED_GROUPS = 100


class GapAdmin(PageAdmin):
    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """The questions are customers' words, so it takes the right to read conversations too."""
        return request.user.has_perms(["assistant.view_article", "assistant.view_conversation"])

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self.require_view(request)
        if request.method == "POST":
            require(request, "assistant.change_article")
            if group := gaps.group_with(request.POST.get("gap", "")):
                gaps.close_gaps(group.ids, actor=actor_of(request))
            return redirect(request.path)
        groups = gaps.gap_groups()[:LISTED_GROUPS]
        return self.page(
            request, "backoffice/knowledge/gaps.html", title=_("Unanswered questions"), groups=groups
        )

    def change_view(self, request: HttpRequest, *_args: Any, **_kwargs: Any) -> HttpResponse:
        raise Http404
