"""The whole command, with its child process."""

import json
import socket
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command

from assistant.gate.rules import change_rules
from assistant.plumbing import metrics
from orders.actors import SYSTEM
from tests.support.scripted import HttpError, say, voucher_call


@pytest.fixture
def evaluate(db, model, monkeypatch):
    for name, value in model.environment.items():
        monkeypatch.setenv(name, value)

    def run(*arguments):
        output = StringIO()
        call_command("evaluate", "scenarios", *arguments, stdout=output)
        return output.getvalue()

    return run


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def everything_stored():
    return [list(table.objects.values()) for table in apps.get_models()], metrics.totals()


@pytest.mark.slow_so_only_on("sqlite")
def test_runs_take_the_shops_wording_and_touch_neither_the_shop_nor_each_other(
    evaluate, model, listener, monkeypatch, tmp_path
):
    address = f"127.0.0.1:{listener.getsockname()[1]}"
    servers = {"DATABASE_URL": f"postgres://shop@{address}/shop", "REDIS_URL": f"redis://{address}/0"}
    for name, value in (servers | {"COMPTOIR_DATA_DIR": str(tmp_path / "shop")}).items():
        monkeypatch.setenv(name, value)
    (tmp_path / ".env").write_text("".join(f"{name}={value}\n" for name, value in servers.items()))
    monkeypatch.chdir(tmp_path)
    change_rules(actor=SYSTEM, shop_name="Maison Inventée", thresholds={"EUR": 0})
    before = everything_stored()
    model.will(*[voucher_call("5355", {1: 2}), say("See the card.")] * 2)

    summary = json.loads(evaluate("--only", "en-exactly-the-threshold", "-k", "2", "--json"))

    assert (summary["pass_k"], summary["runs"], summary["steps"]) == (1, 2, 4)
    assert "Maison Inventée" in model.last_messages[0]["content"]
    assert everything_stored() == before
    assert not (tmp_path / "shop").exists()
    with pytest.raises(BlockingIOError):
        listener.accept()


@pytest.mark.slow_so_only_on("sqlite")
def test_the_fallback_model_does_not_stand_in(evaluate, model, monkeypatch):
    monkeypatch.setenv("COMPTOIR_FALLBACK_MODEL", "guided")
    model.otherwise = lambda body: HttpError(401)
    report = evaluate("--only", "en-one-glass-*")
    assert "pass^1 0.0%" in report
    assert "401" in report


@pytest.mark.parametrize("arguments", [["absent.yaml"], ["--only", "absent"]])
def test_with_json_an_error_is_json_too(arguments):
    output = StringIO()
    with pytest.raises(CommandError, match="absent"):
        call_command("evaluate", "scenarios", *arguments, "--json", stdout=output)
    assert "absent" in json.loads(output.getvalue())["error"]
