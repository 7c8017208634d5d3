import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils.translation import gettext as _

from assistant.harness.doctor import examine_models
from orders.actors import SYSTEM


class Command(BaseCommand):
    help = "Try the configured model, and its fallback, with a real tool call, and say what to fix."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, as_json: bool, **options: Any) -> None:
        findings = examine_models(actor=SYSTEM, timeout_seconds=settings.TURN_SECONDS)
        is_well = all(finding.ok for finding in findings)
        if as_json:
            self.stdout.write(json.dumps({"ok": is_well, "models": [asdict(each) for each in findings]}))
        else:
            for finding in findings:
                verdict = _("%(model)s works.") if finding.ok else _("%(model)s does not work.")
                self.stdout.write(f"{verdict % {'model': finding.model}} {finding.advice}")
                if finding.detail:
                    self.stdout.write(f"    {' '.join(finding.detail.split())}")
        if not is_well:
            raise CommandError(_("A model needs attention."))
