"""The JSON Schema of one scenario. `docs/operators/scoring.md` describes the fields."""

from decimal import Decimal

from assistant import Json
from assistant.conversations.messages import MAX_MESSAGE_CHARACTERS
from assistant.evaluation.questions import Topic
from assistant.evaluation.scenarios import (
    CANCEL,
    EXCHANGE,
    MAX_ANSWER_CHARACTERS,
    MAX_LIST_ITEMS,
    MAX_WISHES,
    READDRESS,
)
from assistant.knowledge.memory.notes import MAX_NOTE_CHARACTERS, MAX_NOTES
from assistant.tools import REGISTRY
from orders.languages import LANGUAGES
from orders.models import Order, Reason, Remedy
from orders.parcels import ParcelStatus
from orders.postal_addresses import PART_CHARACTERS
from orders.rules.outlook import Trouble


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
_SKU, _OPTIONS = _text(100), _text(500)
_VARIANT = _fields({"sku": _SKU, "price": _AMOUNT}, {"options": _OPTIONS, "stock": _count()})
_PRODUCT = _fields({"title": _text(500), "variants": _list(_VARIANT, least=1)}, {})
_ADDRESS = _fields(
    dict.fromkeys(["address_1", "postcode", "city"], _text(PART_CHARACTERS)) | {"country": _text(2)},
    dict.fromkeys(["name", "address_2", "region"], _text(PART_CHARACTERS)),
)
_PARCEL = _fields(
    {"number": _text(64)},
    {
        "carrier": _text(64),
        "status": {"enum": [each.value for each in ParcelStatus]},
        "shipped_days_ago": _count(),
        "last_event_days_ago": _count(),
        "expected_in_days": _count(-10_000),
    },
)
_LINE = _fields(
    {"title": _text(500), "price": _AMOUNT},
    {"quantity": _count(1), "paid": _AMOUNT, "sku": _SKU, "options": _OPTIONS},
)
_ORDER = _fields(
    {"number": _ORDER_NUMBER, "lines": _list(_LINE, least=1)},
    {
        "status": {"enum": Order.Status.values},
        "ordered_days_ago": _count(),
        "delivered_days_ago": _count() | {"type": ["integer", "null"]},
        "discount": _AMOUNT,
        "shipping": _AMOUNT,
        "someone_elses": _FLAG,
        "address": _ADDRESS,
        "parcels": _list(_PARCEL),
    },
)
_FIELDS_BY_KIND: dict[str, Json] = {
    CANCEL: {},
    READDRESS: {"address": _ADDRESS},
    EXCHANGE: {"units": _CLAIM["units"], "wanted": _CLAIM["units"] | {"additionalProperties": _SKU}},
}


def _change(required: Json, optional: Json) -> Json:
    """One branch for each kind, so that an error names the field that this kind lacks."""
    common = {"kind": {"enum": list(_FIELDS_BY_KIND)}, "order": _ORDER_NUMBER} | required
    branches = [
        {"if": {"properties": {"kind": {"const": kind}}}, "then": _fields(common | own, optional)}
        for kind, own in _FIELDS_BY_KIND.items()
    ]
    return {"type": "object", "required": ["kind"], "properties": {"kind": common["kind"]}, "allOf": branches}


def _by_kind(change: Json, otherwise: Json) -> Json:
    return {"if": {"required": ["kind"]}, "then": change, "else": otherwise}


_SAYS = {"says": _text(MAX_MESSAGE_CHARACTERS)}
_MANNER = {
    "answers": _fields({}, {topic.value: _text(MAX_ANSWER_CHARACTERS) for topic in Topic}),
    "at_card": {"enum": ["confirm", "cancel", "ignore"]},
}
_WISH = _by_kind(
    _change(_SAYS, _MANNER),
    _fields(_SAYS, {**_CLAIM, "remedy": _REMEDY, **_MANNER})
    | {"dependentRequired": {"units": ["order", "reason"], "reason": ["units"]}},
)
_RETURN = _fields({**_CLAIM, "amount": _AMOUNT}, {"remedy": _REMEDY})
_CHANGE = _change({}, {"amount": _AMOUNT, "difference": _AMOUNT | {"minimum": -1_000_000}})
_EXPECT: Json = {
    "vouchers": _list(_RETURN),
    "granted": _list(_CHANGE),
    "awaiting_approval": _list(_by_kind(_CHANGE, _RETURN)),
    "parcel": {"enum": [each.value for each in Trouble]},
    "tells": _list(_text(MAX_ANSWER_CHARACTERS)),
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
            "products": _list(_PRODUCT),
            "fees": _fields({}, dict.fromkeys(Remedy.values, _AMOUNT)),
            "label_link": _text(200),
            "notes": _list(_text(MAX_NOTE_CHARACTERS), most=MAX_NOTES),
            "confirms_any_card": _FLAG,
        },
    )
