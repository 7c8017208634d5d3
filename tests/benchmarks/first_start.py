"""From the launch to `/healthz` and to the first answer, in a new data folder: `make bench-first-start`."""

import argparse
import os
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import httpx

from assistant.knowledge import embedders
from tests.support.customers import RemoteChat
from tests.support.ports import free_port
from tests.support.product import Product

RETURN, HELP = "The vase is broken", "How much does delivery cost?"
PATIENCE_SECONDS = 300
UNINDEXED = "SELECT id FROM assistant_passage EXCEPT SELECT passage_id FROM assistant_embedding"


def until(check):
    """At a steady pace: a `/healthz` that was seen late would flatter the figure."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if value := check():
                return value
        time.sleep(0.05)
    raise TimeoutError


def answer(message, is_right, url, _folder):
    chat = RemoteChat(url, "alex@example.com")
    chat.post(message)
    seen = until(lambda: (seen := chat.read())["state"] == "idle" and seen)
    assert is_right(seen), seen


def help_indexed(_url, folder):
    with closing(sqlite3.connect(folder / "data" / "demo" / "comptoir.sqlite3")) as database:
        until(lambda: not database.execute(UNINDEXED).fetchall())


CASES = {
    "Plain start: a return, with no orders yet": (
        [],
        partial(answer, RETURN, lambda seen: "any orders" in seen["messages"][-1]["text"]),
    ),
    "Demo: a return's card": (["--demo"], partial(answer, RETURN, lambda seen: seen["requests"])),
    "Demo: a help answer": (["--demo"], partial(answer, HELP, lambda seen: seen["messages"][-1]["sources"])),
    "Demo: all the help's vectors": (["--demo"], help_indexed),
}


def first_start(arguments, wait_for_result):
    with tempfile.TemporaryDirectory() as folder, httpx.Client() as client:
        product, port = Product(Path(folder)), free_port()
        del product.environment["COMPTOIR_EMBEDDER"], product.environment["COMPTOIR_DEMO_DAYS"]
        url, launched = f"http://127.0.0.1:{port}", time.monotonic()
        web = product.spawn([*product.command, "serve", *arguments, "--port", str(port)])
        try:
            until(lambda: client.get(f"{url}/healthz").is_success)
            healthy = time.monotonic()
            wait_for_result(url, product.folder)
            return healthy - launched, time.monotonic() - healthy, time.monotonic() - launched
        finally:
            web.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    runs = parser.parse_args().runs
    embedders.LOCAL.wait()  # Downloaded once, or the network would be measured.
    print(f"Medians of {runs}, on {os.cpu_count()} cores, with a load of {os.getloadavg()[0]:.1f}\n")
    print("| Result | Launch to `/healthz` | `/healthz` to result | Launch to result |\n|---|---|---|---|")
    for name, case in CASES.items():
        columns = zip(*(first_start(*case) for _ in range(runs)), strict=True)
        cells = [f"{statistics.median(column):.1f} s" for column in columns]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
