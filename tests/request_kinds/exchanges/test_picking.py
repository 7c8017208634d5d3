"""The customer picks the variant, and cannot stumble into the same item again."""

import pytest

from assistant.models import Request
from orders.actions.orders import LineRecord
from orders.models import Voucher
from tests.support.exchanges import add_shirts, items, order_of, shirt
from tests.support.scripted import say
from tests.support.shop import EMAIL

pytestmark = pytest.mark.usefixtures("shirts")


def test_the_card_offers_what_may_be_in_stock_and_can_be_corrected(exchange, chat):
    add_shirts(S=0, XL=None)
    order_of(shirt("M", 2))
    card = exchange("L")
    (line,) = card["variant_picker"]["lines"]
    labels = ["XS · −€10.00", "L · same price", "XL · +€5.00 · stock to be confirmed"]
    assert (line["sku"], line["most"], [each["label"] for each in line["choices"]]) == ("L", 2, labels)

    def correct(*wanted):
        return chat.send("POST", f"/requests/{card['id']}/correct", {"items": items(*wanted)})

    for wrong in ("S", "M", "", "x" * 101, (1, 3, "L"), (1, 0, "L"), (2, 1, "L")):
        assert correct(wrong).status_code == 422, wrong
    assert correct("L").json()["id"] == card["id"]
    assert correct((1, 2, "XS")).json()["difference"] == "-20.00"


def test_a_bad_fit_offers_an_exchange_in_place_of_the_same_item(chat, signed_in):
    order_of()
    card = chat.start_return("1", {1: 1}, reason="changed_mind", fit="too_small").json()
    assert card["remedies"] == ["refund", "store_credit"] and "replacement" not in card["question"]
    assert chat.confirm(card, "replacement").status_code == 422

    customer = signed_in(EMAIL)
    page = customer.get(f"/chat/{chat.id}/").text
    assert "Exchange for another size or colour instead" in page and 'value="replacement"' not in page
    form = {
        "kind": "exchange_items",
        "order": Request.objects.get().order_id,
        "row": "1",
        "line_1": 1,
        "sku_1": "L",
    }
    assert customer.post(f"/chat/{chat.id}/returns/", form).status_code == 204
    states = {each["kind"]: each["state"] for each in chat.read()["requests"]}
    assert states == {"return_voucher": "cancelled", "exchange_items": "proposed"}


@pytest.mark.parametrize(("reason", "vouchers"), [("changed_mind", 0), ("damaged", 1)])
def test_a_typed_exchange_means_the_same_item_only_for_a_fault(chat, model, reason, vouchers):
    order_of()
    chat.propose(model, "1", {1: 1}, reason=reason)
    model.will(say("Which size would you like?"))
    chat.say("An exchange please")
    assert Voucher.objects.count() == vouchers


def test_a_wish_is_typed_where_there_is_no_catalogue(chat, signed_in, settings):
    settings.CONTEXT_TOKENS = 4000  # The model has no room for the tool, but the customer's form works.
    order = order_of(LineRecord("Boots", 1, 9000))
    chat.start_return("1", {1: 1}, reason="changed_mind", fit="too_small")
    customer = signed_in(EMAIL)
    assert "The size or colour that you would like" in customer.get(f"/chat/{chat.id}/").text
    form = {"kind": "exchange_items", "order": order.pk, "row": "1", "line_1": 1}
    sent = [
        customer.post(f"/chat/{chat.id}/returns/", form | {"sku_1": each}) for each in (" ", "a\0", "a  39")
    ]
    assert [each.status_code for each in sent] == [422, 422, 204]
    assert chat.read()["requests"][-1]["wanted"] == [{"line": 1, "quantity": 1, "sku": None, "words": "a 39"}]


def test_whoever_sends_a_replacement_reads_what_the_customer_said(ask, chat, staff):
    order_of()
    card = ask(
        "create_return_voucher", "1", items=[{"line": 1, "quantity": 1}], comment="In blue, if you can"
    )
    chat.confirm(card, "replacement")
    page = staff.client.get(f"/admin/orders/voucher/{Voucher.objects.get().pk}/change/")
    assert "In blue, if you can" in page.text
