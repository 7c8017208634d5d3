"""Writes one person's data to a file, a row at a time: as one JSON value, or as a ZIP with their files."""

import json
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.core.serializers.json import DjangoJSONEncoder
from django.http import FileResponse
from django.utils import timezone

from assistant import Json, audit
from assistant.customers.presentation.attachments import FILE_EVENTS, AttachedFile, files_in
from assistant.customers.rights.holdings import Holdings
from assistant.customers.rights.purposes import about_the_data
from assistant.customers.rights.sections import sections
from assistant.models import Attachment, Event, Rules
from orders.actors import Actor
from orders.models import LabelFile
from orders.sql import release_connection

FORMAT = 1
HIDDEN = "[hidden]"


@dataclass(frozen=True)
class Export:
    holdings: Holdings
    actor: Actor

    @property
    def is_complete(self) -> bool:
        """Internal notes and the assistant's workings may name others, so staff read them first."""
        return self.actor.kind != "customer"

    def as_json(self) -> Iterator[str]:
        """With the files in base64."""
        self._record("json")
        files = (about | {"base64": b64encode(data).decode()} for about, data in self._files())
        return self._document(files)

    def as_download(self, *, is_zip: bool) -> FileResponse:
        """Made whole first, in a file with no name, so that a slow reader holds no connection."""
        file = TemporaryFile()  # noqa: SIM115 - the response closes it
        if is_zip:
            self._write_zip(file)
        else:
            file.writelines(piece.encode() for piece in self.as_json())
        file.seek(0)
        release_connection()
        name = f"data-{timezone.localdate()}.{'zip' if is_zip else 'json'}"
        headers = {"Cache-Control": "private, no-store"}
        return FileResponse(file, as_attachment=True, filename=name, headers=headers)

    def _write_zip(self, target: IO[bytes]) -> None:
        self._record("zip")
        with ZipFile(target, "w", ZIP_DEFLATED) as archive:
            listed = []
            for about, data in self._files():
                folder = "taken-back" if about["is_taken_back"] else "files"
                extension = "jpg" if about["kind"] == Attachment.Kind.PHOTO else "pdf"
                path = f"{folder}/{about['id']}.{extension}"  # Never the sender's name for it.
                archive.writestr(path, data, ZIP_STORED)
                listed.append(about | {"path": path})
            with archive.open("data.json", "w", force_zip64=True) as document:
                document.writelines(piece.encode() for piece in self._document(iter(listed)))

    def _files(self) -> Iterator[tuple[Json, bytes]]:
        entries = self.holdings.entries.filter(event__in=FILE_EVENTS).select_related("payload")
        # One that staff took back may well be someone else's, so only they get it, set apart.
        held = (
            Attachment.objects.all() if self.is_complete else Attachment.objects.filter(is_taken_back=False)
        )
        for file in files_in(entries.order_by("pk")):
            for data, is_taken_back in held.filter(pk=file.id).values_list("data", "is_taken_back"):
                yield _about(file, is_taken_back=is_taken_back), bytes(data)
        for voucher in self.holdings.vouchers.exclude(label_ending="").order_by("pk"):
            if label := LabelFile.objects.filter(voucher=voucher).first():
                yield _about(AttachedFile.of_label(voucher, len(label.data))), bytes(label.data)

    def _document(self, files: Iterator[Json]) -> Iterator[str]:
        parts = {
            "format": FORMAT,
            "exported_at": timezone.now(),
            "about": about_the_data(Rules.current()),
            **sections(self.holdings, is_complete=self.is_complete),
            "files": files,
        }
        # Whoever has a store credit's code can spend it, and a notice or a tool's result may quote one.
        credits = self.holdings.vouchers.exclude(credit_code="").values_list(
            "credit_code", "remainders__code"
        )
        codes = {code for pair in credits for code in pair if code}
        for piece in _as_object(parts):
            for code in codes:
                piece = piece.replace(code, HIDDEN)
            yield piece

    def _record(self, kind: str) -> None:
        """Before anything is handed over."""
        customer_id = self.holdings.customer.pk if self.holdings.customer else None
        audit.record(
            audit.customer_chain(customer_id) if customer_id else audit.SHOP_CHAIN,
            Event.CUSTOMER_EXPORTED,
            actor=self.actor,
            customer_id=customer_id,
            data={"format": kind, "is_complete": self.is_complete},
        )


def _about(file: AttachedFile, *, is_taken_back: bool = False) -> Json:
    names = ("id", "kind", "name", "at", "size_bytes", "sender")
    return {name: getattr(file, name) for name in names} | {"is_taken_back": is_taken_back}


def _as_object(parts: dict[str, Any]) -> Iterator[str]:
    for place, (name, part) in enumerate(parts.items()):
        yield f'{"," if place else "{"}\n  "{name}": '
        if isinstance(part, Iterator):
            yield "["
            yield from (f"{',' if index else ''}\n{_dumped(row, 4)}" for index, row in enumerate(part))
            yield "\n  ]"
        else:
            yield _dumped(part, 2).lstrip()
    yield "\n}\n"


def _dumped(value: Any, margin: int) -> str:
    text = json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
    return " " * margin + text.replace("\n", "\n" + " " * margin)
