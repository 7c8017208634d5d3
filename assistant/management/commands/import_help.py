import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils.translation import gettext as _

from assistant.knowledge.help.importing import Importer
from assistant.knowledge.help.vectors import embed_now
from orders.actors import SYSTEM

SKIPPED_SHOWN = 50


class Command(BaseCommand):
    help = "Load help articles: Markdown, HTML, PDF, text, CSV or JSON Lines. Running it again updates them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file or a folder")
        parser.add_argument(
            "--replace",
            action="append",
            default=[],
            metavar="ID",
            help="take this article from its file, even if it was edited or deleted; may be repeated",
        )
        parser.add_argument("--replace-all", action="store_true", help="do so for every article")
        parser.add_argument("--json", action="store_true", dest="as_json", help="print one JSON value")

    def handle(self, *args: Any, paths: list[Path], as_json: bool, **options: Any) -> None:
        importer = Importer(actor=SYSTEM, replaces=options["replace"], replaces_all=options["replace_all"])
        for path in paths:
            importer.add_path(path)
        report = importer.report
        if not report.articles:
            causes = "\n".join([_("No article was imported."), *map(str, report.skipped[:SKIPPED_SHOWN])])
            if as_json:
                self.stdout.write(json.dumps(report.as_json() | {"error": causes}))
            raise CommandError(causes)
        if warning := embed_now():
            report.warnings.append(warning)
        if as_json:
            self.stdout.write(json.dumps(report.as_json()))
            return
        self.stdout.write(str(report))
        for skipped in report.skipped[:SKIPPED_SHOWN]:
            self.stderr.write(_("Skipped %(what)s") % {"what": skipped})
        if len(report.skipped) > SKIPPED_SHOWN:
            self.stderr.write(_("More were skipped: --json lists them all."))
        for warning in report.warnings:
            self.stderr.write(warning)
