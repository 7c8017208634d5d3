"""What is answered before Django's own checks run."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import translation
from django.utils.translation import gettext as _

View = Callable[[HttpRequest], HttpResponse]


def health(get_response: View) -> View:
    """Before the host check, since a probe calls the process by its address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        return JsonResponse({"status": "ok"}) if request.path == "/healthz" else get_response(request)

    return middleware


def body_limit(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if int(request.META.get("CONTENT_LENGTH") or 0) <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return get_response(request)
        with translation.override(translation.get_language_from_request(request)):
            message = _("This request is too large: the limit is %(size)s KiB.")
        detail = message % {"size": settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 1024}
        return JsonResponse({"detail": detail}, status=413)

    return middleware
