"""PostgreSQL and Redis, started on loopback for the tests alone."""

import atexit
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import psycopg
import redis

from tests.support.environment import missing, program, program_folders, version_in, version_of
from tests.support.ports import free_port
from tests.support.product import Process

# The least that docs/hosting/production.md asks for.
POSTGRESQL, PGVECTOR, REDIS = "14", "0.7", "6.2"


@cache
def postgresql_programs():
    """The folder of the first installation that can hold a shop."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: version_in(str(path)))
    found = filter(None, (shutil.which("initdb", path=each) for each in [*program_folders(), *debian[::-1]]))
    faults = []
    for folder in dict.fromkeys(Path(initdb).resolve().parent for initdb in found):
        if not (fault := fault_of(folder)):
            return folder
        faults.append(f"; {folder} {fault}")
    return missing(f"PostgreSQL {POSTGRESQL} or later with pgvector {PGVECTOR} or later{''.join(faults)}")


def fault_of(programs):
    if version_of(programs / "initdb") < version_in(POSTGRESQL):
        return "is too old"
    try:
        server = PostgreSQL(programs=programs)
    except subprocess.CalledProcessError as error:
        return f"does not start ({' '.join(error.stderr.split())})"
    except (OSError, LookupError) as error:
        return f"does not start ({error})"
    with closing(server):
        pgvector = server.extension_version("vector")
    if not pgvector:
        return "has no pgvector"
    return f"has pgvector {pgvector}" if version_in(pgvector) < version_in(PGVECTOR) else ""


class PostgreSQL(Process):
    def __init__(self, *, durable=False, programs=None):
        self.programs = programs or postgresql_programs()
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="comptoir-pg-")), free_port()
        atexit.register(shutil.rmtree, self.folder, ignore_errors=True)  # Also if it never starts.
        self.template = self.invented_template = None
        options = {"cwd": self.folder}
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "nobody")
            options["user"] = "nobody"
        setup = ["-D", "data", "-U", "comptoir", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(
            [self.programs / "initdb", *setup], check=True, capture_output=True, text=True, **options
        )
        command = [
            self.programs / "postgres",
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
        ]
        super().__init__(
            command + ([] if durable else ["-F"]), dict(os.environ), self.folder / "log", **options
        )

    def start(self):
        super().start()
        self.wait_until(self._answers)

    def _answers(self):
        with suppress(psycopg.OperationalError):
            return self.query("SELECT 1")

    def url(self, name, role="comptoir"):
        return f"postgres://{role}@127.0.0.1:{self.port}/{name}"

    def query(self, statement, database="postgres"):
        with psycopg.connect(self.url(database), autocommit=True, application_name="tests") as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def extension_version(self, name):
        found = self.query(f"SELECT default_version FROM pg_available_extensions WHERE name = '{name}'")
        return found[0][0] if found else None

    def require_extension(self, name):
        if not self.extension_version(name):
            missing(f"PostgreSQL's extension {name}")

    def program(self, name):
        """The server's own, since pg_dump refuses a newer server."""
        return shutil.which(name, path=self.programs) or missing(name)

    def new_database(self, template="template1"):
        name = f"shop_{secrets.token_hex(4)}"
        self.query(f"CREATE DATABASE {name} TEMPLATE {template}")
        return name

    def new_ordinary_database(self):
        """As a host gives it: to the role "ordinary", which is no superuser."""
        with suppress(psycopg.errors.DuplicateObject):
            self.query("CREATE ROLE ordinary LOGIN")
        name = self.new_database()
        self.query(f"ALTER DATABASE {name} OWNER TO ordinary")
        return name

    def crash(self):
        """No checkpoint and no goodbye, as after a power cut."""
        os.kill(self.pid, signal.SIGQUIT)
        self.wait()

    def close(self):
        self.crash()
        shutil.rmtree(self.folder)


class PgBouncer(Process):
    """In transaction mode, and otherwise as it comes."""

    def __init__(self, postgresql):
        path = os.pathsep.join([*program_folders(), "/usr/sbin"])
        pgbouncer = shutil.which("pgbouncer", path=path) or missing("pgbouncer")
        self.port = free_port()
        folder = postgresql.folder / f"pgbouncer-{self.port}"
        folder.mkdir()
        (folder / "users").write_text('"comptoir" ""\n"ordinary" ""\n')
        (folder / "settings").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgresql.port}\n"
            f"[pgbouncer]\npool_mode = transaction\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\n"
            "unix_socket_dir =\nauth_type = trust\nauth_file = users\n"
        )
        options = postgresql.options | {"cwd": folder}  # It refuses to run as root too.
        super().__init__([pgbouncer, "settings"], dict(os.environ), folder / "log", **options)
        self.wait_until(lambda: "process up" in self.log)

    def url(self, name, role="comptoir"):
        return f"postgres://{role}@127.0.0.1:{self.port}/{name}"


class Redis(Process):
    def __init__(self, folder):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        super().__init__(
            [program("redis-server", REDIS), *options], dict(os.environ), folder / "redis.log", cwd=folder
        )

    def start(self):
        super().start()
        self.wait_until(self._answers)

    def _answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()
