"""A shop saved by a release, upgraded as docs/hosting/backups-and-upgrades.md says, and served."""

import lzma
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import psycopg
import pytest

from tests.support.environment import ON_POSTGRESQL
from tests.support.mock_woocommerce import MockWooCommerce
from tests.support.product import Product
from tests.support.production import SECRET_KEY
from tests.support.scripted import ScriptedModel
from tests.upgrade.past import SAVED_AT

SAVED = sorted((Path(__file__).parent / "shops").glob("*.sql.xz" if ON_POSTGRESQL else "*.sqlite3.xz"))
assert SAVED, "An empty list would only skip the tests."


class SavedShop(Product):
    command = (sys.executable, "-m", "tests.upgrade.past")

    def load(self, saved, postgresql):
        content = lzma.decompress(saved.read_bytes())
        if postgresql:
            postgresql.require_extension("pg_trgm")
            self.environment["DATABASE_URL"] = postgresql.url(postgresql.new_database())
            with self._connect() as database:
                database.execute(content)
        else:
            (self.folder / "data").mkdir()
            (self.folder / "data" / "comptoir.sqlite3").write_bytes(content)

    def _connect(self):
        if url := self.environment.get("DATABASE_URL"):
            return closing(psycopg.connect(url, autocommit=True))
        return closing(sqlite3.connect(self.folder / "data" / "comptoir.sqlite3", isolation_level=None))

    def query(self, statement):
        with self._connect() as database:
            cursor = database.execute(statement)
            names = [column[0] for column in cursor.description or []]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()] if names else []

    def tables(self):
        """Every row of every table, read without the product's code."""
        names = self.query(
            "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public'"
            if ON_POSTGRESQL
            else "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        )
        return {each["name"]: self.query(f"SELECT * FROM {each['name']}") for each in names}


@pytest.fixture(scope="module", params=SAVED, ids=lambda path: path.name.partition(".")[0])
def upgraded(request, tmp_path_factory):
    """The tests share it, so each works on orders of its own."""
    postgresql = request.getfixturevalue("postgresql") if ON_POSTGRESQL else None
    with (
        closing(ScriptedModel()) as model,
        closing(MockWooCommerce()) as woocommerce,
        closing(
            SavedShop(tmp_path_factory.mktemp("shop"), SECRET_KEY=SECRET_KEY, **model.environment)
        ) as shop,
    ):
        shop.model, shop.woocommerce = model, woocommerce
        shop.load(request.param, postgresql)
        # The WooCommerce of the story, on another port.
        woocommerce.clock_offset = SAVED_AT - datetime.now(UTC)
        woocommerce.add_order("3001", ("Lamp", 1, "50.00"), ("Shade", 2, "10.00"), email="jo@example.com")
        woocommerce.refund(woocommerce.add_order("3002", email="kim@example.com"), "12.00")
        woocommerce.wait(hours=1)
        shop.query(f"UPDATE orders_connection SET shop_url = '{woocommerce.url}'")

        shop.before = shop.tables()
        shop.with_another_key = shop.run("migrate", check=False, COMPTOIR_AUDIT_KEY="another")
        assert shop.tables() == shop.before
        if ON_POSTGRESQL:
            shop.run("migrate")
        shop.verification = shop.run("audit", "verify", check=False)
        shop.after = shop.tables()
        shop.url = shop.serve().url
        yield shop
        shop.run("audit", "verify")
