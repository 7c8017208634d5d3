"""The fee for a change of mind: shown first, taken once, and never paid back by another road."""

import pytest

from assistant.gate.rules import change_rules
from assistant.models import Rules
from orders.actions.settlements import receive_goods
from orders.actors import SYSTEM
from orders.balances import balance_of
from orders.dues import due_on
from orders.models import Voucher
from tests.support.forms import open_form
from tests.support.jobs import run_jobs
from tests.support.scripted import call, say
from tests.support.shop import add_order

MIND = {"reason": "changed_mind"}


@pytest.fixture(autouse=True)
def fees(db):
    change_rules(actor=SYSTEM, refund_fee_cents=4_90, replacement_fee_cents=2_00)


def look_up(chat, model):
    model.will(call("lookup_order", order_number="1"), say("Here it is."))
    chat.say("And now?")
    return model.results[-1]["returns"][-1]


def test_the_card_gives_each_remedy_and_a_typed_yes_takes_the_net_amount(chat, model, mailbox):
    add_order("1", 79_00)
    card = chat.propose(model, "1", {1: 1}, **MIND)
    assert card["by_remedy"] == {
        "refund": {"fee": "4.90", "amount": "74.10"},
        "replacement": {"fee": "2.00"},
        "store_credit": {"fee": "0.00", "amount": "79.00"},
    }
    assert model.results[-1]["by_remedy"] == card["by_remedy"]
    assert "refund of €74.10, after a return fee of €4.90" in card["question"]

    [done] = chat.say("yes")["requests"]
    assert (done["amount"], done["voucher"]["fee"]) == ("74.10", "4.90")
    assert look_up(chat, model)["sum"] == {"list_price": "79.00", "fee": "4.90", "amount": "74.10"}
    receipt = chat.send("GET", f"/vouchers/{done['voucher_code']}/receipt").json()
    assert (receipt["fee"], receipt["amount"], receipt["threshold"]["others"]) == ("4.90", "74.10", "0.00")
    run_jobs()
    assert "Your return is accepted." in mailbox.texts[-1]
    assert "Return fee: -€4.90" in mailbox.texts[-1]


@pytest.mark.parametrize(
    ("order", "reason", "remedy", "amount", "fee"),
    [
        ({}, "defective", "refund", "79.00", "0.00"),
        ({}, "changed_mind", "store_credit", "79.00", "0.00"),
        ({}, "changed_mind", "replacement", "79.00", "2.00"),
        ({"currency": "USD"}, "changed_mind", "refund", "79.00", None),
        ({"status": "pending", "delivered_on": None}, "changed_mind", "refund", "79.00", None),
    ],
)
def test_what_bears_a_fee(chat, model, order, reason, remedy, amount, fee):
    add_order("1", 79_00, **order)
    done = chat.confirm(chat.propose(model, "1", {1: 1}, reason=reason), remedy).json()
    assert (done["amount"], done["voucher"]["fee"] if done["voucher"] else done.get("fee")) == (amount, fee)


def test_it_takes_the_goods_worth_at_most_and_never_delivery(chat, model):
    add_order("1", 3_00, shipping_cents=5_00)
    assert chat.claim(model, "1", {1: 1}, **MIND)["amount"] == "5.00"


def test_a_fee_that_changes_before_confirmation_gives_a_new_card(chat, model):
    add_order("1", 79_00)
    card = chat.propose(model, "1", {1: 1}, **MIND)
    change_rules(actor=SYSTEM, refund_fee_cents=9_00)
    assert chat.confirm(card).status_code == 409
    assert chat.read()["requests"][-1]["by_remedy"]["refund"]["amount"] == "70.00"


@pytest.mark.parametrize(
    ("later_fee", "decision", "cents"),
    [
        (9_00, {"decision": "approve", "seen_cents": 195_11}, 195_11),
        (1_00, {"decision": "approve", "seen_cents": 199_01}, 199_01),
        (9_00, {"decision": "reduce", "amount": "100", "reason": "Worn."}, 100_00),
    ],
)
def test_the_threshold_counts_the_goods_and_waiting_never_worsens_the_fee(
    chat, model, admin, later_fee, decision, cents
):
    add_order("1", 200_01)
    waiting = chat.claim(model, "1", {1: 1}, **MIND)
    assert (waiting["state"], waiting["amount"]) == ("awaiting_approval", "195.11")
    change_rules(actor=SYSTEM, refund_fee_cents=later_fee)
    admin.post(f"/admin/assistant/request/{waiting['id']}/change/", decision)
    voucher = Voucher.objects.get()
    assert (voucher.amount_cents, voucher.fee_cents) == (cents, min(later_fee, 4_90))


@pytest.mark.parametrize(("refunded", "due"), [(74_10, (74_10, 4_90)), (79_00, (79_00, 0))])
@pytest.mark.parametrize("is_named", [False, True])
def test_the_shops_refund_matches_the_voucher_with_or_without_the_fee(chat, model, refunded, due, is_named):
    order = add_order("1", 79_00, 21_00)
    chat.claim(model, "1", {1: 1}, **MIND)
    order.shop_refunds_cents, order.named_refunds = refunded, [[1, refunded]] if is_named else None
    order.save()
    order.lines.filter(number=1).update(refunded_quantity=int(is_named))

    found = due_on(receive_goods(Voucher.objects.get(), {1: 1}, actor=SYSTEM))
    assert (found.amount_cents, found.fee_cents, found.left_cents) == (*due, 0)
    assert balance_of(order).remaining_cents == 21_00
    rest = chat.claim(model, "1", {2: 1})
    assert (rest["state"], rest["amount"]) == ("completed", "21.00")


def test_a_part_that_comes_back_bears_the_fee_once(chat, model, desk):
    add_order("1", (3, 30_00), discount_cents=9_00, shipping_cents=5_00)
    chat.claim(model, "1", {1: 3}, **MIND)
    assert "Refund €22.10 in your shop" in desk("receive", line_1=1)
    told = look_up(chat, model)["sum"]
    assert told == {
        **{"list_price": "90.00", "discount": "9.00", "delivery": "5.00", "not_received": "54.00"},
        **{"delivery_not_due": "5.00", "fee": "4.90", "amount": "22.10"},
    }
    desk("settle", seen_cents=22_10)
    assert look_up(chat, model)["sum"] == told
    assert chat.claim(model, "1", {1: 2})["amount"] == "59.00"


def test_a_reinstated_voucher_keeps_its_fee(chat, model, desk):
    add_order("1", 79_00)
    chat.claim(model, "1", {1: 1}, **MIND)
    Voucher.objects.update(state="expired")
    assert "Refund €74.10 in your shop" in desk("receive", line_1=1)


@pytest.mark.parametrize("step", ["waive_fee", "waive"])
def test_staff_waive_it_or_the_parcel_that_it_is_for(chat, model, desk, step):
    add_order("1", 79_00)
    chat.claim(model, "1", {1: 1}, **MIND)
    desk(step)
    assert "nothing was done" in desk("waive_fee")
    assert chat.read()["requests"][0]["voucher"]["amount"] == "79.00"
    assert "waived the return fee of €4.90" in chat.texts("notice")[-1]
    assert "sum" not in look_up(chat, model)


def test_staff_are_told_to_collect_that_of_a_replacement(chat, model, desk):
    add_order("1", 79_00)
    done = chat.confirm(chat.propose(model, "1", {1: 1}, **MIND), "replacement").json()
    assert "There is a return fee of €2.00" in done["voucher"]["text"]
    assert "Collect the return fee of €2.00" in desk("receive", line_1=1)


@pytest.mark.parametrize(
    ("reply", "stands"),
    [
        ("Your refund is €64.10: €79.00, less a discount of €10.00 and a fee of €4.90.", True),
        ("Your refund is €79.00.", False),
        ("Your refund is €69.00.", False),
    ],
)
def test_a_model_may_give_the_sum_but_not_promise_one_of_its_steps(chat, model, reply, stands):
    add_order("1", 79_00, discount_cents=10_00)
    chat.claim(model, "1", {1: 1}, **MIND)
    model.will(
        call("lookup_order", order_number="1"), say(reply), *([] if stands else [say("See the card.")])
    )
    chat.say("Why?")
    assert (chat.texts("assistant")[-1] == reply) == stands


def test_the_settings_page_sets_them(admin):
    form = open_form(admin, "/admin/assistant/rules/")
    form.send(refund_fee="3,50", replacement_fee="", postage="shop")
    rules = Rules.current()
    assert (rules.fees_in("EUR"), rules.postage) == (
        {"refund": 3_50, "replacement": 0, "store_credit": 0},
        "shop",
    )
