"""Every staff search finds a number or a code as it is typed, and hides nothing behind a filter."""

import html
import re

import pytest
from django.utils import timezone

from assistant.models import Withdrawal
from orders.models import Voucher
from orders.references import orders_numbered, vouchers_coded
from tests.support.shop import EMAIL, add_order, add_staff

VOUCHERS, WITHDRAWALS = "/admin/orders/voucher/", "/admin/assistant/withdrawal/"
CODE, CREDIT, REST = "RET-7KQ2-M9XW-ABCD-4HZP", "W3RT8YUPKD5FGH2N", "ZXCV2345BNMA6789"


@pytest.fixture
def settled(chat, model):
    order = add_order("#FR1042", 30_00)
    chat.claim(model, "FR1042")
    Voucher.objects.update(code=CODE, credit_code=CREDIT, state="settled", settled_at=timezone.now())
    voucher = Voucher.objects.get()
    voucher.remainders.create(order=order, spent_cents=1, code=REST, cents=1, made_at=timezone.now())
    Withdrawal.objects.create(email=EMAIL, order_number="fr 1042", order=order, handled_at=timezone.now())
    return voucher


def test_an_order_is_found_with_or_without_what_goes_before_its_number(db):
    for number in ("#1042", "FR-001042", "EN1042", "11042", "2027-77", "XKBKNABJK", "9"):
        add_order(number, 10_00)
    for spellings, numbers in [
        (
            ["1042", "#1042", " # 1042.", "Commande n° 1042", "№1042"],
            {"#1042", "FR-001042", "EN1042"},
        ),
        (["fr1042", "#FR-1042", "order FR001042"], {"#1042", "FR-001042"}),
        (["FR 1042"], {"FR-001042"}),
        (["77", "2027-77", "202777"], {"2027-77"}),
        (["9", "cmd9"], {"9"}),
        (["#xkbknabjk"], {"XKBKNABJK"}),
        (["104", "zoe 1042", "zoemartin9", "#", "", "(.*", "order", "1" * 300], set()),
    ]:
        for typed in spellings:
            assert {each.number for each in orders_numbered(typed)} == numbers, typed


def test_a_code_is_found_as_people_type_it_and_by_every_list(settled, signed_in):
    for typed in [
        "7KQ2-M9XW-ABCD-4HZP",
        "ret7kq2m9xwabcd4hzp",
        "7kq2 m9xw",
        "«\u00a0RET–7KQ2–M9XW–ABCD–4HZP\u200b\u00a0».",
        f"Your voucher: https://help.example.com/vouchers/{CODE}/",
        "w3rt 8yup kd5f gh2n",
        f"code : {CREDIT}",
        REST.lower(),
    ]:
        assert list(vouchers_coded(typed)) == [settled], typed
    for typed in ("RET", "return", "abcd", "7KQ2-M9XW-ABCD-4HZQ", "%", ""):
        assert not vouchers_coded(typed), typed

    staff = signed_in(add_staff("admin"))
    lists = ["orders/voucher", "orders/order", "orders/customer", "assistant/withdrawal"]
    for name in [*lists, "assistant/conversation", "assistant/request", "assistant/entry"]:
        for typed in ("7kq2m9xw abcd", "#1042"):
            assert re.search(
                'id="result_list"|Entries about', staff.get(f"/admin/{name}/", {"q": typed}).text
            )


def test_a_search_leaves_the_first_filter_and_show_all_shows_all(settled, signed_in):
    staff = signed_in(add_staff("admin"))
    for address, first in [(VOUCHERS, "State: In progress"), (WITHDRAWALS, "State: To handle")]:
        opened = staff.get(address)
        assert first in opened.text and opened.context["cl"].result_count == 0
        show_all = html.unescape(re.search(r'href="([^"]*)">Show all', opened.text)[1])
        shown = staff.get(address + show_all)
        assert shown.context["cl"].result_count == 1 and "Show all" not in shown.text

    chosen = staff.get(VOUCHERS, {"stage": "to_settle", "remedy__exact": "refund"}).text
    assert "State: To settle" in chosen and "Remedy: Refund" in chosen
    assert 'name="remedy__exact"' in chosen and 'name="stage"' not in chosen
    narrowed = staff.get(VOUCHERS, {"q": "1042", "stage": "to_settle"})
    assert narrowed.context["cl"].result_count == 0 and "State: To settle" in narrowed.text
