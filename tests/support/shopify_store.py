"""A mock Shopify with one sale, and each kind of write to it."""

from orders.connectors.platforms import connector_for
from orders.connectors.writes import (
    AddressChange,
    Cancellation,
    Refund,
    Replacement,
    Swap,
    Units,
    Wanted,
)
from orders.encryption import encrypt
from orders.models import Connection
from orders.postal_addresses import Address
from tests.support.mock_shopify import OLD_TOKEN, MockShopify
from tests.support.mock_shopify_writes import ADDRESS, WRITE_SCOPES
from tests.support.shopify_orders import line

HOME = Address(address_1="8 quai Est", postcode="44000", city="Nantes", country="FR")


class Store(MockShopify):
    """Needs no database, which keeps these many cases quick."""

    def __init__(self):
        super().__init__()
        self.scopes |= WRITE_SCOPES
        self.small, self.large = (
            self.add_variant("Shirt - S", "40.00"),
            self.add_variant("Shirt - L", "40.00"),
        )

    @property
    def connector(self):
        secrets = encrypt({"access_token": OLD_TOKEN})
        return connector_for(Connection(platform="shopify", shop_url=self.url, encrypted_secrets=secrets))

    def sale(self, *, is_shipped=False, shirts=None, **fields):
        """Two shirts at 40.00 and a cap at 15.00, with 5.00 for delivery."""
        lines = [
            line("Shirt - S", **{"quantity": 2, "price": "40.00", "variant": self.small} | (shirts or {}))
        ]
        add = self.add_order if is_shipped else self.add_unshipped_order
        fields = {"shipping": "5.00", "shippingAddress": dict(ADDRESS)} | fields
        self.order = add("#1", *lines, ("Cap", 1, "15.00"), **fields)
        self.shirts = self.order["lines"][0]["id"].rpartition("/")[2]
        self.target = {"order_id": self.order["legacyResourceId"], "mark": "M-1", "currency": "EUR"}
        return self.order

    def wanted(self, quantity=1, cents=0):
        return [Wanted(self.shirts, quantity, cents, variant_id=self.large["legacyResourceId"])]

    def writing(self, kind, **fields):
        if kind is Refund or kind is Replacement:
            self.sale(is_shipped=True, **fields)
        else:
            self.sale(**fields)
        details = {
            Cancellation: {"cents": 100_00},
            AddressChange: {"address": HOME},
            Swap: {"items": self.wanted(cents=4_00)},
            Replacement: {"items": self.wanted()},
            Refund: {"cents": 40_00, "items": [Units(self.shirts, 1, 40_00)]},
        }
        return kind(**self.target, **details[kind])

    def state(self):
        order = self.order
        stock = self.small["inventoryQuantity"], self.large["inventoryQuantity"]
        shown = bool(order["cancelledAt"]), order["shippingAddress"]["city"], len(order["lines"])
        return self.paid_back(order), *shown, stock, len(self.orders)

    def record(self):
        return self.connector.order(self.order["legacyResourceId"])
