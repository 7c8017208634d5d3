"""Words the facts of `orders.progress`, in the reader's language."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from assistant import Json
from assistant.tools.request_facts import voucher_standing
from orders.dates import written_date
from orders.models import Postage, Remedy, Voucher
from orders.models.vouchers import Correction
from orders.money import local_amount, to_cents
from orders.progress import AMOUNTS


def voucher_progress(voucher: Voucher) -> str:
    return progress_text(voucher_standing(voucher), voucher.remedy, voucher.currency)


def voucher_heading(code: str, *, is_a_return: bool, is_exchange: bool = False) -> str:
    if is_exchange:
        return _("Your exchange %(code)s") % {"code": code}
    return (_("Your return %(code)s") if is_a_return else _("Your voucher %(code)s")) % {"code": code}


def postage_text(payer: str, *, has_fee: bool) -> str:
    if payer == Postage.SHOP and has_fee:
        return _("Apart from the return fee, the postage costs you nothing.")
    return {
        Postage.CUSTOMER.value: _("You pay the return postage."),
        Postage.SHOP.value: _("We pay the return postage."),
    }.get(payer, "")


def progress_text(facts: Json, remedy: str, currency: str) -> str:
    told = [_correction(facts.get("staff_corrected", ""), remedy), _stage_text(facts, remedy, currency)]
    if reason := facts.get("correction_reason"):
        told.append(_("Our team wrote: %(reason)s") % {"reason": reason})
    return " ".join(filter(None, told))


def _correction(mistake: str, remedy: str) -> str:
    match mistake:
        case Correction.COUNTS:
            return _("Correction: we had miscounted the goods that we received.")
        case Correction.RECEIPT:
            return _("Correction: we marked your goods as received by mistake.")
        case Correction.SETTLEMENT if remedy == Remedy.REPLACEMENT:
            return _("Correction: we marked your replacement as sent by mistake.")
        case Correction.SETTLEMENT:
            return _("Correction: we marked your refund as paid by mistake.")
        case Correction.CANCELLATION:
            return _("Correction: we cancelled this voucher by mistake, and it is valid again.")
    return ""


def _stage_text(facts: Json, remedy: str, currency: str) -> str:
    values = {name: _day(value) for name, value in facts.items() if name.endswith(("_by", "_on"))}
    for name in facts.keys() & AMOUNTS:
        values[name] = local_amount(to_cents(Decimal(facts[name]), currency), currency, get_language()[:2])
    values["replacement_order"] = facts.get("replacement_order", "")
    match facts["stage"]:
        case "awaiting_parcel":
            return " ".join(filter(None, [*_sending(facts, remedy), *_fee(facts)])) % values
        case "to_settle" | "settled" if facts.get("is_nothing_owed"):
            return _("Nothing is left to pay back for these items.")
        case "to_settle":
            return " ".join([_parcel(facts), _due(remedy), *_details(facts)]) % values
        case "settled" if "credit_left" in facts:
            return (
                _("You have spent part of your store credit. A new code holds the other %(credit_left)s.")
                % values
            )
        case "settled":
            parcel = [_parcel(facts)] if facts.get("only_in_part") else []
            return " ".join([*parcel, _done(remedy), *_details(facts)]) % values
        case "cancelled":
            return _("Our team has cancelled this voucher.")
    return _("This voucher has expired, since no parcel reached us. If you sent one, please tell us.")


def _day(text: str) -> str:
    return written_date(date.fromisoformat(text))


def _sending(facts: Json, remedy: str) -> Iterator[str]:
    yield _("Your exchange is accepted.") if facts.get("is_exchange") else _("Your return is accepted.")
    yield _("Please send the goods back by %(send_by)s.")
    if remedy == Remedy.REPLACEMENT:
        yield _("We will send your replacement once they are back.")
    yield postage_text(
        facts.get("postage_payer", ""), has_fee=bool(facts.keys() & {"fee_deducted", "fee_to_pay"})
    )
    if facts.get("staff_label") == "attached":
        yield _("Our team has attached a return label to your voucher.")
    elif facts.get("staff_label") == "withdrawn":
        yield _("Our team has withdrawn the label that it had attached: please do not use it.")


def _fee(facts: Json) -> Iterator[str]:
    if "fee_deducted" in facts:
        yield _("The amount is after a return fee of %(fee_deducted)s.")
    elif "fee_to_pay" in facts and facts["stage"] != "settled":
        yield _("There is a return fee of %(fee_to_pay)s. Our team will tell you how to pay it.")
    elif "fee_waived" in facts:
        yield _("Our team has waived the return fee of %(fee_waived)s.")


def _parcel(facts: Json) -> str:
    if facts.get("is_goodwill"):
        return _("Our team has granted you %(amount)s as a goodwill gesture.")
    if "received_on" not in facts:
        return _("Your request is accepted.") + " " + _("There is nothing to send back.")
    if facts["only_in_part"]:
        return _("We received part of the goods, worth %(amount)s, on %(received_on)s.")
    return _("We received the goods on %(received_on)s.")


def _due(remedy: str) -> str:
    if remedy == Remedy.REFUND:
        return _("Your refund is due by %(settle_by)s.")
    if remedy == Remedy.REPLACEMENT:
        return _("We will send your replacement as soon as we can, and by %(settle_by)s at the latest.")
    return _("Your store credit is due by %(settle_by)s.")


def _done(remedy: str) -> str:
    if remedy == Remedy.REFUND:
        return _("We refunded %(amount)s on %(settled_on)s.")
    if remedy == Remedy.REPLACEMENT:
        return _("We sent your replacement on %(settled_on)s.")
    return _("Your store credit of %(amount)s is ready.")


def _details(facts: Json) -> Iterator[str]:
    if "replacement_order" in facts:
        yield _("Its order number is %(replacement_order)s.")
    yield from _fee(facts)
    if facts.get("without_delivery"):
        yield _("Delivery is not included: it goes back only once, with the whole order.")
    if "given_back" in facts:
        is_paid = facts["stage"] == "settled"
        yield (
            _("We refunded the difference, %(given_back)s.")
            if is_paid
            else _("We will then refund the difference, %(given_back)s.")
        )
    if "as_store_credit" in facts:
        yield _(
            "Of this refund, %(as_store_credit)s is store credit: you had paid it by gift card or credit."
        )
