"""What the operators' pages store and show of a customer once they are erased, or their text is too old."""

import json
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from assistant.customers.rights import retention
from assistant.dashboard.rollups import bring_up_to_date
from assistant.gate.rules import change_rules
from assistant.models import Conversation, Entry, ReturnedProduct
from orders.actors import SYSTEM
from orders.models import Voucher
from tests.support.clock import later
from tests.support.markers import Person, stored_rows, traces_of
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order
from tests.support.traces import sent_calls, step_of, trace_of

LOG = "/admin/assistant/entry/"


def erase(email=EMAIL):
    call_command("customer", "erase", email, "--yes", stdout=StringIO())


def stored():
    return " ".join(row for _table, row in stored_rows())


def read_everything(desk):
    """Each page and download, with its text."""
    pages = [LOG, f"{LOG}export.csv", f"{LOG}export.jsonl"]
    pages += [reverse(f"admin:assistant_dashboard_{name}") for name in ("changelist", "failures", "what_if")]
    granted = Voucher.objects.filter(request__isnull=False)  # A trial's copies have no receipt.
    pages += [reverse("admin:orders_voucher_receipt", args=[each.pk]) for each in granted]
    pages += [step_of(call) + query for call in sent_calls() for query in ("", "?download")]
    traces = [trace_of(each.pk) for each in Conversation.objects.all()]
    answers = [(page, desk.get(page)) for page in pages + traces]
    assert [page for page, answer in answers if answer.status_code != 200] == []
    return [(page, answer.getvalue().decode()) for page, answer in answers]


@pytest.mark.slow_so_only_on("sqlite")
def test_they_keep_and_show_nothing_of_an_erased_customer(administrator, model, signed_in):
    person, desk = Person("zqgone").live(model, administrator, 100), signed_in(administrator)
    bring_up_to_date()
    for query in ({"q": person.word("message"), "customer": person.email}, {"q": f'"{person.name}"'}):
        assert desk.get(LOG, query).status_code == 200 and desk.get(f"{LOG}export.csv", query).getvalue()
    assert ReturnedProduct.objects.exists() and traces_of(person, read_everything(desk))

    erase(person.email)
    person.have_withdrawals_handled()

    assert traces_of(person, read_everything(desk)) == {}
    assert traces_of(person, stored_rows()) == {}


def test_they_show_no_text_that_retention_has_deleted(chat, model, operator, signed_in):
    add_order("1", 20_00)
    code = chat.claim(model, "1")["voucher_code"]
    chat.say("My secret.")
    change_rules(actor=SYSTEM, keep_conversations_days=30)
    Voucher.objects.update(state=Voucher.State.EXPIRED)
    with later(days=31):
        retention.apply_retention("")

    assert [page for page, text in read_everything(operator) if "My secret" in text] == []
    receipt = signed_in(EMAIL).get(reverse("chat:voucher_receipt", args=[code]))
    assert receipt.status_code == 200 and chat.id not in receipt.text


@pytest.mark.parametrize("sought", ["lefevre", '"zoe lefevre" refund'])
def test_a_search_typed_without_accents_is_erased(transactional_db, operator, sought):
    add_order("1", 20_00, name="Zoé Lefèvre")
    add_order("2", 20_00, name="Ben Lefèvre", email=OTHER_EMAIL)
    operator.get(LOG, {"q": sought})
    assert "lefevre" in stored()

    erase()

    assert "lefevre" not in stored()


@pytest.mark.parametrize("sought", [f'"{EMAIL}"', '"Roy"'])
def test_a_search_made_with_the_command_is_erased(transactional_db, sought):
    add_order("1", 20_00, name="Ana Roy")
    call_command("audit", "export", "--search", sought, stdout=StringIO())
    assert json.dumps(sought) in stored()

    erase()

    assert json.dumps(sought) not in stored()


def test_checking_an_erasure_does_not_store_the_address_again(operator):
    add_order("1", 20_00)
    erase()
    for typed in (EMAIL, f'"{EMAIL.upper()}" vase'):
        assert operator.get(LOG, {"q": typed}).status_code == 200
    assert EMAIL not in stored().lower() and "vase" in stored()


def test_the_log_is_filtered_by_the_name_that_it_gives_an_erased_customer(operator):
    customer = add_order("1", 20_00).customer
    erase()
    page = operator.get(LOG, {"customer": f"Erased customer {customer.pk}"}).text
    assert f"/{Entry.objects.get(event='customer.erased').pk}/change/" in page
