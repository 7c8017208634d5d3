import json
import os
import re
import shlex
import subprocess

import httpx

from tests.support.customers import RemoteChat
from tests.support.environment import ROOT
from tests.support.files import photo
from tests.support.scripted import call, say
from tests.support.staff import RemoteStaff

CAMILLE = "camille@example.com"


def live_a_little(product, model):
    product.load_invented_shop()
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


def test_the_documented_backup_of_postgresql_restores(shop, model):
    chat, before = live_a_little(shop, model)
    manual = (ROOT / "docs" / "backup.md").read_text()

    def run_documented(name):
        line = re.search(rf"^{name} .*", manual, re.MULTILINE)[0]
        arguments = shlex.split(line.replace("$DATABASE_URL", shop.environment["DATABASE_URL"]))[1:]
        subprocess.run(
            [shop.postgresql.program(name), *arguments], cwd=shop.folder, env=os.environ, check=True
        )

    run_documented("pg_dump")
    chat.say("After the backup")
    for process in shop.processes:
        process.stop()
    shop.use(shop.postgresql.new_database())
    run_documented("pg_restore")

    assert_it_goes_on(shop, chat, before)
    assert shop.query("SELECT count(*) FROM pg_trigger WHERE tgname = 'append_only'") == [(4,)]
