"""Settles a voucher in its shop, a step at a time: commit the intent, call, commit the outcome.

The voucher stays `settling`, and so on the list to settle, until every step is done.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import Sum
from django.utils.translation import gettext as _

from assistant.integrations.shop import writing
from assistant.integrations.shop.credit import can_create_credit, request_credit
from assistant.integrations.shop.refresh import refresh_order
from assistant.integrations.shop.settlement_plans import shop_write
from assistant.models import Event, SettlementStep
from assistant.plumbing import jobs
from assistant.plumbing.outcomes import Outcome, Verdict
from orders.actions.settlements import finish_settlement, has_moved_on, lock_voucher
from orders.actions.vouchers import announce_voucher
from orders.actors import SYSTEM, Actor
from orders.models import Connection, Order, Voucher, Write

State = SettlementStep.State
SETTLE_JOB = "sync.settle"
MOST_ATTEMPTS = 5  # Over two and a half minutes, calls and looks together.


def next_step(voucher: Voucher) -> SettlementStep | None:
    steps = voucher.steps.all() if voucher.state == Voucher.State.SETTLING else ()
    return next((step for step in steps if not step.is_done), None)


def refunds_by_others(order: Order) -> int:
    ours = SettlementStep.objects.filter(voucher__order=order, state=State.DONE)
    return order.shop_refunds_cents - int(ours.aggregate(cents=Sum("cents", default=0))["cents"])


def new_refunds_cents(step: SettlementStep) -> int:
    """Refunded in the shop since staff last looked, perhaps by hand and for this very voucher."""
    return max(refunds_by_others(step.voucher.order) - step.known_refunds_cents, 0)


def go_on(voucher: Voucher, *, actor: Actor) -> Voucher:
    """Queue what is next for a locked voucher that is being settled: a step, then its code. Else finish."""
    if next_step(voucher):
        jobs.enqueue(SETTLE_JOB, voucher.pk)
    elif not voucher.credit_code or voucher.customer.is_trial:
        return finish_settlement(voucher, actor=actor)
    elif can_create_credit(voucher):
        request_credit(voucher)
    return voucher


@transaction.atomic
def try_again(voucher: Voucher, write: str, *, is_checked: bool, explained_cents: int, actor: Actor) -> None:
    """`explained_cents` is the new refunds that staff say were for something else."""
    step = _stopped_step(voucher, write)
    if step.may_be_done and not is_checked:
        raise has_moved_on()
    step.known_refunds_cents += min(explained_cents, new_refunds_cents(step))
    step.shop_said = ""
    _move(step, State.QUEUED, Event.STEP_TRIED_AGAIN, actor)
    go_on(step.voucher, actor=actor)


@transaction.atomic
def look_again(voucher: Voucher, write: str, *, actor: Actor) -> None:
    step = _stopped_step(voucher, write)
    if not step.may_be_done:
        raise has_moved_on()
    _move(step, State.SENT, Event.STEP_UNANSWERED, actor)
    go_on(step.voucher, actor=actor)


@transaction.atomic
def mark_done(voucher: Voucher, write: str, *, is_paid_elsewhere: bool, actor: Actor) -> None:
    step = _stopped_step(voucher, write)
    if is_paid_elsewhere and step.cents:
        step.voucher.paid_elsewhere_cents = step.cents
        step.voucher.save()
    _move(step, State.DONE_BY_HAND, Event.STEP_DONE, actor)
    go_on(step.voucher, actor=actor)


def doubt_restored_steps() -> None:
    """On a restored database: code or staff may have done any open step since the backup was made."""
    steps = SettlementStep.objects.filter(voucher__state=Voucher.State.SETTLING)
    steps = steps.exclude(state__in=[State.DONE, State.DONE_BY_HAND])
    for voucher_id in set(steps.values_list("voucher", flat=True)):
        jobs.enqueue(SETTLE_JOB, voucher_id, delay=timedelta(seconds=1))  # So that it does not start here.
    steps.update(state=State.SENT, may_be_done=True, shop_said="")


@transaction.atomic
def _give_up(voucher_id: str, error: str) -> None:
    step = next_step(lock_voucher(Voucher.objects.get(pk=voucher_id)))
    if step and step.state != State.STOPPED:
        is_unanswered = step.state == State.SENT
        step.may_be_done |= is_unanswered
        if not (is_unanswered and step.shop_said):  # A write's words say more than a look's.
            step.shop_said = error
        _move(step, State.STOPPED, Event.STEP_STOPPED, SYSTEM)


@jobs.job(SETTLE_JOB, most_attempts=MOST_ATTEMPTS, on_give_up=_give_up)
def settle_in_shop(voucher_id: str) -> None:
    step = next_step(Voucher.objects.select_related("order__customer").get(pk=voucher_id))
    if step is None or step.state == State.STOPPED:
        return
    order = step.voucher.order
    if not (connection := writing.connection_of(order)):
        raise jobs.GiveUp(_("Comptoir can no longer reach this order in the shop."))
    if step.state == State.SENT:  # The answer was lost, or its worker died.
        outcome = writing.find(connection, shop_write(step))
        if outcome.verdict == Verdict.DONE:
            _record(step, outcome)
    else:
        outcome = _send(connection, step)
    if outcome.verdict != Verdict.NOT_SENT:
        refresh_order(order)  # To read our refund back, or to show staff what the shop has.
    if outcome.verdict in (Verdict.UNKNOWN, Verdict.NOT_SENT) and "is_untraceable" not in outcome.content:
        raise jobs.TryAgain(outcome.content["message"])


def _send(connection: Connection, step: SettlementStep) -> Outcome:
    if step.may_be_done and (found := writing.find(connection, shop_write(step))).verdict == Verdict.DONE:
        return _record(step, found)
    if not refresh_order(step.voucher.order):
        return Outcome(Verdict.NOT_SENT, {"message": _("The order could not be read in the shop.")})
    with transaction.atomic():
        step = _locked(step)
        if step.state != State.QUEUED:  # Another worker has it.
            return Outcome(Verdict.UNKNOWN, {"message": ""})
        if obstacle := _obstacle(step):
            raise jobs.GiveUp(obstacle)
        _move(step, State.SENT, Event.STEP_SENT, SYSTEM)
    return _record(step, writing.write(connection, shop_write(step)))


def _obstacle(step: SettlementStep) -> str:
    if not writing.connection_for(step.voucher.order, Write(step.write)):
        return _("The connection is not allowed to do this in the shop.")
    if new_refunds_cents(step):
        return _("The shop has made a refund on this order. Please check what it was for.")
    return ""


@transaction.atomic
def _record(step: SettlementStep, outcome: Outcome) -> Outcome:
    step = _locked(step)
    if outcome.verdict == Verdict.DONE and step.state != State.DONE:  # Even if staff have moved on meanwhile.
        step.order_number, step.shop_said = outcome.content.get("order_number", "")[:200], ""
        _move(step, State.DONE, Event.STEP_DONE, SYSTEM)
        if step.voucher.state == Voucher.State.SETTLING:
            go_on(step.voucher, actor=SYSTEM)
    elif step.state == State.SENT:
        state, event = {
            Verdict.UNKNOWN: (State.SENT, Event.STEP_UNANSWERED),
            Verdict.NOT_SENT: (State.QUEUED, Event.STEP_NOT_SENT),
            Verdict.NOT_DONE: (State.STOPPED, Event.STEP_STOPPED),
        }[outcome.verdict]
        if "is_untraceable" in outcome.content:
            state, event = State.STOPPED, Event.STEP_STOPPED
        step.may_be_done |= outcome.verdict == Verdict.UNKNOWN
        step.shop_said = outcome.content["message"]
        _move(step, state, event, SYSTEM)
    return outcome


def _stopped_step(voucher: Voucher, write: str) -> SettlementStep:
    step = next_step(lock_voucher(voucher))
    if not (step and step.write == write and step.state == State.STOPPED):
        raise has_moved_on()
    return step


def _locked(step: SettlementStep) -> SettlementStep:
    return lock_voucher(step.voucher).steps.get(pk=step.pk)


def _move(step: SettlementStep, state: str, event: Event, actor: Actor) -> None:
    step.state = state
    if step.voucher.customer.erased_at:  # A shop's refusal can quote an address.
        step.shop_said = ""
    step.save()
    announce_voucher(event, step.voucher, actor=actor, write=step.write, step_cents=step.cents)
