from assistant.dashboard.periods import Period, Report
from orders.actions.settlements import cancel_voucher
from orders.actors import SYSTEM
from orders.models import Voucher
from tests.support.exchanges import order_of, shirt


def test_exchanges_have_their_line_and_those_after_shipping_are_a_reason(
    shirts, exchange, confirm, staff, admin
):
    order_of(shirt("M", 3))
    order_of(number="2", status="pending")
    confirm(exchange((1, 2, "L")))
    staff(confirm(exchange("S", number="2")), "done")

    sections = admin.get("/admin/assistant/dashboard/").context["sections"]
    assert sections.requests() == [("Exchange", "2", "€150.00")]
    (product,) = sections.goods()["products"].lines
    units = {heading: cell.value for heading, cell in product.cells if cell.value}
    assert (product.name, units) == ("Shirt (M)", {"Units": "2", "Exchange (size, colour)": "2"})
    whole = Report(Period.of_last(2)).whole
    assert whole.under("reason") == {"exchange": 1} and not whole["agent=assistant:conversations"]

    cancel_voucher(Voucher.objects.get(), "Kept them", actor=SYSTEM)
    assert admin.get("/admin/assistant/dashboard/").context["sections"].goods()["products"].lines == []
