import threading
from datetime import UTC, date, datetime, timedelta

import pytest
from django.db import connection, transaction

from assistant import audit, gate
from assistant.conversations.handover import close, reply_as_staff, take_over
from assistant.conversations.messages import post_message
from assistant.conversations.trials import start_trial
from assistant.dashboard import rollups, tally
from assistant.dashboard.periods import Period, Report
from assistant.dashboard.waits import rounded_milliseconds
from assistant.gate.rules import change_rules
from assistant.harness.runtime.sweeper import upkeep
from assistant.models import Bookmark, Conversation, Dashboard, Episode, Event, Payload, Request
from assistant.request_kinds.returns.settling import record_settlement
from assistant.request_kinds.returns.undoing import restore_voucher, take_back_settlement
from orders.actions.settlements import cancel_voucher, expire_vouchers, receive_goods
from orders.actors import ASSISTANT
from orders.models import Customer, Line
from tests.support.clock import at
from tests.support.guests import Guest
from tests.support.history import JUNE, on, stored_days
from tests.support.jobs import run_jobs
from tests.support.scripted import call, say, voucher_call

SECOND, MINUTE, HOUR = 1000, 60_000, 3_600_000
only_on_postgresql = pytest.mark.needs_postgresql  # SQLite has one writer at a time.


def play_a_week(history, after_each=lambda time: None):
    history.order("ana", "1", (3, 20_00))
    history.order("ben", "2", 10_00, 300_00)
    history.order("cy", "3", 50_00)
    history.order("dee", "4", 40_00, currency="USD")

    ana = history.claim("ana", "01 10:00", "1", {1: 2}, confirmed="01 10:02")
    after_each("01 10:02")
    history.says(ana.conversation, "01 10:03", is_solved=True)
    ben = history.claim("ben", "01 11:00", "2", {2: 1}, reason="defective")
    after_each("01 11:00")
    with on("01 15:00"):
        gate.reduce(ben, 250_00, "Scratched only", staff=history.agent)
    cy = history.claim("cy", "02 00:30", "3", confirmed="02 00:31")  # Still the 1st in UTC.
    dee = history.claim("dee", "02 09:00", "4", reason="missing")
    history.approve(dee, "02 11:00")
    history.says(dee.conversation, "02 11:05", is_solved=False)
    after_each("02 11:05")

    eve = history.chat("eve", "03 09:00", call("handoff", reason="Asked"))
    with on("03 09:30"):
        reply_as_staff(eve, "Here I am.", actor=history.staff)
        close(eve, actor=history.staff, seen_position=100)
    history.says(eve, "03 09:40", is_solved=True)
    wrong = call("lookup_order", order_number="9"), call("teleport"), say("See https://evil.example/x")
    history.chat("flo", "03 12:00", *wrong, answered="03 12:00:04")
    after_each("03 12:01")
    with on("04 09:00"):
        cancel_voucher(cy.voucher, "Found it", actor=history.staff)
        stand_in = start_trial(Customer.objects.get(email="ben@example.com"), actor=history.staff)
    history.claim(stand_in, "04 10:00", "2")
    history.chat("cy", "05 10:00", answered="05 10:00:02")


def test_the_rollups_equal_figures_worked_out_by_hand(history):
    play_a_week(history)
    report = history.report("05 12:00")
    figures = report.whole

    assert [each.total("outcome") for each in report.columns.values()][:6] == [2, 2, 2, 0, 1, 0]
    each_once = ("solved", "decided", "came_back", "unsolved", "handed_off", "abandoned", "open")
    assert figures.under("outcome") == dict.fromkeys(each_once, 1)
    assert figures["solved_with_staff"] == 1
    assert figures.waits("reply:assistant") == (6, 0, 4 * SECOND)
    assert figures.waits("reply:staff") == (1, 30 * MINUTE, 30 * MINUTE)
    assert figures.waits("decision:assistant") == (2, MINUTE, 2 * MINUTE)
    assert figures.waits("decision:staff") == (2, 2 * HOUR, 4 * HOUR)
    assert figures.under("cents") == {
        "EUR:automatic": 90_00,
        "EUR:staff": 250_00,
        "EUR:cancelled": 50_00,
        "USD:staff": 40_00,
    }
    assert figures.under("vouchers:EUR") == {"automatic": 2, "staff": 1, "cancelled": 1}
    assert Dashboard.objects.get(day=date(2026, 6, 2)).figures["cents:EUR:cancelled"] == 50_00
    assert figures.under("reason") == {"damaged": 1, "defective": 1, "missing": 1}
    assert [(line.sku, units) for line, units in report.top_products(5)] == [
        ("SKU1", {"damaged": 2, "missing": 1}),
        ("SKU2", {"defective": 1}),
    ]
    calls = 4 * 2 + 1 + 3 + 2 + 1  # Four claims, eve, flo, the trial, and cy again.
    assert figures.under("model") == {
        "input_tokens": calls * 1000,
        "output_tokens": calls * 50,
        "cost_micros": calls * 2500,
    }
    assert figures.under("fault") == {
        "error:order_not_found:lookup_order": 1,
        "guard:unknown_tool:": 1,
        "guard:code_or_link_removed:": 1,
    }


def test_counting_as_it_happens_in_small_batches_equals_counting_again_after_an_erasure(history, monkeypatch):
    monkeypatch.setattr(rollups, "BATCH_ENTRIES", 7)
    play_a_week(history, after_each=history.report)
    history.report("05 12:00")
    as_it_happened = stored_days()
    assert not any(word in str([*Episode.objects.values(), as_it_happened]) for word in ("Item", "SKU", "@"))

    Payload.objects.all().delete()
    Request.objects.update(arguments={}, staff_reason="")
    for customer in Customer.objects.all():
        Customer.objects.filter(pk=customer.pk).update(name="", email=f"{customer.pk}@erased.invalid")
    monkeypatch.setattr(rollups, "BATCH_ENTRIES", 1000)
    monkeypatch.setattr(rollups, "VERSION", rollups.VERSION + 1)
    history.report("05 12:00")
    assert stored_days() == as_it_happened


def test_what_staff_take_back_leaves_the_sums(history):
    change_rules(actor=history.staff, refund_fee_cents=3_00)
    history.order("ana", "1", 50_00)
    voucher = history.claim("ana", "01 10:00", "1", reason="changed_mind").voucher
    with on("02 10:00"):
        cancel_voucher(voucher, "A slip.", actor=history.staff)
        restore_voucher(voucher, actor=history.staff)
        receive_goods(voucher, {1: 1}, actor=history.staff)
        record_settlement(voucher, seen_cents=47_00, actor=history.staff)
    assert history.report("02 12:00").whole["cents:EUR:fees"] == 3_00
    with on("03 10:00"):
        take_back_settlement(voucher, "A slip.", actor=history.staff)
    report = history.report("03 12:00")
    assert not any(day["cents:EUR:fees"] for day in report.columns.values())
    assert (report.whole["cents:EUR:cancelled"], report.whole["cents:EUR:expired"]) == (0, 0)


def test_silence_is_never_solved_and_an_outcome_changes_on_its_own_day(history):
    chat = history.chat("ana", "01 10:00")
    assert history.outcomes("02 09:59") == {"open": 1}
    assert history.outcomes("02 10:00") == {"abandoned": 1}
    history.says(chat, "03 10:00", is_solved=True)
    assert history.outcomes("03 10:00") == {"solved": 1}
    history.chat(chat, "03 10:05")  # An afterthought takes the verdict back, and no more.
    assert history.outcomes("03 10:05") == {"open": 1}
    history.chat(chat, "06 10:00")
    assert history.outcomes("06 10:00") == {"came_back": 1}
    history.chat(chat, "13 10:01")
    assert history.outcomes("13 10:01") == {"came_back": 1, "open": 1}
    with on("13 10:02"):
        take_over(chat, actor=history.staff)
    with on("13 11:00"):
        post_message(chat, "Anyone?", actor=chat.customer.actor)
    with on("13 11:10"):
        reply_as_staff(chat, "Yes.", actor=history.staff)
    assert history.report("13 12:00").whole.waits("reply:staff") == (1, 10 * MINUTE, 10 * MINUTE)
    assert Dashboard.objects.get(day=date(2026, 6, 1)).figures["outcome:came_back"] == 1
    assert Dashboard.objects.get(day=date(2026, 6, 13)).figures["outcome:handed_off"] == 1


def test_history_that_arrives_after_newer_entries_is_counted(history):
    history.chat("ana", "20 10:00")
    assert history.outcomes("25 10:00") == {"abandoned": 1}
    history.says(history.chat("ana", "14 10:00"), "14 10:01", is_solved=True)
    history.says(history.chat("ana", "02 10:00"), "02 10:01", is_solved=True)
    assert history.outcomes("25 10:00") == {"abandoned": 1, "came_back": 1, "solved": 1}


def test_a_guest_who_comes_back_is_the_same_guest(history):
    guest = Guest()
    guest.say("Hello")
    first = guest.conversation
    post_message(Conversation.objects.create(guest=first.guest, language="en"), "Again", actor=ASSISTANT)
    Guest().say("Hello")
    rollups.bring_up_to_date()
    assert Report(Period.of_last(2)).whole.under("outcome") == {"came_back": 1, "open": 2}


def test_a_request_stays_open_until_decided_and_counts_once_in_two_conversations(history):
    history.order("ana", "1", 300_00)
    request = history.claim("ana", "01 10:00", "1")
    assert history.outcomes("09 10:00") == {"open": 1}
    history.chat("ana", "10 10:00", voucher_call("1"), say("It waits."))
    history.approve(request, "11 10:00")
    figures = history.report("13 10:00").whole
    assert figures.waits("decision:staff") == (1, 240 * HOUR, 240 * HOUR)
    assert figures.under("cents") == {"EUR:staff": 300_00}


def test_an_expired_voucher_is_shown_apart_until_its_parcel_comes(history):
    history.order("ana", "1", 30_00)
    voucher = history.claim("ana", "01 10:00", "1").voucher
    with at("2026-08-01 10:00"):
        expire_vouchers()
    figures = history.report("30 10:00").whole
    assert figures.under("cents:EUR") == {"automatic": 30_00, "expired": 30_00}
    assert figures.under("reason") == {}
    receive_goods(voucher, {1: 1}, actor=history.staff)
    figures = history.report("30 10:00").whole
    assert (figures.under("cents:EUR"), figures.under("reason")) == ({"automatic": 30_00}, {"damaged": 1})


def test_a_page_reads_only_each_days_top_products_and_names_them_from_their_lines(history, monkeypatch):
    monkeypatch.setattr(tally, "TOP_PRODUCTS_A_DAY", 1)
    history.order("ana", "1", 5_00, (2, 5_00))
    history.claim("ana", "01 10:00", "1", {1: 1, 2: 2})
    report = history.report("02 10:00")
    Line.objects.update(title="Renamed")
    assert [(line.title, units) for line, units in report.top_products(5)] == [("Renamed", {"damaged": 2})]


def test_entries_that_lack_newer_keys_are_counted(history):
    chat = history.chat("ana", "01 10:00")
    with on("01 10:01"):
        for event in (Event.MODEL_REPLIED, Event.MODEL_FAILED, Event.TOOL_CALLED, Event.HANDED_OFF):
            audit.record(chat.chain_key, event, actor=ASSISTANT, customer_id=chat.customer_id)
    figures = history.report("02 10:00").whole
    assert (figures.under("outcome"), figures["model:input_tokens"]) == ({"handed_off": 1}, 1000)


def test_another_time_zone_counts_the_days_again(history, settings):
    history.chat("ana", "02 00:30")
    history.report("05 10:00")
    settings.TIME_ZONE = "America/Montreal"
    history.report("05 10:00")
    assert list(stored_days()) == [date(2026, 6, 1)]


def test_upkeep_leaves_the_counting_to_a_job(history):
    history.chat("ana", "01 10:00")
    upkeep()
    assert rollups.is_behind()
    run_jobs()
    assert not rollups.is_behind() and Report(JUNE).whole.total("outcome") == 1


@pytest.mark.parametrize(("seconds", "shown"), [(-1, 0), (1.26, 1.3), (44.6, 45), (100, 102), (5000, 5040)])
def test_a_wait_is_rounded_as_it_is_shown(seconds, shown):
    assert rounded_milliseconds(timedelta(seconds=seconds)) == shown * 1000


def spend(chain, tokens):
    audit.record(chain, Event.MODEL_REPLIED, actor=ASSISTANT, data={"input_tokens": tokens})


def tokens_counted():
    rollups.bring_up_to_date()
    return Report(Period.of_last(2)).whole["model:input_tokens"]


def in_a_thread(work):
    def run():
        try:
            work()
        finally:
            connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    return thread


@only_on_postgresql
@pytest.mark.parametrize("commits", [True, False])
def test_an_entry_that_commits_after_a_later_one_is_counted_once(transactional_db, commits):
    has_written, may_end = threading.Event(), threading.Event()

    @transaction.atomic
    def write_slowly():
        spend("slow", 1)
        has_written.set()
        may_end.wait(30)
        transaction.set_rollback(not commits)

    slow = in_a_thread(write_slowly)
    assert has_written.wait(30)
    spend("quick", 10)
    assert [tokens_counted() for _ in range(3)] == [10, 10, 10]
    may_end.set()
    slow.join()
    assert rollups.is_behind() == commits
    assert [tokens_counted() for _ in range(2)] == [10 + commits] * 2


def test_writers_and_counters_side_by_side_count_everything_once(transactional_db, monkeypatch):
    monkeypatch.setattr(rollups, "BATCH_ENTRIES", 5)
    writers = [in_a_thread(lambda n=n: [spend(f"chain:{n}", 1) for _ in range(20)]) for n in range(3)]
    counters = [in_a_thread(lambda: [rollups.catch_up_briefly() for _ in range(5)]) for _ in range(2)]
    for thread in writers + counters:
        thread.join()
    assert tokens_counted() == 60


@only_on_postgresql
def test_a_page_does_not_wait_for_the_job(transactional_db):
    rollups.bring_up_to_date()
    spend("chain", 1)
    answers = []
    with transaction.atomic():
        Bookmark.objects.select_for_update().get()
        in_a_thread(lambda: answers.append(rollups.catch_up_briefly())).join(30)
        assert answers == [False]


def test_a_busy_days_waits_add_no_figures_to_sum_and_keep_their_exact_median(db):
    waits = [rounded_milliseconds(timedelta(seconds=number**2)) for number in range(1001)]
    for some, sign in ((waits[::2], 1), (waits[1::2], 1), (waits[-2:], -1)):
        counting = tally.Tally()
        for wait in some:
            day = datetime(2026, 6, 1 + wait // SECOND % 7 % 2, 12, tzinfo=UTC)
            counting.add(day, tally.topic_figure("return", "reply", "staff", wait), count=sign)
        counting.save()
    assert [day.figures for day in Dashboard.objects.all()] == [{}, {}]
    assert Report(JUNE).whole.split_by("topic")["return"].waits("reply:staff") == (
        999,
        waits[499],
        waits[899],
    )
