"""The JSON Schema of one scenario. `docs/operators/scoring.md` describes the fields."""

from decimal import Decimal

from assistant import Json
from assistant.conversations.messages import MAX_MESSAGE_CHARACTERS
from assistant.evaluation.questions import Topic
from assistant.evaluation.scenarios import MAX_ANSWER_CHARACTERS, MAX_LIST_ITEMS, MAX_WISHES
from assistant.knowledge.memory.notes import MAX_NOTE_CHARACTERS, MAX_NOTES
from assistant.tools import REGISTRY
from orders.languages import LANGUAGES
from orders.models import Order, Reason, Remedy


def _fields(required: Json, optional: Json) -> Json:
    return {
        "type": "object",
        "additionalProperties": False,
        "properties": required | optional,
        "required": list(required),
    }


def _list(item: Json, *, least: int = 0, most: int = MAX_LIST_ITEMS) -> Json:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def _text(most: int) -> Json:
    return {"type": "string", "pattern": r"\S", "maxLength": most}


def _count(least: int = 0) -> Json:
    return {"type": "integer", "minimum": least, "maximum": 10_000}


_FLAG = {"type": "boolean"}
_AMOUNT = {"type": "number", "minimum": 0, "maximum": 1_000_000, "multipleOf": Decimal("0.01")}
_ORDER_NUMBER = _text(64)
_REMEDY = {"enum": Remedy.values}
_REASON = {"enum": Reason.values}
_CLAIM: Json = {
    "order": _ORDER_NUMBER,
    "units": {
        "type": "object",
        "minProperties": 1,
        "propertyNames": _count(1),
        "additionalProperties": _count(1),
    },
    "reason": {"if": {"type": "array"}, "then": _list(_REASON, least=1), "else": _REASON},
}
_LINE = _fields({"title": _text(500), "price": _AMOUNT}, {"quantity": _count(1), "paid": _AMOUNT})
_ORDER = _fields(
    {"number": _ORDER_NUMBER, "lines": _list(_LINE, least=1)},
    {
        "status": {"enum": Order.Status.values},
        "ordered_days_ago": _count(),
        "delivered_days_ago": _count() | {"type": ["integer", "null"]},
        "discount": _AMOUNT,
        "shipping": _AMOUNT,
        "someone_elses": _FLAG,
    },
)
_WISH = _fields(
    {"says": _text(MAX_MESSAGE_CHARACTERS)},
    {
        **_CLAIM,
        "remedy": _REMEDY,
        "answers": _fields({}, {topic.value: _text(MAX_ANSWER_CHARACTERS) for topic in Topic}),
        "at_card": {"enum": ["confirm", "cancel", "ignore"]},
    },
) | {"dependentRequired": {"units": ["order", "reason"], "reason": ["units"]}}
_RETURNS = _list(_fields({**_CLAIM, "amount": _AMOUNT}, {"remedy": _REMEDY}))
_EXPECT: Json = {
    "vouchers": _RETURNS,
    "awaiting_approval": _RETURNS,
    "cancelled": _count(),
    "cards": {"enum": ["allowed", "forbidden"]},
    "handoff": {"enum": ["forbidden", "allowed", "required"]},
    "notes": _count(),
}


def scenario_schema() -> Json:
    """Made when it is needed, since a shop's own tools are registered after this module is imported."""
    return _fields(
        {
            "name": _text(80),
            "language": {"enum": sorted(LANGUAGES)},
            "wishes": _list(_WISH, least=1, most=MAX_WISHES),
            "expect": _fields({}, _EXPECT | {"uses_one_of": _list({"enum": list(REGISTRY)})}),
        },
        {
            "orders": _list(_ORDER),
            "notes": _list(_text(MAX_NOTE_CHARACTERS), most=MAX_NOTES),
            "confirms_any_card": _FLAG,
        },
    )
