from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse

from assistant import broker
from assistant.models import Rules


def readyz(request: HttpRequest) -> HttpResponse:
    """Ready without Redis too: messages are still stored and answered, only more slowly."""
    try:
        parts = {"database": Rules.objects.exists()}
    except DatabaseError:
        parts = {"database": False}
    if settings.REDIS_URL:
        parts["redis"] = broker.is_up()
    status = "ok" if all(parts.values()) else "degraded" if parts["database"] else "down"
    return JsonResponse({"status": status, **parts}, status=200 if parts["database"] else 503)
