"""What a customer picks to start an exchange, or to correct its card."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from assistant import Json
from assistant.request_kinds.exchanges.pickers import MOST_CHARACTERS
from assistant.request_kinds.exchanges.shelves import Shelves
from assistant.request_kinds.exchanges.terms import Asked, items_of
from assistant.request_kinds.returns.customer_returns import check_units, whole_number
from assistant.tools.editors import InvalidChoice
from orders.characters import storable
from orders.models import Order


def picked(entered: Mapping[str, Any]) -> Counter[tuple[int, str]]:
    """From a picker's form, or from the API."""
    if isinstance(entered, QueryDict):  # A line of one unit has no count.
        rows = [
            (
                whole_number(entered.get(f"line_{row}", "")),
                entered.get(f"sku_{row}", ""),
                whole_number(entered.get(f"count_{row}", "1")),
            )
            for row in dict.fromkeys(entered.getlist("row"))
        ]
    else:
        rows = [(item["line"], item.get("sku") or "", item["quantity"]) for item in entered["items"]]
    if any(count < 1 for _line, _sku, count in rows):
        raise InvalidChoice(_("A quantity is a whole number, from 1."))
    return sum((Counter({(line, sku.strip()): count}) for line, sku, count in rows), Counter())


def checked_arguments(order: Order, asked: Asked) -> Json:
    """The gate would refuse the same, but in words for a model."""
    check_units(order, sum((Counter({line: count}) for (line, _sku), count in asked.items()), Counter()))
    lines = {line.number: line for line in order.lines.all()}
    shelves, wanted = Shelves(lines.values()), Counter[int]()
    for (number, sku), count in asked.items():
        if (line := lines.get(number)) is None:  # The order is ruled out, which the gate will say.
            continue
        told = {"item": line.name, "most": MOST_CHARACTERS}
        if not sku or sku != storable(sku):
            raise InvalidChoice(_("Say what you would like in place of “%(item)s”.") % told)
        if len(sku) > MOST_CHARACTERS:
            raise InvalidChoice(_("For “%(item)s”, write %(most)s characters at most.") % told)
        if not shelves.bought(line):
            continue
        variant = next((each for each in shelves.others(line) if each.sku == sku), None)
        if variant is None:
            raise InvalidChoice(_("For “%(item)s”, choose another variant of the same product.") % told)
        wanted[variant.pk] += count
        if shelves.has(variant, wanted[variant.pk]) is False:
            raise InvalidChoice(
                _("We do not have enough of “%(variant)s” in stock.") % {"variant": variant.label or sku}
            )
    return {"order_number": f"{order.source}/{order.number}", "items": items_of(asked)}
