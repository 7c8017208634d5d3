"""The shop's tables. Write to them through `orders.actions` only."""

from orders.models.connections import Connection, SkippedOrder, Write
from orders.models.credits import CreditUse, Remainder
from orders.models.customers import Customer
from orders.models.habits import ColumnMapping, StatusMapping
from orders.models.orders import Line, Order, Shipment
from orders.models.products import Availability, Keyword, Product, ProductSync, Variant
from orders.models.promises import Promise
from orders.models.vouchers import LabelFile, Postage, Reason, Remedy, Voucher, VoucherLine
