"""Plain SQL gives the rows that a queryset would, on both engines."""

import pytest

from assistant.models import Conversation, Entry, Payload, Request, Rules
from orders import sql
from orders.models import Customer, Line, Order, Voucher
from tests.support.shop import add_order


def test_each_field_is_read_as_a_queryset_reads_it(chat, model):
    add_order("1", 10_00)
    chat.claim(model, "1", {1: 1})

    def typed(rows):
        values = ([getattr(row, field.attname) for field in row._meta.concrete_fields] for row in rows)
        return [[(type(value), value) for value in row] for row in values]

    for table in (Conversation, Customer, Entry, Line, Order, Payload, Request, Rules, Voucher):
        expected = typed(table.objects.order_by("pk"))
        assert expected and typed(sql.select(table, "ORDER BY 1")) == expected

    request = Request.objects.get()
    found = "WHERE id = %s AND proposed_at = %s"
    assert sql.select(Request, found, request.pk, request.proposed_at) == [request]


def test_a_lock_outside_a_transaction_is_an_error(transactional_db):
    with pytest.raises(AssertionError):
        sql.row_lock()
