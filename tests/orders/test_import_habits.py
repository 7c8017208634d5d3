"""What a shop says of its files, and what is remembered of it."""

import io

import pytest
from django.core.management import call_command

from orders.imports import habits
from orders.imports.statuses import statuses_of
from orders.models import ColumnMapping, Order
from tests.orders.exports import rest, shopify
from tests.orders.importing import paid, reasons
from tests.orders.sheets import flaws, sheet

pytestmark = [pytest.mark.django_db, pytest.mark.slow_so_only_on("sqlite")]

AT_THE_RELAY = sheet("Qty;Price;Statut", "1;40;Au relais")
UNUSUAL = "Mars\n\nRéf;Qui;Quand;Quoi;Combien;Brut;Net\nA1;ana@example.com;2025-03-04;Bol;2;10;8"
MAPPING = [
    f"--map={each}"
    for each in ("Réf=order_number", "Qui=email", "Quand=ordered_at", "Quoi=title", "Combien=quantity")
]


def test_unknown_status_is_doubtful_until_the_shop_says_what_it_means(run):
    assert (
        "Unknown statuses: Au relais. Say what each means with --status" in run(AT_THE_RELAY)["warnings"][-1]
    )
    assert (Order.objects.get().status, flaws()) == ("pending", {"unknown_status": ["Au relais"]})

    assert run(AT_THE_RELAY, "--status", "AU RELAIS=livrée", "--dry-run")["doubtful"] == []
    assert statuses_of("shop") == {}
    run(AT_THE_RELAY, "--status", "AU RELAIS=livrée")
    assert run(AT_THE_RELAY)["unchanged"] == 1
    assert (Order.objects.get().status, flaws()) == ("delivered", {})
    assert run(AT_THE_RELAY, "--source", "market")["doubtful"]

    run(AT_THE_RELAY, "--status", "Perdu=cancelled")
    run(AT_THE_RELAY, "--status", "au-relais=shipped")
    assert statuses_of("shop") == {"au-relais": "shipped", "Perdu": "cancelled"}


@pytest.mark.parametrize(
    ("value", "error"), [("Au relais", "is not written as"), ("Au relais=x", "not one of")]
)
def test_wrong_meaning_is_refused(run, value, error):
    assert error in run(AT_THE_RELAY, "--status", value)["error"]


@pytest.mark.parametrize(
    "content",
    [shopify({"Fulfillment Status": "relais"}), rest(status="relais")],
    ids=["Shopify", "WooCommerce"],
)
def test_meaning_holds_for_every_format(run, content):
    run(AT_THE_RELAY, "--status", "relais=delivered")
    assert run(content)["doubtful"] == []
    assert Order.objects.exclude(number="1").get().status == "delivered"


def test_statuses_have_a_limit(run, monkeypatch):
    monkeypatch.setattr(habits, "MOST_STATUSES", 1)
    assert "at most 1 statuses" in run(AT_THE_RELAY, "--status=a=shipped", "--status=b=shipped")["error"]


def test_mapping_is_remembered_for_the_same_headers_and_source(run):
    run(UNUSUAL, *MAPPING, "--map=Brut=unit_price", "--dry-run")
    run(UNUSUAL.replace("Bol;2", "Bol;x"), *MAPPING, "--map=Brut=unit_price")
    assert not ColumnMapping.objects.exists()

    assert "remembered" not in str(run(UNUSUAL, *MAPPING, "--map=Brut=unit_price"))
    result = run(UNUSUAL.removeprefix("Mars\n\n").replace(";", ",").replace("Qui", "QUI").replace("A1", "A2"))
    assert "remembered for these headers was used: Réf → order_number" in result["warnings"][0]
    assert paid(number="A2") == ([2000], 0)
    assert "error" in run(UNUSUAL, "--source", "market")
    assert "error" in run(UNUSUAL.replace("Brut;Net", "Net;Brut"))

    run(UNUSUAL, *MAPPING, "--map=Net=unit_price")
    assert run(UNUSUAL)["totals"] == {"EUR": "16.00"}


def test_remembered_mapping_outranks_a_known_header(run):
    content = sheet("Qty;Price;Net;Port", "2;10;8;Brest")
    run(content, "--map=Net=unit_price", "--map=Port=")
    assert run(content)["totals"] == {"EUR": "16.00"}


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_order_changes_owner_only_when_asked(run, flags):
    run(AT_THE_RELAY)
    moved = AT_THE_RELAY.replace("ana@", "ben@")
    assert "--change-owners" in reasons(run(moved, *flags))[2]
    assert Order.objects.get().customer.email == "ana@example.com"
    assert run(moved, "--change-owners", *flags)["changed"] == 1
    assert Order.objects.get().customer.email == ("ana@example.com" if flags else "ben@example.com")


def test_summary_gives_the_first_doubtful_orders_and_counts_all(tmp_path):
    path, output = tmp_path / "orders.csv", io.StringIO()
    path.write_text(sheet("Qty;Price;order_total", *(f"{number}: 1;40;30" for number in range(1, 53))))
    call_command("import_orders", path, stdout=output)
    lines = output.getvalue().splitlines()
    assert lines[0].startswith("Order 1 is doubtful: The shop's total is 30.00 EUR")
    assert lines[50] == "More orders are doubtful; --json lists them all."
    assert lines[-2:] == ["New: 52. Changed: 0. Unchanged: 0. Doubtful: 52.", "Total: 1560.00 EUR"]
