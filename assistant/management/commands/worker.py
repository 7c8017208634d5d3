from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils.translation import gettext as _

from assistant.management.celery_command import CeleryCommand

# With hundreds of turns sharing a few connections, a wait is a queue and not an outage.
CONNECTION_WAIT_SECONDS = 30


class Command(CeleryCommand):
    help = "Run a Celery worker, on threads. Production only."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queues", default=",".join(settings.QUEUES), help="default: %(default)s")

    def handle(self, *args: Any, queues: str, **options: Any) -> None:
        if unknown := set(queues.split(",")) - set(settings.QUEUES):
            message = _("There is no queue %(name)s. The queues are: %(queues)s.")
            raise CommandError(message % {"name": min(unknown), "queues": ", ".join(settings.QUEUES)})
        if pool := getattr(connection, "pool", None):
            pool.timeout = CONNECTION_WAIT_SECONDS
        self.run_celery("worker", "--queues", queues, "--without-gossip", "--without-mingle")
