import os
import re
from unittest.mock import patch

import pytest
from django.core.exceptions import ImproperlyConfigured
from kombu import Connection
from redis import ConnectionPool

from assistant.config import environment
from assistant.config.unknown_names import check_names
from tests.support.environment import ROOT


def check(**variables):
    with patch.dict(os.environ, variables, clear=True):
        check_names()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("COMPTOIR_MODLE", "COMPTOIR_MODEL"),
        ("COMPTOIR_MODELKEY", "COMPTOIR_MODEL_KEY"),
        ("COMPTOIR_TIMEZONE", "COMPTOIR_TIME_ZONE"),
        ("COMPTOIR_URL_PUBLIC", "COMPTOIR_PUBLIC_URL"),
        ("COMPTOIR_EMBEDER_URL", "COMPTOIR_EMBEDDER_URL"),
        ("COMPTOIR_DATABASE_CONECTIONS", "COMPTOIR_DATABASE_CONNECTIONS"),
        ("COMPTOIR_DATABASE_URL", "DATABASE_URL"),
        ("COMPTOIRE_AUDIT_KEY", "COMPTOIR_AUDIT_KEY"),
        ("comptoir_language", "COMPTOIR_LANGUAGE"),
    ],
)
def test_a_near_miss_is_refused_with_the_real_name_and_without_its_value(typed, meant):
    with pytest.raises(ImproperlyConfigured, match=f"^{typed}: .* Write {meant},") as refusal:
        check(**{typed: "hunter2"})
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "name", ["COMPTOIR_ERP_URL", "COMPTOIR_HOME", "COMPTOIR_MODEL_KEY_2", "COMPTOIR_REDIS_URL"]
)
def test_another_name_is_only_warned_of(name, caplog):
    check(**{name: "hunter2"}, REDIS_URL="redis://127.0.0.1")
    assert re.search(f"{name} is not .* The nearest is [A-Z_]+", caplog.text)
    assert "hunter2" not in caplog.text


def test_what_kubernetes_adds_is_passed_over(caplog, monkeypatch):
    link = "tcp://127.0.0.1:80"
    ends = ["SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_HTTP", "PORT_80_TCP_ADDR", "WEB_SERVICE_HOST"]
    check(**{f"COMPTOIR_{end}": "1" for end in ends}, COMPTOIR_WEB_PORT=link, COMPUTER_NAME="x", _="x")
    assert not caplog.text
    monkeypatch.setenv("COMPTOIR_PORT", link)
    assert environment.number("COMPTOIR_PORT", 8000) == 8000


def test_a_misspelling_in_the_file_stops_the_start(embedded):
    (path := embedded.folder / ".env").write_text("COMPTOIR_PUBLIC_ULR=https://help.example.com\n")
    done = embedded.run("check", check=False, COMPTOIR_ENV_FILE=str(path))
    assert done.returncode == 1
    assert "COMPTOIR_PUBLIC_ULR: there is no such setting. Write COMPTOIR_PUBLIC_URL" in done.stderr


def test_every_documented_name_is_known_even_to_the_demo_which_needs_fewest(embedded):
    documented = re.findall(r"`(COMPTOIR_\w+)`", (ROOT / "docs" / "hosting/settings.md").read_text())
    embedded.environment = dict.fromkeys(documented, "") | embedded.environment
    assert documented and "COMPTOIR_" not in embedded.run("check", "--demo").stderr


@pytest.mark.parametrize(
    ("query", "mode", "checks_name"),
    [("", 2, True), ("?ssl_cert_reqs=CERT_REQUIRED", 2, True), ("?ssl_cert_reqs=none", 0, False)],
)
def test_celery_and_redis_read_the_same_checks_from_the_address(monkeypatch, query, mode, checks_name):
    monkeypatch.setenv("REDIS_URL", f"rediss://:p%2F@127.0.0.1:1/2{query}")
    url = environment.redis_url("REDIS_URL", has_postgresql=True)
    ours = ConnectionPool.from_url(url).make_connection()
    assert (ours.cert_reqs, ours.check_hostname, ours.password, ours.db) == (mode, checks_name, "p/", 2)
    assert Connection(url).ssl == {"ssl_cert_reqs": mode, "ssl_check_hostname": checks_name}


@pytest.mark.parametrize(
    "url",
    [
        "rediss://127.0.0.1:1?ssl_cert_reqs=requierd",
        "rediss://127.0.0.1:1?ssl_ca_certs=/no/such/file",
        "redis://127.0.0.1:1?ssl_cert_reqs=required",
    ],
)
def test_a_tls_option_that_would_not_hold_is_refused(monkeypatch, url):
    monkeypatch.setenv("REDIS_URL", url)
    with pytest.raises(environment.WrongSetting, match=r"REDIS_URL: .*ssl_"):
        environment.redis_url("REDIS_URL", has_postgresql=True)
