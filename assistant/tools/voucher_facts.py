"""What a model is told of a return's parcel, label, fee and arithmetic. It may repeat any of it."""

from urllib.parse import quote

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from assistant import Json
from assistant.models import Request, Rules
from assistant.tools.kinds import kind_of
from assistant.tools.sums import sum_of
from orders.models import Order, Postage, Remedy, Voucher
from orders.money import plain_amount
from orders.progress import progress_of

_WITHOUT_LABEL: dict[str, str] = {
    Postage.SHOP: "None yet. Staff can attach one, or repay the postage: offer a person.",
    Postage.CUSTOMER: "None is given. The customer posts the parcel with any carrier.",
    "": "None is given. The customer follows the instructions.",
}


def fee_facts(request: Request) -> Json:
    """While it is open. Once it has a voucher, its progress tells of the fee."""
    if not (request.fees and request.is_open):
        return {}
    remedies = [] if request.remedy else kind_of(request).remedies_for(request)
    if not remedies:  # It has been chosen, or there is none to choose, as in an exchange.
        cents = request.fees.get(request.remedy or Remedy.REPLACEMENT)
        name = "fee" if request.kept_fee_cents else "fee_to_pay"
        return {name: plain_amount(cents, request.currency)} if cents else {}
    by_remedy = {}
    for remedy in map(str, remedies):
        fee = plain_amount(request.fees.get(remedy, 0), request.currency)
        amount = plain_amount(request.cents_with(remedy), request.currency)
        by_remedy[remedy] = {"fee": fee} | ({} if remedy == Remedy.REPLACEMENT else {"amount": amount})
    return {"by_remedy": by_remedy}


def issue_facts(voucher: Voucher) -> Json:
    """For the entry that logs its grant."""
    return {"progress": progress_of(voucher)}


def details_of(request: Request, facts: Json, *, order: Order, rules: Rules) -> Json:
    """What only `lookup_order` adds to a request's `facts`: its sum, and its label."""
    details = {}
    if terms := sum_of(request, order, facts.get("progress", {})):
        details["sum"] = {name: plain_amount(cents, request.currency) for name, cents in terms.items()}
    if (voucher := request.voucher) and voucher.awaits_parcel:
        if voucher.label_ending:
            details["label"] = {"attached": "The customer downloads it from the voucher's card or page."}
        elif link := label_link(voucher, rules):
            details["label"] = {"link": link}
        else:
            details["label"] = {"none": _WITHOUT_LABEL[voucher.postage_payer]}
    return details


def label_link(voucher: Voucher, rules: Rules) -> str:
    """The one that staff gave it, or else the shop's, unless they have attached a file."""
    if voucher.has_label or not rules.label_link:
        return voucher.label_url
    link = rules.label_link.replace("{voucher_code}", voucher.code)
    return link.replace("{order_number}", quote(voucher.order.number, safe=""))


def sending_facts(requests: list[Request], rules: Rules) -> Json:
    """Once for all these requests, as the latest voucher that awaits its parcel has it."""
    vouchers = [each.voucher for each in requests if each.voucher and each.voucher.awaits_parcel]
    if not vouchers:
        return {}
    with translation.override(vouchers[-1].language or settings.LANGUAGE_CODE):
        address, instructions = how_to_send(vouchers[-1], rules)
    return {"sending": {"return_address": address, "instructions": instructions}}


def how_to_send(voucher: Voucher, rules: Rules) -> tuple[str, str]:
    """The address and the instructions that are printed on the voucher."""
    steps = _("Put this voucher, or its code, in the parcel. Pack well, and keep your proof of posting.")
    if any(each.unshipped_quantity for each in voucher.lines.all()):
        steps = _("Send back only what you have received.") + f" {steps}"
    address = rules.return_address or _("Please ask us for the address before you send anything.")
    return address, f"{steps}\n{rules.return_instructions(translation.get_language())}".strip()
