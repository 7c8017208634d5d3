"""The units that can still be returned or exchanged, read once for all the orders of a page."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import Self

from assistant.models import Permission, Rules
from assistant.request_kinds.returns.reasons import TOOL
from assistant.request_kinds.returns.terms import claimed_units, returnable_units
from assistant.tools.editors import Page
from orders.models import Order


class UnitsLeft:
    tool = TOOL  # While it is switched off, none are left.

    def __init__(self, order_ids: Collection[int]) -> None:
        self.order_ids = order_ids

    @classmethod
    def on(cls, page: Page, order: Order) -> Self:
        """The pickers of a page share one, so they cost the same as one."""
        if cls.tool not in page.shared:
            page.shared[cls.tool] = cls(page.order_ids)
        shared: Self = page.shared[cls.tool]
        return shared if order.pk in shared.order_ids else cls([order.pk])

    def of(self, order: Order) -> dict[int, int]:
        return {} if self._is_off else self.unclaimed(order)

    def unclaimed(self, order: Order) -> dict[int, int]:
        """Whether or not the tool is on."""
        return returnable_units(order, self._claimed)

    @cached_property
    def _is_off(self) -> bool:
        return bool(Rules.current().tool_permissions.get(self.tool) == Permission.OFF)

    @cached_property
    def _claimed(self) -> dict[int, Counter[int]]:
        return claimed_units(self.order_ids)
