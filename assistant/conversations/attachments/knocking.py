"""Before it reads a body with files, the web process sends the request without it, to ask if it may."""

from django.http import HttpRequest

KNOCK = "comptoir.knock"  # In the ASGI scope, where no client can put it.
COME_IN = 204


def is_knock(request: HttpRequest) -> bool:
    return KNOCK in request.META.get("asgi.scope", {})
