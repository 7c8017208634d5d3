from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse

from assistant.harness.runtime import pulse
from assistant.models import Rules
from assistant.plumbing import broker


def readyz(request: HttpRequest) -> HttpResponse:
    """Ready without Redis too, as long as workers sweep: messages are still answered, only more slowly."""
    try:
        parts = {"database": Rules.objects.exists(), "sweeper": pulse.is_alive()}
    except DatabaseError:
        parts = {"database": False}
    if settings.REDIS_URL:
        parts["redis"] = broker.is_up()
    if cause := _cause_of_failure(parts):
        return JsonResponse({"status": "down", **parts, "cause": cause}, status=503)
    return JsonResponse({"status": "ok" if all(parts.values()) else "degraded", **parts})


def _cause_of_failure(parts: dict[str, bool]) -> str:
    if not parts["database"]:
        return "The database is not answering."
    if parts["sweeper"]:
        return ""
    if "redis" not in parts:
        fix = "See this process's log."
    elif parts["redis"]:
        fix = "Check beat, and the worker of the periodic queue."
    else:
        fix = "Redis is down, and no worker of the turns queue stands in for it."
    return f"No sweeper has run in the last {pulse.SILENCE_SECONDS} seconds. {fix}"
