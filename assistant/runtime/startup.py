from django.conf import settings

from assistant import live
from assistant.runtime.tasks import send_work_to_workers
from assistant.runtime.threads import Threads
from assistant.runtime.turns import warm_up


def start_runtime() -> None:
    """Called once by each web process."""
    if settings.REDIS_URL:
        send_work_to_workers()
        live.start_subscriber()
    else:
        warm_up()
        Threads().start()
