"""Exchanges from an outside data set, with results worked out apart from this code."""

import io
import json
from collections import Counter

import pytest
from django.core.management import call_command

from assistant import gate
from assistant.language.llm.types import ToolCall
from assistant.models import Rules
from assistant.tools import Caller
from orders.models import Order
from tests.orders.exports import as_csv
from tests.orders.test_import_samples import retail_rows
from tests.support.environment import outside_data


def product_rows(shop):
    for product in shop["products"].values():
        for sku, each in product["variants"].items():
            options = "; ".join(f"{name}: {value}" for name, value in each["options"].items())
            yield {
                **{
                    "product_id": product["product_id"],
                    "title": product["name"],
                    "sku": sku,
                    "options": options,
                },
                **{
                    "price": each["price"],
                    "currency": "USD",
                    "stock": 10 if each["available"] else 0,
                    "url": "",
                },
            }


@pytest.mark.django_db
def test_retail_exchanges_give_their_amount_and_difference(tmp_path):
    folder = outside_data("retail")
    shop = json.loads((folder / "db.json").read_text("utf-8"))
    changes = map(json.loads, (folder / "changes.jsonl").read_text("utf-8").splitlines())
    exchanges = [each for each in changes if each["tool"] == "exchange_items"]
    assert len(exchanges) == 47
    shop["orders"] = {each["order"]: shop["orders"][each["order"]] for each in exchanges}
    for command, rows in (("import_products", product_rows(shop)), ("import_orders", retail_rows(shop))):
        (tmp_path / "rows.csv").write_text(as_csv(list(rows)), "utf-8")
        call_command(command, str(tmp_path / "rows.csv"), stdout=io.StringIO())

    for wanted in exchanges:
        order = Order.objects.get(number=wanted["order"])
        units = Counter(zip(wanted["item_ids"], wanted["new_item_ids"], strict=True))
        items = [
            {"line": order.lines.get(sku=old).number, "quantity": count, "sku": new}
            for (old, new), count in units.items()
        ]
        call = ToolCall("1", "exchange_items", json.dumps({"order_number": order.number, "items": items}))
        told = gate.call_tool(Caller(order.customer, order.customer.actor, Rules.current()), call).content
        assert (told.get("amount"), told.get("difference")) == (wanted["amount"], wanted["difference"]), told
        assert told["before_shipping"] == (wanted["status"] == "pending")
