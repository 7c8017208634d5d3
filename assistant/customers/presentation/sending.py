"""How to send a return's parcel, for its card, its page, its PDF and its mail alike."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from assistant.models import Rules
from assistant.tools.voucher_facts import how_to_send, label_link
from orders.models import Postage, Voucher


@dataclass(frozen=True)
class Sending:
    voucher: Voucher
    rules: Rules

    @property
    def rows(self) -> list[tuple[str, str]]:
        """Headings and their texts."""
        address, instructions = how_to_send(self.voucher, self.rules)
        return [(_("Return address"), address), (_("How to send it"), instructions)]

    @property
    def label_link(self) -> str:
        return label_link(self.voucher, self.rules)

    @property
    def about_the_label(self) -> str:
        """For where nothing can be clicked. Empty if the customer needs none from the shop."""
        if self.voucher.label_ending:
            return _("Download it from this voucher, in your conversation with us.")
        if self.label_link or self.voucher.postage_payer != Postage.SHOP:
            return self.label_link
        return _(
            "If we have given you no prepaid label, ask us for one, or keep your receipt for us to repay."
        )
