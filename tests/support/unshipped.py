"""Orders that have not shipped, and what customers and staff do about them."""

from assistant.models import Request
from orders.postal_addresses import Address
from tests.support.shop import add_order

LYON = Address("Ana Roy", "3 rue des Lilas", "", "69003", "Lyon", "", "FR")
NANTES = {"address_1": "8 quai de la Fosse", "postcode": "44000", "city": "Nantes", "country": "FR"}
SHIPPED = {"status": "shipped", "tracking_numbers": ["6A12345678901"]}


def add_unshipped(number="1", *prices, **fields):
    usual = {
        "status": "pending",
        "delivered_on": None,
        "address": LYON,
        "shipping_cents": 5_00,
        "days_ago": -2,
    }
    return add_order(number, *(prices or [(2, 30_00)]), **usual | fields)


def confirm(chat, card):
    return chat.send("POST", f"/requests/{card['id']}/confirm", {}).json()


def row_of(card):
    return Request.objects.get(pk=card["id"])


def page_of(card):
    return f"/admin/assistant/request/{card['id']}/change/"


def decide(staff, card, decision, **fields):
    """Gives the page that follows, with its message."""
    return staff.post(page_of(card), {"decision": decision, **fields}, follow=True).text
