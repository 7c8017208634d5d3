"""What the product itself tells the customer. It is worded from records, in the reader's language."""

from django.utils.translation import gettext as _

from assistant.customers.presentation.cards import title_of
from assistant.customers.presentation.filters import money
from assistant.customers.presentation.notes import note_notice
from assistant.customers.presentation.progress import progress_text, voucher_heading
from assistant.models import ERASED, Entry, Event, Handover, Request
from assistant.tools.kinds import kind_logged
from orders.models import Remedy


def notice_for(entry: Entry) -> str:
    """Empty for an entry that needs no notice."""
    match entry.event:
        case Event.HANDED_OFF:
            return _handed_off(entry.data["cause"])
        case Event.HANDED_BACK:
            return _("The AI assistant is back in this conversation.")
        case Event.TURN_DELAYED:
            return _(
                "Sorry, the assistant is slower than usual. There is no need to send your message again."
            )
        case Event.GUIDED_STOOD_IN if entry.data["is_announced"]:
            return _(
                "The usual assistant is unavailable, so a guided assistant is answering for now. "
                "It recognises common requests, and its replies are written in advance."
            )
        case Event.GUEST_VERIFIED:
            return _("The e-mail address is confirmed.")
        case Event.TAKEN_BACK if entry.data["was_read"] or entry.data["was_mailed"]:
            return _("Our team has taken back something that it sent by mistake. Please disregard it.")
        case Event.CLOSED:
            return _("Our team has closed this conversation. You can write here again at any time.")
        case Event.REOPENED:
            return _("Our team has reopened this conversation.")
        case Event.CARD_SENT if entry.actor_kind == "staff":
            return _("Our team has prepared this for you. Nothing happens unless you choose on the card.")
        case Event.CARD_SENT:
            return _(
                "An application prepared this in your name. Nothing happens unless you choose on the card."
            )
        case Event.CLICK_ASKED:
            return _("Nothing has been done yet. For this proposal, please use the buttons on its card.")
        case Event.REQUEST_ESCALATED:
            return _(
                "Your request has gone to our team. Their decision will appear here, "
                "and you can go on chatting."
            )
        case Event.REQUEST_CONFIRMED | Event.REQUEST_REDUCED:
            return _granted(entry)
        case Event.REQUEST_APPROVED:
            return _with_reason(_granted(entry), entry)
        case Event.REQUEST_FAILED if entry.actor_kind == "staff":
            return _("Our team could not carry out your request: %(reason)s") % {
                "reason": _detail(entry, "staff_reason")
            }
        case Event.REQUEST_FOUND_DONE if "in_shop" in entry.data:
            return _with_reason(_("Our team has carried out your request."), entry)
        case Event.REQUEST_CARRIED_OUT | Event.REQUEST_FAILED | Event.REQUEST_LEFT_IN_DOUBT:
            return _outcome(entry) % {"title": title_of(entry.data["tool"])}
        case Event.REQUEST_FOUND_DONE:
            return _with_reason(_("Our team has checked: your request was carried out."), entry)
        case Event.REQUEST_LEFT_TO_STAFF if entry.actor_kind == "staff":
            return _("Correction: we told you by mistake that this was done. Our team will see to it.")
        case Event.REQUEST_REFUSED:
            return _("Our team has refused your request: %(reason)s") % {
                "reason": _detail(entry, "staff_reason")
            }
        case Event.REQUEST_CANCELLED if entry.actor_kind == "customer":
            return _("You have cancelled your request.")
        case Event.REQUEST_CANCELLED if entry.data.get("cause") == "superseded":
            return _("Your new request takes the place of the earlier one.")
        case Event.REQUEST_EXPIRED:
            return _expired(entry)
        case Event.REQUEST_FOLLOWED_UP if not entry.is_erased:
            return _followed_up(entry)
        case Event.NOTE_SHOWN | Event.NOTE_UNDONE:
            return note_notice(entry)
        case Event.TOOL_CALLED if entry.data.get("rule") == "memory_off":
            return _("Memory is off. You can turn it on under “What we remember”, in the menu.")
    return ""


def repeats_its_card(entry: Entry) -> bool:
    """A gesture's card appears as it is granted, and says all that its notice would."""
    return entry.event == Event.REQUEST_APPROVED and bool(
        entry.content.get("progress", {}).get("is_goodwill")
    )


def _with_reason(notice: str, entry: Entry) -> str:
    return f"{notice}\n{entry.content.get('staff_reason', '')}".strip()


def _handed_off(cause: str) -> str:
    if cause == Handover.WRITTEN_FIRST:  # The message that follows says why.
        return ""
    if cause == Handover.TAKEOVER:
        return _("A member of our team has joined the conversation.")
    if cause == Handover.UNSOLVED:
        return _("Since this is not solved, it has gone to our team. A person will reply here.")
    if cause in (Handover.ASKED, Handover.WANTED, Handover.PAUSED, Handover.ASSIGNED):
        return _("This conversation has gone to our team. A person will reply here.")
    return _(
        "Sorry, the assistant could not finish. "
        "Your message has gone to our team, and a person will reply here."
    )


def _outcome(entry: Entry) -> str:
    if entry.event == Event.REQUEST_FAILED:
        return _("“%(title)s” could not be carried out. You can ask again, or ask for a person.")
    if entry.event == Event.REQUEST_LEFT_IN_DOUBT:
        return _(
            "We could not tell whether “%(title)s” went through. "
            "Our team will check and answer here, so there is no need to ask again."
        )
    if entry.data.get("cause") == "trial":
        return _("This is a trial, so “%(title)s” was not really sent.")
    return "" if entry.data.get("cause") == "at_once" else _("Your request has been carried out.")


def _granted(entry: Entry) -> str:
    if "task_cause" in entry.data:
        return _("Your request is accepted, but not done yet. Our team will see to it, and tell you here.")
    if entry.data["state"] == Request.State.UNDER_WAY:  # The card says so, and the outcome follows.
        return _("Our team has approved your request.") if entry.event == Event.REQUEST_APPROVED else ""
    if "voucher" not in entry.data:
        return _("Your request has been carried out.")
    if text := kind_logged(entry.data).grant_notice(entry):
        return text
    progress = entry.content.get("progress", {})
    if progress.get("is_goodwill"):
        return progress_text(progress, entry.data["remedy"], entry.data["currency"])
    if progress.get("stage") == "to_settle":
        text = _("Your request is accepted for %(amount)s, with nothing to send back. Its code is %(code)s.")
        if entry.event == Event.REQUEST_REDUCED:
            text += " " + _("Our team has reduced the amount. Their reason: %(reason)s")
    elif entry.event == Event.REQUEST_REDUCED:
        text = _(
            "Our team has granted a reduced amount. Your return voucher for %(amount)s is %(code)s. "
            "Their reason: %(reason)s"
        )
    elif entry.event == Event.REQUEST_APPROVED:
        text = _("Our team has approved your request. Your return voucher for %(amount)s is %(code)s.")
    else:
        text = _("Your return voucher for %(amount)s is %(code)s.")
    if entry.event == Event.REQUEST_CONFIRMED and entry.actor_kind == "staff":  # Nobody chose.
        text += "\n" + _("Our team has issued it as a refund.")
    elif remedy := entry.data.get("remedy"):
        # An approval does not say who chose: staff may have made the request.
        is_theirs = entry.event == Event.REQUEST_CONFIRMED
        wording = _("Your choice: %(remedy)s.") if is_theirs else _("Remedy: %(remedy)s.")
        text += "\n" + wording % {"remedy": Remedy(remedy).label.lower()}
    return text % {
        "amount": money(entry.data["amount_cents"], entry.data["currency"]),
        "code": _detail(entry, "voucher_code"),
        "reason": _detail(entry, "staff_reason"),
    }


def _followed_up(entry: Entry) -> str:
    remedy = entry.content.get("remedy") or entry.data["remedy"]
    news = progress_text(entry.content["progress"], remedy, entry.data["currency"])
    title = voucher_heading(
        entry.content["voucher_code"],
        is_a_return="has_no_parcel" not in entry.content,
        is_exchange="is_exchange" in entry.content["progress"],
    )
    return f"{title}\n{news}\n{entry.content.get('cancel_reason', '')}".strip()


def _expired(entry: Entry) -> str:
    cause = entry.data["cause"]
    if cause == "price_changed" and "amount_cents" not in entry.data:
        return _("Something has changed since this was proposed. Please check the new card.")
    if cause == "price_changed":
        return _("The amount has changed since this was proposed. Please check the new card.")
    if cause == "already_shipped":
        return _("This order has shipped meanwhile, so nothing was changed. The card says what you can do.")
    if cause == "too_old":
        return _("The proposal has expired. You can ask for it again.")
    if text := kind_logged(entry.data).expiry_causes.get(cause):
        return str(text)
    return _("This proposal is no longer possible. You can ask again, or ask for a person.")


def _detail(entry: Entry, name: str) -> str:
    return str(entry.content.get(name, ERASED))
