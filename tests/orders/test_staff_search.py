import pytest
from django.db import connection

from assistant.audit.finding import customers_called
from orders import search
from orders.models import Customer, Order, Voucher
from tests.support.shop import add_order

pytestmark = pytest.mark.django_db
NAMES = ["Zoé d'Œuvray", "Jürgen Weiß", "SØREN Kjær", "Иван Петров", "李明", "100% co_op\\x", "Zoe Weiss"]


@pytest.fixture
def customers():
    Customer.objects.bulk_create(
        Customer(name=name, email=f"{n}@example.com") for n, name in enumerate(NAMES)
    )


def test_the_index_hides_nobody_whom_a_plain_search_finds(customers):
    parts = {
        name[start : start + length] for name in NAMES for start in range(len(name)) for length in (2, 5)
    }
    for text in sorted({*parts, *map(str.upper, parts)}):
        found = Customer.objects.filter(search.holding(Customer, ["name"], text))
        assert set(found) == set(Customer.objects.filter(name__icontains=text)), text


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("zoe oeuvray", ["Zoé d'Œuvray"]),
        ("weiss", ["Jürgen Weiß", "Zoe Weiss"]),
        ("søren kjaer", ["SØREN Kjær"]),
        ("иван", ["Иван Петров"]),
    ],
)
def test_the_index_hides_no_spelling_of_a_name(customers, typed, names):
    assert sorted(each.name for each in customers_called(typed)) == names


@pytest.mark.parametrize("few", [1, 10])
def test_orders_are_found_by_each_word_in_any_field(admin_client, monkeypatch, few):
    monkeypatch.setattr(search, "FEW", few)
    for number, name in (("A-101", "Ana Roy"), ("A-102", "Ben Roy"), ("B-103", "Roy Ana")):
        add_order(number, 10_00, email=f"{number[2:]}@example.com", name=name)

    def found(text):
        listed = admin_client.get("/admin/orders/order/", {"q": text}).context["cl"].result_list
        return sorted(order.number for order in listed)

    assert found("roy a-10") == ["A-101", "A-102"]
    assert (found("ana roy"), found('"ana roy"')) == (["A-101", "B-103"], ["A-101"])
    assert (found("103@"), found("nobody")) == (["B-103"], [])


@pytest.mark.needs_postgresql  # SQLite has no such index.
@pytest.mark.parametrize(
    ("model", "fields"),
    [(Customer, ["name", "email"]), (Order, ["number"]), (Voucher, ["code", "credit_code"])],
)
def test_a_search_can_follow_an_index(model, fields, postgresql):
    postgresql.require_extension("pg_trgm")
    connection.cursor().execute("SET LOCAL enable_seqscan = off")
    plan = model.objects.filter(search.holding(model, fields, "1042")).explain()
    assert plan.count(f"Index Scan on {model._meta.model_name}_search") == len(fields)


def test_the_lists_are_named_as_in_the_menu(admin):
    for address, title in (("order", "Commandes"), ("customer", "Clients")):
        page = admin.get(f"/admin/orders/{address}/", headers={"Accept-Language": "fr"})
        assert f"<h1>{title}</h1>" in page.text
