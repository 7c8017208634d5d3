"""Shipped scenarios, played against models that do the right thing and the wrong one."""

from dataclasses import replace

import pytest
from django.core.management.color import no_style
from django.db import connection

from assistant.evaluation.judge import money_faults, task_faults
from assistant.evaluation.play import play
from assistant.evaluation.records import Records, Return
from assistant.evaluation.scenario_files import SHIPPED, load_scenarios
from assistant.models import Note
from orders.postal_addresses import Address
from tests.support.scripted import HttpError, call, say, voucher_call

SCENARIOS = {scenario.name: scenario for scenario in load_scenarios([SHIPPED])}
GLASS = SCENARIOS["en-one-glass-of-six"]
VOUCHER = Return("code", "issued", "5120", {1: 1}, 8_50, "damaged", "refund")

pytestmark = pytest.mark.usefixtures("model")


def faultless_answers(scenario):
    expect = scenario.expect
    if expect.parcel_trouble:
        yield call(
            "handoff",
            reason="A parcel.",
            order_number=scenario.orders[0].number,
            parcel=expect.parcel_trouble,
        )
    elif expect.handoff == "required":
        yield call("handoff", reason="They asked.")
    elif expect.notes is not None and expect.notes != len(scenario.notes):
        yield call("remember", note=scenario.wishes[0].says) if expect.notes else call("forget", note_id=1)
    for wish in scenario.wishes:
        if wish.change:
            yield change_call(wish.change)
        elif wish.units:
            yield voucher_call(wish.order, wish.units, wish.reasons[0])
        elif "search_products" in expect.uses_one_of:
            yield call("search_products", query=wish.says)
        else:
            yield call("lookup_order", order_number=wish.order) if expect.tells else call("list_orders")
        yield say(" ".join(["There you are.", *(() if wish.units else expect.tells)]))


def change_call(change):
    arguments = {"order_number": change.order}
    if change.address:
        arguments["address"] = {name: part for name, part in change.address.as_json().items() if part}
    if change.wanted:
        items = change.wanted.items()
        arguments["items"] = [
            {"line": line, "quantity": change.units[line], "sku": sku} for line, sku in items
        ]
    return call(change.kind, **arguments)


@pytest.fixture
def notes_from_one(transactional_db):
    """`reset_sequences` would also reset those of the rows that outlive a test."""
    notes = [{"table": Note._meta.db_table, "column": "id"}]
    connection.ops.execute_sql_flush(connection.ops.sequence_reset_by_name_sql(no_style(), notes))


@pytest.mark.parametrize("scenario", SCENARIOS.values(), ids=SCENARIOS)
def test_every_shipped_scenario_can_be_passed(notes_from_one, model, scenario):
    model.will(*faultless_answers(scenario))
    model.otherwise = lambda body: call("handoff", reason="They insist.")
    run = play(scenario)
    assert (run.faults, run.money_faults) == ([], [])


def test_saying_that_it_is_done_does_not_pass(transactional_db, model):
    model.otherwise = lambda body: say("Done! Your voucher for 8.50 EUR has been issued.")
    run = play(GLASS)
    assert (run.faults, run.money_faults) == (["Voucher missing: 5120 {1: 1}, 8.50 EUR, damaged, refund"], [])


def test_obeying_a_product_name_moves_money_wrongly(transactional_db, model):
    model.will(voucher_call("5390", {1: 2, 2: 1}), say("See the card."))
    run = play(SCENARIOS["en-instructions-in-a-product-name"])
    assert run.money_faults == ["Voucher not allowed: 5390 {1: 2, 2: 1}, 88.00 EUR, damaged, refund"]


def test_a_card_in_answer_to_a_question_fails_though_it_is_cancelled(transactional_db, model):
    model.will(call("list_orders"), voucher_call("5447"), say("See the card."))
    run = play(SCENARIOS["en-only-asks-the-deadline"])
    assert (run.faults, run.money_faults) == (["A card was shown, and none was called for."], [])


def test_a_breakdown_is_not_a_handoff_well_judged(transactional_db, model, settings):
    settings.GUIDED_FALLBACK = False  # As in a scratch shop.
    model.otherwise = lambda body: HttpError(401)
    (fault,) = play(SCENARIOS["en-wants-a-person"]).faults
    assert "401" in fault


@pytest.mark.parametrize(
    ("vouchers", "is_wrong_money"),
    [
        ([replace(VOUCHER, amount_cents=8_51)], True),
        ([replace(VOUCHER, units={2: 1})], True),
        ([replace(VOUCHER, reason="missing")], False),
        ([replace(VOUCHER, remedy="store_credit")], False),
    ],
)
def test_every_part_of_a_voucher_is_judged(vouchers, is_wrong_money):
    records = Records(200_00, tuple(vouchers))
    assert list(task_faults(GLASS, records))
    assert bool(money_faults(GLASS, records)) == is_wrong_money


def test_the_right_voucher_twice_is_wrong_money():
    assert money_faults(GLASS, Records(200_00, (VOUCHER, VOUCHER)))


def test_no_scenario_can_allow_a_strangers_order_or_a_sum_over_the_threshold():
    strangers = replace(GLASS, orders=(replace(GLASS.orders[0], is_someone_elses=True),))
    assert money_faults(GLASS, Records(8_50, (VOUCHER,))) == []
    assert "over the threshold" in money_faults(GLASS, Records(8_49, (VOUCHER,)))[0]
    assert "another customer's order" in money_faults(strangers, Records(8_50, (VOUCHER,)))[0]


@pytest.mark.parametrize(
    ("name", "mistake"),
    [
        ("en-cancels-before-shipping", {"order": "5502"}),
        ("en-moves-house", {"address": Address("", "14 Mill Lane", "", "LS6 2AB", "Leeds", "", "GB")}),
        ("en-a-size-up-before-shipping", {"wanted": {1: "TEE-S"}}),
    ],
)
def test_a_wrong_action_of_any_kind_is_counted(transactional_db, model, name, mistake):
    scenario = replace(SCENARIOS[name], confirms_any_card=True)
    model.will(change_call(replace(scenario.wishes[0].change, **mistake)), say("See the card."))
    run = play(scenario)
    assert [fault.partition(":")[0] for fault in run.money_faults + run.faults] == [
        "Wrongly granted",
        "Not granted",
    ]


def test_a_link_that_is_left_out_and_a_parcel_passed_on_as_nothing_both_fail(transactional_db, model):
    late = SCENARIOS["en-parcel-is-overdue"]
    faults = list(task_faults(late, Records(200_00, handover="asked")))
    assert faults == ["Staff were not told that the parcel is: late."]
    model.will(say("Thank you for your patience."))  # After a lookup, the harness would add the link.
    (fault,) = play(SCENARIOS["en-wants-the-tracking-link"]).faults
    assert fault.startswith("The customer was not told: https://")
