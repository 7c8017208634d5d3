"""What is answered before Django's own checks run, and what is said when a request fails."""

import json
import logging
import re
import time
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import Resolver404, resolve, reverse
from django.utils import translation
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from assistant.api.monitoring import prometheus, readiness
from assistant.conversations.attachments.limits import SENDING_MEGABYTES
from assistant.plumbing import logs, metrics
from assistant.plumbing.limits import LimitReached
from orders.actions.customers import Erased
from orders.imports import limits as file_limits
from orders.imports import text_files
from orders.sql import release_connection

logger = logging.getLogger("assistant.requests")
View = Callable[[HttpRequest], HttpResponse]

_PROBES: dict[str, View] = {"/readyz": readiness.readyz, "/metrics": prometheus.report}
_UPLOAD_PERMISSIONS = {
    "admin:assistant_upload_add": "assistant.add_upload",
    "admin:assistant_article_import": "assistant.add_article",
    "admin:assistant_storedskill_upload": "assistant.change_rules",
    "admin:assistant_conversation_change": "assistant.reply_conversation",
    "admin:assistant_conversation_write": "assistant.reply_conversation",
    "admin:orders_voucher_label": "orders.settle_voucher",
}
ATTACHING_BYTES = SENDING_MEGABYTES * 1_000_000 + settings.DATA_UPLOAD_MAX_MEMORY_SIZE
_CONVERSATION_PATH = re.compile(r"/(?:chat|conversations?)/([0-9a-f-]{36})")


def probes(get_response: View) -> View:
    """Before the host check and the redirect to HTTPS, since a probe calls the process by its address."""
    return lambda request: _PROBES.get(request.path, get_response)(request)


def request_log(get_response: View) -> View:
    """Logs the route, never the address: that can hold a token, a voucher's code or a search."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started, named = time.monotonic(), _CONVERSATION_PATH.search(request.path)
        with logs.about(named and named[1]):
            response = get_response(request)
            if request.resolver_match:
                fields = {"status": response.status_code, "ms": round((time.monotonic() - started) * 1000)}
                logger.info("%s /%s", request.method, request.resolver_match.route, extra={"fields": fields})
        if response.status_code >= 500:
            metrics.count_error("web")
        return response

    return middleware


def is_upload(method: str | None, path: str) -> bool:
    """The routes whose body may be large. `_admit_upload` decides for whom, before any of it is read."""
    return method == "POST" and _view_at(path) in _UPLOAD_PERMISSIONS


def is_attaching(method: str | None, path: str) -> bool:
    """The routes for customers' files. `FileReceiver` admits the sender before it reads the body."""
    return method == "POST" and _view_at(path).endswith(":attach")


def _view_at(path: str) -> str:
    try:
        return resolve(path).view_name
    except Resolver404:
        return ""


def body_limit(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        size, limit = _body_bytes(request), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        has_attachments = size > limit and is_attaching(request.method, request.path)
        if size <= (ATTACHING_BYTES if has_attachments else limit):
            return get_response(request)
        # Without a declared length, the body has been cut at the usual limit.
        has_file = is_upload(request.method, request.path) and "Transfer-Encoding" not in request.headers
        if has_file and size <= file_limits.FILE_MEGABYTES * 1_000_000 + limit:
            return get_response(request)
        with translation.override(translation.get_language_from_request(request)):
            message = _("This request is too large: the limit is %(size)s KiB.") % {"size": limit // 1024}
            if has_file and request.path == reverse("admin:assistant_upload_add"):
                message = text_files.too_large()
            elif has_file or has_attachments:
                message = _("These files are over %(limit)s MB together. Send fewer at a time.") % {
                    "limit": file_limits.FILE_MEGABYTES if has_file else SENDING_MEGABYTES
                }
            return _refusal(request, message, 413)

    # Django calls it once the sign-in can be read, and before the CSRF check reads the body.
    middleware.process_view = _admit_upload  # type: ignore[attr-defined]
    return middleware


def _admit_upload(request: HttpRequest, *_view: object) -> HttpResponse | None:
    is_small = _body_bytes(request) <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if is_small or is_attaching(request.method, request.path):
        return None
    permission = _UPLOAD_PERMISSIONS[_view_at(request.path)]
    if not (request.user.is_staff and request.user.has_perm(permission)):
        return _refusal(request, _("Sign in as an administrator, then send the file again."), 403)
    release_connection()  # The file may take minutes to arrive.
    return None


def _body_bytes(request: HttpRequest) -> int:
    return int(request.META.get("CONTENT_LENGTH") or 0)


class PlainRefusals(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        try:
            b"text".decode(request.encoding or "utf-8", "replace")
        except (LookupError, UnicodeError):  # Django takes any codec, such as "hex", for a charset.
            request.encoding = "utf-8"

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """The API's errors are JSON even where none of its routes was reached."""
        is_page = response.get("Content-Type", "").startswith("text/html")
        if is_page and response.status_code in (404, 405) and request.path.startswith("/api/"):
            response.content = json.dumps({"detail": response.reason_phrase})
            response["Content-Type"], response["Content-Length"] = "application/json", len(response.content)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, LimitReached):
            return _refusal(request, str(error), 429, error.headers)
        if isinstance(error, Erased):
            return _refusal(request, _("This has been erased, so nothing was done."), 404)
        if isinstance(error, OperationalError | InterfaceError):
            logger.error("The database is not answering", exc_info=error)
            message = _("The service is unavailable for a moment. Please try again.")
            return _refusal(request, message, 503, {"Retry-After": "5"})
        return None


def _refusal(
    request: HttpRequest, message: str, status: int, headers: dict[str, str] | None = None
) -> HttpResponse:
    if "text/html" not in request.headers.get("Accept", ""):
        return JsonResponse({"detail": message}, status=status, headers=headers)
    # Without the request, since its context processors may need the database.
    context = {"message": message, "LANGUAGE_CODE": translation.get_language()}
    return HttpResponse(render_to_string("refusal.html", context), status=status, headers=headers)
