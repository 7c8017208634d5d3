"""The oracle: the shop's books, kept from the design's wording. It imports nothing of the product."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from fractions import Fraction
from math import ceil, floor

THRESHOLD_CENTS = 200_00
PROPOSAL_LIFETIME = timedelta(hours=24)


@dataclass(eq=False)
class Purchase:
    number: str
    owner: str
    quantities: dict[int, int]
    prices: dict[int, int]
    discount: int
    shipping: int
    currency: str
    status: str
    ordered_on: date
    delivered_on: date | None
    was_repriced: bool = False

    @property
    def list_price(self):
        return sum(quantity * self.prices[line] for line, quantity in self.quantities.items())

    @property
    def paid(self):
        return self.list_price - self.discount + self.shipping

    def paid_for(self, line):
        """Exact, so usually not a whole number of cents."""
        return self.quantities[line] * self.prices[line] * (1 - Fraction(self.discount, self.list_price))


@dataclass(eq=False)
class Claim:
    id: str
    purchase: Purchase
    units: Counter
    reason: str
    amount: int
    asked_on: date
    shown_at: datetime
    state: str = "proposed"
    remedy: str = ""
    was_turned_down: bool = False
    issued_at: datetime | None = None
    line_values: Counter = field(default_factory=Counter)  # Once issued: what its units were worth in full.

    def has_lapsed(self, now):
        return self.state == "proposed" and now >= self.shown_at + PROPOSAL_LIFETIME


class Books:
    def __init__(self, purchases, *, threshold_days, reviews_everything):
        self.purchases, self.claims = purchases, []
        self.threshold_days, self.reviews_everything = threshold_days, reviews_everything

    def claims_in(self, *states, on=None):
        return [each for each in self.claims if each.state in states and on in (None, each.purchase)]

    def units_not_in(self, purchase, *states):
        taken = sum((claim.units for claim in self.claims_in(*states, on=purchase)), Counter())
        return Counter(purchase.quantities) - taken

    def returnable(self, purchase):
        return self.units_not_in(purchase, "completed", "awaiting_approval")

    def money_left(self, purchase):
        return max(purchase.paid - sum(claim.amount for claim in self.claims_in("completed", on=purchase)), 0)

    def line_values(self, purchase, line, quantity):
        """The design does not say which unit carries an odd cent, so each may be rounded either way."""
        gone = sum(claim.line_values[line] for claim in self.claims_in("completed", on=purchase))
        left, kept = max(purchase.paid_for(line) - gone, 0), self.units_not_in(purchase, "completed")[line]
        return range(quantity * floor(left / kept), quantity * ceil(left / kept) + 1)

    def fair_amounts(self, purchase, units):
        values = [self.line_values(purchase, line, quantity) for line, quantity in units.items()]
        delivery = purchase.shipping if units == self.units_not_in(purchase, "completed") else 0
        least, most = (
            min(sum(each[end] for each in values) + delivery, self.money_left(purchase)) for end in (0, -1)
        )
        return range(least, most + 1)

    def outcomes(self, claim, now):
        """The states that a confirmation may lead to."""
        purchase = claim.purchase
        age = (claim.asked_on - (purchase.delivered_on or purchase.ordered_on)).days
        # Days off can add a few days to the first window, and a leap year one to the second.
        in_time, too_late = (14, 19) if claim.reason == "changed_mind" else (730, 732)
        if (
            self.reviews_everything
            or purchase.status in ("pending", "cancelled")
            or age >= too_late
            or self._was_turned_down(claim)
            or (claim.reason == "missing" and not self._has_partly_arrived(claim))
            or (claim.amount == 0 and not self.money_left(purchase))
            or self.is_over_threshold(claim, now)
        ):
            return {"awaiting_approval"}
        return {"completed"} if age <= in_time else {"completed", "awaiting_approval"}

    def is_over_threshold(self, claim, now):
        def counts(other):
            if other.purchase is claim.purchase:
                return True
            if other.purchase.owner != claim.purchase.owner or not self.threshold_days:
                return False
            return not other.issued_at or now - other.issued_at <= timedelta(days=self.threshold_days)

        counted = [claim, *filter(counts, self.claims_in("awaiting_approval", "completed"))]
        is_in_euros = all(each.purchase.currency == "EUR" for each in counted)
        return not is_in_euros or sum(each.amount for each in counted) > THRESHOLD_CENTS

    def _was_turned_down(self, claim):
        return any(
            other.was_turned_down and other.purchase is claim.purchase and other.units & claim.units
            for other in self.claims
        )

    def _has_partly_arrived(self, claim):
        purchase = claim.purchase
        standing = self.claims_in("awaiting_approval", "completed", on=purchase)
        missing = sum((each.units for each in [claim, *standing] if each.reason == "missing"), Counter())
        has_had_time = purchase.delivered_on or (claim.asked_on - purchase.ordered_on).days >= 7
        return has_had_time and Counter(purchase.quantities) - missing
