"""Template tags for a customer's files, requests and parcels, available in every template."""

from collections.abc import Callable
from functools import cache

from django import template
from django.http import HttpRequest
from django.utils.html import format_html

from assistant.conversations.attachments import limits
from assistant.customers.presentation.attachments import AttachedFile, files_about
from assistant.customers.presentation.promises import away_notice
from assistant.models import Entry, Request, Rules
from assistant.models.conversations import PARCEL_TROUBLES
from assistant.tools.kinds import kind_of
from orders.models import Order
from orders.rules.outlook import DeliveryTerms, Outlook

register = template.Library()
register.simple_tag(files_about)


@register.simple_tag
def file_of(entry: Entry) -> AttachedFile:
    return AttachedFile.of(entry)


@register.simple_tag
def file_limits() -> dict[str, int]:
    return {
        "file_megabytes": limits.FILE_MEGABYTES,
        "pdf_megabytes": limits.PDF_MEGABYTES,
        "sending_megabytes": limits.SENDING_MEGABYTES,
        "at_once": limits.FILES_AT_ONCE,
    }


@register.filter
def title_for(request: Request) -> str:
    return kind_of(request).title_of(request)


@register.filter
def state_label(request: Request) -> str:
    return request.get_state_display()


@register.filter
def state_badge(request: Request) -> str:
    """It reads the request's voucher, so a list must select that."""
    look = Request.State.CANCELLED if request.has_void_voucher else request.state
    return format_html('<span class="badge {}">{}</span>', look, state_label(request))


@register.filter
def reason_label(code: str, request: Request) -> str:
    return kind_of(request).reason_label(code)


def shop_rules(_request: HttpRequest) -> dict[str, Callable[[], Rules]]:
    """A context processor, so that all the cards of a page share one reading."""
    return {"shop_rules": cache(Rules.current)}


def _rules_in(context: template.Context) -> Rules:
    return (context.get("shop_rules") or Rules.current)()


@register.simple_tag(takes_context=True)
def team_away(context: template.Context) -> str:
    return away_notice(_rules_in(context))


@register.simple_tag(takes_context=True)
def outlook_of(context: template.Context, order: Order) -> Outlook:
    """The shop's terms are read once for a page, and only if one of its orders is awaited."""
    if order.status in (Order.Status.DELIVERED, Order.Status.CANCELLED):
        return order.outlook(DeliveryTerms())
    return order.outlook(_rules_in(context).delivery_terms)


@register.filter
def trouble_label(trouble: str) -> str:
    return str(PARCEL_TROUBLES[trouble])
