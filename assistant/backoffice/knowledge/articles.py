"""The help articles: their list and editor, importing files, and trying a search."""

from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import TooManyFilesSent
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from assistant import audit
from assistant.backoffice.edits.stock import GuardedAdmin
from assistant.backoffice.knowledge.article_forms import ArticleForm, HelpFilesForm, SearchForm
from assistant.backoffice.knowledge.asked import message_asked
from assistant.backoffice.knowledge.search_status import search_status
from assistant.backoffice.pages import actor_of, require
from assistant.knowledge.help import articles, gaps, graph
from assistant.knowledge.help.importing import Importer
from assistant.knowledge.help.search import search
from assistant.knowledge.help.stamps import HELP_CHAIN
from assistant.language.guided.language import detect
from assistant.models import Article, Entry, Event
from orders.dates import written_date

SHOWN_CANDIDATES = 8
SHOWN_SKIPPED = 100


class ArticleAdmin(GuardedAdmin):
    form = ArticleForm
    list_display = ["title", "language", "is_published", "day"]
    list_filter = ["language", "is_published"]
    search_fields = ["title", "key", "body"]
    ordering = ["title"]
    change_list_template = "backoffice/knowledge/articles.html"
    change_form_template = "backoffice/knowledge/article.html"
    routes = {"import": "import/", "search": "search/"}

    def lock(self) -> None:
        audit.lock_chain(HELP_CHAIN)

    def history_of(self, ids: list[int]) -> QuerySet[Entry]:
        return Entry.objects.filter(chain=HELP_CHAIN, event=Event.ARTICLE_SAVED, data__article__in=ids)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return ["title", "body", "language", "is_published", *(["key"] if obj else ["gap"])]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["key"] if obj else []

    @admin.display(description=_("updated"), ordering="changed_at")
    def day(self, article: Article) -> str:
        return written_date(article.changed_at)

    def view_on_site(self, obj: Article) -> str | None:
        return obj.get_absolute_url() if obj.is_published else None

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Help articles"), "search_status": search_status})

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        context["title"] = _("Help article")
        if article := context["original"]:
            context["links"] = graph.describe(article)
        if asked := message_asked(request):
            context["questions"] = [asked.text]
        elif not article and (group := _questions(request)):
            context["questions"] = group.wordings
        return super().render_change_form(request, context, *args, **kwargs)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """The question is not offered as the title: titles are public, and customers sign their questions."""
        asked = message_asked(request)
        if group := gaps.group_asked_in(asked) if asked else _questions(request):
            return {"language": group.language, "gap": group.ids[0]}
        return {"language": (asked and detect(asked.text)) or get_language()}

    def save_model(self, request: HttpRequest, obj: Article, form: Any, change: bool) -> None:
        actor, group = actor_of(request), gaps.group_with(str(form.cleaned_data.get("gap")))
        articles.save_article(obj, form.document, is_published=obj.is_published, actor=actor)
        kind = ContentType.objects.get_for_model(obj)
        history = LogEntry.objects.filter(content_type=kind, object_id=obj.pk)
        history.update(object_repr=obj.title[:200])  # Django would keep each earlier title for good.
        if group and obj.is_published:
            gaps.close_gaps(group.ids, actor=actor)

    def delete_model(self, request: HttpRequest, obj: Article) -> None:
        articles.delete_article(obj, actor=actor_of(request))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list each passage, link and vector, too."""
        return [str(each) for each in objs], {self.opts.verbose_name_plural: len(objs)}, set(), []

    @method_decorator(csrf_exempt)
    def import_view(self, request: HttpRequest) -> HttpResponse:
        """The CSRF check comes second, since it would meet too many files with a bare 400."""
        try:
            request.FILES  # noqa: B018 - reads the body
        except TooManyFilesSent:
            message = _("Nothing was imported: send at most %(limit)s files at a time.")
            messages.error(request, message % {"limit": settings.DATA_UPLOAD_MAX_NUMBER_FILES})
            return redirect(request.path)
        return csrf_protect(self._import_files)(request)

    def _import_files(self, request: HttpRequest) -> HttpResponse:
        require(request, "assistant.add_article")
        require(request, "assistant.change_article")
        form = HelpFilesForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
        importer = Importer(actor=actor_of(request), replaces_all=bool(form["replaces_all"].data))
        if form.is_valid():
            for file in form.cleaned_data["documents"]:
                importer.add_file(file.name, file.read())
            if importer.report.articles:
                messages.success(request, str(importer.report))
        return self.page(
            request,
            "backoffice/knowledge/help_files.html",
            title=_("Import files"),
            form=form if form.errors else HelpFilesForm(),  # The box must be ticked for each sending.
            skipped=importer.report.skipped[:SHOWN_SKIPPED],
            skipped_count=len(importer.report.skipped),
            warnings=importer.report.warnings,
        )

    def search_view(self, request: HttpRequest) -> HttpResponse:
        require(request, "assistant.view_article")
        group = _questions(request)
        asked = {"query": group.wordings[0]} if group else request.GET or None
        form = SearchForm(asked, may_see_orders=request.user.has_perm("orders.view_order"))
        context: dict[str, Any] = {"form": form, "search_status": search_status}
        if form.is_valid():
            found = search(form.cleaned_data["query"], language=get_language(), background=form.background)
            quoted = found.passages
            others = [each for each in found.ranked if each.passage not in quoted]
            context |= {
                "found": found,
                "quoted": [each for passage in quoted for each in found.ranked if each.passage == passage],
                "others": others[: SHOWN_CANDIDATES - len(quoted)],
            }
        return self.page(request, "backoffice/knowledge/help_search.html", title=_("Try a search"), **context)


def _questions(request: HttpRequest) -> gaps.Group | None:
    """The unanswered questions that `?gap=` names. It is a number, to keep customers' words out of URLs."""
    may_read = request.user.has_perm("assistant.view_conversation")
    return gaps.group_with(request.GET.get("gap", "")) if may_read else None
