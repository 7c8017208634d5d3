"""Arguments that come from the sign-in, and that the model neither sees nor sets."""

from collections.abc import Mapping
from typing import Any

from assistant import Json
from assistant.integrations.tool_servers.patterns import LinearValidator
from assistant.models import Binding
from orders.models import Customer


def without_bound(schema: Json, bindings: Mapping[str, str]) -> Json:
    """The schema admits no other argument, so the gate refuses a bound one like any that is unknown."""
    return schema | {
        "properties": {name: each for name, each in schema["properties"].items() if name not in bindings},
        "required": [name for name in schema["required"] if name not in bindings],
    }


def bound_value(argument_schema: Json, binding: str, customer: Customer) -> Any:
    """The customer's address or id, in the first form that the schema takes (a list, say), or None."""
    forms = (
        [customer.email, [customer.email]] if binding == Binding.EMAIL else [customer.pk, str(customer.pk)]
    )
    return next(filter(LinearValidator(argument_schema).is_valid, forms), None)
