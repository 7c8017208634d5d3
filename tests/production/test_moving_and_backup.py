import json
import re
import shlex
import subprocess

import httpx
import psycopg

from tests.support.customers import RemoteChat
from tests.support.docs import code_block
from tests.support.files import photo
from tests.support.products import OWN_FILE
from tests.support.scripted import call, say
from tests.support.staff import RemoteStaff

CAMILLE = "camille@example.com"
SEARCH = "from orders.product_search.finding import find_products; print(find_products('linen shrit'))"
OWN_TABLE = "CREATE TABLE orders_export (id serial); INSERT INTO orders_export DEFAULT VALUES"


def live_a_little(product, model):
    (product.folder / "products.csv").write_text(OWN_FILE)
    product.run("import_products", product.folder / "products.csv")
    chat = RemoteChat(product.serve().url, CAMILLE)
    model.will(call("remember", note="Aime le bleu 🙂"), say("Noté."))
    chat.say("J'aime le bleu\t\\N 🙂")
    address = f"{chat.url}/api/v1/conversations/{chat.id}/attachments"
    httpx.post(address, files={"file": photo()}, headers=chat.headers, timeout=60).raise_for_status()
    chat.wait()
    for number in (1042, 1043):
        chat.confirm(chat.say(f"return {number}")["requests"][-1])
    (product.folder / "checkpoints").write_text(product.run("audit", "checkpoint").stdout)
    return chat, chat.read()


def assert_it_goes_on(product, chat, before):
    chat.url = product.serve().url
    assert chat.read() == before
    [file] = before["attachments"]
    assert len(chat.send("GET", f"/attachments/{file['id']}").content) == file["size_bytes"]
    RemoteStaff(chat.url).approve(chat.url, before["requests"][1])
    assert [request["state"] for request in chat.say("Merci")["requests"]] == ["completed", "completed"]
    assert "LS-M" in product.python(SEARCH)
    product.run("audit", "verify", "--checkpoints", product.folder / "checkpoints")


def dump(product, **settings):
    rows = json.loads(product.run("dumpdata", "--exclude=assistant.checkpoint", **settings).stdout)
    return sorted(rows, key=lambda row: (row["model"], str(row["pk"])))


def test_an_embedded_shop_moves_with_one_command(embedded, production, model):
    embedded.environment |= model.environment
    for generated in ("COMPTOIR_AUDIT_KEY", "SECRET_KEY"):
        embedded.environment.pop(generated, None)
        production.environment.pop(generated)
    production.environment |= model.environment
    production.use(production.postgresql.new_database())
    embedded.load_invented_shop()
    chat, before = live_a_little(embedded, model)

    assert "Stop" in production.run("move_to_postgres", check=False).stderr
    embedded.close()
    embedded.run("audit", "verify")
    embedded.run("shell", "-c", "from assistant.dashboard import rollups; rollups.bring_up_to_date()")
    rows = dump(embedded)
    production.run("migrate")
    assert "empty" in production.run("audit", "verify").stderr  # Which must leave it empty.
    assert "AUDIT_KEY" in production.run("move_to_postgres", check=False, COMPTOIR_AUDIT_KEY="other").stderr
    assert "audit log verifies" in production.run("move_to_postgres").stdout

    assert dump(production) == rows
    assert "already holds a shop" in production.run("move_to_postgres", check=False).stderr
    assert "has moved" in embedded.run("serve", check=False).stderr
    assert_it_goes_on(production, chat, before)


def new_ordinary_database(shop, *, has_pgvector=True):
    shop.use(shop.postgresql.new_ordinary_database())
    shop.environment["DATABASE_URL"] = shop.postgresql.url(shop.database, "ordinary")
    if has_pgvector:
        shop.query("CREATE EXTENSION vector")


def rows_of(shop):
    tables = shop.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    rows = {name: sorted(shop.query(f"SELECT each::text FROM {name} each")) for (name,) in tables}
    # Each `migrate` uses up some ids of the groups' permissions.
    ids = shop.query(
        "SELECT sequencename, last_value FROM pg_sequences WHERE sequencename !~ '^auth_group_p'"
    )
    return rows, dict(ids)


def test_an_ordinary_role_restores_a_backup_whole_or_not_at_all(shop, model):
    shop.start_from_invented_shop()
    chat, before = live_a_little(shop, model)
    backup = shop.folder / "backup"

    def refusal(*flags, **settings):
        return shop.run("restore", backup, *flags, check=False, **settings).stderr

    for process in shop.processes:
        process.stop()
    saved = rows_of(shop)
    shop.query(OWN_TABLE)
    assert "does not hold COMPTOIR_AUDIT_KEY, SECRET_KEY" in shop.run("backup", backup).stdout
    with psycopg.connect(shop.environment["DATABASE_URL"], application_name="comptoir"):
        assert "is running" in refusal("--replace")
    new_ordinary_database(shop, has_pgvector=False)
    assert "CREATE EXTENSION vector" in refusal()
    assert rows_of(shop) == ({}, {})

    shop.query("CREATE EXTENSION vector")
    assert "audit log verifies" in shop.run("restore", backup).stdout
    rows, ids = rows_of(shop)
    assert ids == saved[1] and rows == saved[0]
    shop.query("UPDATE orders_customer SET name = 'Since the backup'")
    changed = rows_of(shop)
    assert "other keys than these: COMPTOIR_AUDIT_KEY." in refusal("--replace", COMPTOIR_AUDIT_KEY="another")
    entries = backup / "tables" / "assistant_entry.tsv.gz"
    entries.write_bytes(entries.read_bytes()[:-9])
    assert f"{entries.name} is missing, cut short" in refusal("--replace")
    assert rows_of(shop) == changed

    assert_it_goes_on(shop, chat, before)
    assert shop.query("SELECT count(*) FROM pg_trigger WHERE tgname = 'append_only'") == [(4,)]


def test_an_ordinary_role_loads_a_file_from_pg_dump_as_documented(production):
    shop = production
    dump = shop.folder / "comptoir.dump"
    pg_dump = [shop.postgresql.program("pg_dump"), "--format=custom", f"--file={dump}"]
    subprocess.run([*pg_dump, shop.environment["DATABASE_URL"]], check=True)
    saved = rows_of(shop)
    new_ordinary_database(shop)

    line = code_block("hosting/backups-and-upgrades.md", "A file from pg_dump", "sh")
    program, *arguments = shlex.split(re.sub(r"postgres://\S+", shop.environment["DATABASE_URL"], line))
    subprocess.run([shop.postgresql.program(program), *arguments], cwd=shop.folder, check=True)

    assert rows_of(shop) == saved
