"""What to add to a product's price in a shop that enters its prices without tax."""

from collections import defaultdict
from decimal import Decimal
from typing import Any

from orders.connectors.woocommerce.client import Client

_PAGE_SIZE, _MOST_PAGES = 100, 10


def tax_factors(client: Client) -> dict[str, Decimal]:
    """By tax class, for a customer in the shop's own country. Empty if prices stand as they are."""
    if _setting(client, "general/woocommerce_calc_taxes") != "yes":
        return {}
    if _setting(client, "tax/woocommerce_prices_include_tax") != "no":
        return {}
    country, _colon, state = _setting(client, "general/woocommerce_default_country").partition(":")
    by_class: dict[str, dict[int, Any]] = defaultdict(dict)
    # Of the rates of one priority, the shop applies the most precise.
    for rate in sorted(
        _rates(client), key=lambda rate: (not rate["country"], not rate["state"], rate["order"])
    ):
        is_local = rate.get("postcodes") or rate.get("cities")
        if rate["country"] in ("", country) and rate["state"] in ("", state) and not is_local:
            by_class[rate["class"]].setdefault(rate["priority"], rate)
    return {name: _factor(list(rates.values())) for name, rates in by_class.items()}


def _setting(client: Client, name: str) -> str:
    answer = client.call("GET", f"settings/{name}", {"_fields": "value"}, tolerated="rest_no_route")
    return str(answer.json()["value"]) if answer.status == 200 else ""


def _rates(client: Client) -> list[Any]:
    rates: list[Any] = []
    for page in range(1, _MOST_PAGES + 1):
        more = client.call("GET", "taxes", {"per_page": _PAGE_SIZE, "page": page}).json()
        rates += more
        if len(more) < _PAGE_SIZE:
            break
    return rates


def _factor(rates: list[Any]) -> Decimal:
    """A compound rate also taxes the other taxes."""
    factor = Decimal(1) + sum(Decimal(rate["rate"]) / 100 for rate in rates if not rate["compound"])
    for rate in rates:
        if rate["compound"]:
            factor *= 1 + Decimal(rate["rate"]) / 100
    return factor
