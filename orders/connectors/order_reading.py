"""Connectors read orders through the importers, so that an order is the same whichever way it came."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from django.utils.translation import gettext as _

from orders.actions.orders import OrderRecord
from orders.characters import encodable
from orders.connectors.errors import WRONG_SHAPE
from orders.connectors.interface import Reading, UnreadableOrder
from orders.imports.drafts import Draft
from orders.imports.errors import BadRow, FileRefused, excerpt
from orders.imports.text_cells import tidy


def reading_of(shop_id: str, number: object, read: Callable[[], OrderRecord]) -> Reading:
    """An order that cannot be read gives an `UnreadableOrder`, so that it does not stop the others."""
    try:
        return read()
    except (BadRow, FileRefused) as fault:
        reason = str(fault)
    except (*WRONG_SHAPE, RecursionError):
        reason = _("The shop's answer is not in the documented form.")
    return UnreadableOrder(shop_id, excerpt(str(number or "")), reason)


def only_record(drafts: Iterable[Draft]) -> OrderRecord:
    draft, *_others = drafts
    if draft.record is None:
        raise BadRow(draft.faults[min(draft.faults)])
    return draft.record


def as_cells(values: Mapping[str, Any]) -> dict[str, str]:
    """As a file's reader gives them: tidied, and without the blank ones."""
    texts = {column: str(value) for column, value in values.items() if value is not None}
    cells = {column: tidy(encodable(text)) for column, text in texts.items()}
    return {column: cell for column, cell in cells.items() if cell}
