"""Return labels: the links that lead to one, and the download of one that staff attached."""

from urllib.parse import quote, urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from orders.models import LabelFile, Voucher

PLACEHOLDERS = ("{order_number}", "{voucher_code}")


def checked_link(typed: str, *, most_characters: int, placeholders: tuple[str, ...] = ()) -> str:
    """Quoted so that a reply or a mail can hold it whole. No placeholder can choose the host."""
    filled = typed
    for each in placeholders:
        filled = filled.replace(each, "0")
    URLValidator(["http", "https"], message=_("Enter a link that starts with https:// or http://."))(filled)
    if "{" in filled or "}" in filled or "{" in urlsplit(typed).netloc:
        if not placeholders:
            raise ValidationError(_("This link cannot hold a placeholder."))
        message = _("A link can hold only %(names)s, and only after the site's name.")
        raise ValidationError(message % {"names": ", ".join(placeholders)})
    site = urlsplit(typed).netloc
    scheme, _site, rest = typed.partition(site)
    link = scheme + site + quote(rest, safe="%/:?#@!$&+,;=~{}")
    if len(link) > most_characters:
        raise ValidationError(_("A link has %(limit)s characters at most.") % {"limit": most_characters})
    return link


def label_download(voucher: Voucher) -> HttpResponse:
    file = get_object_or_404(LabelFile, voucher=voucher)
    return HttpResponse(
        bytes(file.data),
        content_type="application/pdf" if voucher.label_ending == "pdf" else "image/jpeg",
        headers={
            "Content-Disposition": f'attachment; filename="label-{voucher.code}.{voucher.label_ending}"',
            "Cache-Control": "private, no-store",
            "X-Content-Type-Options": "nosniff",
        },
    )
