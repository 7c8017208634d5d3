"""The letter about the outcome of a request, and the summary that other letters give of one."""

from django.utils.translation import gettext as _

from assistant.customers.mail.paper import Letter, listing, quoted, way_back
from assistant.customers.presentation.cards import RequestCard
from assistant.customers.presentation.filters import money
from assistant.models import Mail, Request, Rules


def decision_letter(mail: Mail, rules: Rules) -> Letter:
    """For a decision that issued no voucher."""
    request = mail.request
    assert request
    return Letter(
        _("Our decision on your request")
        if request.state == Request.State.REFUSED
        else _("The outcome of your request"),
        [*verdict_of(request), summary_of(request), way_back(request.conversation, request.place)],
    )


def summary_of(request: Request) -> str:
    card = RequestCard(request)
    rows = [(_("Request"), card.title), *card.details]
    rows += [(_("Order"), request.order.number)] if request.order else []
    for row in card.rows:
        units = f"{row.quantity} × {row.line.name}"
        rows.append((_("Item"), units) if row.cents is None else (units, money(row.cents, request.currency)))
    if request.amount_cents is not None:
        rows.append((_("Amount"), money(request.amount_cents, request.currency)))
    return listing(rows)


def verdict_of(request: Request) -> list[str]:
    if request.state == Request.State.REFUSED:
        verdict = _("We are sorry: our team has refused your request. Their reason:")
    elif request.state == Request.State.FAILED and request.staff_reason:
        verdict = _("We are sorry: our team could not carry out your request. Their reason:")
    elif request.state == Request.State.FAILED:
        verdict = _(
            "We are sorry: your request could not be carried out. Please write to us if you still need it."
        )
    elif request.reduced_from_cents:
        verdict = _("Our team has granted %(amount)s of the %(asked)s that you asked for. Their reason:") % {
            "amount": money(request.amount_cents or 0, request.currency),
            "asked": money(request.reduced_from_cents, request.currency),
        }
    elif request.voucher_id:
        verdict = _("Our team has approved your request.")
    else:
        verdict = _("Your request has been carried out.")
    return [verdict, quoted(request.staff_reason)]
