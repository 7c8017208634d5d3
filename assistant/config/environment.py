"""Reads and checks the environment, once. A wrong value stops the start with its name and the fix."""

import logging
import os
import re
import ssl
from collections.abc import Collection
from decimal import Decimal
from io import StringIO
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit
from zoneinfo import ZoneInfo

import environ
from django.core.exceptions import ImproperlyConfigured

from assistant.language.embedding import remote_embedder
from assistant.language.llm.providers import remote_model
from assistant.plumbing import secret_files

logger = logging.getLogger(__name__)

DEMO_MARKER = "demo-shop"
_MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 587, "smtp+ssl": 465}
names_read: set[str] = set()  # The settings that exist: `text` is asked for each at every start.


class WrongSetting(ImproperlyConfigured):
    def __init__(self, name: str, fix: str) -> None:
        super().__init__(f"{name}: {fix}")


def load_env_file() -> None:
    """Variables that are already set win over the file."""
    named = text("COMPTOIR_ENV_FILE")
    path = Path(os.environ.get("COMPTOIR_ENV_FILE", ".env"))
    if not os.path.isfile(path):  # noqa: PTH113 - Path's own raises in a folder that cannot be entered
        if named not in ("", os.devnull):
            logger.warning("COMPTOIR_ENV_FILE: %s is no file that can be read.", path)
        return
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise WrongSetting(str(path), f"make it readable, as UTF-8 ({type(error).__name__}).") from None
    # The library would drop a line with a stray space, and print it, key and all.
    tidied = []
    for position, line in enumerate(lines, 1):
        if setting := re.fullmatch(r"\s*(?:export\s+)?(\w+)\s*=\s*(.*)", line, re.ASCII):
            tidied.append(f"{setting[1]}={setting[2]}")
        elif line.strip() and not line.lstrip().startswith("#"):
            logger.warning("%s: line %d is not NAME=value, so it is ignored.", path, position)
    environ.Env.read_env(StringIO("\n".join(tidied)))


def text(name: str, default: str = "") -> str:
    names_read.add(name)
    return default if is_a_service_link(name) else os.environ.get(name, "").strip() or default


def unused(name: str) -> str:
    """A setting that the demo ignores. Its name is still known, so it is not reported as misspelt."""
    names_read.add(name)
    return ""


def is_a_service_link(name: str) -> bool:
    """For a service named comptoir, Kubernetes sets COMPTOIR_PORT to tcp://ADDRESS:PORT."""
    return name.endswith("_PORT") and os.environ.get(name, "").startswith(("tcp://", "udp://", "sctp://"))


def one_of(name: str, allowed: Collection[str], default: str) -> str:
    value = text(name, default).lower()
    if value not in allowed:
        raise WrongSetting(name, f"use one of {', '.join(allowed)}, not {value!r}.")
    return value


def flag(name: str, *, default: bool = False) -> bool:
    return one_of(name, ["1", "true", "0", "false"], str(int(default))) in ("1", "true")


def number(name: str, default: int, *, least: int = 1, most: int | None = None) -> int:
    value = text(name, str(default))
    if not (value.isascii() and value.isdigit()) or int(value) < least:
        raise WrongSetting(name, f"use a whole number from {least} up, not {value!r}.")
    if most is not None and int(value) > most:
        raise WrongSetting(name, f"use a whole number from {least} to {most}, not {value!r}.")
    return int(value)


def modules(name: str) -> list[str]:
    values = [value.strip() for value in text(name).split(",") if value.strip()]
    for value in values:
        if value.endswith(".py") or not all(part.isidentifier() for part in value.split(".")):
            fix = f"use modules such as my_shop.tools, with commas between, not {value!r}."
            raise WrongSetting(name, fix)
    return values


def url(name: str, schemes: Collection[str], example: str) -> str:
    """The value is never repeated in the error, since it may hold a password."""
    value = text(name)
    try:
        parts = urlsplit(value)
        is_valid = parts.scheme in schemes and bool(parts.netloc or parts.path) and parts.port != 0
    except ValueError:
        is_valid = False
    if value and not is_valid:
        raise WrongSetting(name, f"use an address such as {example}.")
    return value


def time_zone(name: str, default: str) -> str:
    value = text(name, default)
    try:
        ZoneInfo(value)
    except (KeyError, ValueError, OSError) as error:
        raise WrongSetting(name, f"use a name such as {default}, not {value!r}.") from error
    return value


def prices(name: str) -> tuple[Decimal, ...]:
    """For a million tokens: input, cached input and output. With two, cached input costs the same."""
    parts = [part.strip() for part in text(name, "0,0").split(",")]
    if len(parts) not in (2, 3) or not all(re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", part) for part in parts):
        raise WrongSetting(name, "give input, cached input and output, for a million tokens: 0.40,0.04,2.00")
    return tuple(map(Decimal, (parts[0], parts[-2], parts[-1])))


def model(name: str, url: str, key: str, default: str) -> str:
    value = text(name, default)
    try:
        if value not in ("", "guided"):
            remote_model(value, url, key)
    except ValueError as error:
        raise WrongSetting(name, str(error).replace("COMPTOIR_MODEL", name)) from None
    return value


def embedder(name: str, model: str, model_url: str, model_key: str) -> tuple[str, str, str]:
    """With its address and key. The model's own stand in only where they lead to the same server."""
    value, key = text(name, "local"), text(f"{name}_KEY")
    address = url(f"{name}_URL", ["http", "https"], "http://127.0.0.1:11434/v1")
    provider = value.partition(":")[0]
    if not address and (model.partition(":")[0] in (provider, "guided") or provider == "compatible"):
        address, key = model_url, key or model_key
    try:
        if value not in ("local", "off"):
            remote_embedder(value, address, key)
    except ValueError as error:
        raise WrongSetting(name, str(error)) from None
    return value, address, key


def public_url(name: str) -> str:
    value = url(name, ["http", "https"], "https://help.example.com").rstrip("/")
    parts = urlsplit(value)
    if value and (parts.path or parts.query or parts.fragment or parts.username or not parts.hostname):
        raise WrongSetting(name, "give Comptoir a host of its own, with no path: https://help.example.com.")
    return value


def networks(name: str, default: str) -> list[str]:
    try:
        return [str(ip_network(part.strip())) for part in text(name, default).split(",")]
    except ValueError as error:
        fix = f"list addresses or networks, such as 10.0.0.5,172.16.0.0/12 ({error})."
        raise WrongSetting(name, fix) from None


def database_url(name: str) -> str:
    example = "postgres://comptoir:PASSWORD@localhost:5432/comptoir"
    value = url(name, ["postgres", "postgresql"], example)
    if value and not urlsplit(value).path.strip("/"):
        raise WrongSetting(name, f"end it with the database's name, as in {example}.")
    return value


def redis_url(name: str, *, has_postgresql: bool) -> str:
    value = url(name, ["redis", "rediss"], "redis://localhost:6379/0")
    if not re.fullmatch(r"/?[0-9]*", urlsplit(value).path):
        raise WrongSetting(name, "end it with a database number, as in redis://localhost:6379/0.")
    if value and not has_postgresql:
        raise WrongSetting(name, "workers need PostgreSQL too. Set DATABASE_URL, or unset this.")
    parts = urlsplit(value)
    options = dict(parse_qsl(parts.query))
    if parts.scheme != "rediss":
        if any(option.startswith("ssl_") for option in options):
            raise WrongSetting(name, "its ssl_ options need rediss://, with two s.")
        return value
    # Celery checks nothing unless the address says so, nor if it does not know the word.
    demand = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if demand not in ("required", "optional", "none"):
        raise WrongSetting(name, "leave ssl_cert_reqs out, or set it to required or none.")
    skips_name = demand == "none" or options.get("ssl_check_hostname", "").lower() in ("false", "no", "0")
    options |= {"ssl_cert_reqs": demand, "ssl_check_hostname": str(not skips_name).lower()}
    _authority(name, parts.query)
    return parts._replace(query=urlencode(options)).geturl()


def _authority(name: str, query: str) -> str:
    """The file of a private certificate authority, if the address names one."""
    if path := dict(parse_qsl(query)).get("ssl_ca_certs", ""):
        try:
            ssl.create_default_context(cafile=path)
        except (OSError, ValueError):
            fix = f"ssl_ca_certs must be a readable PEM file, and {path} is not."
            raise WrongSetting(name, fix) from None
    return path


def mail_server(name: str) -> dict[str, Any]:
    """Django's own mail settings."""
    example = "smtp+tls://USER:PASSWORD@smtp.example.com:587"
    parts = urlsplit(url(name, _MAIL_PORTS, example))
    if not parts.hostname:
        raise WrongSetting(name, f"use an address such as {example}.")
    port = parts.port or _MAIL_PORTS[parts.scheme]
    is_ssl = parts.scheme == "smtp+ssl" or port == _MAIL_PORTS["smtp+ssl"]
    return {
        "EMAIL_BACKEND": "assistant.customers.mail.smtp.Backend",
        "EMAIL_AUTHORITY": _authority(name, parts.query),
        "EMAIL_HOST": parts.hostname,
        "EMAIL_PORT": port,
        "EMAIL_HOST_USER": unquote(parts.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(parts.password or ""),
        "EMAIL_USE_SSL": is_ssl,
        "EMAIL_USE_TLS": parts.scheme != "smtp" and not is_ssl,
    }


def address(name: str) -> str:
    value = text(name)
    if value and not re.fullmatch(r"[^\s@<>,]+@[^\s@<>,]+", value):
        raise WrongSetting(name, f"use an address alone, such as help@example.com, not {value!r}.")
    return value


def folder(name: str) -> Path | None:
    """Not resolved, so that a link which a deployment moves is followed to its new place."""
    path = Path(text(name)).expanduser().absolute() if text(name) else None
    if path and not os.path.isdir(path):  # noqa: PTH112 - Path's own can raise
        raise WrongSetting(name, f"{path} is not a folder that can be read.")
    return path


def data_folder(*, demo: bool) -> Path:
    folder = Path(text("COMPTOIR_DATA_DIR", "comptoir-data")).expanduser().resolve()
    if not demo and (folder / DEMO_MARKER).exists():
        raise WrongSetting("COMPTOIR_DATA_DIR", f"{folder} holds the demo and its logins; choose another.")
    return folder / "demo" if demo else folder


def prepare_folder(folder: Path, *, demo: bool) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if demo:
            (folder / DEMO_MARKER).touch()
    except OSError as error:
        raise WrongSetting("COMPTOIR_DATA_DIR", f"cannot use {folder} ({error.strerror}).") from error
    if not os.access(folder, os.W_OK):
        raise WrongSetting("COMPTOIR_DATA_DIR", f"{folder} is not writable; choose another.")


def secret(name: str, folder: Path, *, has_postgresql: bool, is_new: bool) -> str:
    """Empty if an existing shop lacks it: only its database can say whether a new one would do."""
    try:
        value = text(name) or secret_files.in_file(name, folder)
        if has_postgresql and not value:  # Each machine would make its own, and they would not agree.
            raise WrongSetting(
                name,
                "with DATABASE_URL it must be set. An existing shop needs the one that it has always had. "
                "For a new shop, make one with: openssl rand -hex 32",
            )
        return value or (secret_files.generate(name, folder) if is_new else "")
    except (OSError, UnicodeError) as error:
        path = secret_files.path_of(name, folder)
        raise WrongSetting(name, f"make {path} readable, as text ({type(error).__name__}).") from None
