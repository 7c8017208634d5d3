"""Customers post at the same moment to an embedded shop: `python -m tests.benchmarks.rush [CUSTOMERS]`."""

import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from tests.support.customers import RemoteChat
from tests.support.product import Product
from tests.support.scripted import ScriptedModel
from tests.support.waiting import at_once, eventually

CALLS_A_TURN = 3  # Look the order up, propose its return, answer.


def write_orders(path, customers):
    lines = ["email,order_number,quantity,unit_price,title,ordered_at,status,currency"]
    day = datetime.now(UTC).date() - timedelta(days=3)
    lines += [
        f"customer{each}@example.com,{each + 1},1,10.00,Vase,{day},shipped,EUR" for each in range(customers)
    ]
    path.write_text("\n".join(lines))
    return path


def main(customers):
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(ScriptedModel()) as model,
        closing(Product(Path(folder), **model.environment)) as shop,
    ):
        shop.run("import_orders", write_orders(Path(folder) / "orders.csv", customers))
        web = shop.serve()
        chats = [RemoteChat(web.url, f"customer{number}@example.com") for number in range(customers)]
        started = time.monotonic()
        posts = at_once(*(partial(chat.post, f"return {number}") for number, chat in enumerate(chats, 1)))
        print("Posts:", dict(Counter(getattr(post, "status_code", "timed out") for post in posts)))
        print(f"Last post accepted after {time.monotonic() - started:.1f} s")
        for chat in chats:
            eventually(lambda chat=chat: chat.read().get("state") != "working", 300)
        print(f"Last answer after {time.monotonic() - started:.1f} s")
        print(f"Model calls: {len(model.requests)}, where {CALLS_A_TURN * customers} are needed")
        print("Locked:", web.log.count("django.db.utils.OperationalError: database is locked"))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
