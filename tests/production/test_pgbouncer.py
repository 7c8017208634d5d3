from contextlib import ExitStack

import psycopg
import pytest

from tests.support.customers import RemoteChat
from tests.support.servers import PgBouncer

IDLE_LIMIT = "SHOW idle_in_transaction_session_timeout"
IN_A_TRANSACTION = f"""
from django.db import connection, transaction
for _ in range(2):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("{IDLE_LIMIT}")
        print(cursor.fetchone()[0])
"""
# Another client takes the session that has just been used, so each next step gets another.
ON_CHANGING_SESSIONS = """
import os, psycopg
from django.utils import timezone
from orders.models import Order
from django.db.models.functions import Now
others = []
for order in Order.objects.order_by("pk")[:3].iterator(1):
    others.append(psycopg.connect(os.environ["DATABASE_URL"]))
    others[-1].execute("SELECT 1")
    now = Order.objects.annotate(now=Now()).first().now
    print(abs(now - timezone.now()).total_seconds() < 600)
"""


@pytest.fixture
def pgbouncer(postgresql):
    pooler = PgBouncer(postgresql)
    yield pooler
    pooler.stop()


def test_a_shop_migrates_and_serves_a_return_behind_pgbouncer(pgbouncer, shop):
    database = shop.postgresql.new_ordinary_database()
    shop.postgresql.query("CREATE EXTENSION vector", database)
    shop.postgresql.query(f"ALTER DATABASE {database} SET timezone = 'Asia/Tokyo'")
    url = shop.environment["DATABASE_URL"] = pgbouncer.url(database, "ordinary")

    shop.run("migrate")
    shop.load_invented_shop()
    assert shop.python(ON_CHANGING_SESSIONS + IN_A_TRANSACTION).split() == ["True"] * 3 + ["1min"] * 2
    chat = RemoteChat(shop.serve().url, "camille@example.com")
    assert chat.confirm(chat.say("return 1042")["requests"][-1]).json()["state"] == "completed"

    lost = shop.run("audit", "key-lost", "--yes", check=False, COMPTOIR_AUDIT_KEY="another")
    assert "is running" in lost.stderr
    assert "Traceback" not in "".join(process.log for process in shop.processes)
    with ExitStack() as stack:  # Nothing is left in the sessions, which other programs may be lent.
        for _ in range(5):
            other = stack.enter_context(psycopg.connect(url))
            assert other.execute(IDLE_LIMIT).fetchone() == ("0",)
            assert other.execute("SELECT count(*) FROM pg_prepared_statements").fetchone() == (0,)


def test_a_frozen_transaction_is_limited_without_a_pooler_too(production):
    assert production.python(IN_A_TRANSACTION).split() == ["1min"] * 2
    production.environment["DATABASE_URL"] += "?options=-c%20idle_in_transaction_session_timeout%3D5s"
    assert production.python(IN_A_TRANSACTION).split() == ["5s"] * 2
