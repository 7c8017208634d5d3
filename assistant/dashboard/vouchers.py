"""Counts vouchers, with their reasons and products. All that befalls one is put on the day of its issue.

A fee is certain only once its voucher is settled, and is put on that day.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from django.conf import settings
from django.db.models import F
from django.utils.crypto import salted_hmac

from assistant.dashboard.reading import Row, rows_of
from assistant.dashboard.tally import Tally
from assistant.models import Entry, Event, ReturnedProduct
from orders.actions.bulk import among
from orders.models import Reason, VoucherLine

EXCHANGE = "exchange"  # Its voucher says "change of mind", which would hide a product that runs small.

_LATER: dict[str, tuple[str, int]] = {
    Event.VOUCHER_CANCELLED: ("cancelled", 1),
    Event.VOUCHER_EXPIRED: ("expired", 1),
    Event.VOUCHER_REINSTATED: ("expired", -1),
}


def count_vouchers(rows: Sequence[Row], tally: Tally) -> None:
    issues = [row for row in rows if row.event == Event.VOUCHER_ISSUED]
    for issue in issues:
        _count_money(issue, "staff" if issue.actor_kind == "staff" else "automatic", 1, tally)
    signed = [(issue, 1) for issue in issues]

    changes = [row for row in rows if row.event in _LATER]
    earlier = _issues_in({row.chain_id for row in changes})
    for change in changes:
        if its_issue := earlier.get((change.chain_id, change.data["voucher"])):
            kind, sign = _LATER[change.event]
            kind = change.data.get("was", kind)  # A cancelled voucher can be reinstated too.
            _count_money(its_issue, kind, sign, tally)
            signed.append((its_issue, -sign))
    _count_goods(signed, tally)
    for row in rows:
        if row.event == Event.VOUCHER_SETTLED:
            _count_fee(row.at, row.data["currency"], row.data.get("fee_cents", 0), 1, tally)
        elif row.event == Event.SETTLEMENT_UNDONE and row.data["settled_at"]:
            settled_at = datetime.fromisoformat(row.data["settled_at"])
            _count_fee(settled_at, row.data["currency"], row.data["settled_fee_cents"], -1, tally)


def _count_fee(at: datetime, currency: str, cents: int, sign: int, tally: Tally) -> None:
    if cents:
        tally.add(at, "vouchers", currency, "fees", count=sign)
        tally.add(at, "cents", currency, "fees", count=sign * cents)


def _issues_in(chains: set[str]) -> dict[tuple[str, int], Row]:
    rows = rows_of(Entry.objects.filter(among("chain_id", chains)))
    return {(row.chain_id, row.data["voucher"]): row for row in rows if row.event == Event.VOUCHER_ISSUED}


def _count_money(issue: Row, kind: str, sign: int, tally: Tally) -> None:
    currency = issue.data["currency"]
    tally.add(issue.at, "vouchers", currency, kind, count=sign)
    tally.add(issue.at, "cents", currency, kind, count=sign * issue.data["amount_cents"])


def _count_goods(signed: list[tuple[Row, int]], tally: Tally) -> None:
    ids = {issue.data["voucher"] for issue, _sign in signed}
    products = _products_on(ids)
    for issue, sign in signed:
        goods = products[issue.data["voucher"]]
        for reason in {reason for _key, reason, _units in goods}:
            tally.add(issue.at, "reason", reason, count=sign)
        for key, reason, units in goods:
            tally.add_product(issue.at, key, reason, sign * units)


def _products_on(voucher_ids: set[int]) -> dict[int, list[tuple[str, str, int]]]:
    """Their keys, reasons and units. Also notes a line that can name each product."""
    lines = VoucherLine.objects.filter(among("voucher_id", voucher_ids), voucher__reason__in=Reason.values)
    issued_units = F("quantity") + F("freed_quantity")
    products, named = defaultdict(list), {}
    for voucher_id, line_id, sku, title, reason, wanted, units in lines.order_by("pk").values_list(
        "voucher_id", "line_id", "line__sku", "line__title", "voucher__reason", "wanted", issued_units
    ):
        key = _key_of(sku, title)
        products[voucher_id].append((key, EXCHANGE if wanted else reason, units))
        named[key] = ReturnedProduct(key, line_id)
    ReturnedProduct.objects.bulk_create(
        named.values(), update_conflicts=True, unique_fields=["key"], update_fields=["line_id"]
    )
    return products


def _key_of(sku: str, title: str) -> str:
    name = f"sku:{sku}" if sku else f"title:{title}"
    return salted_hmac("product", name, settings.AUDIT_KEY, algorithm="sha256").hexdigest()[:16]
