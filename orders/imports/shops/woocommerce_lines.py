"""What a WooCommerce line is, beyond its price: a variation, a cut length, a bundle's part or a gift card."""

import html
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from django.utils.html import strip_tags

from orders.imports import limits
from orders.imports.amounts import number_readings
from orders.imports.shops.fields import Fields
from orders.imports.shops.sales import LineFacts
from orders.imports.text_cells import read_shop_id, tidy
from orders.models import Line

PART, BUNDLE, GIFT_CARD = "part", "bundle", "gift card"
# The fields and meta keys by which plugins mark such lines, without any leading underscore.
KINDS = {
    **dict.fromkeys(("bundled_by", "composite_parent", "mnm_container", "mnm_child_of"), PART),
    **dict.fromkeys(("woosb_parent_id", "wooco_parent_id"), PART),
    **dict.fromkeys(("bundled_items", "composite_children", "mnm_config", "woosb_ids", "wooco_ids"), BUNDLE),
    **dict.fromkeys(("wc_gc_giftcard_to", "wc_gc_giftcard_amount", "wc_gc_giftcards"), GIFT_CARD),
    **dict.fromkeys(("pw_gift_card_amount", "pw_gift_card_number"), GIFT_CARD),
    **dict.fromkeys(("ywgc_amount", "ywgc_gift_card_code"), GIFT_CARD),
}
SHOP_NOTES = ("id", "subtotal", "Backordered", "En précommande")  # The shop's own notes on a line.
_FRACTION = re.compile(r"[0-9]{0,6}[.,][0-9]{1,20}(?:[eE][+-]?0?[0-4])?")
_OPTIONS_CHARACTERS = limits.max_length(Line, "options")


def meta_cells(meta: Iterable[tuple[str, str, str]]) -> dict[str, str]:
    """The cells `kind` and `options`, from each entry's key, the name that the shop shows, and its value."""
    kind, options = "", []
    for key, name, value in meta:
        if not value:
            continue
        if (marked := KINDS.get(key.removeprefix("_"))) and kind in ("", BUNDLE):
            kind = marked
        name = name.removeprefix("attribute_").removeprefix("pa_")
        # Hidden keys start with an underscore, and plugins write theirs with some.
        is_attribute = key.startswith(("pa_", "attribute_")) or not (key.startswith("_") or "_" in name)
        if is_attribute and name and name not in SHOP_NOTES and not value.startswith(("{", "[")):
            options.append(f"{name[0].upper()}{name[1:]}: {value}")
    cells = {"kind": kind} if kind else {}
    if options and kind != GIFT_CARD:  # A card's entries hold its code, and whom it is for.
        written = "; ".join(options)[: _OPTIONS_CHARACTERS * 2]
        cells["options"] = "".join(filter(str.isprintable, tidy(html.unescape(strip_tags(written)))))
    return cells


def measure_of(item: Fields) -> Decimal | None:
    """A quantity that is not whole, such as 2.5 metres."""
    if (cell := item.cells.get("quantity", "")).isdigit() or not _FRACTION.fullmatch(cell):
        return None
    readings = number_readings(cell)
    measure = readings.get(item.reader.decimal_mark) if len(readings) > 1 else max(readings.values())
    return measure if measure and measure % 1 else None


def whole_units(item: Fields) -> Fields:
    """A cut length can only come back whole, so it is one unit, with its measure among its options."""
    if not (measure := measure_of(item)):
        return item
    options = "; ".join(filter(None, [f"× {measure.normalize():f}", item.text("options")]))
    return item.with_cells({**item.cells, "quantity": "1", "options": options})


def line_facts(items: Sequence[Fields], costs: Sequence[int]) -> list[LineFacts]:
    lines = []
    for item in items:
        facts, cells = LineFacts(), item.cells
        if "line_id" in cells:
            facts["shop_id"] = read_shop_id(cells["line_id"])
        # A simple product is its own only variant. Without the other field, a product's id does not say so.
        variant_id = cells.get("product_id") if cells.get("variant_id") == "0" else cells.get("variant_id")
        if variant_id and variant_id != "0":
            facts["variant_shop_id"] = read_shop_id(variant_id)
        if "options" in cells:
            facts["options"] = cells["options"][:_OPTIONS_CHARACTERS]
        if kind := cells.get("kind"):
            # A bundle's own line is worth the whole only if none of the price is on its parts.
            facts["is_worth_known"] = kind == BUNDLE and not any(
                cost for each, cost in zip(items, costs, strict=True) if each.cells.get("kind") == PART
            )
        lines.append(facts)
    return lines
