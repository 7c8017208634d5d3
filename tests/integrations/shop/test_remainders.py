import pytest

from assistant.integrations.shop.credit import request_credit
from assistant.integrations.shop.sync import request_sync
from orders.models import Order, Remainder, Voucher
from tests.support.connections import settling, stored_connection, voucher_for
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_shop import HANG_UP


@pytest.fixture
def code(woo):
    """Worth 60.00, and spent on a basket of 24.00."""
    woo.add_order("1001")
    woo.connect()
    run_jobs()
    voucher = settling(voucher_for(Order.objects.get()))
    request_credit(voucher)
    run_jobs()
    coupon = {"code": voucher.credit_code.lower(), "discount": "20.00", "discount_tax": "4.00"}
    order = woo.add_order("1002", ("Cup", 1, "20.00"), total="0.00", total_tax="0.00", coupon_lines=[coupon])
    order["line_items"][0].update(total="0.00", total_tax="0.00")
    request_sync(stored_connection())
    return voucher.credit_code


def test_the_rest_of_a_code_is_created_in_the_shop_and_the_old_one_lowered(woo, code):
    run_jobs()

    assert Order.objects.get(number="1002").lines.get().paid_cents == 24_00
    new_code = Voucher.objects.get().usable_credit_code
    assert (woo.redeem(new_code), woo.redeem(code)) == ("36.00", "24.00")


def test_a_lost_answer_makes_no_second_code_and_shows_none_early(woo, code):
    woo.meddle = lambda call, _reply: (
        HANG_UP if (call.method, call.path[-7:]) == ("POST", "coupons") else None
    )
    run_jobs()
    assert Voucher.objects.get().usable_credit_code == code

    run_jobs_later()
    assert Voucher.objects.get().usable_credit_code == Remainder.objects.get().code
    assert len(woo.coupons) == 2


def test_credit_that_a_voucher_gives_back_cannot_also_be_revived_by_the_shop(woo, code):
    run_jobs()
    request_credit(settling(voucher_for(Order.objects.get(number="1002"))))
    run_jobs()
    assert (woo.redeem(Voucher.objects.latest("pk").usable_credit_code), woo.redeem(code)) == (
        "24.00",
        "0.00",
    )


def test_an_order_whose_money_is_all_refunded_is_not_cancelled_while_credit_paid_the_rest(woo, code):
    woo.change(woo.orders[max(woo.orders)], status="refunded")
    run_jobs()
    assert Order.objects.get(number="1002").status == "shipped"
