from typing import Any

from assistant.management.celery_command import CeleryCommand


class Command(CeleryCommand):
    help = "Run Celery beat, which schedules the sweeper and the checkpoints. Production only."

    def handle(self, *args: Any, **options: Any) -> None:
        self.run_celery("beat")
