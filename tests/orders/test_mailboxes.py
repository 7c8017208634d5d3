"""A domain in Unicode and in punycode names one mailbox."""

import hmac
import io
import json
from datetime import date
from uuid import uuid4

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from assistant.conversations.withdrawals import state_withdrawal
from assistant.customers.identity.tokens import read_token, sign_token
from assistant.customers.rights.erasure import erase_records
from assistant.customers.rights.names import Names
from assistant.models import Mail, Withdrawal
from assistant.plumbing.outbox import queue_mail
from orders.actions.customers import Erased, ensure_customer, stored_email
from orders.actors import SYSTEM
from orders.mailboxes import mailbox as mailbox_of
from orders.models import Customer, Order
from tests.support.jobs import run_jobs

pytestmark = pytest.mark.django_db

UNICODE, PUNYCODE = "anna@bücherwurm.example", "anna@xn--bcherwurm-q9a.example"
either_way = pytest.mark.parametrize(("stored", "typed"), [(UNICODE, PUNYCODE), (PUNYCODE, UNICODE.upper())])


def orders(*numbers_and_emails):
    rows = [f"{number},{email},2025-03-14,EUR,Vase,1,20" for number, email in numbers_and_emails]
    return "\n".join(["order_number,email,ordered_at,currency,title,quantity,unit_price", *rows])


def signed_in_as(email, **options):
    return read_token(sign_token(email, lifetime_seconds=60), **options).customer


def withdraw(email):
    typed = {"name": "Anna", "order_number": "1", "items": "", "language": "en", "address": "127.0.0.1"}
    return state_withdrawal(uuid4(), email=email, **typed)


def command(*arguments):
    call_command("customer", *arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (" Anna@BÜCHERWURM.example ", PUNYCODE),
        ("anna@bu\u0308cherwurm.example", PUNYCODE),
        (PUNYCODE.upper(), PUNYCODE),
        ("a@straße.example", "a@xn--strae-oqa.example"),
        ("a@STRAẞE.example", "a@xn--strae-oqa.example"),
        ("a@STRASSE.example", "a@strasse.example"),
        ("a@xn--.example", "a@xn--.example"),
        ("Zoé", "zoé"),
    ],
)
def test_new_address_is_stored_in_punycode(typed, expected):
    assert stored_email(typed) == mailbox_of(typed) == expected


def test_ascii_address_costs_no_query(django_assert_num_queries):
    with django_assert_num_queries(0):
        assert stored_email("Ana@Example.com") == "ana@example.com"


def test_file_with_both_spellings_makes_one_customer(run):
    assert run(orders((1, UNICODE), (1, PUNYCODE), (2, PUNYCODE)))["orders"] == 2
    assert Customer.objects.get().orders.count() == 2


@either_way
def test_stored_customer_is_found_by_the_other_spelling(run, stored, typed):
    customer = Customer.objects.create(email=stored)
    run(orders(("#01", stored)))
    run(orders((1, typed)))
    assert Order.objects.get().customer == Customer.objects.get() == customer
    assert signed_in_as(typed) == ensure_customer(typed) == withdraw(typed).customer == customer


@either_way
@pytest.mark.parametrize("page", ["orders_customer", "orders_order", "assistant_withdrawal"])
def test_staff_find_the_other_spelling(admin, run, stored, typed, page):
    Customer.objects.create(email=stored)
    run(orders((1, stored)))
    withdraw(stored)
    assert len(admin.get(reverse(f"admin:{page}_changelist"), {"q": typed}).context["cl"].result_list) == 1


@pytest.fixture
def two_rows(transactional_db, run):
    rows = [Customer.objects.create(email=email) for email in (UNICODE, PUNYCODE)]
    run(orders((1, UNICODE), (2, PUNYCODE)))
    return rows


def test_each_of_two_rows_keeps_its_orders(two_rows):
    assert [signed_in_as(email).orders.get().number for email in (UNICODE, PUNYCODE)] == ["1", "2"]


@pytest.mark.parametrize("typed", [UNICODE, PUNYCODE])
def test_export_and_erasure_cover_both_rows(two_rows, typed):
    withdraw(UNICODE)
    assert [order["number"] for order in json.loads(command("export", typed))["orders"]] == ["1", "2"]
    command("erase", typed, "--yes")
    assert not Customer.objects.filter(erased_at=None).exists()
    assert not Withdrawal.objects.filter(email__contains="anna").exists()


def test_row_that_expires_leaves_the_others_withdrawal(two_rows):
    withdraw(UNICODE)
    erase_records(two_rows[1], actor=SYSTEM, up_to=None)
    assert Withdrawal.objects.get().email == UNICODE


@either_way
def test_digest_of_one_spelling_blocks_the_other(run, settings, stored, typed):
    secret = hmac.digest(settings.AUDIT_KEY.encode(), b"comptoir.erased-address", "sha256")
    key = hmac.digest(secret, stored.encode(), "sha256").hex()
    Customer.objects.create(
        email="erased@erased.invalid", erased_at=timezone.now(), erased_key=key, erased_up_to=date(2025, 6, 1)
    )
    run(orders((1, typed), (2, stored), (3, "tom@example.com")))
    assert Order.objects.get().number == "3"
    with pytest.raises(Erased):
        signed_in_as(typed, is_arrival=False)


@either_way
def test_mention_is_found_in_the_other_spelling(stored, typed):
    assert Names(stored, "").are_in(f"Write to {typed}.")


def test_mail_goes_to_the_domain_that_was_named(transactional_db, mailbox):
    queue_mail(Mail.Kind.TEST, "a@straße.example", language="en")
    run_jobs()
    assert [message["To"] for message in mailbox.messages] == ["a@xn--strae-oqa.example"]


LOOK_ALIKES = [
    ("kim@example.com", "\u212aim@example.com"),
    ("sam@example.com", "\u017fam@example.com"),
    ("kim@example.com", "k\u0131m@example.com"),
    ("ana@kiwi.example", "ana@\u212aiwi.example"),
    ("ana@shop.example", "ana@\u017fhop.example"),
    ("ana@example.com", "ana@\uff45xample.com"),
    ("ana@my.shop.example", "ana@my\u3002shop.example"),
    ("ana@\u00e5re.example", "ana@\u212bre.example"),
]


@pytest.mark.parametrize(("plain", "look_alike"), [*LOOK_ALIKES, ("a@strasse.example", "a@straße.example")])
def test_look_alike_is_someone_else(plain, look_alike, run):
    run(orders(("1", plain), ("2", look_alike)))
    owner, other = (Order.objects.get(number=number).customer for number in "12")

    assert owner != other
    assert (signed_in_as(plain), signed_in_as(look_alike)) == (owner, other)
    assert withdraw(look_alike).order is None
    assert not Names(look_alike, "").address.search(plain) and not Names(plain, "").address.search(look_alike)
    erase_records(other, actor=SYSTEM, up_to=None)
    assert signed_in_as(plain, is_arrival=False) == owner


def test_no_mail_for_a_look_alike_reaches_the_plain_address(transactional_db, mailbox):
    for address in [*(look_alike for _plain, look_alike in LOOK_ALIKES), "ana@example.com"]:
        queue_mail(Mail.Kind.TEST, stored_email(address), language="en")
    run_jobs()
    assert [message["To"] for message in mailbox.messages] == ["ana@example.com"]


@pytest.mark.parametrize(
    "typed", ["ÉLODIE@Example.com", "ana@ÅRE.example", "ΟΔΟΣ@example.com", "İpek@x.example"]
)
def test_accented_capitals_reach_the_customer_stored_in_lower_case(typed):
    stored = Customer.objects.create(email=typed.lower())
    assert ensure_customer(typed) == stored


def test_no_character_outside_ascii_becomes_ascii():
    letters = [chr(code) for code in range(0x80, 0x2200) if not chr(code).isspace()]
    assert [each for each in letters if mailbox_of(f"a{each}@example.com").isascii()] == []
    in_domains = {each: mailbox_of(f"a@b{each}.example") for each in letters}
    assert [each for each, found in in_domains.items() if found.isascii() and "xn--" not in found] == []


def test_rows_of_one_order_that_differ_by_a_look_alike_disagree(run):
    run(orders(("1", "sam@example.com"), ("1", "\u017fam@example.com"), ("2", "sam@example.com")))
    assert [each.number for each in Order.objects.all()] == ["2"]
