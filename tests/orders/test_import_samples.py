"""Files made by others, with results worked out apart from this code."""

import json
from collections import Counter

import pytest
from django.db import transaction

from orders.actions.vouchers import issue_voucher
from orders.actors import SYSTEM
from orders.models import Order
from orders.money import plain_amount
from tests.orders.exports import as_csv
from tests.orders.importing import run_on
from tests.support.environment import outside_data

pytestmark = pytest.mark.django_db


def test_every_sample_export_gives_its_expected_result(announced):
    folder = outside_data("exports")
    for name, expected in json.loads((folder / "expected.json").read_text("utf-8")).items():
        result = run_on(folder / name)
        if "refused" in expected:
            assert expected["refused"].rstrip(".") in result["error"]
            continue
        assert (result["orders"], result["lines"]) == (expected["orders"], expected["lines"]), name
        assert (result["totals"], result["skipped"]) == ({expected["currency"]: expected["sum_totals"]}, [])
        announced.clear()
        assert run_on(folder / name) == result | {"new": 0, "unchanged": result["new"]}
        assert not announced


def retail_rows(shop):
    """The data set has no dates, and lists each unit apart."""
    for order in shop["orders"].values():
        for (sku, title, price), quantity in Counter(
            (item["item_id"], item["name"], item["price"]) for item in order["items"]
        ).items():
            yield {
                **{"order_number": order["order_id"], "email": shop["users"][order["user_id"]]["email"]},
                **{"ordered_at": "2025-03-04", "status": order["status"].replace("processed", "shipped")},
                **{"currency": "USD", "sku": sku, "title": title, "quantity": quantity, "unit_price": price},
            }


def test_retail_orders_import_and_their_returns_price_to_the_cent(run):
    folder = outside_data("retail")
    shop = json.loads((folder / "db.json").read_text("utf-8"))
    result = run(as_csv(list(retail_rows(shop))))
    assert (result["orders"], result["skipped"]) == (len(shop["orders"]), [])

    returns = [json.loads(line) for line in (folder / "returns.jsonl").read_text("utf-8").splitlines()]
    assert len(returns) == 32
    for wanted in returns:
        order = Order.objects.get(number=wanted["order"])
        quantities = Counter(order.lines.get(sku=sku).number for sku in wanted["item_ids"])
        with transaction.atomic():  # Rolled back, so that each return meets the import as it came.
            terms = {"reason": "changed_mind", "remedy": "refund", "idempotency_key": "1", "actor": SYSTEM}
            voucher = issue_voucher(order, quantities, **terms)
            assert plain_amount(voucher.amount_cents, "USD") == wanted["amount"]
            transaction.set_rollback(True)
