"""An invented clothes shop: a catalogue, and orders that hold its variants."""

from datetime import timedelta

from django.utils import timezone

from orders.actions.orders import LineRecord
from orders.models import Variant
from orders.postal_addresses import Address
from tests.support.products import add_product, variant
from tests.support.shop import add_order

HOME = Address("Ana Roux", "4 rue Neuve", "Bât. C", "69001", "Lyon", country="FR")


def add_catalogue():
    shoes = {37: 3, 38: 3, 39: 3, 40: 0, 41: None}
    add_product(
        "Baskets Nora", *(variant(f"NORA-{n}", f"Pointure: {n}", 9000, each) for n, each in shoes.items())
    )
    add_product("Pantalon Hugo", *(variant(f"HUGO-{n}", f"Taille: {n}", 7000) for n in (38, 40, 42, 44)))
    cardigans = [
        variant(f"ALMA-{colour[:4].upper()}-{size}", f"Couleur: {colour}; Taille: {size}", 6000)
        for colour in ("Gris", "Bleu nuit", "Vert")
        for size in ("XS", "S", "M", "L", "XL")
    ]
    add_product("Gilet Alma", *cardigans)
    add_product(
        "Nappe en lin",
        variant("NAPPE-P", "Format: 140x140", 4500),
        variant("NAPPE-G", "Format: 140x250", 6500),
    )
    add_product("Vase Lune", variant("LUNE", "", 3400))
    add_product("Bougie Cèdre", variant("CEDRE", "", 1900))
    add_product("Lampe Iris", variant("IRIS", "", 14000, 0))


def add_purchase(number, status, *skus, **fields):
    """A line for each SKU, or (SKU, quantity)."""
    lines = []
    for sku, quantity in (each if isinstance(each, tuple) else (each, 1) for each in skus):
        bought = Variant.objects.get(sku=sku)
        lines.append(
            LineRecord(bought.product.title, quantity, bought.price_cents, sku, options=bought.options)
        )
    if status != "delivered":
        fields |= {
            "delivered_on": None,
            "ordered_on": timezone.localdate() - timedelta(days=status == "shipped"),
        }
    return add_order(number, lines=lines, status=status, **{"address": HOME} | fields)
