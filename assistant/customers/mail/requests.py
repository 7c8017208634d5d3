"""The letter about the outcome of a request, and the summary that other letters give of one."""

from django.utils.translation import gettext as _

from assistant.customers.mail.paper import Letter, listing, quoted, way_back
from assistant.customers.presentation.cards import RequestCard
from assistant.customers.presentation.filters import money
from assistant.customers.presentation.promises import away_notice
from assistant.models import Mail, Request, Rules
from assistant.tools.kinds import kind_of
from orders.models import Order


def decision_letter(mail: Mail, rules: Rules) -> Letter | None:
    """For a request that has no voucher. It tells where that stands when the mail leaves."""
    request = mail.request
    assert request
    if Mail.objects.filter(request=request, kind=mail.kind, queued_at__gt=mail.queued_at).exists():
        return None  # The later one would say the same.
    if request.is_open:
        subject = _("%(matter)s: we have received your request")
    elif request.state == Request.State.REFUSED:
        subject = _("%(matter)s: our decision on your request")
    else:
        subject = _("%(matter)s: the outcome of your request")
    kind = kind_of(request)
    subject %= {"matter": with_order(kind.title_of(request), request.order)}
    paragraphs = [
        *verdict_of(request),
        away_notice(rules) if request.awaits_staff else "",
        kind.afterword(request),
        summary_of(request),
        kind.postscript(request),
    ]
    return Letter(subject, [*paragraphs, way_back(request.conversation, request.place)])


def with_order(matter: str, order: Order | None) -> str:
    """For a subject, which is one line."""
    if order:
        matter = _("%(matter)s (order %(number)s)") % {"matter": matter, "number": order.number}
    return " ".join(matter.split())


def summary_of(request: Request) -> str:
    card = RequestCard(request)
    rows = [(_("Request"), card.title), *card.details]
    rows += [(_("Order"), request.order.number)] if request.order else []
    for row in card.rows:
        units = f"{row.quantity} × {row.line.name}"
        rows.append((_("Item"), units) if row.cents is None else (units, money(row.cents, request.currency)))
    calculation = request.calculation
    extras = [
        (_("Delivery"), calculation.get("shipping_cents", 0)),
        (
            _("Unpaid, or already refunded") if calculation.get("is_unpaid") else _("Already refunded"),
            -card.already_refunded_cents,
        ),
        (_("Already given as a goodwill gesture"), -calculation.get("goodwill_cents", 0)),
        (_("Change in the order's price"), calculation.get("repriced_cents", 0)),
        (_("Reduced by our team"), -card.reduction_cents),
    ]
    rows += [(label, money(cents, request.currency)) for label, cents in extras if cents]
    for offer in (each for each in card.offers if each.fee_cents):
        label = _("Return fee") + f" ({offer.remedy.label.lower()})"
        rows.append((label, money(offer.fee_cents, request.currency)))
    if request.kept_fee_cents:
        rows.append((_("Return fee"), money(-request.kept_fee_cents, request.currency)))
    if card.fee_to_pay_cents:
        rows.append((_("Return fee, to pay"), money(card.fee_to_pay_cents, request.currency)))
    if request.amount_cents is not None:
        rows.append((str(kind_of(request).amount_label), money(request.amount_cents, request.currency)))
    return listing(rows)


def verdict_of(request: Request) -> list[str]:
    if request.is_open and request.was_reopened:
        verdict = _("Correction: we told you by mistake that this was done. Our team will see to it.")
    elif request.is_open:
        verdict = _("It is not done yet. Our team will see to it, and we will write again.")
    elif request.state == Request.State.CANCELLED:
        verdict = _("This request was made, then cancelled.")
    elif request.state == Request.State.REFUSED:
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
    elif request.voucher and request.voucher.is_goodwill:
        verdict = _("A word from our team:")
    elif request.voucher_id:
        verdict = _("Our team has approved your request.")
    else:
        verdict = _("Your request has been carried out.")
    return [verdict, quoted(request.staff_reason)]
