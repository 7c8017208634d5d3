import json
import sys

import httpx
import pytest

from tests.support.ports import free_port
from tests.support.waiting import eventually

WRITE = """
from assistant import audit
from orders.actors import SYSTEM
audit.record("shop", "reply.saved", actor=SYSTEM)
"""
DEPEND_ON_THE_OTHERS = """
from django.contrib.auth.models import User
from assistant import audit
from assistant.models import SecondFactor
from orders.actors import Actor
from orders.encryption import encrypt
from orders.models import Customer
SecondFactor.objects.create(staff=User.objects.create(username="ana"), encrypted_key=encrypt({"key": "k"}))
ana = Customer.objects.first()
audit.record("shop", "note.saved", actor=Actor("customer", ana.pk), customer_id=ana.pk)
"""


def refusal(product, *arguments, **settings):
    done = product.run(*arguments, check=False, **settings)
    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
    return done.stderr


def test_no_process_starts_with_another_key_until_the_loss_is_recorded(product):
    product.start_from_invented_shop()
    web = product.web()
    product.environment["COMPTOIR_AUDIT_KEY"] = "another key"

    for command in ("serve", "beat", "migrate"):
        assert "$COMPTOIR_AUDIT_KEY is not the one" in refusal(product, command)
    assert "stop all its processes" in refusal(product, "audit", "key-lost", "--yes")
    web.stop()
    assert "only in part" in product.run("audit", "key-lost", "--yes").stdout
    product.python(WRITE)
    result = json.loads(product.run("audit", "verify", "--json").stdout)
    assert result["entries"] == result["unvouched"]["entries"] + 2


@pytest.mark.slow_so_only_on("sqlite")
def test_another_asgi_server_does_not_serve_with_another_key(product):
    product.start_from_invented_shop()
    del product.environment["DJANGO_SETTINGS_MODULE"]
    port = free_port()
    uvicorn = [sys.executable, "-m", "uvicorn", "assistant.config.asgi:application", "--port", str(port)]

    server = product.spawn(uvicorn, COMPTOIR_AUDIT_KEY="another key")
    assert server.wait() and "audit key-lost" in server.log

    server = product.spawn([*uvicorn, "--lifespan", "off"], COMPTOIR_AUDIT_KEY="another key")
    eventually(lambda: "running on" in server.log)
    assert httpx.get(f"http://127.0.0.1:{port}/chat/").status_code == 503


def test_a_missing_secret_is_named_and_not_made_anew_if_the_shop_depends_on_it(embedded):
    embedded.start_from_invented_shop()
    secrets = embedded.folder / "data" / "secrets"
    (secrets / "SECRET_KEY").unlink()  # It has encrypted nothing yet.
    embedded.python(DEPEND_ON_THE_OTHERS)
    secret_key = (secrets / "SECRET_KEY").read_text()
    (secrets / "SECRET_KEY").unlink()
    embedded.environment["SECRET_KEY"] = secret_key

    for name in ("COMPTOIR_AUDIT_KEY", "SECRET_KEY", "COMPTOIR_SHOP_SECRET"):
        assert f"put {secrets / name} back" in refusal(embedded, "migrate", **{name: ""})
        assert not list(secrets.iterdir())

    embedded.run("audit", "key-lost", "--yes", COMPTOIR_AUDIT_KEY="")
    assert f"try {secrets / 'COMPTOIR_AUDIT_KEY'}" in refusal(embedded, "migrate")


@pytest.mark.needs_postgresql
def test_an_empty_log_takes_any_key_but_not_two_at_once(production):
    web = production.web()
    assert "running processes have another" in refusal(production, "worker", COMPTOIR_AUDIT_KEY="another")
    web.stop()
    production.run("shell", "-c", WRITE, COMPTOIR_AUDIT_KEY="another")
    del production.environment["DJANGO_SETTINGS_MODULE"]
    celery = production.spawn([sys.executable, "-m", "celery", "-A", "assistant.config.celery", "worker"])
    assert celery.wait() and "audit key-lost" in celery.log
