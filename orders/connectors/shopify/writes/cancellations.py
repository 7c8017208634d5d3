"""Shopify only accepts a cancellation. A job then carries it out, and its refund may lag or fail."""

from django.utils.translation import gettext as _

from orders.connectors.errors import ShopError
from orders.connectors.shopify.client import Client
from orders.connectors.shopify.nodes import Node
from orders.connectors.shopify.writes import documents
from orders.connectors.shopify.writes.standing import Standing, note_of
from orders.connectors.writes import Cancellation, WriteRefused, WriteUnsure, unsure_after


def find(client: Client, cancellation: Cancellation) -> str | None:
    return "" if _is_done(Standing(client, cancellation)) else None


def write(client: Client, cancellation: Cancellation) -> str:
    order = Standing(client, cancellation)
    if _is_done(order):
        return ""
    if (order.node["cancellation"] or {}).get("staffNote") != note_of(cancellation):
        _check(order, cancellation)
        _cancel(client, order, cancellation)
    with unsure_after(_("The order is cancelled in Shopify, but may not be refunded.")):
        for _attempt in client.polls():
            order = Standing(client, cancellation)
            if _is_done(order):
                return ""
        raise ShopError(
            _("Its refund is still pending.") if order.has_pending_refund else _("Look at its payments.")
        )


def _is_done(order: Standing) -> bool:
    return bool(order.node["cancelledAt"]) and order.held_cents <= 0 and not order.has_pending_refund


def _check(order: Standing, cancellation: Cancellation) -> None:
    order.check_not_shipped()
    order.check_no_pending_refund()
    # Shopify takes no amount: it refunds all that it holds, and releases what was only authorised.
    amounts = (order.held_cents, order.held_cents + order.cents(order.node["totalCapturableSet"]))
    if order.converted(cancellation.cents, near=amounts) not in amounts:
        message = _("Shopify would refund %(amount)s %(currency)s, which is not the amount agreed.")
        raise WriteRefused(message % {"amount": order.amount(order.held_cents), "currency": order.currency})
    if any(
        each["manualPaymentGateway"] and each["status"] == "SUCCESS" for each in order.node["transactions"]
    ):
        raise WriteRefused(_("The order was paid outside Shopify, which cannot send that money back."))


def _cancel(client: Client, order: Standing, cancellation: Cancellation) -> None:
    accepted = client.mutate(documents.CANCEL, id=order.id, note=note_of(cancellation))
    with unsure_after(_("Shopify has accepted the cancellation, but has not confirmed it.")):
        job = _finished_job(client, accepted["jobResult"]["id"])
        if job["status"] == "SUCCEEDED":
            return
        failure = client.answered(job["errors"])
        after = Standing(client, cancellation)
        is_untouched = (
            not after.node["cancelledAt"] and after.node["transactions"] == order.node["transactions"]
        )
    raise WriteRefused(failure) if is_untouched else WriteUnsure(failure)


def _finished_job(client: Client, job_id: str) -> Node:
    for _attempt in client.polls():
        job: Node | None = client.data(documents.CANCEL_JOB, id=job_id)["node"]
        if job and job["done"]:
            return job
    raise ShopError(_("It is still working on it."))
