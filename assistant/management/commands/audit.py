import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any, NoReturn

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, transaction
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from assistant.audit import export, losses, sealing_key, verdicts
from assistant.audit.checkpoints import Anchor, make_checkpoint, read_anchors
from assistant.audit.finding import DECISIONS, Filters
from assistant.audit.finding.text_matching import words_in
from assistant.audit.trail import last_entry_id
from assistant.audit.verification import BrokenLog
from assistant.backoffice.audit_log.form import FilterForm
from assistant.management import shop_secrets
from assistant.management.other_processes import refuse_while_running
from assistant.plumbing.secret_files import AUDIT_KEY
from orders.actors import SYSTEM

FILTERS = {
    "search": ("TEXT", "an e-mail, name, order number, voucher code, request or conversation id, or words"),
    "customer": ("EMAIL", "or their name"),
    "actor": ("WHO", "customer, assistant, system, staff, or staff:LOGIN"),
    "event": ("EVENT", "such as voucher.issued"),
    "tool": ("NAME", "such as lookup_order"),
    "decision": ("NAME", ", ".join(DECISIONS)),
    "min_amount": ("AMOUNT", "of a request or a voucher, such as 200.01"),
    "max_amount": ("AMOUNT", "included"),
    "since": ("YYYY-MM-DD", "in the shop's time zone"),
    "until": ("YYYY-MM-DD", "included"),
    "token": ("ID", "of an MCP token"),
    "chain": ("KEY", "such as order:12"),
}


class Command(BaseCommand):
    help = "Verify or export the audit log, print a checkpoint to keep elsewhere, or record a lost key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        verifying = actions.add_parser("verify", help="exit with 1 and the first bad entry, if there is one")
        verifying.add_argument(
            "--checkpoints", type=Path, metavar="FILE", help="lines from `audit checkpoint`"
        )
        verifying.add_argument("--json", action="store_true", dest="as_json")
        exporting = actions.add_parser("export", help="write every entry, or some, to standard output")
        exporting.add_argument("--format", choices=["jsonl", "csv", "excel"], default="jsonl")
        for name, (metavar, meaning) in FILTERS.items():
            kind = int if name == "token" else str
            exporting.add_argument(_flag(name), type=kind, metavar=metavar, help=meaning)
        actions.add_parser("checkpoint", help="cover every chain now, and print one line of JSON")
        losing = actions.add_parser("key-lost", help="record the loss of the audit key, and take another")
        losing.add_argument("--yes", action="store_true", help="without it, only say what would follow")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        if action == "verify":
            self._verify(options["checkpoints"], options["as_json"])
        elif action == "export":
            self._export(_filters(options), options["format"])
        elif action == "key-lost":
            self._declare_key_lost(is_confirmed=options["yes"])
        elif anchor := make_checkpoint():
            self.stdout.write(json.dumps(vars(anchor)))
        else:
            raise CommandError(_("The audit log is empty, so there is nothing to cover yet."))

    def _verify(self, path: Path | None, as_json: bool) -> None:
        try:
            # Without a fingerprint, a log whose every entry was edited looks the same: that is reported.
            key_fault = shop_secrets.audit_key_fault()
            if key_fault and (sealing_key.stored_fingerprint() or not settings.AUDIT_KEY):
                raise CommandError(key_fault)
            shop_secrets.make_if_missing(AUDIT_KEY)
            result = verdicts.examine("command", anchors=_anchors(path) if path else [])
        except (CommandError, DatabaseError) as error:
            self._fail({"problem": str(error)}, str(error), as_json)
        # A result cannot be deleted, and a database must stay empty for a shop to be moved into it.
        if not result.is_intact or result.findings["entries"]:
            try:
                with transaction.atomic():
                    result.save()
            except DatabaseError as error:
                self.stderr.write(_("This result could not be recorded: %(cause)s") % {"cause": error})
        if not result.is_intact:
            fault = BrokenLog(**result.findings)
            self._fail(fault.details, str(fault), as_json)
        counts = result.findings
        if not counts["entries"]:
            self.stderr.write(_("The audit log is empty. Check COMPTOIR_DATA_DIR, or DATABASE_URL."))
        self.stdout.write(json.dumps({"ok": True, **counts}) if as_json else losses.summary(counts))

    def _declare_key_lost(self, *, is_confirmed: bool) -> None:
        if sealing_key.is_our_key():
            raise CommandError(_("The audit key is not lost: it is the log's own. Nothing was changed."))
        if sealing_key.loss_of_our_key():
            raise CommandError(shop_secrets.audit_key_fault())
        cost = _(
            "Under a new key, nothing proves that the entries so far were not changed, and every "
            "verification says so. Imports no longer recognise the addresses of customers erased so far."
        )
        if not is_confirmed:
            warning = _("This cannot be undone. If no backup has the key, add --yes.")
            raise CommandError(f"{cost} {warning}")
        refuse_while_running()  # Running processes would go on sealing with the lost key.
        call_command("migrate", verbosity=0, interactive=False)  # By itself, it refuses without the key.
        shop_secrets.make_if_missing(AUDIT_KEY)
        losses.record_loss()
        done = _("The loss is recorded. Keep a copy of the new key, which is in %(place)s.")
        self.stdout.write(f"{done % {'place': shop_secrets.place_of(AUDIT_KEY)}} {cost}")
        self._verify(None, as_json=False)

    def _fail(self, details: dict[str, Any], in_words: str, as_json: bool) -> NoReturn:
        self.stdout.write(json.dumps({"ok": False, **details}) if as_json else in_words)
        raise CommandError(_("The audit log was not verified.")) from None

    def _export(self, filters: Filters, file_format: str) -> None:
        found = export.batches(filters, last_entry_id())
        if cause := _try_to_record(filters, file_format):
            self.stderr.write(_("This export could not be recorded: %(cause)s") % {"cause": cause})
        if file_format == "excel":
            pieces = export.as_spreadsheet(found, get_language())
        else:
            pieces = export.as_csv(found) if file_format == "csv" else export.as_json_lines(found)
        for piece in pieces:
            self.stdout.write(piece, ending="")


def _try_to_record(filters: Filters, file_format: str) -> str:
    """Gives the cause if it fails, since a replica or a damaged log must still be exported."""
    try:
        if key_fault := shop_secrets.audit_key_fault():
            return key_fault
        shop_secrets.make_if_missing(AUDIT_KEY)
        with transaction.atomic():
            export.record_export(filters, file_format, actor=SYSTEM)
    except DatabaseError as error:
        return str(error)
    return ""


def _filters(options: dict[str, Any]) -> Filters:
    given = {name: str(options[name]) for name in FILTERS if options.get(name) is not None}
    if blank := [name for name, value in given.items() if not words_in(value)]:  # Or all would be exported.
        raise CommandError(_("%(flag)s needs a value.") % {"flag": _flag(blank[0])})
    form = FilterForm({"q": given.pop("search", ""), "readings": "on", **given})
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise CommandError(f"{_flag('search' if name == 'q' else name)}: {errors[0]}")
    return form.filters


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _anchors(path: Path) -> list[Anchor]:
    try:
        data = path.read_bytes()
        # PowerShell redirects as UTF-16, and JSON's own detection knows that.
        return read_anchors(data.decode(json.detect_encoding(data)).splitlines())
    except (OSError, ValueError) as error:
        raise CommandError(f"{path}: {error}") from None
