"""How an exchange reads, for the customer and for whoever packs it."""

from collections.abc import Iterator
from decimal import Decimal

from django.utils.translation import gettext as _

from assistant.customers.presentation.filters import money
from assistant.models import Entry, Request
from assistant.request_kinds.exchanges.changes import Change, changes_of, credit_of, difference_of, is_swap
from orders.models import Remedy
from orders.money import to_cents

Rows = list[tuple[str, str]]


def details(request: Request, *, with_skus: bool = False) -> Rows:
    """Once there is a voucher, for the units that it still holds."""
    changes, voucher = changes_of(request), request.voucher
    left = (
        {each.line.number: each.quantity for each in voucher.lines.all()} if voucher else request.quantities
    )
    rows: Rows = []
    for change in changes:
        units = min(change.quantity, left[change.line])
        left[change.line] -= units
        if units:
            label = _("Item wanted") + (f" {len(rows) + 1}" if len(changes) > 1 else "")
            new = (
                wanted_name(change)
                if with_skus
                else _in_quotes(change.asked)
                if change.is_wish
                else change.name
            )
            told = {"count": units, "new": new, "old": change.old_name}
            rows.append((label, _("%(count)s × %(new)s, in place of %(old)s") % told))
    cents = difference_of(changes)
    return [
        *rows,
        (_("Difference"), _difference(voucher.difference_cents if voucher and cents else cents, request)),
    ]


def packing_details(request: Request) -> Rows:
    return details(request, with_skus=True)


def grant_notice(entry: Entry) -> str:
    """The amount is what was paid for the old items, so it would read as a refund."""
    told, currency = entry.content, entry.data["currency"]
    accepted = _("Your exchange is accepted.")
    if "wanted" not in told:  # It has been erased.
        return accepted
    names = (
        f"{each['quantity']} × {each.get('title') or _in_quotes(each['words'])}" for each in told["wanted"]
    )
    if told["progress"]["stage"] == "awaiting_parcel":
        sending = _("Once your parcel is back, we will send you %(items)s.")
    else:
        sending = _("We will send you %(items)s.")
    cents = to_cents(Decimal(told["difference"]), currency) if "difference" in told else None
    if cents is None:
        difference = _("Our team will confirm any difference in price.")
    elif cents > 0:
        difference = _("It costs you %(amount)s more.")
    elif cents < 0:
        difference = _("You will get %(amount)s back.")
    else:
        difference = _("There is no difference in price.")
    text = " ".join([accepted, sending, difference, _("Your voucher's code is %(code)s.")])
    return text % {
        "items": ", ".join(names),
        "amount": money(abs(cents or 0), currency),
        "code": told["voucher_code"],
    }


def wanted_name(change: Change) -> str:
    if change.is_wish:
        return _("“%(words)s”, in the customer's words") % {"words": change.asked}
    return f"{change.name} · {change.sku}" if change.sku else change.name


def question(request: Request) -> str:
    changes = changes_of(request)
    if any(each.is_wish for each in changes):
        return _("Shall we pass this wish on to our team? They will tell you whether it is possible.")
    cents = difference_of(changes) or 0
    if is_swap(request):
        asked = _("Shall we change your order?")
    else:
        asked = _("Shall we make this exchange? The new item leaves once yours is back.")
    if fee_cents := request.fees.get(Remedy.REPLACEMENT):
        asked += " " + _("There is a return fee of %(fee)s to pay.") % {
            "fee": money(fee_cents, request.currency)
        }
    amount = {"amount": money(abs(cents), request.currency)}
    if cents > 0:
        return asked + " " + _("You would pay %(amount)s more.") % amount
    return asked + " " + _("You would get %(amount)s back.") % amount if cents else asked


def afterword(request: Request) -> str:
    if not (is_swap(request) and request.state == Request.State.COMPLETED):
        return ""
    cents, told = difference_of(changes_of(request)) or 0, _("Your order has been changed.")
    if cents >= 0:
        return told
    return (
        told
        + " "
        + _("%(amount)s goes back the way that you paid.") % {"amount": money(-cents, request.currency)}
    )


def task_steps(request: Request) -> Iterator[str]:
    changes = changes_of(request)
    for change in changes:
        old = f"{change.old_name} · {change.old_sku}" if change.old_sku else change.old_name
        told = {"count": change.quantity, "old": old, "new": wanted_name(change)}
        yield _("In the shop's order, replace %(count)s × %(old)s with %(count)s × %(new)s.") % told
    cents, credit_cents = difference_of(changes) or 0, credit_of(request)
    if cents > 0:
        yield _("Collect %(amount)s from the customer, unless that was done before approval.") % {
            "amount": money(cents, request.currency)
        }
    if (money_cents := -cents - credit_cents) > 0:
        yield _("Refund the difference, %(amount)s, to the original means of payment.") % {
            "amount": money(money_cents, request.currency)
        }
    if credit_cents:
        yield _(
            "Give %(amount)s back as a gift card or store credit, not as money: it was paid that way."
        ) % {"amount": money(credit_cents, request.currency)}
    if any(each.difference_cents is None for each in changes):
        yield _("The difference in price is not known. Agree on any with the customer.")
    elif not cents:
        yield _("Leave the order's total as it is: there is nothing to refund or to collect.")


def _difference(cents: int | None, request: Request) -> str:
    if cents is None:
        return _("Our team will confirm it")
    amount = {"amount": money(abs(cents), request.currency)}
    if cents > 0:
        return _("%(amount)s to pay") % amount
    return _("A refund of %(amount)s") % amount if cents else _("Nothing to pay")


def _in_quotes(words: str) -> str:
    return _("“%(words)s”") % {"words": words}
