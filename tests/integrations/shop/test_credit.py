import pytest

from assistant.integrations.shop.credit import CREDIT_JOB, can_create_credit, request_credit
from assistant.plumbing import jobs
from orders.models import Connection, Order, Voucher
from tests.support.connections import make_trial, settling, voucher_for
from tests.support.jobs import run_jobs, run_jobs_later
from tests.support.mock_shop import HANG_UP, Reply
from tests.support.shop import OTHER_EMAIL


def settling_voucher(shop):
    shop.add_order("1001")
    shop.connect()
    run_jobs()
    voucher = settling(voucher_for(Order.objects.get()))
    request_credit(voucher)
    return voucher


def is_creation(call):
    return (call.method, call.path[-7:]) == ("POST", "coupons") or b"CreateCode" in call.body


def state():
    return Voucher.objects.get().state


def test_the_code_works_once_and_only_for_its_customer(shop):
    voucher = settling_voucher(shop)
    assert can_create_credit(voucher)
    run_jobs()

    assert (state(), jobs.find(CREDIT_JOB, voucher.pk)) == ("settled", None)
    assert shop.redeem(voucher.credit_code, OTHER_EMAIL) is None
    assert [shop.redeem(voucher.credit_code) for _try in range(2)] == ["60.00", None]


def lose_the_answer(shop):
    shop.meddle = lambda call, _reply: HANG_UP if is_creation(call) else None
    run_jobs()


def test_after_a_lost_answer_the_code_is_looked_up_not_created_again(shop):
    voucher = settling_voucher(shop)
    lose_the_answer(shop)
    assert state() == "settling"
    assert "could not be reached" in jobs.find(CREDIT_JOB, voucher.pk).last_error

    run_jobs_later()
    assert (state(), sum(map(is_creation, shop.calls))) == ("settled", 1)


def test_a_code_that_the_lookup_missed_is_not_an_error(shop):
    settling_voucher(shop)
    lose_the_answer(shop)
    misses = [
        Reply(200, [] if shop.platform == "woocommerce" else {"data": {"codeDiscountNodeByCode": None}})
    ]
    shop.meddle = lambda call, _reply: (
        misses.pop() if misses and ("code" in call.query or b"query Code" in call.body) else None
    )
    run_jobs_later()

    assert (state(), sum(map(is_creation, shop.calls))) == ("settled", 2)


def test_a_code_on_other_terms_is_left_to_staff(shop):
    voucher = settling_voucher(shop)
    lose_the_answer(shop)
    if shop.platform == "woocommerce":
        (code,) = shop.coupons.values()
        faults = [{"amount": "6.00"}, {"usage_limit": None}, {"email_restrictions": []}]
    else:
        (code,) = shop.codes.values()
        less = {"value": {"discountAmount": {"amount": "6.00", "appliesOnEachItem": False}}}
        faults = [{"customerGets": less}, {"usageLimit": None}, {"context": {"all": "ALL"}}]
    sound = dict(code)
    for fault in faults:
        code.update(sound | fault)
        request_credit(voucher)
        run_jobs()
        job = jobs.find(CREDIT_JOB, voucher.pk)
        assert (state(), job.due_at, "other terms" in job.last_error) == ("settling", None, True)

    code.update(sound)
    request_credit(voucher)
    run_jobs()
    assert state() == "settled"


def test_no_code_is_created_in_another_currency(shop):
    voucher = settling_voucher(shop)
    shop.currency = "USD"
    run_jobs_later()

    assert not can_create_credit(voucher)
    assert (state(), shop.redeem(voucher.credit_code)) == ("settling", None)
    assert "EUR" in jobs.find(CREDIT_JOB, voucher.pk).last_error


def test_shopify_without_the_scope_offers_no_credit(shopify):
    shopify.scopes.remove("write_discounts")
    assert not can_create_credit(settling_voucher(shopify))


def test_shopify_leaves_the_code_open_if_it_has_no_such_customer(shopify):
    voucher = settling_voucher(shopify)
    shopify.orders.clear()
    run_jobs()

    assert shopify.redeem(voucher.credit_code) == "60.00"


def test_shopifys_refusal_reaches_staff(shopify):
    voucher = settling_voucher(shopify)
    outcome = {"codeDiscountNode": None, "userErrors": [{"code": "INVALID", "message": "Too many codes"}]}
    refusal = Reply(200, {"data": {"discountCodeBasicCreate": outcome}})
    shopify.meddle = lambda call, _reply: refusal if is_creation(call) else None
    run_jobs()

    assert state() == "settling"
    assert "Too many codes" in jobs.find(CREDIT_JOB, voucher.pk).last_error


@pytest.mark.parametrize("obstacle", ["trial", "off"])
def test_no_code_for_a_trial_or_through_a_connection_that_is_off(woo, obstacle):
    voucher = settling_voucher(woo)
    if obstacle == "trial":
        make_trial(voucher.customer)
    else:
        Connection.objects.update(is_active=False)
    run_jobs()

    assert (can_create_credit(voucher), woo.coupons, state()) == (False, {}, "settling")
