from contextlib import closing

import pytest

from assistant.gate.requests import DOUBT_REQUEST, SEND_REQUEST
from tests.support.environment import ON_POSTGRESQL
from tests.support.production import SECRET_KEY
from tests.support.servers import PgBouncer
from tests.upgrade.conftest import SAVED, SavedShop

WAITING = f"VALUES ('{SEND_REQUEST}', 'x', 1, 0, '')"


@pytest.mark.django_db  # So that it runs on both engines.
def test_a_backup_of_a_released_shop_is_restored_up_to_date(request, tmp_path):
    postgresql = request.getfixturevalue("postgresql") if ON_POSTGRESQL else None
    with closing(SavedShop(tmp_path, SECRET_KEY=SECRET_KEY)) as shop:
        shop.load(SAVED[0], postgresql)
        entries = shop.query("SELECT seal FROM assistant_entry ORDER BY id")
        shop.query("INSERT INTO assistant_job (kind, subject, times_asked, attempts, last_error) " + WAITING)
        if postgresql:  # Over the shop itself, and through a pooler.
            shop.query("CREATE TABLE orders_export AS SELECT 'its own' AS whose")
            shop.processes.append(pgbouncer := PgBouncer(postgresql))
            pooled = pgbouncer.url(shop.environment["DATABASE_URL"].rpartition("/")[2])
            shop.run("backup", tmp_path / "backup", DATABASE_URL=pooled)
            done = shop.run("restore", tmp_path / "backup", "--replace", DATABASE_URL=pooled)
            assert shop.query("SELECT * FROM orders_export") == [{"whose": "its own"}]
        else:  # That release's backup was the data folder, and no more.
            done = shop.run("restore", (tmp_path / "data").rename(tmp_path / "backup"))

        assert "audit log verifies" in done.stdout
        assert shop.query("SELECT seal FROM assistant_entry ORDER BY id") == entries
        assert shop.query("SELECT kind FROM assistant_job WHERE subject = 'x'") == [{"kind": DOUBT_REQUEST}]
        assert shop.query("SELECT * FROM assistant_auditkey") == []  # A table of a later release.
