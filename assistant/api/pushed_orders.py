"""The route to which any shop can push its orders."""

from typing import Annotated, Any, Literal

from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Field, Schema
from ninja.errors import HttpError
from ninja.security import APIKeyHeader
from pydantic import AwareDatetime, ConfigDict

from assistant.api.routes import answers, api
from orders.actions import connections
from orders.actions.orders import InvalidOrder, OutdatedOrder
from orders.connectors import signatures
from orders.connectors.errors import BadSignature, ShopError
from orders.connectors.pushed import read_pushed_order
from orders.connectors.saving import save_record
from orders.connectors.transport import secrets_of
from orders.imports.limits import LINES_PER_ORDER, QUANTITY
from orders.models import Connection
from orders.money import plain_amount
from orders.parcels import ParcelStatus
from orders.postal_addresses import PART_CHARACTERS

MOST_PARCELS = 100
Amount = Annotated[str, Field(pattern=r"^[0-9]{1,10}(\.[0-9]{1,4})?$", examples=["19.90"])]
Units = Annotated[float, Field(strict=True, ge=0, le=QUANTITY)]
PaymentStatus = Literal["paid", "unpaid", "partially_paid", "refunded", "partially_refunded"]
TrackingNumber = Annotated[str, Field(max_length=100)]
AddressPart = Annotated[str | None, Field(max_length=PART_CHARACTERS)]
Day = Annotated[str, Field(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}", max_length=40, examples=["2026-03-04"])]


class PushedLine(Schema):
    model_config = ConfigDict(extra="forbid")  # A misspelt amount must not pass for none.

    sku: str = Field("", max_length=100)
    title: str = Field(max_length=500)
    options: str | None = Field(None, max_length=500, examples=["Size: M; Colour: Blue"])
    line_id: str | None = Field(None, max_length=100, description="The shop's own key for the line.")
    quantity: Units = Field(gt=0, description="If it is not whole, the line counts as one unit.")
    shipped_quantity: Units | None = None
    refunded_quantity: Units | None = None
    unit_price: Amount | None = Field(None, description="Before discounts. Required without `line_total`.")
    line_discount: Amount | None = Field(None, description="For all units.")
    line_tax: Amount | None = Field(None, description="Part of the price, unless a total shows it was added.")
    line_total: Amount | None = Field(None, description="For all units, after discounts. It is checked.")
    paid: Amount | None = Field(None, description="For all units, after discounts. On every line or none.")


class PushedOrder(Schema):
    """The whole order, as the shop has it now. An optional field that is absent changes nothing."""

    model_config = ConfigDict(extra="forbid")

    order_number: str = Field(max_length=64, description="As the customer knows it.")
    id: str = Field("", max_length=100, pattern=r"^[!-~]*$", description="The shop's own key, if it differs.")
    updated_at: AwareDatetime = Field(description="When the shop last changed the order.")
    email: str = Field(max_length=254, description="If it is empty, the order belongs to nobody.")
    name: str = Field("", max_length=200)
    first_name: str | None = Field(None, max_length=200)
    last_name: str | None = Field(None, max_length=200)
    ordered_at: Day
    delivered_at: Day | None = Field(None, description="Null says that the parcel has not arrived.")
    status: Literal["pending", "shipped", "delivered", "cancelled"]
    currency: str = Field(min_length=3, max_length=3, examples=["EUR"])
    lines: list[PushedLine] = Field(min_length=1, max_length=LINES_PER_ORDER)
    discount: Amount | None = Field(None, description="Shared over the lines, unless they give `paid`.")
    coupon_code: str | None = Field(None, max_length=500, description="Several are separated by commas.")
    shipping: Amount | None = None
    tax: Amount | None = Field(None, description="Part of the prices, unless a total shows it was added.")
    order_total: Amount | None = Field(
        None, description="The shop's own. If it differs, the order is doubtful."
    )
    payment_status: PaymentStatus | None = None
    gift_card: Amount | None = Field(None, description="The part of the total that gift cards paid.")
    unpaid: Amount | None = Field(None, description="The part of the total that is still to be paid.")
    refunded: Amount | None = Field(None, description="All refunds so far.")
    tracking_numbers: list[TrackingNumber] | None = Field(None, max_length=MOST_PARCELS)
    shipped_at: Day | None = None
    carrier: str | None = Field(None, max_length=100, examples=["Colissimo"])
    tracking_url: str | None = Field(None, max_length=500, description="Else it is built from the number.")
    parcel_status: str | None = Field(None, max_length=100, description=f"One of {', '.join(ParcelStatus)}.")
    expected_at: Day | None = Field(None, description="The day that the carrier announces.")
    shipping_method: AddressPart = Field(None, description="It shows whether the address is a pickup point.")
    recipient: AddressPart = None
    address_1: AddressPart = None
    address_2: AddressPart = None
    postcode: AddressPart = None
    city: AddressPart = None
    region: AddressPart = None
    country: AddressPart = Field(None, description="ISO 3166 alpha-2.", examples=["FR"])


class PushReceipt(Schema):
    result: str = Field(description="saved, or outdated if a later version is stored and stays.")
    total: str = Field(description="What the order is stored at. If outdated, what was sent comes to.")
    currency: str
    doubtful: str | None = Field(None, description="Only if its returns will wait for staff: why.")
    warnings: list[str] | None = Field(
        None, description="Only if part of the address or tracking was left out."
    )


class PushRequest(HttpRequest):
    auth: Connection


class PushSignature(APIKeyHeader):
    param_name = signatures.SIGNATURE_HEADER
    openapi_description = (
        "The hex HMAC-SHA256, under the connection's push secret, of the Comptoir-Timestamp header, "
        "a full stop and the body."
    )

    def authenticate(self, request: HttpRequest, key: str | None) -> Connection:
        assert request.resolver_match
        pushing = Connection.objects.active().filter(platform=Connection.OTHER)
        if not (connection := pushing.filter(pk=request.resolver_match.kwargs["connection_id"]).first()):
            raise HttpError(404, _("No active connection takes orders at this address."))
        try:
            secret = secrets_of(connection)["push_secret"]
            signatures.check_signed_headers(request.headers, request.body, secret)
        except BadSignature as error:
            connections.record_bad_signature(connection)
            raise HttpError(401, str(error)) from None
        except ShopError as error:
            connections.record_error(connection, str(error))
            raise HttpError(503, str(error)) from None
        connections.record_good_signature(connection)
        return connection


_TIMESTAMP = {
    "in": "header",
    "name": signatures.TIMESTAMP_HEADER,
    "required": True,
    "schema": {"type": "integer"},
    "description": f"Seconds since 1970, within {signatures.REPLAY_WINDOW_SECONDS} of the server's clock.",
}


@api.post(
    "/connections/{int:connection_id}/orders",
    auth=PushSignature(),
    response=answers(200, PushReceipt, 404, 422),
    exclude_none=True,
    openapi_extra={"parameters": [_TIMESTAMP]},
)
def push_order(request: PushRequest, connection_id: int, order: PushedOrder) -> dict[str, Any]:
    """Create or update an order. Sending it again changes nothing, so retry freely."""
    fields = order.model_dump(exclude={"delivered_at"} - order.model_fields_set)
    try:
        record, warnings = read_pushed_order(fields)
        saved = save_record(request.auth, record)
    except InvalidOrder as fault:
        refusal = _("A pushed order was refused. %(reason)s") % {"reason": fault}
        connections.record_error(request.auth, refusal)
        raise HttpError(422, str(fault)) from None
    except OutdatedOrder:
        receipt, cents = {"result": "outdated"}, record.total_cents
    else:
        receipt, cents = {"result": "saved"}, saved.total_cents
        if saved.flaws:
            receipt["doubtful"] = " ".join(saved.why_doubtful)
    connections.record_success(request.auth)
    return receipt | {
        "total": plain_amount(cents, record.currency),
        "currency": record.currency,
        "warnings": warnings or None,
    }
