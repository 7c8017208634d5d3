"""Runs the import command, and reads what it left."""

import io
import json

from django.core.management import CommandError, call_command

from orders.models import Order


def run_on(path, *flags, command="import_orders"):
    """The JSON result. The command must fail exactly when that holds an error."""
    output, status = io.StringIO(), 0
    try:
        call_command(command, str(path), "--json", *flags, stdout=output)
    except CommandError as error:
        status = error.returncode
    result = json.loads(output.getvalue())
    assert status == ("error" in result)
    return result


def reasons(result):
    return {skipped["row"]: skipped["reason"] for skipped in result["skipped"]}


def paid(**lookup):
    """What was paid for each line of an order, and for its delivery."""
    order = Order.objects.get(**lookup)
    lines = [line.paid_cents for line in order.lines.all()]
    assert sum(lines) + order.shipping_cents == order.total_cents
    return lines, order.shipping_cents
