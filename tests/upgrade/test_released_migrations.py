from hashlib import sha256
from pathlib import Path

HERE = Path(__file__).parent


def test_no_released_migration_is_edited():
    """At a release, add its migrations to the list with `sha256sum`."""
    pinned = [line.split() for line in (HERE / "released_migrations.sha256").read_text().splitlines()]
    edited = [
        name
        for digest, name in pinned
        if sha256((HERE.parents[1] / name).read_text("utf-8").encode()).hexdigest() != digest
    ]
    assert pinned and not edited
