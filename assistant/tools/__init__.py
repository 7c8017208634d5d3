"""What a model may ask for. A tool is a function and a declaration; only the gate ever runs one."""

from assistant.models import Permission

# Importing registers them.
from assistant.tools import (
    approvals,
    calculate,
    guests,
    handoff,
    help,
    history,
    notes,
    orders,
    products,
    skills,
    teamwork,
)
from assistant.tools.catalogue import find_tool, offered_tools
from assistant.tools.declaration import (
    REGISTRY,
    Audience,
    Caller,
    NotSent,
    OutcomeUnknown,
    Refusal,
    Result,
    Terms,
    Tool,
    tool,
)
from assistant.tools.orders import customer_order, customer_orders

# What a shop's own tools may import.
__all__ = [
    "REGISTRY",
    "Audience",
    "Caller",
    "NotSent",
    "OutcomeUnknown",
    "Permission",
    "Refusal",
    "Result",
    "Terms",
    "Tool",
    "customer_order",
    "customer_orders",
    "find_tool",
    "offered_tools",
    "tool",
]
