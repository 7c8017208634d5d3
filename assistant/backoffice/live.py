"""Keeps an open page up to date: it asks for itself again with its version, and mostly gets a 204."""

import hashlib
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from assistant.backoffice import presence


def version_of(*facts: object) -> str:
    """Pass whatever would change the page, and is cheaper to read than the page is to draw."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def is_poll(request: HttpRequest) -> bool:
    return "Shown-Version" in request.headers


def is_shown(request: HttpRequest, version: str) -> bool:
    return request.method == "GET" and request.headers.get("Shown-Version") == version


def no_news() -> HttpResponse:
    return HttpResponse(status=204)


@require_POST
def leave(request: HttpRequest, subject_id: UUID) -> HttpResponse:
    presence.leave(subject_id, staff_id=request.user.pk or 0)
    return no_news()
