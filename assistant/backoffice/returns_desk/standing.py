"""Where a voucher stands, for its row, its page and the guard of its forms."""

from django.db.models import Prefetch, prefetch_related_objects
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assistant.backoffice.deadlines import deadline_badge
from assistant.backoffice.edits.guard import Fact, Subject
from assistant.customers.presentation.filters import money
from assistant.models import Entry
from orders.actions.settlements import lock_voucher
from orders.models import Voucher


def stage_of(voucher: Voucher) -> str:
    if voucher.owes_a_remainder:
        return gettext("Rest of the credit to issue")
    if voucher.state != Voucher.State.ISSUED:
        return voucher.get_state_display()
    return gettext("Awaiting the parcel") if voucher.needs_parcel else gettext("To settle")


def deadline_of(voucher: Voucher) -> str:
    is_owed = voucher.can_be_settled or voucher.state == Voucher.State.SETTLING
    return deadline_badge(voucher.settle_by) if is_owed else ""


def _with_lines(voucher: Voucher) -> Voucher:
    prefetch_related_objects([voucher], Prefetch("lines", voucher.lines.model.objects.select_related("line")))
    return voucher


def subject_of(voucher: Voucher) -> Subject:
    history = Entry.objects.filter(chain=f"order:{voucher.order_id}", data__voucher=voucher.pk)
    return Subject(_with_lines(voucher), lambda voucher: _with_lines(lock_voucher(voucher)), history, _facts)


def _facts(voucher: Voucher) -> dict[str, Fact]:
    lines = voucher.lines.all()
    received = [f"{each.received_quantity} × {each.line.name}" for each in lines if each.received_quantity]
    return {
        "state": Fact(_("state"), [voucher.state, voucher.needs_parcel], stage_of(voucher)),
        "amount": Fact(_("amount"), voucher.amount_cents, money(voucher.amount_cents, voucher.currency)),
        "fee": Fact(_("Return fee"), voucher.fee_cents, money(voucher.fee_cents, voucher.currency)),
        "label": Fact(_("Return label"), [voucher.has_label, voucher.labelled_at], voucher.label_url),
        "steps": Fact(_("Settlement in the shop"), list(voucher.steps.values_list("state", "may_be_done"))),
        "received": Fact(_("Goods received"), sorted(received), ", ".join(received)),
    }
