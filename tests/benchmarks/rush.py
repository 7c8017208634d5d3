"""Customers post at the same moment to an embedded shop: `python -m tests.benchmarks.rush [CUSTOMERS]`."""

import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

from tests.support.customers import RemoteChat
from tests.support.product import Product
from tests.support.scripted import ScriptedModel, call, say
from tests.support.waiting import at_once, eventually

MODEL_SECONDS = 0.3


def look_then_answer(body):
    has_looked = body["messages"][-1]["role"] == "tool"
    answer = say("Hello.") if has_looked else call("lookup_order", order_number="1")
    return [partial(time.sleep, MODEL_SECONDS), *answer]


def main(customers):
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(ScriptedModel()) as model,
        closing(Product(Path(folder), **model.environment)) as shop,
    ):
        model.otherwise = look_then_answer
        web = shop.serve()
        chats = [RemoteChat(web.url, f"customer{number}@example.com") for number in range(customers)]
        started = time.monotonic()
        posts = at_once(*(partial(chat.post, "Hello") for chat in chats))
        print("Posts:", dict(Counter(getattr(post, "status_code", "timed out") for post in posts)))
        print(f"Last post accepted after {time.monotonic() - started:.1f} s")
        for chat in chats:
            eventually(lambda chat=chat: chat.read().get("state") != "working", 300)
        print(f"Last answer after {time.monotonic() - started:.1f} s")
        print(f"Model calls: {len(model.requests)}, where {2 * customers} are needed")
        print("Locked:", web.log.count("django.db.utils.OperationalError: database is locked"))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
