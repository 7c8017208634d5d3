"""The shop's tables. Write to them through `orders.actions` only."""

from orders.models.connections import Connection, SkippedOrder
from orders.models.customers import Customer
from orders.models.orders import Line, Order, Shipment
from orders.models.vouchers import Reason, Remedy, Voucher, VoucherLine

__all__ = [
    "Connection",
    "Customer",
    "Line",
    "Order",
    "Reason",
    "Remedy",
    "Shipment",
    "SkippedOrder",
    "Voucher",
    "VoucherLine",
]
