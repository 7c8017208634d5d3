"""Why an order cannot be priced exactly. An order with any flaw is doubtful, and its returns go to staff."""

from collections.abc import Mapping, Sequence
from enum import StrEnum


class Flaw(StrEnum):
    TOTAL_DIFFERS = "total_differs"  # Quotes the shop's total, and what the other figures come to.
    FIGURES_DIFFER = "figures_differ"  # The same, for a subtotal or a line's total.
    DISCOUNT_ABOVE_GOODS = "discount_above_goods"  # Quotes the discount, and what the goods cost.
    DISCOUNT_UNSURE = "discount_unsure"
    TAX_UNSURE = "tax_unsure"
    COLUMN_UNSURE = "column_unsure"  # Quotes a spreadsheet's header.
    CREDIT_UNSURE = "credit_unsure"
    PARTLY_SHIPPED = "partly_shipped"
    ITEMS_REMOVED = "items_removed"
    SWAP_UNSURE = "swap_unsure"  # Quotes what exchanges before shipping gave back.
    DIFFERENCE_UNSEEN = "difference_unseen"  # Quotes what they had staff collect, that the total lacks.
    PAYMENT_UNSURE = "payment_unsure"
    GIFT_CARD_UNSURE = "gift_card_unsure"
    REFUND_UNSURE = "refund_unsure"
    REFUND_PENDING = "refund_pending"
    UNKNOWN_STATUS = "unknown_status"  # Quotes the shop's word for the status.


Flaws = Mapping[str, Sequence[int | str]]  # By flaw, the cents or the word that its reason quotes.
