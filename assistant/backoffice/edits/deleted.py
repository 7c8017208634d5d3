"""Gives back what was typed in a form whose subject was deleted meanwhile."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.http import Http404, HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from assistant.backoffice.edits.guard import Version


def keeping_what_was_typed(view: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(view)
    def wrapper(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            return view(request, *args, **kwargs)
        except Http404:
            if not (opened := Version.sent_with(request)):
                raise
        # A version's fields never include a secret. "on" is a ticked box.
        texts = [text for name in opened.fields if (text := request.POST.get(name, "")) not in ("", "on")]
        context = admin.site.each_context(request) | {"title": _("Nothing was saved"), "texts": texts}
        return TemplateResponse(request, "backoffice/edits/deleted.html", context, status=409)

    return wrapper
