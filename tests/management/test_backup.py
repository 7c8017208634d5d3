import sqlite3
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command

from tests.support.customers import RemoteChat

DATABASE = "comptoir.sqlite3"
FIRST = ("assistant", "0001_initial")


def test_a_backup_of_a_running_embedded_shop_restores(embedded, tmp_path):
    elsewhere = embedded.run(
        "backup", tmp_path / "backup", check=False, COMPTOIR_DATA_DIR=str(tmp_path / "x")
    )
    assert "no embedded shop" in elsewhere.stderr
    embedded.start_from_invented_shop()
    key = embedded.environment.pop("COMPTOIR_AUDIT_KEY")
    (tmp_path / "data" / "secrets" / "COMPTOIR_AUDIT_KEY").write_text(key)
    web = embedded.serve()
    chat = RemoteChat(web.url, "alex@example.com")
    before = chat.say("The vase in order 2042 is broken.")

    embedded.run("backup", tmp_path / "backup")
    chat.say("After the backup")
    assert "new folder" in embedded.run("backup", tmp_path / "backup", check=False).stderr
    web.stop()
    embedded.environment["COMPTOIR_DATA_DIR"] = str(tmp_path / "backup")
    chat.url = embedded.serve().url

    assert chat.read() == before
    assert chat.confirm(before["requests"][0]).json()["state"] == "completed"
    embedded.run("audit", "verify")


def test_an_embedded_shop_is_restored_with_its_secrets_and_only_replaced_when_asked(embedded, tmp_path):
    embedded.start_from_invented_shop()
    backup, data = tmp_path / "backup", tmp_path / "data"
    assert "not hold COMPTOIR_AUDIT_KEY, COMPTOIR_SHOP_SECRET," in embedded.run("backup", backup).stdout
    secret_key = (data / "secrets" / "SECRET_KEY").read_text()
    (data / "secrets" / "SECRET_KEY").write_text("another")
    (data / DATABASE).write_bytes(b"ruined" * 1000)

    assert "add --replace" in embedded.run("restore", backup, check=False).stderr
    refused = embedded.run("restore", backup, "--replace", check=False, COMPTOIR_AUDIT_KEY="another")
    assert "other keys than these: COMPTOIR_AUDIT_KEY." in refused.stderr
    assert (data / DATABASE).read_bytes().startswith(b"ruined")
    assert (data / "secrets" / "SECRET_KEY").read_text() == "another"

    (data / "secrets" / "SECRET_KEY").unlink()
    assert "audit log verifies" in embedded.run("restore", backup, "--replace").stdout
    assert (data / "secrets" / "SECRET_KEY").read_text() == secret_key
    assert not list(data.glob("restoring-*"))


def database_of(*migrations):
    with closing(sqlite3.connect(":memory:")) as database, database:
        database.execute("CREATE TABLE django_migrations (app, name)")
        database.executemany("INSERT INTO django_migrations VALUES (?, ?)", migrations)
        return database.serialize()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("notes.txt", b"", "not a folder that"),
        ("", b"PGDMP\x01", "from pg_dump"),
        ("backup.json", b'{"format": 1, "datab', "backup.json is missing, cut short"),
        ("backup.json", b"[]", "backup.json is missing, cut short"),
        ("backup.json", b'{"format": 2}', "newer release"),
        ("backup.json", b'{"format": 1, "database": "postgresql"}', "Set DATABASE_URL"),
        ("backup.json", b'{"format": 1, "database": "sqlite"}', "sqlite3 is missing, cut short"),
        (DATABASE, b"", "cut short"),
        (DATABASE, b"Not a database" * 100, "damaged"),
        (DATABASE, database_of(FIRST)[:-1], "cut short"),
        (DATABASE, database_of(FIRST)[:4096], "cut short"),
        (DATABASE, database_of(("blog", "0001_initial")), "not a folder that"),
        (DATABASE, database_of(FIRST, ("assistant", "9999_later")), "newer release"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_restored_is_named(name, content, cause, tmp_path, settings):
    settings.DATA_DIR, path = tmp_path / "data", tmp_path / "backup" / name
    settings.DATA_DIR.mkdir()
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)

    with pytest.raises(CommandError, match=f"Nothing was restored.*{cause}"):
        call_command("restore", tmp_path / "backup", skip_checks=True)
    assert {each.suffix for each in settings.DATA_DIR.iterdir()} <= {".lock"}
