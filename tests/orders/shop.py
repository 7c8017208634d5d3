"""An invented shop's orders and returns, made through the real actions."""

from datetime import date
from uuid import uuid4

from orders.actions.orders import LineRecord, OrderRecord, save_order
from orders.actions.vouchers import issue_voucher
from orders.actors import SYSTEM

LAMP = LineRecord("Lampe", 1, 8000, sku="LAM")
GLASSES = LineRecord("Verre", 3, 1000, sku="VER")
VASE = LineRecord("Vase", 1, 2500, sku="VAS")


def save(*lines, source="test", **fields):
    fields = {"number": "1042", "email": "ana@example.com", "ordered_on": date(2025, 3, 14), **fields}
    return save_order(OrderRecord(lines=lines or (LAMP, GLASSES), **fields), source=source, actor=SYSTEM)


def give_back(order, quantities, **options):
    options = {"reason": "damaged", "remedy": "refund", "idempotency_key": uuid4().hex, **options}
    return issue_voucher(order, quantities, actor=SYSTEM, **options)


def cancel(voucher, state="cancelled"):
    voucher.state = state
    voucher.save()
