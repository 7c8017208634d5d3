"""The buttons above a conversation. Each sends its label, which the guided model knows word for word."""

from django.utils.translation import gettext as _

from assistant.models import Conversation, Rules
from assistant.tools.catalogue import offered_tools
from assistant.tools.declaration import Audience
from orders.models import Order
from orders.queries import orders_of


def openers(conversation: Conversation) -> list[str]:
    """Until the first message, also those for what this customer's orders and the shop's tools allow."""
    labels = [_("Return an item"), _("Track an order")]
    if conversation.last_message_position:
        return labels
    tools = {tool.spec.name for tool in offered_tools(Rules.current(), Audience.CUSTOMERS)}
    customer = conversation.customer
    statuses = (
        set(orders_of(customer).order_by().values_list("status", flat=True).distinct()) if customer else set()
    )
    is_pending = Order.Status.PENDING in statuses
    offers = (
        ("exchange_items", statuses - {Order.Status.CANCELLED}, _("Exchange an item")),
        ("cancel_order", is_pending, _("Cancel an order")),
        ("change_address", is_pending, _("Change the delivery address")),
        ("search_products", True, _("Find a product")),
    )
    return labels + [label for tool, applies, label in offers if applies and tool in tools]
