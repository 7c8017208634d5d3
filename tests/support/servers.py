"""PostgreSQL and Redis, started on loopback for the tests alone."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import redis

from tests.support.environment import missing
from tests.support.ports import free_port
from tests.support.product import Process


def program(name):
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    folders = [os.environ.get("COMPTOIR_TEST_PROGRAMS"), *debian, os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(filter(None, folders))) or missing(name)


class PostgreSQL(Process):
    def __init__(self, *, durable=False):
        initdb = program("initdb")
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="comptoir-pg-")), free_port()
        self.template = self.invented_template = None
        options = {"cwd": self.folder}
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "nobody")
            options["user"] = "nobody"
        setup = [
            initdb,
            "-D",
            "data",
            "-U",
            "comptoir",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync",
        ]
        subprocess.run(setup, check=True, capture_output=True, **options)
        command = [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        super().__init__(
            command + ([] if durable else ["-F"]), dict(os.environ), self.folder / "log", **options
        )

    def start(self):
        super().start()
        self.wait_until(self._answers)

    def _answers(self):
        with suppress(psycopg.OperationalError):
            return self.query("SELECT 1")

    def url(self, name):
        return f"postgres://comptoir@127.0.0.1:{self.port}/{name}"

    def query(self, statement, database="postgres"):
        with psycopg.connect(self.url(database), autocommit=True, application_name="tests") as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_database(self, template="template1"):
        name = f"shop_{secrets.token_hex(4)}"
        self.query(f"CREATE DATABASE {name} TEMPLATE {template}")
        return name

    def crash(self):
        """No checkpoint and no goodbye, as after a power cut."""
        os.kill(self.pid, signal.SIGQUIT)
        self.wait()

    def close(self):
        self.crash()
        shutil.rmtree(self.folder)


class Redis(Process):
    def __init__(self, folder):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        super().__init__(command, dict(os.environ), folder / "redis.log", cwd=folder)

    def start(self):
        super().start()
        self.wait_until(self._answers)

    def _answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()
