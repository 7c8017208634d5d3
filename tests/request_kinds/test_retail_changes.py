"""The cancellations and changes of address of tau2-bench's retail tasks, through the tools."""

import json

from assistant import gate
from assistant.language.llm.types import ToolCall
from assistant.models import Request, Rules
from assistant.tools import Caller
from assistant.tools.kinds import kind_of
from orders.models import Order
from tests.orders.exports import as_csv
from tests.orders.importing import run_on
from tests.orders.test_import_samples import retail_rows
from tests.support.environment import outside_data

COLUMNS = {
    "address_1": "address1",
    "address_2": "address2",
    "postcode": "zip",
    "city": "city",
    "region": "state",
}


def test_each_gives_its_amount_or_its_address(db, tmp_path):
    folder = outside_data("retail")
    shop = json.loads((folder / "db.json").read_text("utf-8"))
    rows = [json.loads(line) for line in (folder / "changes.jsonl").read_text("utf-8").splitlines()]
    rows = [row for row in rows if row["tool"] in ("cancel_order", "change_address")]
    assert [row["tool"] for row in rows].count("cancel_order") == 18 and len(rows) == 34
    shop["orders"] = {row["order"]: shop["orders"][row["order"]] for row in rows}
    lines = []
    for line in retail_rows(shop):
        address = shop["orders"][line["order_number"]]["address"]
        lines.append(line | {ours: address[theirs] for ours, theirs in COLUMNS.items()} | {"country": "US"})
    (tmp_path / "orders.csv").write_text(as_csv(lines), "utf-8")
    assert run_on(tmp_path / "orders.csv")["skipped"] == []

    for row in rows:
        customer = Order.objects.get(number=row["order"]).customer
        arguments = {"order_number": row["order"]} | ({"address": row["address"]} if "address" in row else {})
        caller = Caller(customer, customer.actor, Rules.current())
        told = gate.call_tool(caller, ToolCall("1", row["tool"], json.dumps(arguments))).content
        assert told.get("amount", told) == row.get("amount"), row
        if "address" in row:
            request = Request.objects.get(pk=told["request_id"])
            written = kind_of(request).shop_write(request).address
            assert {part: getattr(written, part) for part in row["address"]} == row["address"]
