"""Saves a shop made by a release, on each database: python -m tests.upgrade.make_shop CLONE_OF_THE_RELEASE"""

import lzma
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.product import Product
from tests.support.production import SECRET_KEY
from tests.support.servers import PostgreSQL

HERE = Path(__file__).resolve().parent
TELL_THE_STORY = """
import os, assistant, orders, story, tests.support
for package in (assistant, orders, tests.support):
    assert package.__file__.startswith(os.environ["PYTHONPATH"] + os.sep), package
story.tell()
"""
# Lines for psql alone, and a setting that PostgreSQL lacks before 17.
NOT_PORTABLE = re.compile(rb"^(\\(un)?restrict |SET transaction_timeout ).*\n", re.MULTILINE)


def fill(release, folder, **settings):
    product = Product(
        folder, PYTHONPATH=str(release), PYTHONDONTWRITEBYTECODE="1", SECRET_KEY=SECRET_KEY, **settings
    )
    product.command, product.options = (sys.executable, str(HERE / "past.py")), {"cwd": release}
    product.run("migrate")
    product.python(TELL_THE_STORY)


def on_sqlite(release, folder):
    fill(release, folder)
    with closing(sqlite3.connect(folder / "data" / "comptoir.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(folder / "copy")])
    return (folder / "copy").read_bytes()


def on_postgresql(release, folder):
    with closing(PostgreSQL()) as server:
        url = server.url(server.new_database())
        fill(release, folder, DATABASE_URL=url)
        dump = subprocess.check_output([server.program("pg_dump"), "--inserts", "--no-owner", url])
    return NOT_PORTABLE.sub(b"", dump)


def main(release):
    def git(*arguments):
        return subprocess.check_output(["git", "-C", release, *arguments], text=True).strip()

    if git("status", "--porcelain"):
        sys.exit(f"{release} has changes that are not in its commit.")
    commit = git("rev-parse", "--short=7", "HEAD")
    for suffix, make in {"sqlite3": on_sqlite, "sql": on_postgresql}.items():
        with tempfile.TemporaryDirectory() as folder:
            saved = lzma.compress(make(release, Path(folder)))
        (HERE / "shops" / f"invented-{commit}.{suffix}.xz").write_bytes(saved)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
