from celery import current_app
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils.translation import gettext as _


class CeleryCommand(BaseCommand):
    def run_celery(self, *arguments: str) -> None:
        if not settings.REDIS_URL:
            raise CommandError(_("REDIS_URL is not set. Without it, “comptoir serve” does this work itself."))
        raise SystemExit(current_app.start(["--quiet", *arguments]))
