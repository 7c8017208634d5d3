"""Finds out what a WooCommerce shop lets its keys do, and leaves nothing behind in it."""

from collections.abc import Collection
from contextlib import suppress

from django.utils.translation import gettext as _

from orders.connectors.errors import WRONG_SHAPE, ShopUnavailable
from orders.connectors.interface import ShopFacts, currency_code
from orders.connectors.woocommerce.client import Client, error_code
from orders.models import Write

ORDERS_SAMPLED = 20
_PAY_BACK = {Write.CANCEL, Write.SWAP, Write.REFUND}
_EDIT = {Write.CANCEL, Write.ADDRESS, Write.SWAP}
_TAKE_STOCK = {Write.SWAP, Write.REPLACEMENT}


def describe_shop(client: Client) -> ShopFacts:
    warnings = [warning] if (warning := _orders_warning(client)) else []
    currency = client.attempt("GET", "data/currencies/current")
    if currency.status != 200:
        warnings.append(_("These keys may not read the shop's currency, so no code is created."))
    elif warning := _coupons_warning(client):
        warnings.append(warning)
    else:
        return ShopFacts(currency_code(currency.json()["code"]), warnings)
    return ShopFacts("", warnings)


def obstacles_to(client: Client, switches: Collection[Write]) -> list[str]:
    """Each probe needs the same right as the real call, but names no order, so it changes nothing."""
    probes = [
        (_EDIT, "PUT", "orders/batch"),
        (_PAY_BACK | {Write.REPLACEMENT}, "POST", "orders/batch"),
        (_PAY_BACK, "GET", "payment_gateways"),
        (_TAKE_STOCK, "GET", "products"),
    ]
    obstacles = []
    for writes, method, path in probes:
        if not (names := [str(write.label) for write in switches if write in writes]):
            continue
        if method == "GET":
            answer = client.attempt(method, path, {"_fields": "id,enabled,method_supports"})
        else:
            answer = client.attempt(method, path, body={})
        if answer.status == 401 and method != "GET":
            return [_("These keys are read-only, so no write can be made. Give them Read/Write permission.")]
        if answer.status != 200:
            message = _(
                "The shop refuses %(call)s (%(status)s), so these may fail: %(writes)s. "
                "Check that the keys are a shop manager's, and that no firewall blocks the call."
            )
            status = f"HTTP {answer.status}, {client.quote(error_code(answer))}".rstrip(", ")
            obstacles.append(
                message % {"call": f"{method} {path}", "status": status, "writes": ", ".join(names)}
            )
        elif path == "payment_gateways":
            enabled = [each for each in answer.json() if each["enabled"]]
            if enabled and not any("refunds" in each["method_supports"] for each in enabled):
                obstacles.append(
                    _("None of the shop's means of payment can refund, so staff will pay back by hand.")
                )
    return obstacles


def _orders_warning(client: Client) -> str:
    for count in (1, ORDERS_SAMPLED):  # The latest may be a sale at the till, which has no address.
        nodes = client.call("GET", "orders", {"per_page": count, "_fields": "id,billing"}).json()
        if not isinstance(nodes, list):
            raise TypeError("not a list of orders")
        if not nodes:
            return _("The shop has no order yet, so none could be read. Test again once it has one.")
        if any("@" in ((node.get("billing") or {}).get("email") or "") for node in nodes):
            return ""
    return _(
        "The shop shows no e-mail address on its latest orders, so their customers cannot find them. "
        "Check whether a plugin hides addresses from these keys."
    )


def _coupons_warning(client: Client) -> str:
    """Warns only on a clear refusal: a shop that cannot answer these questions may still create codes."""
    with suppress(ShopUnavailable, *WRONG_SHAPE):
        setting = client.attempt("GET", "settings/general/woocommerce_enable_coupons")
        if setting.status == 200 and setting.json()["value"] == "no":
            return _(
                "Coupons are turned off in the shop, so no store credit code is created. "
                "Turn them on under WooCommerce › Settings › General."
            )
    try:
        # An empty batch needs the right to write coupons, and writes none.
        answer = client.attempt("POST", "coupons/batch", body={})
        if answer.status in (401, 403) and not error_code(answer).startswith("woocommerce_"):
            # A firewall may refuse batches alone. A coupon with no code is never created.
            answer = client.attempt("POST", "coupons", body={})
    except ShopUnavailable:
        return ""
    if answer.status == 401:
        return _(
            "These keys are read-only, so no store credit code is created. Give them Read/Write permission."
        )
    if answer.status == 403:
        message = _(
            "The shop does not let these keys create coupons (%(status)s), so no store credit code is "
            "created. Check that coupons are on, and that the keys are a shop manager's."
        )
        return message % {"status": f"HTTP 403, {client.quote(error_code(answer))}".rstrip(", ")}
    return ""
