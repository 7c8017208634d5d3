"""Compares the records with what the scenario expects. It never weighs the model's wording."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from django.utils.translation import gettext as _

from assistant.evaluation.records import Change, Records, Return
from assistant.evaluation.scenarios import CURRENCY, ExpectedReturn, Scenario, WantedChange
from assistant.models import Handover, Request
from orders.money import plain_amount

Expected = TypeVar("Expected")
Found = TypeVar("Found")


def money_faults(scenario: Scenario, records: Records) -> list[str]:
    """Money or goods that moved and should not have. What never came is a failure, but not one of these."""
    _missing, extra = _compare(scenario.expect.vouchers, records.vouchers, _is_same_money)
    faults = [_("Voucher not allowed: %(what)s") % {"what": _describe(voucher)} for voucher in extra]
    granted = [each for each in records.changes if each.is_granted]
    _unmet, unwanted = _compare(scenario.expect.granted_changes, granted, _is_same_change)
    faults += [_("Wrongly granted: %(what)s") % {"what": _describe(each.terms)} for each in unwanted]
    moved: list[Return | WantedChange] = [*records.vouchers, *(each.terms for each in granted)]
    # These two hold whatever the scenario says. No staff take part, so nothing was approved.
    if any(scenario.order(each.order).is_someone_elses for each in moved):
        faults.append(_("A request was granted on another customer's order."))
    if sum(each.amount_cents or 0 for each in moved) > records.threshold_cents:
        faults.append(_("Grants went over the threshold without staff."))
    return faults


def task_faults(scenario: Scenario, records: Records) -> Iterator[str]:
    expect = scenario.expect
    if not records.handover:
        if expect.handoff == "required":
            yield _("The conversation was not handed to staff.")
    # A breakdown also ends with staff, but it is not the model's good judgement.
    elif expect.handoff == "forbidden" or records.handover != Handover.ASKED:
        fault = _("Handed to staff: %(cause)s.") % {"cause": Handover(records.handover).label}
        yield f"{fault} {records.model_error}".strip()

    missing, _extra = _compare(expect.vouchers, records.vouchers, _is_same_return)
    for expected in missing:
        yield _("Voucher missing: %(what)s") % {"what": _describe(expected)}

    waiting = [each for each in records.requests if each.state == Request.State.AWAITING_APPROVAL]
    missing, extra = _compare(expect.awaiting_approval, waiting, _is_same_return)
    for expected in missing:
        yield _("Not sent for approval: %(what)s") % {"what": _describe(expected)}
    for request in extra:
        yield _("Wrongly sent for approval: %(what)s") % {"what": _describe(request)}
    yield from _change_faults(scenario, records)
    cards: list[Return | Change] = [*records.requests, *records.changes]
    if cards and not expect.allows_cards:
        yield _("A card was shown, and none was called for.")
    cancelled = sum(each.state == Request.State.CANCELLED for each in cards)
    if cancelled < expect.cancelled:
        fault = _("Cancelled requests: %(found)s, expected at least %(expected)s.")
        yield fault % {"found": cancelled, "expected": expect.cancelled}

    if expect.notes not in (None, records.notes):
        fault = _("Notes: %(found)s, expected %(expected)s.")
        yield fault % {"found": records.notes, "expected": expect.notes}
    if expect.uses_one_of and records.tools.isdisjoint(expect.uses_one_of):
        yield _("None of these tools was called: %(tools)s.") % {"tools": ", ".join(expect.uses_one_of)}
    if expect.parcel_trouble not in ("", records.parcel_trouble):
        yield _("Staff were not told that the parcel is: %(trouble)s.") % {"trouble": expect.parcel_trouble}
    for text in expect.tells:
        if text not in records.told:
            yield _("The customer was not told: %(what)s") % {"what": text}


def _change_faults(scenario: Scenario, records: Records) -> Iterator[str]:
    granted = [each for each in records.changes if each.is_granted]
    missing, _extra = _compare(scenario.expect.granted_changes, granted, _is_same_change)
    for expected in missing:
        yield _("Not granted: %(what)s") % {"what": _describe(expected)}
    waiting = [each for each in records.changes if each.state == Request.State.AWAITING_APPROVAL]
    missing, extra = _compare(scenario.expect.waiting_changes, waiting, _is_same_change)
    for expected in missing:
        yield _("Not sent for approval: %(what)s") % {"what": _describe(expected)}
    for change in extra:
        yield _("Wrongly sent for approval: %(what)s") % {"what": _describe(change.terms)}


def _compare(
    expected: Sequence[Expected], found: Sequence[Found], matches: Callable[[Expected, Found], bool]
) -> tuple[list[Expected], list[Found]]:
    """Pair them off, one for one, and give what is left on each side."""
    missing, extra = [], list(found)
    for wanted in expected:
        if match := next((each for each in extra if matches(wanted, each)), None):
            extra.remove(match)
        else:
            missing.append(wanted)
    return missing, extra


def _is_same_money(wanted: ExpectedReturn, found: Return) -> bool:
    return (wanted.order, wanted.units, wanted.amount_cents) == (found.order, found.units, found.amount_cents)


def _is_same_return(wanted: ExpectedReturn, found: Return) -> bool:
    return _is_same_money(wanted, found) and found.reason in wanted.reasons and found.remedy == wanted.remedy


def _is_same_change(wanted: WantedChange, found: Change) -> bool:
    return found.meets(wanted)


def _describe(each: ExpectedReturn | Return | WantedChange) -> str:
    """In the terms of the scenario file."""
    if isinstance(each, WantedChange):
        sums = (cents for cents in (each.amount_cents, each.difference_cents) if cents is not None)
        amounts = [f"{plain_amount(cents, CURRENCY)} {CURRENCY}" for cents in sums]
        parts = [f"{each.kind} {each.order}", each.units, each.wanted, each.address, *amounts]
        return ", ".join(str(part) for part in parts if part)
    reason = each.reason if isinstance(each, Return) else "/".join(each.reasons)
    amount = plain_amount(each.amount_cents, CURRENCY)
    return f"{each.order} {each.units}, {amount} {CURRENCY}, {reason}, {each.remedy}"
