from django.conf import settings

from assistant import live
from assistant.runtime.tasks import send_turns_to_workers
from assistant.runtime.threads import TurnThreads
from assistant.runtime.turns import warm_up


def start_runtime() -> None:
    """Called once by each web process."""
    if settings.REDIS_URL:
        send_turns_to_workers()
        live.start_subscriber()
    else:
        warm_up()
        TurnThreads(settings.TURN_THREADS).start()
