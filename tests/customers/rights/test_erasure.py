"""After an erasure nothing of the person is stored, the amounts and the log stand, and nothing undoes it."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from io import StringIO

import pytest
from django.contrib import admin
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import Max, Sum
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from assistant.audit.verification import verify
from assistant.conversations.handover import leave_note, reply_as_staff
from assistant.conversations.messages import post_message
from assistant.conversations.withdrawals import state_withdrawal
from assistant.customers.rights import erasure
from assistant.customers.rights.export import Export
from assistant.customers.rights.holdings import Holdings
from assistant.customers.rights.names import Names
from assistant.harness.runtime.turns import run_due_turn
from assistant.integrations.shop.connections import sync_now
from assistant.integrations.shop.refresh import fetch_order
from assistant.integrations.shop.sync import request_order
from assistant.knowledge.guided_examples import save_example
from assistant.models import (
    Attachment,
    Conversation,
    Entry,
    Event,
    Example,
    Gap,
    Job,
    Mail,
    Request,
    Withdrawal,
)
from assistant.plumbing import live
from assistant.request_kinds.returns import settling
from orders.actions.customers import Erased
from orders.actions.orders import ErasedOrder
from orders.actions.settlements import receive_goods
from orders.actors import SYSTEM, Actor
from orders.imports.importer import import_file
from orders.models import Connection, Customer, Order, SkippedOrder, Voucher
from tests.support.customers import Chat, token
from tests.support.environment import ON_POSTGRESQL
from tests.support.jobs import run_jobs
from tests.support.markers import Person, digests_of, digests_stored, stored_files, stored_rows, traces_of
from tests.support.mock_woocommerce import MockWooCommerce
from tests.support.outside_tools import ask
from tests.support.scripted import Pause, say
from tests.support.shop import EMAIL, OTHER_EMAIL, add_order
from tests.support.waiting import at_once


def erase(email=EMAIL, *flags):
    call_command("customer", "erase", email, "--yes", *flags, stdout=(printed := StringIO()))
    return printed.getvalue()


def is_stored(text):
    return any(text in row for _table, row in stored_rows())


def amounts():
    sums = ((Order, "total_cents"), (Voucher, "amount_cents"), (Request, "amount_cents"))
    return [table.objects.aggregate(sum=Sum(field))["sum"] for table, field in sums]


def copy_of(person):
    data = json.loads("".join(Export(Holdings.of(person.customer), SYSTEM).as_json()))
    entries = [each for each in data["audit_entries"] if each["event"] != Event.CUSTOMER_EXPORTED]
    return data | {"exported_at": None, "audit_entries": entries}


def admin_pages():
    for table in admin.site._registry:
        yield reverse(f"admin:{table._meta.app_label}_{table._meta.model_name}_changelist")
    of_each_kind = Entry.objects.filter(
        pk__in=Entry.objects.values("event").annotate(last=Max("pk")).values("last")
    )
    erased = {"customer__erased_at__isnull": False}
    tables = (Conversation, Request, Voucher, Withdrawal, Order)
    rows = [row for table in tables for row in table.objects.filter(**erased)]
    for row in (*rows, *of_each_kind, *Customer.objects.filter(trial_of=None)):
        if not (isinstance(row, Order) and row.customer.is_trial):
            yield reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])


def test_no_table_and_no_file_keeps_a_trace_and_the_log_verifies(
    administrator, model, signed_in, settings, monkeypatch
):
    if not ON_POSTGRESQL:  # As most builds of SQLite have it, so that deleted text does stay in the file.
        options = connection.settings_dict["OPTIONS"]
        monkeypatch.setitem(options, "init_command", options["init_command"] + "; PRAGMA secure_delete=OFF")
        connection.close()
    other = Person("wkother").live(model, administrator, 200)
    person = Person("zqgone").live(model, administrator, 100)
    settings.CONTEXT_TOKENS = 4000
    talker = Chat(person.email)
    while not Entry.objects.filter(event=Event.CONTEXT_SUMMARISED, customer=person.customer).exists():
        talker.say(f"{person.word('summary')} " + "and so on " * 100)
    before, sums, others = traces_of(person, stored_rows()), amounts(), copy_of(other)
    assert set().union(*before.values()) >= person.words
    assert {table.partition("_")[2] for table in before} >= {
        *("customer", "line", "shipment", "voucher", "skippedorder", "connection", "payload", "request"),
        *("withdrawal", "mail", "code", "example", "accesstoken", "upload", "uploadchunk"),
    }
    assert ".eml" in traces_of(person, stored_files())
    assert ON_POSTGRESQL or {".sqlite3", ".sqlite3-wal"} & traces_of(person, stored_files()).keys()

    texts = person.guessable_texts()
    assert digests_of(texts) & digests_stored()

    told = erase(person.email.upper())

    assert "Requests cancelled: 2. Withdrawals still owed: 2. Vouchers left to settle: 1." in told
    owed = {person.word("number"), person.word("items")}
    assert traces_of(person, stored_rows()) == {"assistant_withdrawal": owed}
    in_files = set().union(*traces_of(person, stored_files()).values())
    assert in_files <= {person.word("number") + person.word("items")}  # Side by side, in their row.
    assert digests_of(texts) & digests_stored() == set()
    person.have_withdrawals_handled()
    assert traces_of(person, stored_rows()) == {}
    call_command("audit", "verify", stdout=StringIO())
    assert amounts() == sums
    assert copy_of(other) == others and person.marker not in json.dumps(others).lower()
    assert set().union(*traces_of(other, stored_rows()).values()) >= other.words
    assert (Attachment.objects.count(), Gap.objects.count()) == (3, 1)  # The other's.
    assert Job.objects.filter(kind="mail.send").count() == Mail.objects.filter(sent_at=None).count()
    assert person.guest.client.get(person.guest.path).status_code == 401

    # The parcel arrives afterwards, and its voucher is still honoured.
    actor = Actor("staff", administrator.pk)
    voucher = receive_goods(person.voucher, {1: 1}, actor=actor)
    assert settling.record_settlement(voucher, seen_cents=30_00, actor=actor).credit_code
    run_jobs()
    desk = signed_in(administrator)
    assert [page for page in admin_pages() if desk.get(page).status_code != 200] == []
    assert traces_of(person, stored_rows()) == {}
    assert not Mail.objects.filter(customer=person.customer).exists()


def test_an_operator_erases_after_reading_what_is_open_and_typing_the_address(
    chat, model, operator, agent, signed_in
):
    add_order("1", 20_00, name="Ana Roy")
    add_order("2", 240_00)
    code = chat.claim(model, "1")["voucher_code"]
    chat.claim(model, "2")
    page = reverse("admin:orders_customer_erase", args=[Customer.objects.get().pk])

    assert all(words in operator.get(page).text for words in (code, "will be cancelled", "What stays"))
    assert signed_in(agent).post(page, {"email": EMAIL}).status_code == 403
    assert "nothing was erased" in operator.post(page, {"email": OTHER_EMAIL}).text
    assert is_stored(EMAIL)
    for _click in range(2):
        assert "Erased on" in operator.post(page, {"email": EMAIL.upper()}, follow=True).text

    assert not is_stored(EMAIL)
    entry = Entry.objects.get(event=Event.CUSTOMER_ERASED)
    assert (entry.actor_kind, entry.digest, entry.data["cancelled_requests"]) == ("staff", "", 1)
    assert sorted(Request.objects.values_list("state", flat=True)) == ["cancelled", "completed"]
    assert "erased.invalid" not in operator.get(reverse("admin:orders_customer_changelist")).text


def test_the_command_needs_yes_and_a_known_address_and_can_be_repeated(chat):
    with pytest.raises(CommandError, match="Add --yes"):
        call_command("customer", "erase", EMAIL)
    with pytest.raises(CommandError, match="No customer"):
        erase("nobody\x00@example.com")
    assert is_stored(EMAIL)

    assert json.loads(erase(EMAIL, "--json"))["erased"]
    assert "already erased" in erase()
    with pytest.raises(CommandError, match="was erased"):
        call_command("customer", "export", EMAIL)
    assert Entry.objects.filter(event=Event.CUSTOMER_ERASED).count() == 1


def test_someone_known_only_by_a_withdrawal_is_erased_too(transactional_db):
    state_withdrawal(
        uuid.uuid4(), name="Ana Roy", email=EMAIL, order_number="7", items="", language="en", address=""
    )

    erase()

    assert not is_stored(EMAIL) and not is_stored("Ana Roy")
    assert Withdrawal.objects.waiting().get().order_number == "7"


def test_an_interrupted_erasure_leaves_the_customer_whole_to_be_erased_again(chat, monkeypatch):
    chat.say("My secret.")
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr(erasure, "anonymise_customer", lambda _customer, up_to: 1 / 0)
        erase()
    assert chat.texts("customer") == ["My secret."]

    erase()

    assert not is_stored("My secret.")


def test_it_wins_against_a_running_turn_and_ends_the_streams(chat, model, monkeypatch):
    sent = []
    monkeypatch.setattr(live.publishing, "send", lambda topic, kind, _data: sent.append((topic, kind)))
    model.will([pause := Pause(), *say("Hello, Ana Roy.")])
    chat.post("I am Ana Roy.")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(run_due_turn, uuid.UUID(chat.id))
        pause.wait()
        erase()
        pause.release()

    assert not is_stored("Ana Roy")
    assert (chat.id, "dismissed") in sent
    assert Conversation.objects.get().state == "idle"


def test_a_call_that_was_under_way_records_its_outcome_without_its_words(chat, model, carrier):
    carrier.will(lambda: erase() and {"sent_to": "3 rue des Lilas"})
    chat.confirm(ask(chat, model))
    run_jobs()

    assert Request.objects.get().state == "completed"
    assert not is_stored("Lilas")
    assert verify().erased


@pytest.mark.parametrize("write", [post_message, reply_as_staff, leave_note])
def test_a_write_that_waited_behind_it_is_refused(chat, agent, write):
    loaded = Conversation.objects.select_related("customer").get()
    erase()

    with pytest.raises(Erased):
        write(loaded, "Too late.", actor=Actor("staff", agent.pk))


def test_racing_with_a_message_a_confirmation_and_a_sync_leaves_nothing(chat, model):
    add_order("1", 20_00)
    card = chat.propose(model, "1")

    def sync():
        with suppress(ErasedOrder):
            add_order("2", 10_00, name="Ana Roy", tracking_numbers=["Ana Roy's parcel"])

    ends = at_once(erase, lambda: chat.post("I am Ana Roy."), lambda: chat.confirm(card), sync)

    assert not any(isinstance(end, Exception) for end in ends)
    assert not is_stored("Ana Roy") and not is_stored(EMAIL)
    assert not Request.objects.filter(state__in=Request.OPEN).exists()
    verify()


def test_a_page_left_open_does_not_bring_them_back_but_opening_the_chat_makes_a_new_customer(chat):
    add_order("1", 20_00)
    widget = Client(headers={"Comptoir-Pass": f"token {token(EMAIL)}"})
    erase()

    assert chat.post("Hello?").status_code == 404
    assert widget.get(f"/chat/{chat.id}/updates/").status_code == 401
    assert not is_stored(EMAIL)

    assert widget.get("/chat/").status_code == 204
    assert Chat().say("Hello")["state"] == "idle"
    assert not Customer.objects.get(email=EMAIL).orders.exists()
    assert chat.post("Hello?").status_code == 404


def test_a_file_brings_back_no_old_order_under_any_spelling_but_adds_a_new_one(transactional_db, tmp_path):
    today = timezone.localdate()

    def imported(*orders, **options):
        rows = [f"{number},{email},Ana Roy,{day},Bowl,1,10,TRACK{number}" for number, email, day in orders]
        header = "order_number,email,name,ordered_at,title,quantity,unit_price,tracking_number"
        (tmp_path / "orders.csv").write_text("\n".join([header, *rows]))
        return import_file(tmp_path / "orders.csv", actor=SYSTEM, **options)

    imported(("1", EMAIL, "2025-03-04"), ("2", EMAIL, today))
    erase()
    old = [("1", "changed@example.com", "2025-03-04"), ("#02", EMAIL, today), ("unseen", EMAIL, "2024-01-01")]
    for options in ({"dry_run": True}, {}):
        assert "customer was erased. (3 orders" in imported(*old, **options).warnings[-1]
    imported(("1", EMAIL, "2025-03-04"), ("2", EMAIL, today), source="elsewhere")
    assert not any(map(is_stored, (EMAIL, "changed@", "Ana Roy", "TRACK")))

    imported(*old, ("3", EMAIL, today))

    assert [order.number for order in Customer.objects.get(email=EMAIL).orders.all()] == ["3"]
    assert Order.objects.count() == 3
    erase()
    with pytest.raises(ErasedOrder):
        add_order("3", 10_00, ordered_on=today)


def test_neither_a_sync_nor_a_webhook_nor_a_lookup_undoes_it(transactional_db):
    with closing(MockWooCommerce()) as shop:
        order, broken = shop.add_order("1"), shop.add_order("2")
        shop.connect()
        run_jobs()
        erase()
        shop.change(order, number="RENUMBERED")
        shop.change(broken, currency=EMAIL)
        sync_now(Connection.objects.get(), actor=SYSTEM, from_start=True)
        request_order(Connection.objects.get(), str(order["id"]))
        run_jobs()
        assert not is_stored(EMAIL) and not is_stored("Ana Roy")

        Chat()
        assert not fetch_order(Customer.objects.get(email=EMAIL), "RENUMBERED")

    assert (Order.objects.count(), SkippedOrder.objects.count()) == (2, 0)
    assert Connection.objects.get().last_error == ""


@pytest.mark.parametrize(
    ("text", "is_them"),
    [
        ("Write to ANA@example.com.", True),
        ('{"q":"see\\nana%40example.com"}', True),
        ("ana_roy.csv", True),
        ("diana@example.com", False),
        ("d.ana@example.com", False),
        ("ana@example.com.au", False),
        ("Ana Royer", False),
    ],
)
def test_a_mention_is_of_the_whole_address_or_name(text, is_them):
    assert Names(EMAIL, "Ana Roy").are_in(text) == is_them


def test_an_example_in_words_that_another_customer_also_wrote_stays(chat):
    for text in ("Where is my parcel?", "I live at 3 rue des Lilas."):
        chat.say(text)
        save_example(text, "order_status", actor=SYSTEM)
    Chat(OTHER_EMAIL).say("where is my parcel?")

    erase()

    assert [example.text for example in Example.objects.all()] == ["Where is my parcel?"]
