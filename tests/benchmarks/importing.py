"""Time and memory of `import_orders` on PostgreSQL: `make bench-import`. Linux only."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from orders.money import plain_amount
from tests.benchmarks import export_files
from tests.support.environment import ROOT
from tests.support.product import Product
from tests.support.production import SECRET_KEY
from tests.support.servers import PostgreSQL

WRITERS = {
    "csv": export_files.write_own_csv,
    "shopify": export_files.write_shopify_csv,
    "xlsx": export_files.write_xlsx,
    "json": export_files.write_json,
}
MOST_JSON_ORDERS = 80_000  # More would pass the importer's limit on the size of JSON.
PASSES = {"first import": False, "again, unchanged": False, "again, all changed": True}  # Whether shipped.
# The process reports its own peak. What `wait4` gives would count this one's memory, from before the exec.
MEASURED = """
import atexit, pathlib, sys, time
from assistant.config.cli import main
def report():
    peak = pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    print(time.process_time(), peak, file=sys.stderr)
atexit.register(report)
main()
"""


def measure(shop, path, name="import_orders"):
    started = time.monotonic()
    command = [sys.executable, "-c", MEASURED, name, path, "--json"]
    done = subprocess.run(command, env=shop.environment, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    cpu_seconds, peak_kib = map(float, done.stderr.split()[-2:])
    figures = f"{time.monotonic() - started:.1f} s ({cpu_seconds:.1f} s of CPU), {peak_kib / 1024:.0f} MiB"
    return json.loads(done.stdout), figures


def bench(name, orders, postgresql, folder):
    database, path = postgresql.new_database(), folder / "orders"
    shop = Product(folder, DATABASE_URL=postgresql.url(database), SECRET_KEY=SECRET_KEY)
    shop.run("migrate")
    cents = sum(sale.total for sale in export_files.sales(orders))
    for step, is_shipped in PASSES.items():
        WRITERS[name](path, export_files.sales(orders), is_shipped=is_shipped)
        result, figures = measure(shop, path)
        assert (result["totals"], result["skipped"]) == ({"EUR": plain_amount(cents, "EUR")}, [])
        stored = "SELECT count(*), sum(total_cents), (SELECT count(*) FROM assistant_entry) FROM orders_order"
        assert postgresql.query(stored, database) == [(orders, cents, orders * (1 + is_shipped))]
        size = f"{orders} orders, {result['lines']} lines, {path.stat().st_size / 1e6:.0f} MB"
        print(f"{name} ({size}), {step}: {figures}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, default=100_000)
    parser.add_argument("--formats", nargs="+", choices=WRITERS, default=list(WRITERS))
    flags = parser.parse_args()
    with closing(PostgreSQL(durable=True)) as postgresql, tempfile.TemporaryDirectory() as folder:
        for name in flags.formats:
            orders = min(flags.orders, MOST_JSON_ORDERS) if name == "json" else flags.orders
            bench(name, orders, postgresql, Path(folder))


if __name__ == "__main__":
    main()
