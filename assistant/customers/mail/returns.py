"""The letters about a request: the staff's decision, the voucher, and each later step."""

from django.utils.translation import gettext as _

from assistant.customers.mail.paper import Letter, listing, quoted, way_back
from assistant.customers.presentation.cards import RequestCard
from assistant.customers.presentation.filters import money
from assistant.customers.presentation.sheets import VoucherSheet
from assistant.models import Mail, Request, Rules


def voucher_letter(mail: Mail, rules: Rules) -> Letter | None:
    """The first one also tells of the decision that issued the voucher."""
    voucher = mail.voucher
    assert voucher
    others = Mail.objects.filter(voucher=voucher).exclude(pk=mail.pk)
    if others.filter(queued_at__gt=mail.queued_at).exists():
        return None  # Both would tell where the return stands now.
    sheet, code = VoucherSheet(voucher, rules), voucher.usable_credit_code
    request = Request.objects.filter(voucher=voucher).first()
    is_first = not others.exclude(sent_at=None).exists()
    return Letter(
        _("Your return %(code)s") % {"code": voucher.code},
        [
            *(_decision(request) if request and request.decided_at and is_first else []),
            sheet.progress,
            code and _("Your code for the checkout: %(code)s") % {"code": code},
            listing([(_("Return voucher"), voucher.code), *sheet.facts]),
            listing([*sheet.sums, (_("Amount"), sheet.amount)]),
            *(f"{heading}\n{text}" for heading, text in sheet.sending),
            (request and way_back(request.conversation, request.place)) or sheet.link,
        ],
        pdf=(f"{voucher.code}.pdf", sheet.as_pdf()) if voucher.state == voucher.State.ISSUED else None,
    )


def decision_letter(mail: Mail, rules: Rules) -> Letter:
    """For a decision that issued no voucher."""
    request = mail.request
    assert request
    return Letter(
        _("Our decision on your request")
        if request.state == Request.State.REFUSED
        else _("The outcome of your request"),
        [*_decision(request), summary_of(request), way_back(request.conversation, request.place)],
    )


def summary_of(request: Request) -> str:
    card = RequestCard.of(request)
    rows = [(_("Request"), card.title), *card.details]
    rows += [(_("Order"), request.order.number)] if request.order else []
    rows += [(f"{row.quantity} × {row.line.name}", money(row.cents, request.currency)) for row in card.rows]
    if request.amount_cents is not None:
        rows.append((_("Amount"), money(request.amount_cents, request.currency)))
    return listing(rows)


def _decision(request: Request) -> list[str]:
    if request.state == Request.State.REFUSED:
        verdict = _("We are sorry: our team has refused your request. Their reason:")
    elif request.state == Request.State.FAILED:
        verdict = _(
            "We are sorry: your request could not be carried out. Please write to us if you still need it."
        )
    elif not request.is_return:
        verdict = _("Your request has been carried out.")
    elif request.reduced_from_cents:
        verdict = _("Our team has granted %(amount)s of the %(asked)s that you asked for. Their reason:") % {
            "amount": money(request.amount_cents or 0, request.currency),
            "asked": money(request.reduced_from_cents, request.currency),
        }
    else:
        verdict = _("Our team has approved your request.")
    return [verdict, quoted(request.staff_reason)]
