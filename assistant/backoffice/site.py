"""The admin itself: its first page, its sign-in, and the banners above every page."""

from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.contenttypes.views import shortcut
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver, path, reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from assistant.backoffice import live, menu, work
from assistant.backoffice.checklist import checklist
from assistant.backoffice.edits.deleted import keeping_what_was_typed
from assistant.backoffice.model_trouble import recent_trouble
from assistant.backoffice.stock_wording import with_whole_titles
from assistant.backoffice.two_factor import account, signing_in
from assistant.harness.doctor import advice_for
from assistant.harness.spending import with_rejected_keys
from assistant.language.llm.types import Failure
from assistant.models import Autonomy, Conversation, Job, Mail, Rules, ServerTool
from assistant.plumbing.outbox import SEND

SLOW_MAIL = timedelta(minutes=15)
_TOOL_SERVERS = "admin:assistant_toolserver_changelist"


class BackofficeSite(admin.AdminSite):
    site_header = site_title = "Comptoir"
    index_title = _("Today")
    app_index_template = "backoffice/app_index.html"

    def get_urls(self) -> list[URLPattern | URLResolver]:
        on_site = self.admin_view(_view_on_site)
        return [
            path("login/second-step/", signing_in.second_step, name="second_step"),
            path("two-factor/", self.admin_view(account.own_page), name="two_factor"),
            path("work/", self.admin_view(work.bar), name="work"),
            path("leave/<uuid:subject_id>/", self.admin_view(live.leave), name="leave"),
            path("r/<path:content_type_id>/<path:object_id>/", on_site, name="view_on_site"),
            *(each for each in super().get_urls() if getattr(each, "name", "") != "view_on_site"),
        ]

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        return super().admin_view(keeping_what_was_typed(with_whole_titles(view)), cacheable)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        # Both are functions, which the template calls only if it draws them.
        ours = {"banners": partial(_banners, request), "work_bar": partial(work.bar_context, request)}
        return super().each_context(request) | (ours if self.has_permission(request) else {})

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        counts, trouble = work.all_counts(), recent_trouble()
        version = live.version_of(counts, trouble)
        if live.is_shown(request, version):
            return live.no_news()
        steps = request.user.has_perm("assistant.change_rules") and checklist()
        context = {**counts, "trouble": trouble, "version": version, "checklist": steps}
        return super().index(request, context | (extra_context or {}))

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        context = {"title": _("Log in"), "subtitle": None, "app_path": request.get_full_path()}
        context = self.each_context(request) | context | (extra_context or {})
        return signing_in.PasswordStep.as_view(extra_context=context)(request)  # type: ignore[return-value]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        apps = super().get_app_list(request, app_label)
        for listed in (each for app in apps for each in app["models"] if each["model"] is Conversation):
            listed["name"] = _("Inbox")
        return apps if app_label else menu.by_job(apps)


def _view_on_site(request: HttpRequest, **row: str) -> HttpResponse:
    """Django's own would give any staff an unpublished article's address. Only help has such addresses."""
    if not request.user.has_perm("assistant.view_article"):
        raise PermissionDenied
    return shortcut(request, **row)


def _banners(request: HttpRequest) -> list[str]:
    """What all staff should know at once, since it sends them work."""
    banners = [
        f"{each.model.name} · {advice_for(Failure.KEY_REJECTED, each)}" for each in with_rejected_keys()
    ]
    if not settings.DEMO and _owed_receipts().exists():
        late = _("Withdrawal receipts are not going out. An administrator should see the outbox.")
        banners.append(str(late))
    changed_tools = ServerTool.objects.filter(needs_review=True)
    if request.user.has_perm("assistant.change_rules") and changed_tools.exists():
        news, address = _("A server has changed one of its tools, which is now off."), reverse(_TOOL_SERVERS)
        banners.append(format_html('{} <a href="{}">{}</a>', news, address, _("Review it")))
    rules = Rules.current()
    return banners if rules.autonomy == Autonomy.NORMAL else [*banners, rules.get_autonomy_display()]


def _owed_receipts() -> QuerySet[Mail]:
    """Withdrawal receipts that are late. Those given up on, as for a mistyped address, raise no alert."""
    unsent = Mail.objects.filter(
        kind=Mail.Kind.RECEIPT, sent_at=None, queued_at__lt=timezone.now() - SLOW_MAIL
    )
    return unsent if Job.objects.filter(kind=SEND).exclude(due_at=None).exists() else unsent.none()
