"""The demo's stand-in for a mail server: it keeps the latest mails in files, and shows them on a page."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage as ParsedMessage
from pathlib import Path
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend
from django.dispatch import receiver
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from assistant.customers.rights.conversations import erasing_mails
from assistant.customers.rights.mentions import erasing_mentions
from assistant.customers.rights.names import Names

KEPT_MAILS = 50
# Our links stand alone on their line. What people typed is quoted or indented, so it stays text.
_LINK = re.compile(r"(?:https?://|/)\w\S*")


class Backend(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        _folder().mkdir(exist_ok=True)
        for message in email_messages:
            draft = _folder() / f"{time.time_ns()}.new"
            draft.write_bytes(message.message().as_bytes())
            draft.replace(draft.with_suffix(".eml"))
        for number in _numbers()[KEPT_MAILS:]:
            (_folder() / f"{number}.eml").unlink(missing_ok=True)
        return len(email_messages)


@receiver(erasing_mentions)
def delete_mails_about(names: Names, **_: Any) -> None:
    """Delete the mails sent to an erased customer, and those to the team that name them."""
    for number in _numbers():
        message = _read(number)
        body = message.get_body() if message else None
        if message and body and names.are_in(f"{message['To']}\n{message['Subject']}\n{body.get_content()}"):
            (_folder() / f"{number}.eml").unlink(missing_ok=True)


@receiver(erasing_mails)
def delete_mails(mail_ids: list[UUID], **_: Any) -> None:
    for number in _numbers():
        if (message := _read(number)) and any(str(each) in message["Message-ID"] for each in mail_ids):
            (_folder() / f"{number}.eml").unlink(missing_ok=True)


@require_GET
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    if not settings.DEMO:
        raise Http404
    numbers = _numbers()
    newest = str(numbers[0] if numbers else 0)
    if request.GET.get("newest") == newest and "HX-Request" in request.headers:
        return HttpResponse(status=204)
    mails = [_shown(request, number, message) for number in numbers if (message := _read(number))]
    return render(request, "demo/mail.html", {"mails": mails, "newest": newest, "kept": KEPT_MAILS})


@require_GET
def attachment(request: HttpRequest, number: int) -> HttpResponse:
    message = _read(number) if settings.DEMO and number in _numbers() else None
    for pdf in message.iter_attachments() if message else ():
        headers = {"Content-Disposition": content_disposition_header(True, pdf.get_filename() or "")}
        return HttpResponse(pdf.get_content(), content_type="application/pdf", headers=headers)
    raise Http404


def _folder() -> Path:
    return Path(settings.DATA_DIR) / "mail"


def _numbers() -> list[int]:
    return sorted((int(path.stem) for path in _folder().glob("*.eml")), reverse=True)


def _read(number: int) -> ParsedMessage | None:
    with suppress(FileNotFoundError):  # A newer mail has just pushed it out.
        return message_from_bytes((_folder() / f"{number}.eml").read_bytes(), policy=policy.default)
    return None


def _shown(request: HttpRequest, number: int, message: ParsedMessage) -> dict[str, Any]:
    body = message.get_body()
    assert body
    return {
        "number": number,
        "subject": message["Subject"],
        "to": message["To"],
        "language": message["Content-Language"],
        "at": datetime.fromtimestamp(number / 1e9, UTC),
        "lines": [
            (line, request.build_absolute_uri(line) if _LINK.fullmatch(line) else "")
            for line in body.get_content().splitlines()
        ],
        "files": [each.get_filename() for each in message.iter_attachments()],
    }
