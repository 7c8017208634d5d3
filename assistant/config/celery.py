"""The Celery app. A task only says where to look: what is due, and by when, is in the database."""

import os
from typing import Any

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "assistant.config.settings")

app = Celery("comptoir", include=["assistant.harness.runtime.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # For every thread of a web process, not only this one.


@signals.setup_logging.connect
def keep_our_logging(**_: Any) -> None:
    """That this is connected is what stops Celery from replacing the handlers."""


@signals.worker_init.connect
def refuse_without_the_secrets(**_: Any) -> None:
    """For a worker that `celery` itself starts. It would log any other exception, and go on."""
    from assistant.management import shop_secrets  # noqa: PLC0415 - it needs the apps to be ready

    if refusal := shop_secrets.refusal_to_start():
        raise SystemExit(refusal)
