"""What models and programs are told of exchanges."""

from assistant import Json
from assistant.models import Request
from assistant.request_kinds.exchanges.changes import changes_of, difference_of, is_swap
from assistant.request_kinds.exchanges.shelves import Shelves
from assistant.tools.voucher_facts import fee_facts
from orders.models import Order
from orders.money import plain_amount

MOST_FOR_A_LINE, MOST_FOR_AN_ORDER = 12, 36


def exchange_facts(request: Request) -> Json:
    changes = changes_of(request)
    cents = difference_of(changes)
    wanted = [
        {"line": each.line, "quantity": each.quantity}
        | ({"sku": None, "words": each.asked} if each.is_wish else {"sku": each.asked, "title": each.name})
        for each in changes
    ]
    difference = None if cents is None else plain_amount(cents, request.currency)
    facts = {"wanted": wanted, "difference": difference, "before_shipping": is_swap(request)}
    return facts | fee_facts(request)


def variants_by_line(order: Order) -> dict[int, Json]:
    """A line that is not in the catalogue has none. Those in stock come first, if they do not all fit."""
    lines = [line for line in order.lines.all() if line.quantity]
    shelves, room, facts = Shelves(lines), MOST_FOR_AN_ORDER, {}
    for line in filter(shelves.bought, lines):
        others, most = shelves.others(line), min(MOST_FOR_A_LINE, room)
        shown = sorted(others, key=lambda each: not shelves.has(each))[:most]
        told: Json = {"other_variants": [shelves.facts(each) for each in others if each in shown]}
        if (bought := shelves.bought(line)) and bought.options:
            told["options"] = bought.options  # Its title may not tell them.
        if len(others) > most:
            told["more_variants"] = f"{len(others) - most} more: call search_products with its SKU."
        facts[line.number], room = told, room - len(shown)
    return facts
