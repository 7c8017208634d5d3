"""Whether an order can go to a new address, and what makes that a matter for staff."""

from dataclasses import asdict, replace

from django.utils import translation

from assistant import Json
from assistant.models import Request, ReviewReason
from assistant.request_kinds.addresses.forms import AddressForm
from assistant.request_kinds.addresses.places import are_same, country_code, is_pickup_point, territory_of
from assistant.tools import Caller, Refusal, Terms
from assistant.tools.orders import own_order
from assistant.tools.unshipped import doubts_before_shipping
from orders.models import Order
from orders.postal_addresses import Address

TOOL = "change_address"
OTHER_COUNTRY, PICKUP_POINT, LARGE_ORDER, NO_ADDRESS = (
    "other_country",
    "pickup_point",
    "large_order",
    "no_address",
)
_ASK_THE_CARRIER = "Only the carrier can redirect it now. Give the tracking link, and offer a person."


def assess_address(caller: Caller, order_number: str, address: Json) -> Terms:
    order = own_order(caller, order_number)
    doubts = doubts_before_shipping(order, once_shipped=_ASK_THE_CARRIER)
    old = order.delivery_address
    new = _checked(address) if caller.request else _completed(_checked(address), old)
    # A file that was exported before the last change may have brought the old address back.
    granted = _last_granted(caller, order)
    known = [each for each in (old, granted) if each]
    if known and all(are_same(new, each) for each in known):
        raise Refusal("same_address", "The order goes to this address already. Tell the customer so.")

    if old is None or not (old.country and old.address_1):
        doubts.append(NO_ADDRESS)
    if any(each.country and territory_of(each) != territory_of(new) for each in known):
        doubts.append(OTHER_COUNTRY)
    if any(map(is_pickup_point, (new, *known))):
        doubts.append(PICKUP_POINT)
    if (threshold := caller.rules.thresholds.get(order.currency)) is None:
        doubts.append(ReviewReason.OTHER_CURRENCY)
    elif max(order.total_cents, order.shop_total_cents or 0) > threshold:
        doubts.append(LARGE_ORDER)
    elif not all(line.is_worth_known for line in order.lines.all()):
        doubts.append(ReviewReason.UNKNOWN_WORTH)
    parts = as_parts(new)
    return Terms(
        identity=[order.pk, parts],
        order=order,
        calculation={"old_address": as_parts(old) if old else None},
        doubts=doubts,
        arguments={"order_number": order_number, "address": parts},
    )


def new_address(request: Request) -> Address:
    return Address(**request.arguments["address"])


def old_address(request: Request) -> Address | None:
    parts = request.calculation["old_address"]
    return Address(**parts) if parts else None


def as_parts(address: Address) -> dict[str, str]:
    return {name: value for name, value in asdict(address).items() if name in AddressForm.base_fields}


def starting_parts(order: Order) -> dict[str, str]:
    """What a form opens on. A pickup point is no start for a home address."""
    now = order.delivery_address
    return {} if now is None else {"country": now.country} if is_pickup_point(now) else as_parts(now)


def _checked(typed: Json) -> Address:
    form = AddressForm(typed | {"country": country_code(typed["country"].strip())})
    with translation.override("en"):
        if not form.is_valid():
            faults = {name: " ".join(map(str, errors)) for name, errors in form.errors.items()}
            raise Refusal("invalid_address", "Ask the customer for what is wrong.", faults=faults)
    return Address(**form.cleaned_data)


def _completed(new: Address, old: Address | None) -> Address:
    """People leave out what does not change: their name, and in one town its region."""
    if old is None:
        return new
    is_same_town = (new.country, new.postcode) == (old.country, old.postcode)
    kept = replace(new, name=new.name or old.name, region=new.region or (old.region if is_same_town else ""))
    return kept if AddressForm(as_parts(kept)).is_valid() else new


def _last_granted(caller: Caller, order: Order) -> Address | None:
    granted = (Request.State.UNDER_WAY, Request.State.COMPLETED)
    changes = order.requests.filter(tool=TOOL, is_plain=False, state__in=granted).exclude(fingerprint="")
    last = next((each for each in changes.order_by("-confirmed_at")[:2] if each != caller.request), None)
    return new_address(last) if last else None
