"""The shop's three secrets. Each is in its variable, or else in a file that only its owner can read."""

import os
import secrets
from pathlib import Path

from filelock import FileLock

AUDIT_KEY, SECRET_KEY, SHOP_SECRET = "COMPTOIR_AUDIT_KEY", "SECRET_KEY", "COMPTOIR_SHOP_SECRET"
SETTINGS = {AUDIT_KEY: "AUDIT_KEY", SECRET_KEY: "SECRET_KEY", SHOP_SECRET: "SHOP_SECRET"}


def path_of(name: str, folder: Path) -> Path:
    return folder / "secrets" / name


def in_environment(name: str) -> str:
    return os.environ.get(name, "").strip()


def in_file(name: str, folder: Path) -> str:
    try:
        return path_of(name, folder).read_text().strip()
    except FileNotFoundError:
        return ""


def generate(name: str, folder: Path) -> str:
    """Of several processes that start at once, all get the first one's."""
    path = path_of(name, folder)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with FileLock(folder / "secrets.lock"):
        if not in_file(name, folder):
            draft = path.with_suffix(".new")
            draft.touch(mode=0o600)
            with draft.open("w") as file:
                file.write(secrets.token_urlsafe(48))
                file.flush()
                os.fsync(file.fileno())  # The log that it seals must not outlast it in a power cut.
            draft.replace(path)
    return in_file(name, folder)
