from threading import Thread

from django.conf import settings

from assistant.conversations import triage
from assistant.harness.runtime.tasks import send_work_to_workers
from assistant.harness.runtime.threads import Threads
from assistant.harness.runtime.turns import warm_up
from assistant.plumbing import live


def start_runtime() -> None:
    """Called once by each web process."""
    if settings.REDIS_URL:
        send_work_to_workers()
        live.start_subscriber()
        Thread(target=triage.warm_up, name="warm-up", daemon=True).start()  # The inbox reads messages too.
    else:
        warm_up()
        Threads().start()
