"""What a request kind says so that staff can start it for a customer, from an order."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _

from assistant import Json
from assistant.models import Request
from assistant.tools.editors import Page
from orders.models import Order

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class StaffForm(forms.Form):
    """Its fields give the arguments of the kind's tool. A kind names it as its `staff_form`."""

    position: ClassVar[int] = 100  # Among the order's buttons.
    action: "StrOrPromise"  # The button on the order, and the title of the page.
    check_label: "StrOrPromise" = _("Calculate the amount")
    now_label: "StrOrPromise" = _("Confirm it for the customer")
    waiting_label: "StrOrPromise" = _("Send it for approval")  # In its place, if it will wait.
    card_label: "StrOrPromise" = _("Send the card for the customer to confirm")
    advice: "StrOrPromise" = ""  # Under the buttons.
    repair: "StrOrPromise"  # How a slip is put right.
    refusals: ClassVar[Mapping[str, "StrOrPromise"]] = {}  # For staff, by the code of a `Refusal`.

    is_dated: ClassVar[bool] = False  # The day on which the customer asked matters.
    has_deadline: ClassVar[bool] = False  # It can be asked for too late.
    # Staff grant it in their own name, and its fields include a `remedy` and a `reason` for the customer.
    is_unasked: ClassVar[bool] = False

    def __init__(self, data: Any, order: Order) -> None:
        super().__init__(data, label_suffix="")
        self.order = order

    @classmethod
    def obstacle(cls, order: Order, page: Page) -> str:
        """Why it is impossible, if it is. It may query once for a page, never once for each order."""
        return ""

    @classmethod
    def filled_from(cls, request: Request) -> Json:
        """What to type so as to make this request again."""
        return {}

    def last_obstacle(self) -> str:
        """The same, for what costs too much to work out for each order of a page."""
        return ""

    def arguments(self) -> Json:
        """Of a valid form, beside the order's number. It may raise `InvalidChoice`."""
        return {}
