import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils.translation import gettext as _

from assistant.audit import export
from assistant.audit.checkpoints import Anchor, make_checkpoint, read_anchors
from assistant.audit.verification import BrokenLog, verify


class Command(BaseCommand):
    help = "Verify or export the audit log, or print a checkpoint to keep elsewhere."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        verifying = actions.add_parser("verify", help="exit with 1 and the first bad entry, if there is one")
        verifying.add_argument(
            "--checkpoints", type=Path, metavar="FILE", help="lines from `audit checkpoint`"
        )
        verifying.add_argument("--json", action="store_true", dest="as_json")
        exporting = actions.add_parser("export", help="write every entry to standard output")
        exporting.add_argument("--format", choices=["jsonl", "csv"], default="jsonl")
        actions.add_parser("checkpoint", help="cover every chain now, and print one line of JSON")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        if action == "verify":
            self._verify(options["checkpoints"], options["as_json"])
        elif action == "export":
            for line in export.as_csv() if options["format"] == "csv" else export.as_json_lines():
                self.stdout.write(line, ending="")
        elif anchor := make_checkpoint():
            self.stdout.write(json.dumps(vars(anchor)))
        else:
            raise CommandError(_("The audit log is empty, so there is nothing to cover yet."))

    def _verify(self, path: Path | None, as_json: bool) -> None:
        try:
            counts = vars(verify(_anchors(path) if path else []))
        except (BrokenLog, CommandError) as error:
            details = error.details if isinstance(error, BrokenLog) else {"problem": str(error)}
            self.stdout.write(json.dumps({"ok": False, **details}) if as_json else str(error))
            raise CommandError(_("The audit log was not verified.")) from None
        if not counts["entries"]:
            self.stderr.write(_("The audit log is empty. Check COMPTOIR_DATA_DIR, or DATABASE_URL."))
        summary = _(
            "The audit log verifies. Entries: %(entries)s, of which erased: %(erased)s. "
            "Checkpoints: %(checkpoints)s."
        )
        self.stdout.write(json.dumps({"ok": True, **counts}) if as_json else summary % counts)


def _anchors(path: Path) -> list[Anchor]:
    try:
        data = path.read_bytes()
        # PowerShell redirects as UTF-16, and JSON's own detection knows that.
        return read_anchors(data.decode(json.detect_encoding(data)).splitlines())
    except (OSError, ValueError) as error:
        raise CommandError(f"{path}: {error}") from None
