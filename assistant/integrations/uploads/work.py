"""The jobs that read an upload, import it, and delete what it held."""

from dataclasses import asdict
from datetime import timedelta
from tempfile import TemporaryFile
from typing import Any

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from assistant.integrations.uploads import actions, skipped_rows, storage
from assistant.integrations.uploads.advice import FormAdvice
from assistant.models import Event, Upload, UploadChunk
from assistant.plumbing import jobs
from orders.actors import Actor
from orders.imports.advice import advised_by
from orders.imports.importer import import_stream
from orders.imports.options import Options
from orders.imports.products import importer as products
from orders.imports.products.report import ProductReport
from orders.imports.report import Report

SKIPPED_ROWS_SHOWN = 10
DOUBTFUL_ORDERS_SHOWN = 20
WARNINGS_SHOWN = 50
MOST_ATTEMPTS = 4

State, Kind = Upload.State, UploadChunk.Kind


class _Withdrawn(Exception):
    """The upload was discarded while it was being read."""


@transaction.atomic
def _fail(subject: str, error: str) -> None:
    upload = Upload.objects.get(pk=subject)
    was_importing = upload.state == State.IMPORTING
    if actions.move(upload, [State.CHECKING, State.IMPORTING], State.FAILED, failure=error):
        actions.forget_contents(upload)
        if was_importing:
            actions.record(upload, Event.IMPORT_FAILED)


@jobs.job(actions.PREVIEW, most_attempts=MOST_ATTEMPTS, on_give_up=_fail)
def preview(subject: str) -> None:
    if upload := Upload.objects.filter(pk=subject, state=State.CHECKING).first():
        try:
            results = _read(upload)
        except _Withdrawn:
            return
        actions.move(upload, [State.CHECKING], State.READY, **results)
        if upload.state == State.DISCARDED:  # At the last moment, and its skipped rows were stored since.
            actions.forget_contents(upload)


@jobs.job(actions.IMPORT, most_attempts=MOST_ATTEMPTS, on_give_up=_fail)
def run_import(subject: str) -> None:
    """After an interruption it starts again from the top, and finds the first orders unchanged."""
    if upload := Upload.objects.filter(pk=subject, state=State.IMPORTING).first():
        results = _read(upload)
        with transaction.atomic():
            if actions.move(upload, [State.IMPORTING], State.IMPORTED, **results):
                storage.delete(upload, Kind.ORDERS)
                actions.record(upload, Event.IMPORT_FINISHED)


@jobs.job(actions.FORGET)
@transaction.atomic
def forget(subject: str) -> timedelta | None:
    upload = Upload.objects.get(pk=subject)
    actions.discard(upload)
    if upload.state == State.IMPORTING:
        return timedelta(hours=1)
    actions.forget_contents(upload)
    return None


def _read(upload: Upload) -> dict[str, Any]:
    """A dry run unless the import has been asked for. Gives the upload's new fields."""

    def show_progress(report: Report | ProductReport) -> None:
        if not Upload.objects.filter(pk=upload.pk, state=upload.state).update(rows_done=report.rows_done):
            raise _Withdrawn

    advice = FormAdvice()
    with translation.override(upload.language), advised_by(advice):
        with TemporaryFile() as file:
            file.writelines(storage.read(upload, Kind.ORDERS))
            if file.tell() != upload.size_bytes:  # Part of a file would pass for a whole one.
                raise jobs.GiveUp(_("The file is no longer stored. Upload it again."))
            options, dry_run = _options(upload), upload.state != State.IMPORTING
            terms: dict[str, Any] = {
                "actor": Actor("staff", upload.staff_id),
                "source": upload.source,
                "dry_run": dry_run,
                "options": options,
                "on_progress": show_progress,
            }
            report: Report | ProductReport
            if products.holds_products(file, options):
                report = products.import_stream(file, **terms)
            else:
                report = import_stream(file, **terms)
        with TemporaryFile() as file:
            skipped_rows.write_csv(report.skipped, file, of_products=isinstance(report, ProductReport))
            storage.write(upload, Kind.SKIPPED_ROWS, file)
    if isinstance(report, ProductReport):
        counts, particular = (report.products, report.variants), _of_products(report)
    else:
        counts, particular = (report.orders, report.lines), _of_orders(report)
    return {
        "findings": _findings(report, advice) | particular,
        "holds_products": isinstance(report, ProductReport),
        "orders": counts[0],
        "lines": counts[1],
        "skipped_rows": len(report.skipped),
        "rows": report.rows_done,
    }


def _options(upload: Upload) -> Options:
    said = upload.options | {"positions": _by_place(upload.options.get("positions", {}))}
    if upload.state == State.IMPORTING:  # The mapping that was previewed, whatever has been remembered since.
        seen = upload.findings.get("remembered", {})
        said["remembered"] = {digest: _by_place(columns) for digest, columns in seen.items()}
    return Options(**said, received_at=upload.uploaded_at)


def _by_place(columns: dict[str, str]) -> dict[int, str]:
    return {int(index): column for index, column in columns.items()}


def _of_products(report: ProductReport) -> dict[str, Any]:
    first = [
        {"title": each.title, "variants": len(each.variants), "first": asdict(each.variants[0])}
        for each in report.first_products
    ]
    return {"first_products": first}


def _of_orders(report: Report) -> dict[str, Any]:
    return {
        "totals": sorted(report.cents_by_currency.items()),
        "first_orders": [
            asdict(each) | {"ordered_on": each.ordered_on.isoformat()} for each in report.first_orders
        ],
        "counts": report.counts,
        "doubtful": list(map(asdict, report.doubtful[:DOUBTFUL_ORDERS_SHOWN])),
        "doubtful_orders": len(report.doubtful),
        "unknown_statuses": list(report.unknown_statuses.values()),
        "remembered": report.remembered,
    }


def _findings(report: Report | ProductReport, advice: FormAdvice) -> dict[str, Any]:
    return {
        "format": report.format,
        "error": report.error,
        "warnings": report.warnings[:WARNINGS_SHOWN],
        "skipped": list(map(asdict, report.skipped[:SKIPPED_ROWS_SHOWN])),
        "columns": list(map(asdict, report.columns)),
        "controls": sorted(advice.controls),
    }
