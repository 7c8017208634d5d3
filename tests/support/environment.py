import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHOP_SECRET = "the-secret-of-an-invented-shop-used-in-tests"
AUDIT_KEY = "the-audit-key-of-an-invented-shop-used-in-tests"
ON_POSTGRESQL = os.environ.get("COMPTOIR_TEST_DATABASE") == "postgresql"


def is_product_setting(name):
    if name.startswith(("COMPTOIR_TEST_", "COMPTOIR_OUTSIDE_DATA")):
        return False
    return name.startswith("COMPTOIR_") or name in {"DATABASE_URL", "REDIS_URL", "EMAIL_URL", "SECRET_KEY"}


def missing(what):
    """The only way to skip a test: by name on a developer's machine. CI must have everything."""
    if os.environ.get("CI"):
        pytest.fail(f"Not available: {what}", pytrace=False)
    pytest.skip(f"Not available: {what}")  # noqa: TID251


def given_path(variable, what, name=""):
    """A file or folder that is no part of the project, and whose place an environment variable gives."""
    path = Path(os.environ.get(variable, ""), name)
    if not (os.environ.get(variable) and path.exists()):
        missing(f"{what} ({variable})")
    return path


def outside_data(name):
    return given_path("COMPTOIR_OUTSIDE_DATA", "third-party samples", name)


def program_folders():
    folders = [os.environ.get("COMPTOIR_TEST_PROGRAMS"), *os.get_exec_path()]
    return list(filter(None, folders))


def program(name, at_least=""):
    """The path of the first one that is recent enough."""
    for folder in program_folders():
        path = shutil.which(name, path=folder)
        # A build from source may give no number, as conda-forge's docker-compose does.
        if path and not (at_least and () < version_of(path) < version_in(at_least)):
            return path
    return missing(f"{name} {at_least} or later" if at_least else name)


def version_of(path):
    return version_in(subprocess.run([path, "--version"], capture_output=True, text=True).stdout)


def version_in(text):
    """Empty, and so before any other, if the text has none."""
    found = re.search(r"\d+(\.\d+)*", text)
    return tuple(map(int, found[0].split("."))) if found else ()
