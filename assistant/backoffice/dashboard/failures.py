"""The conversations that failed: the customer's words, and the way to the trace and to the fix."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from assistant import audit
from assistant.backoffice.dashboard.forms import FailuresForm
from assistant.backoffice.pages import actor_of
from assistant.backoffice.paging import Page
from assistant.dashboard.conversations import PREFIX
from assistant.language.guided.transcript import MAKER
from assistant.models import Article, Entry, Event, Miss, Setback

_SETTINGS, _HELP = "assistant.change_rules", "assistant.change_article"


class Fix(NamedTuple):
    label: str
    url: str
    permission: str


@dataclass(frozen=True)
class Failed:
    setback: Setback
    question: Entry
    fixes: list[Fix]  # Those that the reader may make, the likeliest first.
    beyond_reach: Fix | None  # The likeliest, if it is not among them.

    @property
    def words(self) -> str:
        return _words_in(self.question)

    @property
    def conversation_id(self) -> str:
        return self.setback.chain_key.removeprefix(PREFIX)


def page_of_failures(request: HttpRequest, form: FailuresForm) -> Page:
    """It logs the reading: one entry, which names the conversations whose words are shown."""
    chosen = {name: value for name in ("cause", "topic") if (value := form.cleaned_data[name])}
    setbacks = Setback.objects.filter(at__range=form.period.moments, **chosen)
    page = Page.of(setbacks.order_by("-at", "-id"), request)
    ids = [entry_id for each in page.rows for entry_id in (each.question_id, each.reply_id)]
    entries = Entry.objects.select_related("payload").in_bulk(ids)
    slugs = {each.reply_id: _slug_cited_by(entries[each.reply_id]) for each in page.rows}
    articles = Article.objects.defer("body").in_bulk(set(slugs.values()), field_name="slug")
    rows = []
    for setback in page.rows:
        question, reply = entries[setback.question_id], entries[setback.reply_id]
        fixes = _fixes_for(setback, question, reply, articles.get(slugs[reply.pk]))
        if setback.cause == Setback.Cause.NOT_SOLVED and not question.is_erased:
            conversation = _url("assistant_conversation_change", setback.chain_key.removeprefix(PREFIX))
            fixes.append(Fix(_("Reply to the customer"), conversation, "assistant.reply_conversation"))
        allowed = [fix for fix in fixes if request.user.has_perm(fix.permission)]
        rows.append(
            Failed(setback, question, allowed, next((f for f in fixes[:1] if f not in allowed), None))
        )
    if read := sorted({row.conversation_id for row in rows if row.words}):
        audit.record_reading(
            Event.TRANSCRIPT_VIEWED, actor=actor_of(request), page="failures", conversations=read
        )
    return Page(rows, page.number, page.has_next)


def _words_in(question: Entry) -> str:
    """There are none if the customer only sent a file."""
    return question.text if question.event == Event.MESSAGE_RECEIVED and not question.is_erased else ""


def _slug_cited_by(reply: Entry) -> str:
    urls = (source["url"] for source in reply.content.get("sources", ()))
    return urlsplit(next(urls, "")).path.rstrip("/").rpartition("/")[2]


def _fixes_for(setback: Setback, question: Entry, reply: Entry, cited: Article | None) -> list[Fix]:
    asked = f"?asked={question.pk}" if _words_in(question) else ""
    write = Fix(_("Write a help article"), _url("assistant_article_add") + asked, "assistant.add_article")
    if cited:
        label = _("Edit the article “%(title)s”") % {"title": cited.title}
        return [
            Fix(label, _url("assistant_article_change", cited.pk) + asked, _HELP),
            write,
        ]
    if reply.actor_kind == "staff" and not setback.has_request:
        return []
    if setting := _setting_for(setback):
        return [setting]
    if reply.data.get("model") != MAKER or not asked:
        return [write]  # A language model reads no examples.
    teach = Fix(_("Teach this example"), _url("assistant_example_changelist") + asked + "#add", _HELP)
    return [teach, write] if setback.miss in (Miss.NOT_UNDERSTOOD, Miss.REPEATED) else [write, teach]


def _setting_for(setback: Setback) -> Fix | None:
    match setback.miss:
        case Miss.NO_ORDER:
            return Fix(
                _("Import the missing orders"), _url("assistant_upload_changelist"), "assistant.add_upload"
            )
        case Miss.NO_PRODUCT:
            return Fix(
                _("Import the missing products"), _url("assistant_upload_changelist"), "assistant.add_upload"
            )
        case Miss.SWITCHED_OFF:
            return Fix(
                _("Review the tools' permissions"),
                _url("assistant_rules_changelist") + "#advanced",
                _SETTINGS,
            )
        case Miss.TOOL_FAILED:
            return Fix(_("Check the connections"), _url("orders_connection_changelist"), _SETTINGS)
        case Miss.MODEL_FAILED:
            return Fix(_("Check the model"), _url("assistant_spending_changelist"), _SETTINGS)
        case "" if setback.has_request and setback.cause == Setback.Cause.NOT_SOLVED:
            return Fix(_("Review the shop's policy"), _url("assistant_rules_changelist"), _SETTINGS)
    return None


def _url(name: str, *ids: object) -> str:
    return reverse(f"admin:{name}", args=ids)
