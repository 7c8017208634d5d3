"""Template filters, available in every template."""

from django import template
from django.template.defaultfilters import floatformat
from django.utils.translation import get_language

from assistant.customers.presentation.addresses import written
from assistant.customers.presentation.markdown import as_html, with_links
from assistant.customers.presentation.progress import voucher_progress
from orders.dates import written_date
from orders.money import local_amount

register = template.Library()
register.filter("progress", voucher_progress)
register.filter("address", written)
register.filter("date", written_date)
register.filter("markdown", as_html)
register.filter("with_links", with_links)


@register.filter
def money(cents: int, currency: str) -> str:
    return local_amount(cents, currency, (get_language() or "en")[:2])


@register.filter
def cost(micros: int) -> str:
    """In the currency of the model's prices, with enough decimals that a small call never reads as free."""
    decimals = 6 if 0 < micros < 1000 else 4 if 0 < micros < 100_000 else 2
    return floatformat(micros / 1_000_000, f"{decimals}g")
